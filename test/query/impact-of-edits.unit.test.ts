import { beforeAll, expect, test } from 'vitest';
import { inMemory } from '../support/in-memory.ts';
import { impactOf, replaced, summary, TAXES } from './support.ts';

let project: Awaited<ReturnType<typeof inMemory>>;
beforeAll(async () => {
  project = await inMemory(TAXES);
});
const edited = async (edits) => impactOf(await project.edited(replaced(project, edits)));

test('a method is changed, and not its class or its file', async () => {
  const edits = { 'cart.ts': ['old() { return legacy() }', 'old() { return 1 }'] };
  expect(summary(await edited(edits))).toEqual(['changed Cart.old']);
});

test('a deleted declaration reaches new code that still names it', async () => {
  const edits = { 'tax.ts': ['legacy() { return 0 }', 'modern() { return legacy() }'], 'index.ts': [', legacy', ''] };
  expect(summary(await edited(edits))).toEqual([
    'changed index.ts',
    'removed legacy',
    'added modern',
    '1 Cart.old -calls-> legacy',
    '1 modern -calls-> legacy',
  ]);
});

test('a deleted override reaches the calls that now run its parent', async () => {
  expect(summary(await edited({ 'cart.ts': ['empty() { return 1 }', ''] }))).toEqual([
    'removed Cart.empty',
    '1 clear -calls-> Cart.empty',
  ]);
});

test('a deleted file reaches what imports it', async () => {
  expect(summary(await edited({ 'flags.ts': null }))).toEqual(
    expect.arrayContaining(['removed ON', '1 index.ts -imports-> flags.ts']),
  );
});

test('a dropped re-export reaches what came through it', async () => {
  expect(summary(await edited({ 'index.ts': [', legacy', ''] }))).toEqual([
    'changed index.ts',
    '1 Cart.old -used-> legacy',
  ]);
});

test('a new member that is required reaches what must supply it', async () => {
  expect(summary(await edited({ 'cart.ts': ['id: string', 'id: string; size?: number'] }))).toEqual([
    'added Item.size',
  ]);
  expect(summary(await edited({ 'cart.ts': ['id: string', 'id: string; size: number'] }))).toContain(
    '1 fill -shape-> Item.size (structural)',
  );
});

test('cases that are renumbered change their enum, and one at the end does not', async () => {
  expect(summary(await edited({ 'roles.ts': ['Admin, User', 'User, Admin'] }))).toEqual([
    'changed Role',
    '1 user -uses-> Role',
  ]);
  expect((await edited({ 'roles.ts': ['User }', 'User, Guest }'] })).targets).toMatchObject([{ change: 'added' }]);
});

test('a line of a template is no comment', async () => {
  expect(summary(await edited({ 'roles.ts': ['# title', '# other'] }))).toEqual(['changed roles.ts']);
});

test('an edited test is to be run', async () => {
  const answer = await edited({ 'shop.test.ts': ['pay, 1', 'pay, 2'] });
  expect([summary(answer), answer.tests]).toEqual([['changed shop.test.ts'], [{ file: 'shop.test.ts' }]]);
});
