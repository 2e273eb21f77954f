module.exports = {
  ...require('../../jest.config'),
  rootDir: '../..',
  testMatch: ['<rootDir>/test/mutation/suite.cjs'],
  testEnvironment: require.resolve('./environment.cjs'),
  testTimeout: 4000,
};
