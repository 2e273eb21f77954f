const { TestEnvironment } = require('jest-environment-node');

/** Stryker runs the suite once for each mutant. This ends a run at its first failure, which jest's `bail` does not. */
module.exports = class extends TestEnvironment {
  hasFailed = false;

  async setup() {
    await super.setup();
    this.global.requireOutsideSandbox = require;
  }

  handleTestEvent({ name, test }) {
    if (name === 'test_done' && test.errors.length > 0) this.hasFailed = true;
    if (name === 'test_start' && this.hasFailed) test.mode = 'skip';
  }
};
