import { defineConfig } from 'vitest/config';

const FIXTURES = 'test/fixtures/**';
const UNIT = ['test/{scope,extract,graph}/**/*.test.ts', 'test/**/*.unit.test.ts'];
/** These start and kill databases and services of their own. */
const LIFECYCLE = ['test/{database,service}/**/*.test.ts'];

const timeouts = { testTimeout: 180_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    teardownTimeout: 60_000,
    projects: [
      { test: { name: 'unit', include: UNIT, exclude: [FIXTURES], ...timeouts } },
      { test: { name: 'lifecycle', include: LIFECYCLE, exclude: [FIXTURES, ...UNIT], ...timeouts } },
      {
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          exclude: [FIXTURES, ...UNIT, ...LIFECYCLE],
          globalSetup: 'test/support/global-setup.ts',
          ...timeouts,
        },
      },
    ],
  },
});
