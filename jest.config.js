/** @type {import('jest').Config} */
module.exports = {
  roots: ['<rootDir>/test', '<rootDir>/src', '<rootDir>/decorators'],
  testMatch: ['<rootDir>/test/**/*.test.ts'],
  testTimeout: 60_000,
  transform: { '\\.ts$': ['ts-jest', { tsconfig: '<rootDir>/test/tsconfig.json' }] },
  moduleNameMapper: {
    '^toolgate$': '<rootDir>/src/index.ts',
    '^toolgate/(\\w+)$': '<rootDir>/src/$1/index.ts',
  },
};
