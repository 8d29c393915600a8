import { describe, expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';
import { callersOf, fqns } from '../support/questions.ts';

describe('a call is found', () => {
  test.each([
    [
      'through a CommonJS re-export',
      'create',
      'u.js:use',
      {
        'e.js': 'module.exports = create;\nfunction create() {}',
        'i.js': 'module.exports = require("./e");',
        'u.js': 'const i = require("./i");\nfunction use() { i() }',
      },
    ],
    [
      'behind a hand-written declaration file',
      'lib.js:legacy',
      'u.ts:use',
      {
        'lib.js': 'export function legacy() {}',
        'lib.d.ts': 'export function legacy(): void;',
        'u.ts': 'import { legacy } from "./lib";\nexport function use() { legacy() }',
      },
    ],
    [
      'by a constant key',
      'only',
      'a.ts:use',
      { 'a.ts': 'const k = { only() {} };\nconst M = "only";\nexport function use() { k[M]() }' },
    ],
    [
      'by a unique symbol',
      'S.[KEY]',
      'a.ts:use',
      { 'a.ts': 'const KEY = Symbol();\nclass S { [KEY]() {} }\nexport function use(s: S) { s[KEY]() }' },
    ],
    [
      'by a union of keys',
      'deleted',
      'a.ts:use',
      {
        'a.ts': 'const on = { created() {}, deleted() {} };\nexport function use(k: "created" | "deleted") { on[k]() }',
      },
    ],
    [
      'in an object whose type is spelled out',
      'api.get',
      'a.ts:use',
      { 'a.ts': 'const api: { get(): void } = { get() {} };\nexport function use() { api.get() }' },
    ],
    [
      'under another name for a workspace package',
      'slug',
      'web/a.ts:use',
      {
        'u/package.json': { name: '@m/u', main: 'dist/index.js' },
        'u/src/index.ts': 'export function slug() {}',
        'web/package.json': { dependencies: { uu: 'workspace:@m/u@*' } },
        'web/a.ts': 'import { slug } from "uu";\nexport function use() { slug() }',
      },
    ],
  ])('%s', async (_, symbol, caller, files) => {
    const repo = await inMemory(files);
    expect(fqns(await callersOf(repo, symbol))).toEqual([caller]);
  });

  test('with impl, in a method that the implementing class inherits', async () => {
    const repo = await inMemory({
      'base.ts': 'export class Base { put() {} }',
      'a.ts': `
        import { Base } from './base';
        interface Store { put(): void }
        export class Sub extends Base implements Store {}
        export function use(store: Store) { store.put() }`,
    });
    expect(await callersOf(repo, 'Base.put')).toMatchObject({ total: 0, indirect: 1 });
    expect((await callersOf(repo, 'Base.put', 'impl: true')).items).toMatchObject([
      { symbol: { fqn: 'a.ts:use' }, via: { fqn: 'a.ts:Store.put' } },
    ]);
  });
});

test.each([
  [
    'a lazily imported default export',
    'page.ts:Page',
    {
      'page.ts': 'export default function Page() {}',
      'a.ts': 'declare const lazy: any;\nexport function use() { lazy(() => import("./page")) }',
    },
  ],
  [
    'a function picked by an unknown key',
    'build',
    {
      'cmds.ts': 'export function build() {}',
      'a.ts': 'import * as cmds from "./cmds";\nexport function use(name: string) { cmds[name]() }',
    },
  ],
])('%s is used as a value', async (_, symbol, files) => {
  expect(fqns((await callersOf(await inMemory(files), symbol)).passedAsValue)).toEqual(['a.ts:use']);
});

test.each([
  [
    'a key of a Record',
    'H.a',
    { 'a.ts': 'const H: Record<"a" | "b", () => void> = { a() {}, b() {} };\nexport function use() { H.a() }' },
  ],
  [
    'a default import that failed',
    'real',
    {
      'd.ts': 'export default function real() {}',
      'a.ts': 'import Other from "~/d";\nexport function use() { Other() }',
    },
  ],
])('a call of %s is pointed at, and the answer is not complete', async (_, symbol, files) => {
  const answer = await callersOf(await inMemory(files), symbol);
  expect([fqns(answer.unresolved), answer.meta.complete]).toEqual([['a.ts:use'], false]);
});

test('calling a function on an object that was handed in makes no runtime cycle of files', async () => {
  const repo = await inMemory({
    'a.ts': 'import { helper } from "./b";\nexport function save() {}\nexport const ctx = { save };\nhelper(ctx);',
    'b.ts': 'import type { ctx } from "./a";\nexport function helper(c: typeof ctx) { c.save() }',
  });
  expect((await repo.get('cycles { items { typeOnly } }')).items).toEqual([{ typeOnly: true }]);
});

test('a path keeps entries that are reached through other folders, and must name something', async () => {
  const repo = await inMemory({
    'lib.ts': 'export function parse() {}',
    'mid/m.ts': 'import { parse } from "../lib";\nexport function mid() { parse() }',
    'top/t.ts': 'import { mid } from "../mid/m";\nexport function top() { mid() }',
  });
  expect(fqns(await repo.get('usages(symbol: "parse", depth: 2, path: "top") { items { symbol { fqn } } }'))).toEqual([
    'top/t.ts',
    'top/t.ts:top',
  ]);
  await expect(callersOf(repo, 'parse', 'path: "to"')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a tsconfig that is not JSON is named', async () => {
  const repo = await inMemory({ 'a.ts': '', 'tsconfig.json': '{\n<<<<<<< HEAD\n"compilerOptions": {' });
  expect(repo.view.gaps).toMatchObject([{ code: 'config_error', file: 'tsconfig.json' }]);
});
