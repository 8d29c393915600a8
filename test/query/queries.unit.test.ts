import { beforeAll, describe, expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';
import { callersOf, fqns } from '../support/questions.ts';
import { SHOP } from '../support/shop.ts';

let shop: Awaited<ReturnType<typeof inMemory>>;
beforeAll(async () => {
  shop = await inMemory(SHOP);
});

const resolve = async (symbol, args = '') =>
  (await shop.get(`resolve(symbol: ${JSON.stringify(symbol)} ${args}) { items { id kind fqn line } }`)).items;

describe('a symbol', () => {
  const SAVE = 'Method core/cache.ts:Cache.save';

  test.each([
    ['core/cache.ts:Cache.save', '', [SAVE]],
    ['cache.ts:Cache.save', '', [SAVE]],
    ['Cache.save', '', [SAVE]],
    ['Cache::save()', '', [SAVE]],
    ['save', '', [SAVE, 'Method core/store.ts:Store.save', 'Method core/store.ts:Disk.save']],
    ['save', 'path: "core/cache.ts"', [SAVE]],
    ['core/cache.ts', '', ['File core/cache.ts']],
    ['./core/cache.ts', '', ['File core/cache.ts']],
    ['core/cache.ts:5', '', [SAVE]],
    ['core/cache.ts:6', '', [SAVE]],
    ['core/cache.ts:8', '', ['Class core/cache.ts:Cache']],
    ['core/cache.ts:1', '', ['File core/cache.ts']],
    ['Cache.save.key', '', ['Argument core/cache.ts:Cache.save.key']],
    ['Token', '', ['Const core/store.ts:Token', 'Interface core/store.ts:Token']],
    ['Token', 'kind: "interface"', ['Interface core/store.ts:Token']],
    ['core/store.ts:13', '', ['Const core/store.ts:Token']],
    // Declarations come before Arguments, and those before Values and externals.
    ['log', '', ['Function core/store.ts:log']],
    ['log', 'kind: "Argument"', ['Argument core/cache.ts:autosave.log']],
    ['parse', '', ['Argument core/cache.ts:autosave.parse']],
    ['text', '', ['Argument core/store.ts:log.text']],
    ['parsed', '', ['Value core/store.ts:log.parsed@10']],
    ['JSON.parse', '', ['Method lib:JSON.parse']],
  ])('%s %s', async (symbol, args, expected) => {
    expect((await resolve(symbol, args)).map(({ kind, fqn }) => `${kind} ${fqn}`)).toEqual(expected);
  });

  test.each(['Nope.save', 'ache.save', 'ave', 'web/page.ts:Cache', 'core/cache.ts:99', 'node:0000000000000000'])(
    '%s is not found',
    async (symbol) => {
      await expect(resolve(symbol)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    },
  );

  test('is found by its id, and a Call only so', async () => {
    const [save] = await resolve('Cache.save');
    expect(await resolve(save.id)).toEqual([save]);
    const [{ calledBy }] = (await shop.get(`resolve(symbol: "${save.id}") { items { calledBy { id fqn } } }`)).items;
    expect(await resolve(calledBy[0].id)).toMatchObject([{ kind: 'Call', line: 4 }]);
    await expect(resolve(calledBy[0].fqn)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('that is misspelt gets suggestions, and one that is ambiguous its candidates', async () => {
    await expect(resolve('handOvr')).rejects.toMatchObject({ suggestions: ['web/page.ts:handOver'] });
    const error = await callersOf(shop, 'save').catch((thrown) => thrown);
    expect(error.code).toBe('AMBIGUOUS');
    expect(fqns(error.candidates)).toEqual(fqns(await resolve('save')));
  });

  test('has its place, signature, doc and text', async () => {
    const fields = 'line column startLine endLine signature doc exported external file';
    expect((await shop.get(`resolve(symbol: "Cache") { items { ${fields} } }`)).items).toEqual([
      {
        line: 3,
        column: 14,
        startLine: 3,
        endLine: 8,
        signature: 'export class Cache implements Store',
        doc: 'Keeps things.',
        exported: true,
        external: false,
        file: 'core/cache.ts',
      },
    ]);
    const text = 'save(key: string) {\n    this.disk.save(key);\n  }';
    expect(await shop.get('source(symbol: "Cache.save") { text startLine startColumn target { source } }')).toEqual({
      text,
      startLine: 5,
      startColumn: 3,
      target: { source: text },
    });
    await expect(shop.get('source(symbol: "JSON.parse") { text }')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

describe('callers', () => {
  test('are direct, and impl adds those through what it overrides', async () => {
    const direct = { symbol: { fqn: 'web/page.ts:direct' }, via: null, sites: [{ line: 4, column: 9, role: 'call' }] };
    const through = { symbol: { fqn: 'web/page.ts:through' }, via: { fqn: 'core/store.ts:Store.save' } };
    expect(await callersOf(shop, 'Cache.save')).toMatchObject({ total: 1, items: [direct], indirect: 1 });
    expect(await callersOf(shop, 'Cache.save', 'impl: true')).toMatchObject({ total: 2, items: [direct, through] });
  });

  test('list a use as a value apart, and no import', async () => {
    const callers = await callersOf(shop, 'log');
    expect(fqns(callers)).toEqual(['core/store.ts:Disk.save']);
    expect(callers.passedAsValue.items).toMatchObject([
      { symbol: { fqn: 'web/page.ts:handOver' }, sites: [{ file: 'web/page.ts', line: 10, column: 16 }] },
    ]);
  });

  test.each([
    ['web', ['web/page.ts:through']],
    ['web/', ['web/page.ts:through']],
    ['loop', []],
    ['@shop/core', ['core/cache.ts:Cache.save']],
    ['core/cache.ts', ['core/cache.ts:Cache.save']],
  ])('are narrowed to the path %s', async (path, expected) => {
    expect(fqns(await callersOf(shop, 'Disk.save', `impl: true, path: "${path}"`))).toEqual(expected);
  });
});

describe('trees', () => {
  async function tree(field, args) {
    const answer = await shop.get(
      `${field}(${args}) { total truncated items { depth parent symbol { id name fqn } } }`,
    );
    const nameOf = (id) => answer.items.find(({ symbol }) => symbol.id === id)?.symbol.name ?? '-';
    return { ...answer, items: answer.items.map((item) => `${item.depth} ${item.symbol.fqn} ${nameOf(item.parent)}`) };
  }

  test('usages go breadth first, to a depth, in pages', async () => {
    const all = ['1 core/cache.ts:Cache.save -', '2 web/page.ts:direct save', '3 web/page.ts:main direct'];
    const usages = (args) => tree('dependents', `symbol: "Disk.save" ${args}`);
    expect(await usages('')).toEqual({ total: 1, truncated: false, items: all.slice(0, 1) });
    expect(await usages('depth: 2')).toEqual({ total: 2, truncated: false, items: all.slice(0, 2) });
    expect(await usages('depth: 100')).toEqual({ total: 3, truncated: false, items: all });
    expect(await usages('depth: 3, limit: 2')).toEqual({ total: 3, truncated: true, items: all.slice(0, 2) });
    expect(await usages('depth: 3, offset: 2')).toMatchObject({ total: 3, truncated: false, items: { length: 1 } });
  });

  test('a class counts with its members', async () => {
    expect((await tree('dependents', 'symbol: "Disk"')).items).toEqual([
      '1 core/cache.ts -',
      '1 core/cache.ts:Cache.disk -',
      '1 core/cache.ts:Cache.save -',
    ]);
  });

  test('deps list each symbol once, at its least depth', async () => {
    expect((await tree('dependencies', 'symbol: "main", depth: 2')).items).toEqual([
      '1 core/cache.ts:Cache -',
      '1 web/page.ts:direct -',
      '2 core/cache.ts:Cache.disk Cache',
      '2 core/cache.ts:Cache.save direct',
      '2 core/store.ts:Store Cache',
      '2 core/store.ts:Disk Cache',
      '2 core/store.ts:Disk.save Cache',
    ]);
  });

  test.each(['depth: 0', 'depth: 101', 'limit: -1', 'offset: -1', 'kind: "Banana"'])(
    '%s is bad input',
    async (args) => {
      await expect(tree('dependents', `symbol: "log", ${args}`)).rejects.toMatchObject({ code: 'BAD_INPUT' });
    },
  );
});

test('path gives a shortest chain, in one direction', async () => {
  const path = (from, to) =>
    shop.get(`path(from: "${from}", to: "${to}") { found items { type from { fqn } to { fqn } sites { line } } }`);
  const { found, items } = await path('main', 'log');
  expect(found).toBe(true);
  expect(items.map(({ type, from, to, sites }) => `${from.fqn} -${type}-> ${to.fqn} ${sites[0].line}`)).toEqual([
    'web/page.ts:main -uses-> web/page.ts:direct 13',
    'web/page.ts:direct -uses-> core/cache.ts:Cache.save 4',
    'core/cache.ts:Cache.save -uses-> core/store.ts:Disk.save 6',
    'core/store.ts:Disk.save -uses-> core/store.ts:log 6',
  ]);
  expect(await path('log', 'main')).toEqual({ found: false, items: [] });
});

test('cycles differ by level', async () => {
  const repo = await inMemory({
    // Folders that use each other, through files that do not.
    'x/top.ts': "import { middle } from '../y/middle';\nmiddle();",
    'y/middle.ts': "import { bottom } from '../x/bottom';\nexport function middle() { bottom() }",
    'x/bottom.ts': 'export function bottom() {}',
    // Files that use each other, through functions that do not.
    'z/p.ts': "import { q1 } from './q';\nexport function p1() { q1() }\nexport function p2() {}",
    'z/q.ts': "import { p2 } from './p';\nexport function q1() {}\nexport function q2() { p2() }",
    'z/r.ts': 'export function a() { b() }\nfunction b() { c() }\nfunction c() { a() }',
  });
  const cycles = async (args) =>
    (await repo.get(`cycles(${args}) { items { path } }`)).items.map(({ path }) => path.join(' '));
  expect(await cycles('level: DIRECTORY')).toEqual(['x y x']);
  expect(await cycles('level: FILE')).toEqual(['z/p.ts z/q.ts z/p.ts']);
  expect(await cycles('level: SYMBOL')).toEqual(['z/r.ts:a z/r.ts:b z/r.ts:c z/r.ts:a']);
  expect(await cycles('level: FILE, path: "x"')).toEqual([]);
});
