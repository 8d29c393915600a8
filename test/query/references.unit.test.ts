import { describe, expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/workspace/files/tree.ts';
import { inMemory } from '../support/in-memory.ts';
import { callersOf, fqns, META, REFERENCES } from '../support/questions.ts';
import { times } from '../support/random.ts';

const CYCLES = 'total items { members path typeOnly }';

test('a method that calls its namesake on a field does not call itself', async () => {
  const repo = await inMemory({
    'a.ts': `
      export class Disk { save() {} }
      export class Cache { disk = new Disk(); save() { this.disk.save() } }`,
  });
  expect(fqns(await callersOf(repo, 'Disk.save'))).toEqual(['a.ts:Cache.save']);
  expect(await callersOf(repo, 'Cache.save')).toMatchObject({ total: 0, meta: { complete: true } });
  expect(await repo.get(`cycles(level: SYMBOL) { ${CYCLES} }`)).toEqual({ total: 0, items: [] });
});

test("a use through a sibling package's dist is a use of its source, built or not", async () => {
  const repo = await inMemory({
    '.gitignore': 'dist',
    'package.json': { workspaces: ['text', 'web'] },
    'text/package.json': { name: 'text', exports: { types: './dist/index.d.ts', default: './dist/index.js' } },
    'text/src/index.ts': 'export function slugify() {}',
    'web/package.json': { name: 'web', dependencies: { text: '*' } },
    'web/page.ts': "import { slugify } from 'text';\nexport function page() { slugify() }",
  });
  const usages = async (view) => fqns(await view.get('dependents(symbol: "slugify") { items { symbol { fqn } } }'));
  expect(await usages(repo)).toEqual(['web/page.ts', 'web/page.ts:page']);
  const built = await repo.edited({
    'node_modules/text': { link: '../text' },
    'text/dist/index.d.ts': 'export declare function slugify(): void;',
    'text/dist/index.js': 'export function slugify() {}',
  });
  expect(await usages(built)).toEqual(['web/page.ts', 'web/page.ts:page']);
});

describe('every file is indexed and its imports resolve, with', () => {
  const lib = { 'src/lib/f.ts': 'export function f() {}' };
  const user = (specifier) => `import { f } from '${specifier}';\nexport function g() { f() }`;

  test.each([
    ['baseUrl', { ...lib, 'tsconfig.json': { compilerOptions: { baseUrl: 'src' } }, 'src/g.ts': user('lib/f') }],
    [
      'paths',
      {
        ...lib,
        'tsconfig.json': { compilerOptions: { baseUrl: 'src', paths: { '~/*': ['lib/*'] } } },
        'src/g.ts': user('~/f'),
      },
    ],
    [
      'moduleResolution: node',
      {
        'tsconfig.json': { compilerOptions: { moduleResolution: 'node', module: 'commonjs', target: 'es5' } },
        'src/lib/index.ts': 'export function f() {}',
        'src/g.ts': user('./lib'),
      },
    ],
    [
      'a solution-style tsconfig',
      {
        ...lib,
        'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
        'tsconfig.app.json': { compilerOptions: { composite: true, paths: { '@/*': ['./src/*'] } }, include: ['src'] },
        'src/g.ts': user('@/lib/f'),
      },
    ],
    [
      'tests outside include',
      {
        ...lib,
        'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } }, include: ['src'] },
        'test/g.ts': user('@/lib/f'),
      },
    ],
    [
      'require and no tsconfig',
      {
        'f.js': 'function f() {}\nmodule.exports = { f };',
        'g.js': "const { f } = require('./f');\nfunction g() { f() }",
      },
    ],
    [
      'dependencies that are not installed',
      {
        ...lib,
        'package.json': { dependencies: { react: '19' }, devDependencies: { '@tsconfig/strictest': '2' } },
        'tsconfig.json': { extends: '@tsconfig/strictest/tsconfig.json', compilerOptions: { types: ['node'] } },
        'src/g.ts': `import { useState } from 'react';\nuseState();\n${user('./lib/f')}`,
      },
    ],
  ])('%s', async (_, files) => {
    const repo = await inMemory(files);
    const scripts = Object.keys(files).filter((file) => /\.[jt]s$/.test(file));
    expect((await repo.view.reader.files()).sort()).toEqual(scripts.sort());
    const callers = await callersOf(repo, 'f');
    expect(fqns(callers)).toEqual([`${scripts.find((file) => /g\.[jt]s$/.test(file))}:g`]);
    expect(callers.meta.complete).toBe(true);
  });
});

test('the original declaration has the caller, however it is reached', async () => {
  const repo = await inMemory({
    'lib.ts': `
      export function starred() {}
      export function original() {}
      export default function byDefault() {}
      export function spaced() {}
      export function inner() {}
      export const api = { method() {} };
      function wrap<T>(f: T): T { return f }
      export const wrapped = wrap(() => inner());`,
    'index.ts': "export * from './lib';\nexport { original as renamed } from './lib';",
    'use.ts': `
      import { starred, renamed, api, wrapped } from './index';
      import anyName from './lib';
      import * as ns from './index';
      export function a() { starred() }
      export function b() { renamed() }
      export function c() { anyName() }
      export function d() { ns.spaced() }
      export const e = { run() { api.method() } };
      export const f = () => [1].map(() => wrapped());`,
  });
  const expected = {
    starred: ['use.ts:a'],
    original: ['use.ts:b'],
    byDefault: ['use.ts:c'],
    spaced: ['use.ts:d'],
    'api.method': ['use.ts:e.run'],
    wrapped: ['use.ts:f'],
    inner: ['lib.ts:wrapped'],
  };
  for (const [symbol, callers] of Object.entries(expected))
    expect(fqns(await callersOf(repo, `lib.ts:${symbol}`)), symbol).toEqual(callers);
});

describe('the only caller', () => {
  const lib = { 'lib.ts': 'export function charge() {}' };
  const caller = "import { charge } from './lib';\nexport function pay() { charge() }\n";
  const padding = (bytes) => times(Math.ceil(bytes / 1000), (at) => `const s${at} = '${'x'.repeat(1000)}';\n`).join('');

  test('is found in a 1.5 MB file', async () => {
    const callers = await callersOf(await inMemory({ ...lib, 'big.ts': padding(1.5e6) + caller }), 'charge');
    expect(callers).toMatchObject({
      items: [{ symbol: { fqn: 'big.ts:pay' }, sites: [{ line: 1502, column: 25 }] }],
      meta: { complete: true },
    });
  });

  test('is found in a file with a syntax error', async () => {
    const callers = await callersOf(await inMemory({ ...lib, 'bad.ts': `const = ;\n${caller}class {` }), 'charge');
    expect(fqns(callers)).toEqual(['bad.ts:pay']);
    expect(callers.meta.gaps).toMatchObject([{ code: 'syntax_error', file: 'bad.ts' }]);
  });

  test('is a gap in a file past the size limit', async () => {
    const repo = await inMemory({ ...lib, 'huge.ts': padding(MAX_FILE_BYTES) + caller });
    expect(await callersOf(repo, 'charge')).toMatchObject({
      total: 0,
      meta: { complete: false, gaps: [{ code: 'file_too_large', file: 'huge.ts' }] },
    });
  });
});

test('a call on any is no caller, and the answers that it could change point at it', async () => {
  const repo = await inMemory({
    'a.ts': 'export class A { save() {} load() {} }\nexport class B { save() {} }',
    'loose.ts': 'export function loose(x: any) {\n  x.save();\n}',
  });
  for (const symbol of ['A.save', 'B.save']) {
    expect(await callersOf(repo, symbol)).toMatchObject({
      total: 0,
      unresolved: { items: [{ symbol: { fqn: 'loose.ts:loose' }, sites: [{ file: 'loose.ts', line: 2, column: 5 }] }] },
      meta: { complete: false, gaps: [{ file: 'loose.ts', message: expect.stringContaining('loose.ts:2') }] },
    });
    expect((await repo.get(`dependents(symbol: "${symbol}") { ${META} }`)).meta.complete).toBe(false);
  }
  expect((await callersOf(repo, 'A.load')).meta).toMatchObject({ complete: true, gaps: [] });
});

test('130 callers come in pages, with each of 131 sites once', async () => {
  const callers = times(130, (at) => `export function f${at}() { log(); ${at === 7 ? 'log();' : ''} }`);
  const repo = await inMemory({ 'a.ts': ['function log() {}', ...callers].join('\n') });
  const pages = await Promise.all(
    [0, 50, 100].map((offset) => repo.get(`callers(symbol: "log", limit: 50, offset: ${offset}) { ${REFERENCES} }`)),
  );
  expect(pages.map(({ total, truncated }) => [total, truncated])).toEqual([
    [130, true],
    [130, true],
    [130, false],
  ]);
  expect(pages.flatMap(fqns)).toEqual(times(130, (at) => `a.ts:f${at}`));
  const sites = pages.flatMap(({ items }) => items.flatMap((item) => item.sites.map((site) => JSON.stringify(site))));
  expect([sites.length, new Set(sites).size]).toEqual([131, 131]);
  expect(await callersOf(repo, 'log')).toMatchObject({ total: 130, truncated: true });
});

test('a cycle of types is told from one that runs', async () => {
  const repo = await inMemory({
    'a.ts': "import type { B } from './b';\nexport interface A { b: B }",
    'b.ts': "import { A } from './a';\nexport interface B { a: A }",
    'c.ts': "import { d } from './d';\nexport function c() { d() }",
    'd.ts': "import { c } from './c';\nexport function d() { c() }",
  });
  const types = { members: ['a.ts', 'b.ts'], path: ['a.ts', 'b.ts', 'a.ts'], typeOnly: true };
  const runs = { members: ['c.ts', 'd.ts'], path: ['c.ts', 'd.ts', 'c.ts'], typeOnly: false };
  expect(await repo.get(`cycles { ${CYCLES} }`)).toEqual({ total: 2, items: [types, runs] });
  expect(await repo.get(`cycles(runtime: true) { ${CYCLES} }`)).toEqual({ total: 1, items: [runs] });
});
