import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { diffOf, fqns, historyOf, META } from '../../support/questions.ts';
import { scratchFolder } from '../../support/repository.ts';

const app = useApp();
const dataset = 'worktree-side';
const lib = (n) => `export function rate() { return ${n} }\n`;
const FUNCTIONS = 'symbols(where: { kind: { eq: "Function" } }, sort: { fqn: ASC }) { fqn }';

/**
 * The main checkout has rates 1, 2 (committed, and the worktree's base) and 3. The worktree first adds a file, then
 * edits `rate`, then moves it and deletes `old`.
 */
let main: Awaited<ReturnType<typeof app.indexed>>;
const side = (at?) => app.view({ project: main.project, dataset, ...(at && { at }) });

beforeAll(async () => {
  main = await app.indexed({ 'lib.ts': lib(1), 'old.ts': 'export function old() {}' });
  main.write({ 'lib.ts': lib(2) });
  main.commit();
  await main.index();
  const root = path.join(scratchFolder(), 'side');
  main.git('worktree', 'add', '-q', '-b', 'side', root);
  async function edit(changes) {
    for (const [file, text] of Object.entries<string>(changes)) fs.writeFileSync(path.join(root, file), text);
    await app.index({ path: root, project: main.project, dataset });
  }
  await edit({ 'here.ts': 'export function onlyHere() {}' });
  await main.index({ 'lib.ts': `${lib(3)}export function onlyMain() {}` });
  await edit({ 'lib.ts': lib(20) });
  await edit({ 'lib.ts': 'export {}', 'old.ts': lib(20) });
});

test('the worktree lies over the main checkout', async () => {
  const { projects } = await app.ask('{ projects { id datasets { name base { dataset snapshot } } } }');
  expect(projects.find(({ id }) => id === main.project).datasets).toEqual([
    { name: 'local', base: null },
    { name: dataset, base: { dataset: 'local', snapshot: 2 } },
  ]);
});

test('symbols lists what the overlay adds and what it has not hidden of its base', async () => {
  expect(fqns(await side(1).get(FUNCTIONS))).toEqual(['here.ts:onlyHere', 'lib.ts:rate', 'old.ts:old']);
  expect(fqns(await side().get(FUNCTIONS))).toEqual(['here.ts:onlyHere', 'old.ts:rate']);
  expect(await side().get('symbolsConnection { totalCount }')).toEqual({ totalCount: 5 });
  expect(fqns(await main.get(FUNCTIONS))).toEqual(['lib.ts:onlyMain', 'lib.ts:rate', 'old.ts:old']);
});

test('the base answers for moments that the worktree does not cover', async () => {
  const answered = (at) => side(at).get('meta { dataset snapshot freshness }');
  const { time } = await main.at(1).get('snapshot { time }');
  expect(await answered(time)).toEqual({ dataset: 'local', snapshot: 1, freshness: 'STALE' });
  for (const at of ['base', 'main']) expect(await answered(at)).toMatchObject({ dataset: 'local', snapshot: 2 });
  expect(await answered('2')).toMatchObject({ dataset, snapshot: 2 });
  await expect(side('base').ask('mutation { pin { snapshot } }')).rejects.toMatchObject({ code: 'BAD_INPUT' });
});

test('diff compares it with the commit that it branched from', async () => {
  expect(await diffOf(side(), 'from: "main"')).toEqual([
    'added Function here.ts:onlyHere',
    'removed Function old.ts:old',
    'moved Function old.ts:rate from lib.ts, edited',
    'added here.ts',
  ]);
  expect((await side().get(`diff(from: "base") { ${META} }`)).meta).toMatchObject({ snapshot: 3, complete: true });
});

test('history starts with that of the base, up to where they part', async () => {
  expect(await historyOf(side(), 'rate')).toEqual([
    `1 added lib.ts:1: ${lib(1).trim()}`,
    `2 changed lib.ts:1: ${lib(2).trim()}`,
    `${dataset} 2 changed lib.ts:1: ${lib(20).trim()}`,
    `${dataset} 3 moved old.ts:1 from lib.ts: ${lib(20).trim()}`,
  ]);
  expect(await historyOf(side(), 'old')).toEqual([
    '1 added old.ts:1: export function old() {}',
    `${dataset} 3 removed old.ts:1`,
  ]);
  await expect(historyOf(side(), 'onlyMain')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
