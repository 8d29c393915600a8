import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LANGUAGES } from '../languages/index.js';
import { madeOnce } from '../support/paths.js';
import { commitAll, npmInstall, output } from '../support/programs.js';
import { step } from '../support/report.js';

/** Libraries whose npm packages hold their source. */
export const CORPORA = {
  rxjs: { version: '7.8.2', dependencies: ['tslib@2.8.1'] },
  zod: { version: '4.6.7', dependencies: ['tslib@2.8.1'] },
  effect: {
    version: '3.22.6',
    dependencies: ['fast-check@3.23.2', '@standard-schema/spec@1.0.0', '@types/node@22.10.2'],
    options: { lib: ['ES2022', 'DOM', 'DOM.Iterable'], exactOptionalPropertyTypes: true },
  },
};

const OPTIONS = {
  target: 'ES2022',
  module: 'ESNext',
  moduleResolution: 'Bundler',
  lib: ['ES2022', 'DOM'],
  strict: true,
  noEmit: true,
  skipLibCheck: true,
};

/** rxjs ships build settings and a UMD shim in `src`; zod ships tests and benchmarks that need its dev dependencies. */
const NOT_SOURCE = /^(tsconfig\..+\.json|Rx\.global\.js)$|(^|[\\/])(tests|benchmarks)$/;

/** A corpus, by its name or its language's, as a git repository with its dependencies installed, made on first use. */
export function prepareCorpus(name) {
  const corpus = LANGUAGES[name] ?? { name, ...CORPORA[name], fetch: (folder) => build(corpus, folder) };
  return prepare(corpus);
}

/** The same for any `{ name, version, fetch(folder) }`. */
export function prepare(corpus) {
  const root = madeOnce(path.join('corpora', `${corpus.name}-${corpus.version}`), (folder) => {
    step(`Downloading ${corpus.name} ${corpus.version}`);
    corpus.fetch(folder);
    commitAll(folder);
  });
  return { ...corpus, root };
}

/** Unpacks a package, or only some `parts` of it. */
export function unpackFromNpm(folder, release, ...parts) {
  const archive = output(folder, 'npm', 'pack', '--silent', release);
  output(folder, 'tar', 'xzf', archive, '--strip-components=1', ...parts);
  rmSync(path.join(folder, archive));
  writeFileSync(path.join(folder, '.gitignore'), 'node_modules\n');
}

function build({ name, version, dependencies, options }, folder) {
  const write = (file, value) => writeFileSync(path.join(folder, file), `${JSON.stringify(value, null, 2)}\n`);
  write('package.json', { name, version, private: true, type: 'module' });
  write('tsconfig.json', { compilerOptions: { ...OPTIONS, ...options }, include: ['src'] });

  unpackFromNpm(folder, `${name}@${version}`, 'package/src');
  const source = path.join(folder, 'src');
  for (const entry of readdirSync(source, { recursive: true }))
    if (NOT_SOURCE.test(entry)) rmSync(path.join(source, entry), { recursive: true, force: true });

  npmInstall(folder, dependencies);
}
