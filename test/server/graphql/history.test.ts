import { beforeAll, expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { historyOf } from '../../support/questions.ts';

const app = useApp();
const EMPTY = 'export {}';
const box = (body) => `export class Box { open() { ${body} } }`;

const STORY = [
  '1 added a.ts:1: export const rate = 1;',
  '3 changed a.ts:3: export const rate = 2;',
  '4 moved b.ts:1 from a.ts: export const rate = 2;',
  '5 changed b.ts:1: export const rate = () => 2;',
  '6 removed b.ts:1',
  '7 added b.ts:1: export const rate = () => 3;',
];
let repo: Awaited<ReturnType<typeof app.indexed>>;

beforeAll(async () => {
  repo = await app.indexed({
    'a.ts': 'export const rate = 1;',
    'b.ts': EMPTY,
    'c.ts': box(''),
    'e.ts': 'export function twin() {}',
  });
  await repo.index({ 'a.ts': '\n\nexport const rate = 1;', 'e.ts': EMPTY });
  await repo.index({ 'a.ts': '\n\nexport const rate = 2;', 'c.ts': null, 'd.ts': box('return') });
  await repo.index({ 'a.ts': EMPTY, 'b.ts': 'export const rate = 2;', 'f.ts': 'export function twin(n: number) {}' });
  await repo.index({ 'b.ts': 'export const rate = () => 2;', 'd.ts': null, 'f.ts': EMPTY });
  await repo.index({ 'b.ts': EMPTY });
  await repo.index({ 'b.ts': 'export const rate = () => 3;', 'g.ts': 'export function use(open: number) {}' });
});

test('it follows a symbol through a move, a change of kind and a return', async () => {
  expect(await historyOf(repo, 'rate')).toEqual(STORY);
});

test('an old name or id leads forward to the same story', async () => {
  const [{ id }] = (await repo.at(1).get('resolve(symbol: "rate") { items { id } }')).items;
  expect(await historyOf(repo, 'a.ts:rate')).toEqual(STORY);
  expect(await historyOf(repo, id)).toEqual(STORY);
});

test('it ends at the snapshot in scope', async () => {
  expect(await historyOf(repo.at(3), 'rate')).toEqual(STORY.slice(0, 2));
  expect(await historyOf(repo.at(6), 'rate')).toEqual(STORY.slice(0, 5));
});

test('a member that is gone comes before a parameter of its name, and followed its owner', async () => {
  expect(await historyOf(repo, 'open')).toEqual([
    '1 added c.ts:1: open() {  }',
    '3 moved d.ts:1 from c.ts, edited: open() { return }',
    '5 removed d.ts:1',
  ]);
});

test('a file has one too', async () => {
  expect(await historyOf(repo, 'e.ts')).toEqual([
    '1 added e.ts:1: export function twin() {}',
    `2 changed e.ts:1: ${EMPTY}`,
  ]);
  expect(await historyOf(repo, 'c.ts')).toEqual([`1 added c.ts:1: ${box('')}`, '3 removed c.ts:1']);
});

test('a page has the true total', async () => {
  expect(await historyOf(repo, 'rate', 'limit: 2, offset: 1')).toEqual(STORY.slice(1, 3));
  expect(await repo.get('history(symbol: "rate", limit: 1) { total truncated target { source } }')).toEqual({
    total: 6,
    truncated: true,
    target: { source: 'export const rate = () => 3;' },
  });
});

test('what has no one history is an error', async () => {
  await expect(historyOf(repo, 'twin')).rejects.toMatchObject({
    code: 'AMBIGUOUS',
    candidates: [{ fqn: 'e.ts:twin' }, { fqn: 'f.ts:twin' }],
  });
  expect(await historyOf(repo, 'twin', 'path: "f.ts"')).toHaveLength(2);
  await expect(historyOf(repo, 'rale')).rejects.toMatchObject({ code: 'NOT_FOUND', suggestions: ['b.ts:rate'] });
  await expect(historyOf(repo, 'use.open')).rejects.toMatchObject({ code: 'BAD_INPUT' });
});

test('a change in a pruned snapshot shows at the next', async () => {
  await repo.ask('mutation { prune(olderThan: "0s", only: [3, 6]) { kept } }');
  expect(await historyOf(repo, 'b.ts:rate')).toEqual([
    STORY[0],
    '4 moved b.ts:1 from a.ts, edited: export const rate = 2;',
    STORY[3],
    '7 changed b.ts:1: export const rate = () => 3;',
  ]);
  const { meta } = await repo.get('history(symbol: "rate") { meta { complete gaps { code } } }');
  expect(meta).toEqual({ complete: false, gaps: [{ code: 'pruned' }] });
});
