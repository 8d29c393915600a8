import path from 'node:path';
import { defineConfig } from 'rolldown';

/** The commands that do little but send one request. Whatever else the command line loads on demand stays in its own file. */
const QUICK = /^\.\/(queries|context|cycles|trees|search|impact|flow|changes|indexing)\.ts$/;

/** The command line, as CommonJS: linking its 60 modules as ES modules takes longer than a query. */
const commandLine = defineConfig({
  input: 'src/clients/cli/main.ts',
  platform: 'node',
  logLevel: 'warn',
  plugins: [
    {
      name: 'load-on-demand',
      resolveDynamicImport(specifier, importer = '') {
        if (!specifier.startsWith('.') || (QUICK.test(specifier) && importer.endsWith('program.ts'))) return null;
        const file = path
          .relative('src/clients/cli', path.resolve(importer, '..', specifier))
          .replaceAll(path.sep, '/');
        return { id: `./${file.replace(/\.ts$/, '.js')}`, external: 'absolute' };
      },
    },
  ],
  // As deep as `core/host/package.ts`, which finds the package's other files from its own place.
  output: { file: 'dist/clients/cli/bundle.cjs', format: 'cjs', codeSplitting: false },
});

/** The service's own modules, as loading hundreds one by one takes half the time of a first answer. */
const service = defineConfig({
  input: 'src/clients/service/main.ts',
  platform: 'node',
  logLevel: 'warn',
  external: (specifier) => !specifier.startsWith('.') && !path.isAbsolute(specifier),
  output: { dir: 'dist/bundled/service', format: 'esm', cleanDir: true },
});

export default [commandLine, service];
