import { expect, test } from 'vitest';
import { META, useApp } from '../support/app.ts';
import { diffOf } from '../support/changes.ts';

const app = useApp();

/** What differs once `changes` are made to `files`. */
async function check(files, changes, args = '') {
  const repo = await app.indexed(files);
  expect((await repo.index(changes)).changed).toBe(true);
  return diffOf(repo, `from: "1" ${args}`);
}

const CART = `
  import { tax } from './tax';
  export class Cart {
    total() { return tax(1) }
    static total() { return 0 }
    clear() {}
  }
  export function keep() {}`;
const SHOP = {
  'tax.ts': 'export function tax(n: number) { return n }\nexport function fee() { return 1 }\n',
  'cart.ts': CART,
  'page.ts': "import { Cart } from './cart';\nexport function show(cart: Cart) { return cart.total() }\n",
};

test('moved lines are no change', async () => {
  expect(await check(SHOP, { 'tax.ts': `// A note.\n\n\n${SHOP['tax.ts'].replace('\n', '\n\n')}` })).toEqual([]);
});

test('declarations, dependencies and files come and go', async () => {
  const changes = {
    'cart.ts': CART.replaceAll('tax(1)', 'fee()').replace('{ tax }', '{ fee }').replace('clear', 'empty'),
    'page.ts': null,
    'new.ts': 'export const n = 1',
  };
  expect(await check(SHOP, changes)).toEqual([
    'changed Class cart.ts:Cart',
    'changed Method cart.ts:Cart.total',
    'removed Method cart.ts:Cart.clear',
    'added Method cart.ts:Cart.empty',
    'added Const new.ts:n',
    'removed Function page.ts:show',
    'removed cart.ts → tax.ts:tax',
    'added cart.ts → tax.ts:fee',
    'removed cart.ts:Cart.total → tax.ts:tax',
    'added cart.ts:Cart.total → tax.ts:fee',
    'removed page.ts → cart.ts',
    'removed page.ts → cart.ts:Cart',
    'removed page.ts:show → cart.ts:Cart',
    'removed page.ts:show → cart.ts:Cart.total',
    'added new.ts',
    'removed page.ts',
  ]);
});

test('a doc comment, an export and a kind are changes', async () => {
  const before = 'export function a() {}\nfunction b() {}\nexport const c = 1;\nexport const d = () => c;\n';
  const after =
    '/** Says. */\nexport function a() {}\nfunction b() {}\nexport const c = () => 1;\nexport const d = () => c;\nexport { b };\n';
  expect(await check({ 'x.ts': before }, { 'x.ts': after }, 'kind: "Function"')).toEqual([
    'changed Function x.ts:a',
    'changed Function x.ts:b',
    'changed Function x.ts:c',
  ]);
});

test('a renamed file moves its declarations, and no dependency changes', async () => {
  const changes = { 'cart.ts': null, 'basket.ts': CART, 'page.ts': SHOP['page.ts'].replace('./cart', './basket') };
  expect(await check(SHOP, changes)).toEqual([
    'moved Class basket.ts:Cart from cart.ts',
    'moved Method basket.ts:Cart.total from cart.ts',
    'moved Method basket.ts:Cart.total from cart.ts',
    'moved Method basket.ts:Cart.clear from cart.ts',
    'moved Function basket.ts:keep from cart.ts',
    'added basket.ts',
    'removed cart.ts',
  ]);
});

test('members follow an owner that was moved and edited', async () => {
  const files = { 'a.ts': 'class Box { same() {} edit() {} drop() {} }\nexport {}', 'b.ts': 'export {}' };
  const changes = { 'a.ts': 'export {}', 'b.ts': 'export class Box { same() {} edit(n: number) {} }' };
  expect(await check(files, changes)).toEqual([
    'removed Method a.ts:Box.drop',
    'moved Class b.ts:Box from a.ts, edited',
    'moved Method b.ts:Box.same from a.ts',
    'moved Method b.ts:Box.edit from a.ts, edited',
  ]);
});

test('a namesake is no move if its signature differs, or if it could be either of two', async () => {
  const run = (body) => `export function run() { return ${body} }\n`;
  const files = { 'a.ts': `${run(1)}export function stop() {}`, 'b.ts': run(2), 'c.ts': 'export {}' };
  const changes = {
    'a.ts': 'export {}',
    'b.ts': 'export {}',
    'c.ts': `${run(3)}export function stop(now: boolean) {}`,
  };
  expect(await check(files, changes)).toEqual([
    'removed Function a.ts:run',
    'removed Function a.ts:stop',
    'removed Function b.ts:run',
    'added Function c.ts:run',
    'added Function c.ts:stop',
  ]);
  expect(await check(files, { ...changes, 'c.ts': run(2) })).toContain('moved Function c.ts:run from b.ts');
});

test('filters, pages, either direction and bad input', async () => {
  const repo = await app.indexed(SHOP);
  await repo.index({ 'page.ts': null, 'tax.ts': `${SHOP['tax.ts']}export const a = 1, b = 2;` });
  expect(await diffOf(repo, 'from: "1", path: "page.ts", kind: "Function"')).toEqual([
    'removed Function page.ts:show',
    'removed page.ts:show → cart.ts:Cart',
    'removed page.ts:show → cart.ts:Cart.total',
    'removed page.ts',
  ]);
  expect(await diffOf(repo, 'from: "2", to: "1", path: "tax.ts"')).toEqual([
    'removed Const tax.ts:a',
    'removed Const tax.ts:b',
  ]);
  expect(await diffOf(repo.at(1), 'from: "1"')).toEqual([]);
  const page = 'total truncated items { change }';
  expect(
    await repo.get(
      `diff(from: "1", limit: 1, offset: 2) { from { snapshot } to { dataset snapshot } ${page} dependencies { ${page} } ${META} }`,
    ),
  ).toEqual({
    from: { snapshot: 1 },
    to: { dataset: 'local', snapshot: 2 },
    total: 3,
    truncated: false,
    items: [{ change: 'added' }],
    dependencies: { total: 4, truncated: true, items: [{ change: 'removed' }] },
    meta: { snapshot: 2, freshness: 'FRESH', complete: true, gaps: [] },
  });
  for (const [args, code] of [
    ['from: "7"', 'NOT_FOUND'],
    ['from: "1", path: "nowhere"', 'NOT_FOUND'],
    ['from: "1", to: "nonsense"', 'BAD_INPUT'],
    ['from: "1", kind: "Thing"', 'BAD_INPUT'],
  ])
    await expect(diffOf(repo, args), args).rejects.toMatchObject({ code });
});

test('a file that one end could not read makes the diff incomplete', async () => {
  const repo = await app.indexed({ 'a.ts': 'export function broken( {' });
  await repo.index({ 'a.ts': 'export function broken() {}' });
  const { meta } = await repo.get(`diff(from: "1") { ${META} }`);
  expect(meta).toMatchObject({ complete: false, gaps: [{ code: 'syntax_error', file: 'a.ts' }] });
});

test('so does a new reference without a target, but not one that was there before', async () => {
  const repo = await app.indexed({ 'a.ts': 'export function f(x: any) { x.old() }' });
  await repo.index({ 'a.ts': 'export function f(x: any) { x.old(); x.young() }' });
  const { meta } = await repo.get(`diff(from: "1") { ${META} }`);
  expect(meta).toMatchObject({ complete: false, gaps: [{ message: expect.stringContaining('`young`') }] });
});
