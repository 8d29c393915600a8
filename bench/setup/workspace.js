import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/paths.js';
import { commitAll } from '../support/programs.js';
import { seeded } from '../support/random.js';

const MODULES = { least: 20, most: 40 };
const EXTRA_DEPENDENCIES = 3;
/** The share of modules whose `relay` returns their own class. The rest hand on the previous package's. */
const ORIGINS = 0.05;

const TSCONFIG = {
  compilerOptions: {
    target: 'ES2022',
    module: 'ESNext',
    moduleResolution: 'Bundler',
    strict: true,
    declaration: true,
    rootDir: 'src',
    outDir: 'dist',
    paths: { '@/*': ['./src/*'] },
  },
  include: ['src'],
};

const EXPORTS = {
  '.': { types: './dist/index.d.ts', default: './dist/index.js' },
  './*': { types: './dist/*.d.ts', default: './dist/*.js' },
};

/**
 * Writes an unbuilt, uninstalled workspace in which each package depends on the one before it and on a few others.
 * Every package uses the same file and function names, so only real resolution finds a callee.
 * Returns its `scripts`, its `functions` as `file:line`, and its `calls`, which are known by construction.
 */
export function generateWorkspace(size) {
  const random = seeded();
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const files = new Map([['package.json', json({ name: 'generated', private: true, workspaces: ['packages/*'] })]]);
  const packages = [];

  for (let number = 0; number < size; number++) {
    const previous = packages.at(-1);
    const dependencies = previous
      ? [previous, ...Array.from({ length: EXTRA_DEPENDENCIES }, () => pick(packages))]
      : [];
    const owner = { name: `@generated/p${number}`, folder: `packages/p${number}`, modules: [] };
    const length = MODULES.least + below(MODULES.most - MODULES.least + 1);
    while (owner.modules.length < length) {
      const module = writeModule(owner, {
        sibling: pick(owner.modules),
        upstream: previous && pick(previous.modules),
        other: previous && pick(pick(dependencies).modules),
        isOrigin: !previous || random() < ORIGINS,
      });
      owner.modules.push(module);
      files.set(module.file, `${module.lines.join('\n')}\n`);
    }
    const manifest = {
      name: owner.name,
      version: '1.0.0',
      type: 'module',
      exports: EXPORTS,
      dependencies: Object.fromEntries(dependencies.map(({ name }) => [name, '*'])),
    };
    files.set(`${owner.folder}/package.json`, json(manifest));
    files.set(`${owner.folder}/tsconfig.json`, json(TSCONFIG));
    files.set(`${owner.folder}/src/index.ts`, owner.modules.map(({ name }) => `export * from '@/${name}';\n`).join(''));
    packages.push(owner);
  }

  const modules = packages.flatMap((owner) => owner.modules);
  return {
    root: writeRepository(files),
    scripts: [...files.keys()].filter((file) => file.endsWith('.ts')),
    functions: modules.flatMap(({ functions }) => functions.map(({ place }) => place)),
    calls: modules.flatMap(({ calls }) => calls),
    longestInference: Math.max(...modules.map(({ hops }) => hops)),
  };
}

/** No return type is written, so the class behind `relay().run()` must be inferred through `hops` packages. */
function writeModule(owner, { sibling, upstream, other, isOrigin }) {
  const id = owner.modules.length;
  const name = `module${id}`;
  const file = `${owner.folder}/src/${name}.ts`;
  const [lines, functions, calls] = [[], [], []];
  const write = (text) => `${file}:${lines.push(text)}`;
  const declare = (text) => functions[functions.push({ owner, place: write(text) }) - 1];
  const call = (text, ...callees) => {
    const site = write(text);
    for (const callee of callees) calls.push({ site, callee: callee.place, crosses: callee.owner !== owner });
  };

  // The three ways in: a package's barrel, a subpath of its `exports`, and the alias that every package has.
  if (upstream) write(`import { relay${upstream.id} as upstream } from '${upstream.owner.name}';`);
  if (other) write(`import * as other from '${other.owner.name}/${other.name}';`);
  if (sibling) write(`import { create${sibling.id} as sibling } from '@/${sibling.name}';`);

  write(`export class Service${id}<T> {`);
  write('  constructor(readonly state: T) {}');
  const run = declare('  run(input: number) {');
  write('    return { input, state: this.state };');
  write('  }');
  write('}');

  const create = declare(`export function create${id}<T>(state: T) {`);
  write(`  return new Service${id}(state);`);
  write('}');

  const relay = declare(`export function relay${id}() {`);
  if (isOrigin) call(`  return create${id}('${owner.name}');`, create);
  else call('  return upstream();', upstream.relay);
  write('}');

  declare(`export function work${id}(input: number) {`);
  write('  const results: unknown[] = [];');
  if (upstream) call('  results.push(upstream().run(input));', upstream.relay, upstream.relayedRun);
  if (other) call(`  results.push(other.create${other.id}({ input }).run(input));`, other.create, other.run);
  if (sibling) call('  results.push(sibling(results).run(input));', sibling.create, sibling.run);
  write('  return results;');
  write('}');

  const relayed = isOrigin
    ? { relayedRun: run, hops: 0 }
    : { relayedRun: upstream.relayedRun, hops: upstream.hops + 1 };
  return { owner, id, name, file, lines, functions, calls, run, create, relay, ...relayed };
}

function writeRepository(files) {
  const root = temporaryFolder();
  for (const [file, text] of files) {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  }
  commitAll(root);
  return root;
}

function json(value) {
  return `${JSON.stringify(value, null, 2)}\n`;
}
