import { createRequire } from 'node:module';
import { defineConfig } from 'vitest/config';
import { Sequencer } from './test/support/sequencer.ts';

const { resolve } = createRequire(import.meta.url);

const FIXTURES = 'test/fixtures/**';
const UNIT = ['test/**/*.unit.test.ts'];
/** These start and kill databases and services of their own. */
const LIFECYCLE = ['test/**/*.lifecycle.test.ts'];

/** `npm test` holds each of these folders of `src` to the threshold on its own. */
const DOMAIN = ['core/graph', 'workspace/scope', 'extract', 'store', 'query', 'knowledge', 'ingest'];
const COVERED = DOMAIN.map((folder) => `src/${folder}/**/*.ts`);

// The JVMs that tests start end before the optimising compiler has paid for itself. Without that compiler the code
// cache would default to 48 MB.
process.env.JDK_JAVA_OPTIONS ??= '-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m';
// As on the extraction thread, for the compilers that tests start directly.
process.env.GOGC ??= '400';

const timeouts = { testTimeout: 180_000, hookTimeout: 300_000 };

export default defineConfig({
  // Vite would give `src` the package's ES build, while Node gives the libraries its CommonJS one, and the two do not mix.
  resolve: { alias: [{ find: /^graphql$/, replacement: resolve('graphql') }] },
  test: {
    maxWorkers: 2,
    // As in the service: fewer collections, and no helper threads that spin on busy cores.
    execArgv: ['--max-semi-space-size=64', '--v8-pool-size=1'],
    teardownTimeout: 60_000,
    isolate: false,
    setupFiles: 'test/support/file-setup.ts',
    sequence: { sequencer: Sequencer },
    coverage: {
      include: COVERED,
      reporter: [[resolve('./scripts/coverage-reporter.cjs'), { folders: DOMAIN }], 'html'],
      thresholds: Object.fromEntries(COVERED.map((files) => [files, { lines: 85 }])),
    },
    projects: [
      { extends: true, test: { name: 'unit', include: UNIT, exclude: [FIXTURES], ...timeouts } },
      { extends: true, test: { name: 'lifecycle', include: LIFECYCLE, exclude: [FIXTURES, ...UNIT], ...timeouts } },
      {
        extends: true,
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
