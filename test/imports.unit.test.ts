import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SRC = fileURLToPath(new URL('../src', import.meta.url));
const STATEMENT = /^(?:import|export)( type)? (?:[^;'=]*? from )?'([^']+)';|\b(import)\('([^']+)'\)/gm;

/** Each import in `src`. `to` is a path from `src`, or a package. */
const imports = fs
  .readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => file.split(path.sep).join('/'))
  .flatMap((from) =>
    [...fs.readFileSync(path.join(SRC, from), 'utf8').matchAll(STATEMENT)].map(([, erased, named, lazy, loaded]) => {
      const specifier = named ?? loaded;
      const isOurs = specifier.startsWith('.');
      const to = isOurs ? path.posix.join(from, '..', specifier) : specifier;
      return { from, to, isOurs, isErased: Boolean(erased), isEager: !erased && !lazy };
    }),
  );
const roomOf = (file) => file.split('/')[0];

/** In the order of the data. docs/architecture.md says what each is for. */
const ROOMS = ['core', 'workspace', 'extract', 'store', 'query', 'knowledge', 'ingest', 'server', 'clients'];

test('src has the rooms and nothing else', () => {
  expect(fs.readdirSync(SRC).sort()).toEqual(ROOMS.toSorted());
});

test('a room imports only the rooms before it, types included', () => {
  const ours = imports.filter(({ isOurs }) => isOurs);
  expect(ours.some(({ isErased }) => isErased)).toBe(true);
  expect(ours.filter(({ from, to }) => ROOMS.indexOf(roomOf(to)) > ROOMS.indexOf(roomOf(from)))).toEqual([]);
});

test('only the store imports the driver', () => {
  const users = imports.filter(({ to }) => to.startsWith('neo4j-driver')).map(({ from }) => roomOf(from));
  expect(new Set(users)).toEqual(new Set(['store']));
});

test('of the queries, only the background work of search knows the store', () => {
  const users = imports.filter(({ from, to }) => roomOf(from) === 'query' && roomOf(to) === 'store');
  expect(new Set(users.map(({ from }) => path.posix.dirname(from)))).toEqual(new Set(['query/search/background']));
});

test('the CLI loads no driver, compiler, model runtime, MCP or GraphQL library at start', () => {
  const commands = imports.map(({ from }) => from).filter((file) => path.posix.dirname(file) === 'clients/cli');
  const loaded = loadedBy(commands);
  expect(loaded).toContain('commander');
  expect(loaded).toContain('clients/shared/request.ts');
  expect(
    packagesIn(loaded).filter((name) => /neo4j|^typescript|graphql|onnx|tokenizers|modelcontext/.test(name)),
  ).toEqual([]);
});

test('the service loads the MCP library only when it is asked for', () => {
  const loaded = packagesIn(loadedBy(['clients/service/main.ts', 'server/app.ts']));
  expect(loaded).toContain('graphql-yoga');
  expect(loaded.filter((name) => name.startsWith('@modelcontextprotocol'))).toEqual([]);
});

/** The files and packages that are loaded with these, before any code runs. */
function loadedBy(files) {
  const loaded = new Set<string>(files);
  for (const file of loaded) for (const { from, to, isEager } of imports) if (from === file && isEager) loaded.add(to);
  return [...loaded];
}

function packagesIn(names) {
  return names.filter((name) => !ROOMS.includes(roomOf(name)));
}
