import path from 'node:path';
import { expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { fqns } from '../../support/questions.ts';
import { repository, scratchFolder, worktree } from '../../support/repository.ts';

const app = useApp();
const FUNCTIONS = 'symbols(where: { kind: { eq: "Function" } }, sort: { fqn: ASC }) { fqn }';
const META = 'meta { dataset freshness gaps { code file } }';
const fn = (name) => `export function ${name}() {}`;
const fixFolder = () => path.join(scratchFolder(), 'fix');
const FROM_BASE = { code: 'base_answered', file: null };

/** An indexed main checkout, and the scope of its worktree `fix`. */
async function checkout(files = {}) {
  const main = repository({ 'a.ts': fn('a'), ...files });
  main.commit();
  const { project } = await app.index({ path: main.root });
  const scope = { project, dataset: 'worktree-fix' };
  return { main, project, fix: app.view(scope), freshFix: app.view({ ...scope, fresh: true }) };
}

test.each(['index', 'fresh'])('a worktree with the name of a removed one gets its dataset by %s', async (how) => {
  const { main, fix, freshFix } = await checkout();
  const old = worktree(main, fixFolder());
  old.write({ 'old.ts': fn('old') });
  await app.index({ path: old.root });
  main.git('worktree', 'remove', '--force', old.root);
  expect(fqns(await fix.get(FUNCTIONS))).toEqual(['a.ts:a', 'old.ts:old']);

  const next = worktree(main, fixFolder());
  next.write({ 'next.ts': fn('next') });
  expect(fqns(await fix.get(FUNCTIONS))).toEqual(['a.ts:a']);
  expect((await fix.get(META)).gaps).toEqual([FROM_BASE, { code: 'stale', file: 'next.ts' }]);
  await expect(fix.ask('mutation { pin { snapshot } }')).rejects.toThrow('run this in the main checkout');

  await (how === 'index' ? app.index({ path: next.root }) : freshFix.get(META));
  expect(await fix.get(META)).toEqual({ dataset: 'worktree-fix', freshness: 'FRESH', gaps: [] });
  expect(fqns(await fix.get(FUNCTIONS))).toEqual(['a.ts:a', 'next.ts:next']);
});

test('a moved worktree keeps its dataset, though another takes its folder', async () => {
  const { main, fix } = await checkout();
  const [from, to] = [worktree(main, fixFolder()).root, fixFolder()];
  await app.index({ path: from });
  main.git('worktree', 'move', from, to);
  main.git('worktree', 'add', '-q', '--detach', from);
  expect(await fix.get(META)).toEqual({ dataset: 'local', freshness: 'FRESH', gaps: [FROM_BASE] });
  expect(await app.index({ path: from })).toMatchObject({ dataset: 'worktree-fix1' });
  expect(await app.index({ path: to })).toMatchObject({ dataset: 'worktree-fix' });
  expect(await fix.get(META)).toEqual({ dataset: 'worktree-fix', freshness: 'FRESH', gaps: [] });
});

test("a folder that was given a worktree's dataset by name keeps it", async () => {
  const { main, project, fix } = await checkout();
  worktree(main, fixFolder());
  await app.index({ path: repository({ 'b.ts': fn('b') }).root, project, dataset: 'worktree-fix' });
  expect(fqns(await fix.get(FUNCTIONS))).toEqual(['b.ts:b']);
});

test("an unindexed worktree's own copy of an imported JSON file decides its freshness", async () => {
  const { main, fix } = await checkout({
    'tsconfig.json': { compilerOptions: { resolveJsonModule: true, module: 'preserve' } },
    'src/d.json': { n: 1 },
    'src/use.ts': "import d from './d.json';\nimport './later';\nexport const n = d.n;",
  });
  const side = worktree(main, fixFolder());
  const stale = async () => (await fix.get(META)).gaps.filter(({ code }) => code === 'stale').map(({ file }) => file);
  expect(await stale()).toEqual([]);
  side.write({ 'src/d.json': { n: 2 } });
  expect(await stale()).toEqual(['src/d.json']);
  side.write({ 'src/d.json': { n: 1 }, 'src/later.ts': fn('later') });
  expect(await stale()).toEqual(['src/later.ts']);
});

test("a worktree inside its main checkout is no gap there, and another repository's is", async () => {
  const { main } = await checkout();
  worktree(main, path.join(main.root, '.wt/a'));
  expect(await app.index({ path: main.root })).toMatchObject({ changed: false, snapshot: { gaps: [] } });
  const other = repository({ 'b.ts': fn('b') });
  other.commit();
  worktree(other, path.join(main.root, '.wt/b'));
  expect((await app.index({ path: main.root })).snapshot.gaps).toMatchObject([
    { code: 'nested_repository', file: '.wt/b' },
  ]);
});
