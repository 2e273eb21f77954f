// Jest loads every module afresh for each mutant, which costs many times what the tests do. Mocha loads them once,
// so Stryker runs the same tests under mocha, with jest's own parts as the globals that they use.
const { ModernFakeTimers } = require('@jest/fake-timers');
const { expect } = require('expect');
const { bind } = require('jest-each');
const { ModuleMocker } = require('jest-mock');

const HANG_MS = 3000;
const mocker = new ModuleMocker(globalThis);
const timers = new ModernFakeTimers({ global: globalThis, config: { fakeTimers: {} } });

process.env.NODE_ENV = 'test';
globalThis.expect = expect;
globalThis.jest = {
  fn: mocker.fn.bind(mocker),
  spyOn: mocker.spyOn.bind(mocker),
  replaceProperty: mocker.replaceProperty.bind(mocker),
  isMockFunction: mocker.isMockFunction.bind(mocker),
  restoreAllMocks: mocker.restoreAllMocks.bind(mocker),
  useFakeTimers: timers.useFakeTimers.bind(timers),
  useRealTimers: timers.useRealTimers.bind(timers),
  advanceTimersByTime: timers.advanceTimersByTime.bind(timers),
};

// Mocha sets `it` anew for each file.
let mochaIt;
const it = (title, test) => mochaIt(title, test).timeout(HANG_MS);
it.each = bind(it, false);
Object.defineProperty(globalThis, 'it', {
  get: () => it,
  set(given) {
    mochaIt = given;
  },
});
