import { beforeAll, describe, expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { worktree } from '../support/repository.ts';
import { args, commitAs, startSession } from '../support/work.ts';

const app = useApp();
const frugal = useApp({ results: 3 });

const SHOP = {
  // A package that is named like a folder which is not its own.
  'package.json': { name: 'src' },
  'src/core/money.ts': `
    import type { Cart } from '../ui/cart';
    export function round(cents: number): number { return cents > 9 ? round(cents - 9) : cents }
    export function total(cart: Cart) { return round(cart.size) + round(1) }`,
  'src/core/tax.ts': `
    import { round } from './money';
    export const tax = () => round(2);`,
  'src/ui/cart.ts': `
    import { round } from '../core/money';
    import {
      tax,
    } from '../core/tax';
    export class Cart { size = round(3); price() { return tax() + round(this.size) } }`,
  'src/ui/index.ts': `export { Cart } from './cart';`,
  'src/main.ts': `
    import { Cart } from './ui';
    export const cart = new Cart();`,
};
const UNTANGLED = 'export function round(cents: number) { return cents }';
const TANGLED = `import { tax } from './tax';\nexport function round(cents: number): number { return cents + tax() }`;

let repo: Awaited<ReturnType<typeof app.indexed>>;
let shop: ReturnType<typeof app.view>;
let branch: ReturnType<typeof app.view>;
let confined: ReturnType<typeof app.view>;
beforeAll(async () => {
  repo = await app.indexed(SHOP);
  await repo.index({ 'src/core/money.ts': UNTANGLED });
  commitAs(repo, 'Start');
  const checkout = worktree(repo);
  checkout.write({ 'src/core/money.ts': TANGLED });
  await app.index({ path: checkout.root, project: repo.project, dataset: 'branch' });
  shop = repo.at(1);
  branch = app.view({ project: repo.project, dataset: 'branch' });
  const { id } = await startSession(repo, { scope: 'src/core' });
  confined = app.view({ project: repo.project, at: 1, session: id });
});

const marks = (item, ...names) => names.filter((name) => item[name]);

describe('architecture', () => {
  async function shown(view, given = {}) {
    const { parts, links, ...rest } = await view.get(`architecture${args(given)} {
      path total truncated
      parts { name kind files cycle usesOutside usedOutside }
      links { from to weight typeOnly inCycle closes }
    }`);
    return {
      ...rest,
      parts: parts.map(
        (part) =>
          `${part.kind} ${part.name} ${part.files} #${part.cycle} out ${part.usesOutside} in ${part.usedOutside}`,
      ),
      links: links.map((link) =>
        [link.from, link.to, link.weight, ...marks(link, 'typeOnly', 'inCycle', 'closes')].join(' '),
      ),
    };
  }

  test('skips to the first folder with several parts, and marks the cycle and what closes it', async () => {
    expect(await shown(shop)).toEqual({
      path: 'src',
      total: 3,
      truncated: false,
      parts: ['folder ui 2 #1 out 0 in 0', 'folder core 2 #1 out 0 in 0', 'file main.ts 1 #null out 0 in 0'],
      links: ['src/core src/ui 1 typeOnly inCycle closes', 'src/main.ts src/ui 2', 'src/ui src/core 2 inCycle'],
    });
    expect((await shown(shop, { runtime: true })).links).toEqual(['src/main.ts src/ui 1', 'src/ui src/core 2']);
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

  test('follows the snapshot, the worktree and the session', async () => {
    expect((await shown(repo)).links).toEqual(['src/main.ts src/ui 2', 'src/ui src/core 2']);
    expect((await shown(branch, { path: 'src/core' })).parts).toEqual([
      'file money.ts 1 #1 out 0 in 1',
      'file tax.ts 1 #1 out 0 in 1',
    ]);
    expect(await shown(confined)).toMatchObject({
      path: 'src/core',
      parts: ['file money.ts 1 #null out 0 in 0', 'file tax.ts 1 #null out 0 in 0'],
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
  async function listed(view, given) {
    const { items } = await view.get(`imports${args(given)} { items { from to typeOnly sites { line role } } }`);
    return items.map((item) =>
      [item.from, item.to, ...marks(item, 'typeOnly'), ...item.sites.map(({ line, role }) => `${line}:${role}`)].join(
        ' ',
      ),
    );
  }

  test('lists the pairs of files behind a link, with each line once', async () => {
    expect(await listed(shop, { from: 'src/ui', to: 'src/core' })).toEqual([
      'src/ui/cart.ts src/core/money.ts 1:import',
      'src/ui/cart.ts src/core/tax.ts 3:import 4:import',
    ]);
    expect(await listed(shop, { from: 'src/main.ts', to: 'src/ui', offset: 0, limit: 1 })).toEqual([
      'src/main.ts src/ui/cart.ts typeOnly 1:import',
    ]);
  });

  test('leaves out types at run time, and follows the snapshot, the worktree and the session', async () => {
    const given = { from: 'src/core/money.ts', to: '' };
    expect(await listed(shop, given)).toEqual(['src/core/money.ts src/ui/cart.ts typeOnly 1:import_type']);
    expect(await listed(branch, given)).toEqual(['src/core/money.ts src/core/tax.ts 1:import']);
    expect(await listed(shop, { ...given, runtime: true })).toEqual([]);
    expect(await listed(repo, given)).toEqual([]);
    expect(await listed(confined, given)).toEqual([]);
    await expect(listed(confined, { from: 'src/ui', to: '' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('gives the first references of a file that imports nothing', async () => {
    const scripts = await app.indexed({
      'tsconfig.json': { compilerOptions: { moduleDetection: 'legacy' } },
      'lib.ts': 'function shared() {}',
      'page.ts': 'function late() {\nshared(); shared();\nshared() }\nshared();\nshared();',
    });
    expect(await listed(scripts, { from: 'page.ts', to: 'lib.ts' })).toEqual(['page.ts lib.ts 2:call 3:call 4:call']);
  });
});

test('mostUsed counts distinct users, but neither imports nor recursion', async () => {
  const ranked = async (view, given = {}) =>
    (await view.get(`mostUsed${args(given)} { items { symbol { name } users files } }`)).items.map(
      ({ symbol, users, files }) => `${symbol.name} ${users} ${files}`,
    );
  expect(await ranked(shop)).toEqual(['round 4 3', 'Cart 2 2', 'size 2 2', 'tax 1 1']);
  expect(await ranked(shop, { kind: 'property' })).toEqual(['size 2 2']);
  expect(await ranked(shop, { path: 'src/core', offset: 1 })).toEqual(['tax 1 1']);
  expect(await ranked(repo, { limit: 1 })).toEqual(['round 3 2']);
  expect(await ranked(branch, { path: 'src/core/tax.ts' })).toEqual(['tax 2 2']);
  expect(await ranked(confined)).toEqual(['round 2 2']);
});

test('each snapshot counts its own cycles, wherever it is listed, and a pruned one has none to give', async () => {
  const counts = async (view) => (await view.get('snapshots { items { cycles } }')).items.map(({ cycles }) => cycles);
  expect([await counts(repo), await counts(branch), await counts(confined)]).toEqual([[1, 0], [1], [0, 0]]);

  const other = await app.indexed({ 'a.ts': 'import "./b"', 'b.ts': 'import "./a"' });
  await other.index({ 'c.ts': 'import "./d"', 'd.ts': 'import "./c"' });
  commitAs(other, 'Start');
  const checkout = worktree(other);
  for (const changes of [{ 'e.ts': 'import "./a"' }, { 'b.ts': 'export {}' }]) {
    checkout.write(changes);
    await app.index({ path: checkout.root, project: other.project, dataset: 'branch' });
  }
  expect(await counts(app.view({ project: other.project, dataset: 'branch' }))).toEqual([2, 1]);
  const pinned = await repo.ask(`mutation { pin(project: "${other.project}") { cycles } }`);
  expect(pinned).toEqual({ pin: { cycles: 2 } });
  const { prune } = await other.ask('mutation { prune(olderThan: "0s") { pruned { snapshot cycles } } }');
  expect(prune.pruned).toEqual([{ snapshot: 1, cycles: null }]);
});

describe('the references in a source', () => {
  /** Each as the text that it covers, its role and what it stands for. */
  async function covered(view, symbol) {
    const { text, startLine, startColumn, references } = await view.get(`source${args({ symbol })} {
      text startLine startColumn references { line column length role symbol { name } }
    }`);
    const lines = (' '.repeat(startColumn - 1) + text).split(/\r?\n/);
    return references.map(
      ({ line, column, length, role, symbol }) =>
        `${lines[line - startLine].slice(column - 1, column - 1 + length)} ${role} ${symbol.name}`,
    );
  }

  test('cover each name as it is written', async () => {
    const odd = await app.indexed({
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

  test('follow the snapshot, the worktree and the session', async () => {
    expect(await covered(repo, 'src/core/money.ts')).toEqual(['round declaration round']);
    expect(await covered(branch, 'round')).toEqual(['round declaration round', 'tax call tax']);
    expect(await covered(shop, 'total')).toContain('Cart type Cart');
    expect(await covered(confined, 'total')).toEqual([
      'total declaration total',
      'round call round',
      'round call round',
    ]);
  });
});

test.each([
  'mostUsed { total }',
  'architecture { total }',
  'imports(from: "src/ui", to: "src/core") { total }',
  'source(symbol: "Cart") { references { line } }',
])('%s counts against the limit of results', async (field) => {
  await expect(frugal.view({ project: repo.project, at: 1 }).get(field)).rejects.toMatchObject({ code: 'REFUSED' });
});
