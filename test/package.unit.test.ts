import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { SERVICE_ENTRY } from '../src/core/host/package.ts';
import { scratchFolder } from './support/repository.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const COMMENT = /^\s*(\/\/|\/?\*).*/gm;
const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const manifest = JSON.parse(read('package.json'));

/** What `npm pack` would hold. It is asked in a copy, as some versions of npm run `prepare` whatever they are told. */
function packedFiles() {
  const copy = scratchFolder();
  for (const name of ['bin', 'cypher', 'dist', 'docs', 'indexers', 'schema.graphql', '.gitignore'])
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  fs.writeFileSync(path.join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const report = execSync('npm pack --dry-run --json --offline --no-update-notifier', { cwd: copy, encoding: 'utf8' });
  return Object.values(JSON.parse(report))[0].files.map((file) => file.path);
}

const packed = packedFiles();
const code = packed.filter((file) => /\.c?js$/.test(file) && !file.startsWith('dist/web/'));
const matches = (pattern) =>
  code.flatMap((file) => [...read(file).replace(COMMENT, '').matchAll(pattern)].map(([, name]) => ({ file, name })));
const imports = [
  /^(?:import|export) (?:[^;'=]*? from )?'([^']+)';/gm,
  /(?:\b(?:import|require)|import\.meta\.url\))\(['"]([^'"]+)['"]\)/g,
].flatMap(matches);

test('the package holds every file that its code imports or reads, and no source maps', () => {
  const named = [
    ...imports.filter(({ name }) => name.startsWith('.')).map(({ file, name }) => path.posix.join(file, '..', name)),
    ...matches(/packageFile\(['"]([^'"]+)['"]\)/g).map(({ name }) => name),
  ];
  expect(named).toEqual(
    expect.arrayContaining(['schema.graphql', 'cypher/', 'dist/web/', 'dist/clients/cli/bundle.cjs']),
  );
  const wanted = new Set([
    ...named,
    SERVICE_ENTRY,
    ...Object.values(manifest.exports['.']).map(path.posix.normalize),
    'bin/package.json',
    'dist/web/index.html',
  ]);
  const isPacked = (name) => packed.some((file) => (name.endsWith('/') ? file.startsWith(name) : file === name));
  expect([...wanted].filter((name) => !isPacked(name))).toEqual([]);
  expect(packed.filter((file) => file.endsWith('.map'))).toEqual([]);
});

test('its code imports only packages that are installed with it', () => {
  const packages = imports
    .filter(({ name }) => !name.startsWith('.') && !isBuiltin(name))
    .map(({ name }) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  expect(packages).toContain('neo4j-driver');
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies };
  expect([...new Set(packages)].filter((name) => !(name in declared))).toEqual([]);
});

test('only the library, the schema and the manifest can be imported', () => {
  const project = scratchFolder();
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(project, 'node_modules/lodegraph'), 'junction');
  const { resolve } = createRequire(path.join(project, 'main.js'));
  expect(resolve('lodegraph')).toBe(path.join(ROOT, 'dist/clients/library/index.js'));
  for (const file of ['schema.graphql', 'package.json'])
    expect(resolve(`lodegraph/${file}`)).toBe(path.join(ROOT, file));
  expect(() => resolve('lodegraph/dist/core/errors.js')).toThrow(
    expect.objectContaining({ code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' }),
  );
});
