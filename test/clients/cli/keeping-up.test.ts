import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { useCli } from '../../support/cli.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

// The tests share one service, and each starts from what the one before it left.
const repo = repository({ 'a.ts': 'export function shared() { return 1 }', 'b.ts': 'export const b = 1' });
const commits = [repo.commit()];
repo.write({ 'a.ts': 'export function shared() { return 2 }' });
commits.push(repo.commit());
const worktree = { cwd: path.join(scratchFolder(), 'side') };
const { lode, json } = useCli(repo.root);
afterAll(async () => {
  await lode('remove --yes');
  await lode('stop');
});

async function datasets() {
  const { project } = await json('scope');
  return (await json('projects')).items.filter((item) => item.project === project);
}

test('--history fills a new dataset, and --expect names the newest snapshot', async () => {
  expect(await json('index --history 2')).toMatchObject({ snapshot: 2, changed: true, commits: 2, watching: false });
  expect((await json('history shared')).items.map(({ commit }) => commit)).toEqual(commits);
  expect(await json('index --expect 1', 1)).toMatchObject({ code: 'CONFLICT', expected: 1, head: 2 });
  expect(await json('index --expect 2')).toMatchObject({ changed: false, commits: 0, extracted: expect.any(Number) });
  expect((await lode('index --history 2 --dataset past')).stdout).toContain('/past (2 commits indexed)');
  await lode('remove --dataset past --yes');
});

test('--watch lasts until --no-watch', async () => {
  expect((await lode('index --watch')).stdout).toContain('lode index --no-watch');
  expect(await json('index')).toMatchObject({ watching: true });
  expect(await datasets()).toMatchObject([{ watching: true }]);
  expect(await json('index --no-watch')).toMatchObject({ watching: false });
});

test('a query from a new worktree; then `onlyHere` is added there and indexed', async () => {
  repo.git('worktree', 'add', '-q', '-b', 'side', worktree.cwd);
  const fromBase = { dataset: 'local', freshness: 'FRESH', complete: true, gaps: [{ code: 'base_answered' }] };
  expect((await json('resolve shared', 0, worktree)).meta).toMatchObject(fromBase);
  expect((await lode('resolve shared', worktree)).stdout).toMatch(/complete\n.*worktree-side is not indexed yet/);
  expect(await json('snapshots pin', 1, worktree)).toMatchObject({
    code: 'NOT_INDEXED',
    error: expect.stringContaining('in the main checkout'),
  });

  fs.writeFileSync(path.join(worktree.cwd, 'here.ts'), 'export function onlyHere() {}');
  expect((await json('resolve onlyHere', 1, worktree)).meta).toMatchObject({
    freshness: 'STALE_WITH_RISK',
    gaps: [{ code: 'base_answered' }, { code: 'stale', file: 'here.ts' }],
  });
  expect((await json('resolve onlyHere --fresh', 0, worktree)).meta).toMatchObject({
    dataset: 'worktree-side',
    freshness: 'FRESH',
    gaps: [],
  });
  expect(await json('index', 0, worktree)).toMatchObject({ dataset: 'worktree-side', changed: false });
  expect((await json('resolve onlyHere', 1)).meta).toMatchObject({ dataset: 'local', snapshot: 2, freshness: 'FRESH' });
});

test('a dataset that is named from another folder follows it, with a warning', async () => {
  expect((await lode('index --dataset worktree-side')).stderr).toContain(
    `was indexed from ${worktree.cwd}, and now follows ${repo.root}`,
  );
  expect((await lode('index --dataset worktree-side')).stderr).not.toContain('follows');
});

test('a base takes its worktrees with it', async () => {
  expect(await datasets()).toMatchObject([{ base: null }, { base: { dataset: 'local', snapshot: 2 } }]);
  expect((await lode('remove --dataset local --yes')).stdout).toContain('worktree-side');
  expect(await datasets()).toEqual([]);
});
