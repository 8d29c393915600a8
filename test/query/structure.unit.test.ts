import { beforeAll, describe, expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';
import { covered, LAYERS, listed, ranked, shown } from './support.ts';

let shop: Awaited<ReturnType<typeof inMemory>>;
beforeAll(async () => {
  shop = await inMemory(LAYERS);
});

describe('architecture', () => {
  test('skips to the first folder with several parts, and marks the cycle and what closes it', async () => {
    expect(await shown(shop)).toEqual({
      path: 'src',
      total: 3,
      truncated: false,
      parts: ['folder ui 2 #1 out 0 in 0', 'folder core 2 #1 out 0 in 0', 'file main.ts 1 #null out 0 in 0'],
      links: ['src/core src/ui 1 typeOnly inCycle closes', 'src/main.ts src/ui 2', 'src/ui src/core 2 inCycle'],
    });
    expect((await shown(shop, { runtime: true })).links).toEqual(['src/main.ts src/ui 2', 'src/ui src/core 2']);
  });

  test('drills down to files, and counts what leaves the folder', async () => {
    expect(await shown(shop, { path: './src/core/' })).toMatchObject({
      path: 'src/core',
      parts: ['file money.ts 1 #null out 1 in 1', 'file tax.ts 1 #null out 0 in 1'],
      links: ['src/core/tax.ts src/core/money.ts 1'],
    });
  });

  test('a cut list keeps its cycles, and loses the links of what is not listed', async () => {
    expect(await shown(shop, { limit: 1 })).toMatchObject({
      total: 3,
      truncated: true,
      parts: ['folder ui 2 #1 out 0 in 0'],
      links: [],
    });
  });

  test.each([
    [{ path: 'src/cor' }, 'NOT_FOUND'],
    [{ path: 'src/main.ts' }, 'BAD_INPUT'],
    [{ limit: -1 }, 'BAD_INPUT'],
  ])('refuses %j', async (given, code) => {
    await expect(shown(shop, given)).rejects.toMatchObject({ code });
  });
});

describe('imports', () => {
  test('lists the pairs of files behind a link, with each line once', async () => {
    expect(await listed(shop, { from: 'src/ui', to: 'src/core' })).toEqual([
      'src/ui/cart.ts src/core/money.ts 1:import',
      'src/ui/cart.ts src/core/tax.ts 3:import 4:import',
    ]);
    expect(await listed(shop, { from: 'src/main.ts', to: 'src/ui', offset: 0, limit: 1 })).toEqual([
      'src/main.ts src/ui/cart.ts 1:import',
    ]);
  });

  test('gives the first references of a file that imports nothing', async () => {
    const scripts = await inMemory({
      'tsconfig.json': { compilerOptions: { moduleDetection: 'legacy' } },
      'lib.ts': 'function shared() {}',
      'page.ts': 'function late() {\nshared(); shared();\nshared() }\nshared();\nshared();',
    });
    expect(await listed(scripts, { from: 'page.ts', to: 'lib.ts' })).toEqual(['page.ts lib.ts 2:call 3:call 4:call']);
  });
});

test('mostUsed counts distinct users, but neither imports nor recursion', async () => {
  expect(await ranked(shop)).toEqual(['round 4 3', 'Cart 2 2', 'size 2 2', 'tax 1 1']);
  expect(await ranked(shop, { kind: 'property' })).toEqual(['size 2 2']);
  expect(await ranked(shop, { path: 'src/core', offset: 1 })).toEqual(['tax 1 1']);
});

describe('the references in a source', () => {
  test('cover each name as it is written', async () => {
    const odd = await inMemory({
      'lib.ts': `export class Größe { constructor() {} 'a-b' = 1 }\nexport const 𝒳 = 1, key = 'k';`,
      'user.ts': [
        `\uFEFFimport { Größe as G, 𝒳, key } from './lib';`,
        'export class Box extends G {',
        '  #secret = "😀" + 𝒳;',
        `  constructor() { super(); new G()['a-b'] }`,
        String.raw`  [key]() { return this.#secret + k\u0065y + Math.PI }`,
        '}',
      ].join('\r\n'),
    });
    expect(await covered(odd, 'user.ts')).toMatchInlineSnapshot(`
      [
        "Größe import Größe",
        "𝒳 import 𝒳",
        "key import key",
        "./lib import lib.ts",
        "Box declaration Box",
        "G read Größe",
        "#secret declaration #secret",
        "𝒳 read 𝒳",
        "constructor declaration constructor",
        "super call Größe",
        "G call Größe",
        "a-b read a-b",
        "key read key",
        "#secret read #secret",
        "k\\u0065y read key",
        "Math read Math",
        "PI read PI",
      ]
    `);
  });

  test('are those of one declaration, with its members', async () => {
    expect(await covered(shop, 'Cart.price')).toEqual([
      'price declaration price',
      'tax call tax',
      'round call round',
      'size read size',
    ]);
    expect((await covered(shop, 'Cart')).slice(0, 4)).toEqual([
      'Cart declaration Cart',
      'size declaration size',
      'round call round',
      'price declaration price',
    ]);
  });
});
