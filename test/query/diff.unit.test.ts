import { expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';
import { diffOf, META } from '../support/questions.ts';
import { CART, TILL } from './support.ts';

/** What differs once `changes` are made to `files`. */
async function check(files, changes, args = '') {
  const before = await inMemory(files);
  const after = await before.edited(changes);
  expect(await after.view.reader.revisions()).not.toEqual(await before.view.reader.revisions());
  return diffOf(after, `from: "1" ${args}`);
}

test('moved lines are no change', async () => {
  expect(await check(TILL, { 'tax.ts': `// A note.\n\n\n${TILL['tax.ts'].replace('\n', '\n\n')}` })).toEqual([]);
});

test('declarations, dependencies and files come and go', async () => {
  const changes = {
    'cart.ts': CART.replaceAll('tax(1)', 'fee()').replace('{ tax }', '{ fee }').replace('clear', 'empty'),
    'page.ts': null,
    'new.ts': 'export const n = 1',
  };
  expect(await check(TILL, changes)).toEqual([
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

test('members do not change with the export of their owner', async () => {
  const text = (word) =>
    `${word}class Box { size = 1; open() {} }\nnamespace Sizes { ${word}const SMALL = 1 }\nexport {}`;
  expect(await check({ 'x.ts': text('') }, { 'x.ts': text('export ') })).toEqual([
    'changed Class x.ts:Box',
    expect.stringMatching(/^changed \w+ x.ts:Sizes$/),
    'changed Const x.ts:Sizes.SMALL',
  ]);
});

test('a renamed file moves its declarations, and no dependency changes', async () => {
  const changes = { 'cart.ts': null, 'basket.ts': CART, 'page.ts': TILL['page.ts'].replace('./cart', './basket') };
  expect(await check(TILL, changes)).toEqual([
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

test('a file that one end could not read makes the diff incomplete', async () => {
  const before = await inMemory({ 'a.ts': 'export function broken( {' });
  const repo = await before.edited({ 'a.ts': 'export function broken() {}' });
  const { meta } = await repo.get(`diff(from: "1") { ${META} }`);
  expect(meta).toMatchObject({ complete: false, gaps: [{ code: 'syntax_error', file: 'a.ts' }] });
});

test('so does a new reference without a target, but not one that was there before', async () => {
  const before = await inMemory({ 'a.ts': 'export function f(x: any) { x.old() }' });
  const repo = await before.edited({ 'a.ts': 'export function f(x: any) { x.old(); x.young() }' });
  const { meta } = await repo.get(`diff(from: "1") { ${META} }`);
  expect(meta).toMatchObject({ complete: false, gaps: [{ message: expect.stringContaining('`young`') }] });
});
