import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { statementsIn } from '../../src/store/statements.ts';
import { useApp } from '../support/app.ts';
import { args } from '../support/questions.ts';
import { worktree } from '../support/repository.ts';
import { commitAs, remember, startSession } from '../support/work.ts';

const app = useApp();

const SHAPES = `
  export class Shape { area() { return 1 } }
  export class Square extends Shape {}
  export function draw(size: number) { return Math.abs(size) }`;
const user = (name) =>
  `import { draw } from './shapes';\nexport function ${name}(canvas: any) { canvas.flush(); return draw(2) }`;

/** For each recipe, its symbol and something that it must show. */
const EXPECTED = {
  imports: [undefined, 'shapes.ts'],
  'most-used': [undefined, 'shapes.ts:draw'],
  unused: [undefined, 'page.ts:render'],
  libraries: [undefined, 'library'],
  unresolved: [undefined, 'flush'],
  around: ['draw', 'page.ts:render'],
  callers: ['draw', 'page.ts:render'],
  callees: ['render', 'shapes.ts:draw'],
  heirs: ['Shape', 'shapes.ts:Square'],
  members: ['Shape', 'shapes.ts:Shape.area'],
  arguments: ['draw', 'ARGUMENT'],
  memory: ['draw', '"name":"Draws in pixels"'],
  sessions: [undefined, '"name":"ContextDiscovered"'],
};

let repo: Awaited<ReturnType<typeof app.indexed>>;
beforeAll(async () => {
  repo = await app.indexed(
    { 'shapes.ts': SHAPES, 'page.ts': user('former') },
    { project: `test "\\u0022 $id' ${crypto.randomUUID()}` },
  );
  await repo.index({ 'page.ts': user('render') });
  await remember(repo, 'Draws in pixels', { about: ['draw'] });
  await startSession(repo, {}, 'ContextDiscovered');
});

async function shown(view, name, symbol) {
  const { cypher } = await view.get(`recipe${args({ name, ...(symbol && { symbol }) })} { cypher }`);
  return JSON.stringify(await app.cypher(cypher));
}

test('the page and this test have every recipe', () => {
  const names = statementsIn('query/recipes').map((name) => name.split('/').at(-1));
  const page = fs.readFileSync(new URL('../../docs/reference/browser.md', import.meta.url), 'utf8');
  expect([Object.keys(EXPECTED).sort(), names.filter((name) => !page.includes(`| \`${name}\``))]).toEqual([
    names.sort(),
    [],
  ]);
});

test.each(Object.entries(EXPECTED))('%s shows its snapshot and no other', async (name, [symbol, expected]) => {
  const rows = await shown(repo, name, symbol);
  expect(rows).toContain(expected);
  expect(rows).not.toContain('former');
});

test('most-used counts as the dashboard does', async () => {
  const { items } = await repo.get('mostUsed { items { symbol { fqn } users } }');
  const rows = JSON.parse(await shown(repo, 'most-used', undefined));
  expect(rows.map(({ symbol, users }) => [symbol, users.low ?? users])).toEqual(
    items.map(({ symbol, users }) => [symbol.fqn, users]),
  );
});

test('a recipe follows the moment and the worktree, and says what it needs', async () => {
  commitAs(repo, 'Start');
  const branch = worktree(repo);
  branch.write({ 'page.ts': user('branched') });
  await app.index({ path: branch.root, project: repo.project, dataset: 'branch' });
  const callers = async (view) => [...new Set((await shown(view, 'callers', 'draw')).match(/former|render|branched/g))];
  expect([await callers(repo.at(1)), await callers(app.view({ project: repo.project, dataset: 'branch' }))]).toEqual([
    ['former'],
    ['branched'],
  ]);
  await expect(shown(repo, 'callers')).rejects.toThrow('needs a symbol');
  await expect(shown(repo, '../write/undo')).rejects.toThrow('is not a recipe');
});
