import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Monitors } from '../../src/ingest/freshness.ts';
import { Ingester } from '../../src/ingest/ingester.ts';
import { DAY_MS } from '../../src/ingest/retention.ts';
import { Upkeep } from '../../src/ingest/upkeep.ts';
import { listDatasets, listSnapshots } from '../../src/store/catalog.ts';
import { Lease } from '../../src/store/lease.ts';
import { invalidateSnapshot, pinSnapshot } from '../../src/store/snapshot-upkeep.ts';
import { useApp } from '../support/app.ts';
import { seeded, times } from '../support/random.ts';
import { exported, extracted, factCount, stored } from '../support/stored.ts';

const app = useApp();
const { store } = app;
const FOREVER = Number.MAX_SAFE_INTEGER;
const version = (n) => ({ 'a.ts': `export function v${n}(x: any) { parseInt('${n}'); x.m${n}() }` });
const numbers = (snapshots) => snapshots.map(({ number }) => number);
const left = async ({ key }) => numbers(await listSnapshots(store, key));
const names = async ({ project }) => (await listDatasets(store, project)).map(({ name }) => name);

/** An Upkeep whose clock is `days` ahead. */
function upkeepIn(days = 0) {
  const logged: string[] = [];
  const ingester = new Ingester(store, new Monitors(store), console.error);
  const now = () => Date.now() + days * DAY_MS;
  const upkeep = new Upkeep(store, ingester, (message) => logged.push(message), now);
  onTestFinished(async () => void (await Promise.all([upkeep.close(), ingester.close()])));
  return Object.assign(upkeep, { logged, ingester });
}

/** A dataset with `count` snapshots, a second apart at noon yesterday, so that no midnight falls among them. */
async function history(count, names = {}) {
  const repo = await app.indexed(version(1), names);
  for (let n = 2; n <= count; n++) await repo.index(version(n));
  const noon = (Math.floor(Date.now() / DAY_MS) - 0.5) * DAY_MS;
  await app.cypher('MATCH (s:Snapshot {scope: $scope}) SET s.time = toInteger($noon) + s.number * 1000', {
    scope: repo.key.scope,
    noon,
  });
  return { ...repo, timeOf: (number) => noon + number * 1000 };
}

/** How many of a dataset's facts are in none of its snapshots. */
async function deadFacts({ key }) {
  const [{ dead }] = await app.cypher(
    `MATCH (s:Snapshot {scope: $scope}) WITH collect(s.number) AS kept
     MATCH (n:$($label)) UNWIND [n] + [(n)-[r]->() | r] AS fact
     WITH fact, kept WHERE fact.scope = $scope AND fact.validFrom IS NOT NULL
       AND none(number IN kept WHERE fact.validFrom <= number < fact.validTo)
     RETURN count(*) AS dead`,
    { scope: key.scope, label: `Project:${key.project}` },
  );
  return dead;
}

/** Makes the first transaction that runs `statement` fail. */
function failAt(statement) {
  const write = store.write.bind(store);
  const spy = vi.spyOn(store, 'write').mockImplementation((work) =>
    write((run) =>
      work((name, parameters) => {
        if (name !== statement) return run(name, parameters);
        spy.mockRestore();
        throw new Error('Interrupted');
      }),
    ),
  );
  onTestFinished(() => spy.mockRestore());
}

test('a pin and an invalidation change a snapshot only if the head is the expected one', async () => {
  const { key } = await history(2);
  const conflict = { code: 'CONFLICT', details: { expected: 1, head: 2 } };
  await expect(pinSnapshot(store, key, 1, { pinned: true, expect: 1 })).rejects.toMatchObject(conflict);
  await expect(invalidateSnapshot(store, key, 1, { reason: 'No', expect: 1 })).rejects.toMatchObject(conflict);
  for (const reason of [' ', 'x'.repeat(1001)])
    await expect(invalidateSnapshot(store, key, 1, { reason })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  await expect(pinSnapshot(store, key, 3, { pinned: true })).rejects.toThrow('There is no snapshot 3');
  expect((await listSnapshots(store, key))[0]).toMatchObject({ pinned: false, invalidated: null });

  const lease = await Lease.take(store, key);
  onTestFinished(() => lease.release());
  expect(await pinSnapshot(store, key, 1, { pinned: true, expect: 2 })).toMatchObject({ number: 1, pinned: true });
  await invalidateSnapshot(store, key, 1, { reason: 'A bad merge' });
  const unpinned = await pinSnapshot(store, key, 1, { pinned: false });
  expect(unpinned).toMatchObject({ pinned: false, invalidated: 'A bad merge' });
});

describe('pruning', () => {
  test('spares the newest and pinned snapshots, and notes when a survivor was replaced', async () => {
    const repo = await history(6);
    const { key, timeOf } = repo;
    const upkeep = upkeepIn();
    await pinSnapshot(store, key, 2, { pinned: true });
    const planned = await upkeep.prune(key, { before: timeOf(5), dryRun: true });
    expect(planned).toMatchObject({ pruned: [{ number: 1 }, { number: 3 }, { number: 4 }], kept: 3, deleted: 0 });
    await expect(upkeep.prune(key, { before: FOREVER, expect: 5 })).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(await upkeep.prune(key, { before: FOREVER, only: [] })).toEqual({ pruned: [], kept: 6, deleted: 0 });

    expect(numbers((await upkeep.prune(key, { before: FOREVER, only: [2, 3, 6, 9] })).pruned)).toEqual([3]);
    expect(numbers((await upkeep.prune(key, { before: FOREVER, expect: 6 })).pruned)).toEqual([1, 4, 5]);
    expect(await listSnapshots(store, key)).toMatchObject([
      { number: 2, prunedAfter: timeOf(3) },
      { number: 6, prunedAfter: null },
    ]);
    await expect(pinSnapshot(store, key, 3, { pinned: true })).rejects.toThrow('Snapshot 3 was pruned');
    const afterFirst = repo.at(new Date(timeOf(1) + 500).toISOString());
    await expect(afterFirst.get('meta { snapshot }')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('sees a pin that is made while it waits for the lease', async () => {
    const repo = await history(3);
    const lease = await Lease.take(store, repo.key);
    const pruning = upkeepIn().prune(repo.key, { before: FOREVER });
    await pinSnapshot(store, repo.key, 1, { pinned: true }).finally(() => lease.release());
    expect(numbers((await pruning).pruned)).toEqual([2]);
  });

  test.each([1])('leaves every survivor as it was, and no fact without a snapshot (seed %i)', async (seed) => {
    const { below, pick } = seeded(seed);
    const file = (n) =>
      `import { f${(n + 1) % 4} as next } from './m${(n + 1) % 4}';${'\n'.repeat(below(3))}
       export function ${pick([`f${n}`, `f${n}`, 'other'])}(x: any) { ${pick(['next(x)', 'x.go()', 'parseInt(x)', ''])} }`;
    const files = Object.fromEntries(times(4, (n) => [`m${n}.ts`, file(n)]));
    const repo = await app.indexed(files);
    const sibling = await history(2, { project: repo.project, dataset: 'sibling' });
    const siblingFacts = await factCount(app, sibling.key);
    const exports = new Map([[1, await exported(store, repo.key, 1)]]);
    let deleted = 0;

    for (let round = 0; round < 3; round++) {
      for (let edit = 0; edit < 4; edit++) {
        const n = below(4);
        const isDeleted = below(4) === 0 && fs.existsSync(`${repo.root}/m${n}.ts`);
        const { snapshot } = (await repo.index({ [`m${n}.ts`]: isDeleted ? null : file(n) })).snapshot;
        exports.set(snapshot, await exported(store, repo.key, snapshot));
      }
      const only = [...exports.keys()].filter(() => below(2) === 0);
      const before = await factCount(app, repo.key);
      const result = await upkeepIn().prune(repo.key, { before: FOREVER, only });
      for (const { number } of result.pruned) exports.delete(number);
      deleted += result.deleted;

      expect(await left(repo)).toEqual([...exports.keys()]);
      for (const [number, text] of exports) expect(await exported(store, repo.key, number)).toBe(text);
      expect(await deadFacts(repo)).toBe(0);
      expect(await factCount(app, repo.key)).toBe(before - result.deleted);
    }
    expect(deleted).toBeGreaterThan(0);
    const { snapshot } = (await repo.index(files)).snapshot;
    expect(await stored(app, repo.key, snapshot)).toEqual(await extracted(repo.root));
    expect(await factCount(app, sibling.key)).toBe(siblingFacts);
  });
});

test("pruning spares an overlay's base, and deletes only its own dataset's facts", async () => {
  const lib = (calls) => ({ 'lib.ts': `export function log() {}\nexport function run() { ${calls} }` });
  const main = await app.indexed(lib(''));
  await main.index(lib('log()'));
  main.commit();
  const root = `${main.root}-x`;
  main.git('worktree', 'add', '--detach', root);
  for (const calls of ['parseInt("1")', 'parseFloat("2"); log()', 'run()']) {
    fs.writeFileSync(`${root}/lib.ts`, lib(calls)['lib.ts']);
    await app.index({ path: root, project: main.project, dataset: 'worktree-x' });
  }
  for (const calls of ['log(); log()', '']) await main.index(lib(calls));
  const overlay = { key: (await listDatasets(store, main.project))[1] };
  expect(overlay.key.base).toMatchObject({ snapshot: 2 });
  const survivors = () =>
    Promise.all([exported(store, main.key, 2), exported(store, main.key, 4), exported(store, overlay.key, 3)]);
  const before = await survivors();

  for (const [pruned, other, kept] of [
    [main, overlay, [2, 4]],
    [overlay, main, [3]],
  ]) {
    const otherFacts = await factCount(app, other.key);
    expect((await upkeepIn().prune(pruned.key, { before: FOREVER })).deleted).toBeGreaterThan(0);
    expect([await left(pruned), await deadFacts(pruned)]).toEqual([kept, 0]);
    expect(await factCount(app, other.key)).toBe(otherFacts);
    expect(await survivors()).toEqual(before);
  }
});

describe('a round', () => {
  test('deletes no snapshot, event or worktree unless thinning is on', async () => {
    const repo = await history(3);
    const { project } = repo;
    fs.rmSync((await history(1, { project, dataset: 'worktree-gone' })).root, { recursive: true });
    for (const days of [0, 400]) await upkeepIn(days).round({ thins: false, project });
    expect([await left(repo), await names(repo)]).toEqual([
      [1, 2, 3],
      ['local', 'worktree-gone'],
    ]);
    expect((await repo.get('events { total }')).total).toBe(4);
  });

  test('thins after a day, skips a dataset that is being written, and takes no lease without work', async () => {
    const repo = await history(3);
    const take = vi.spyOn(Lease, 'take');
    onTestFinished(() => take.mockRestore());
    await upkeepIn(-1).round({ thins: true, project: repo.project });
    expect(take).not.toHaveBeenCalled();

    const upkeep = upkeepIn(1);
    const lease = await Lease.take(store, repo.key);
    await upkeep.round({ thins: true, project: repo.project }).finally(() => lease.release());
    expect([await left(repo), upkeep.logged]).toEqual([[1, 2, 3], []]);
    await upkeep.round({ thins: true, project: repo.project });
    expect([await left(repo), await deadFacts(repo)]).toEqual([[3], 0]);
  });

  test('logs a failure, goes on with the next dataset, and finishes the sweep next time', async () => {
    const repo = await history(3);
    const next = await history(2, { project: repo.project, dataset: 'next' });
    const newest = await exported(store, repo.key, 3);
    const upkeep = upkeepIn(1);
    failAt('ingest/upkeep/delete-nodes');
    await upkeep.round({ thins: true, project: repo.project });
    expect(upkeep.logged[0]).toBe(`Upkeep of ${repo.project}/local failed: Interrupted`);
    expect([await left(repo), await left(next)]).toEqual([[3], [2]]);
    expect(await deadFacts(repo)).toBeGreaterThan(0);

    await upkeep.round({ thins: true, project: repo.project });
    expect(await deadFacts(repo)).toBe(0);
    expect(await exported(store, repo.key, 3)).toBe(newest);
  });

  test('finishes an interrupted removal, and leaves a dataset whose first index failed', async () => {
    const repo = await history(1);
    failAt('ingest/write/publish');
    await expect(
      upkeepIn().ingester.index({
        ...{ project: repo.project, dataset: 'new', root: repo.root },
        ...{ pathHash: null, sourceKey: 'elsewhere', takeOver: false },
      }),
    ).rejects.toThrow('Interrupted');
    const lease = await Lease.take(store, repo.key);
    failAt('ingest/write/undo');
    await expect(lease.removeDataset().finally(() => lease.release())).rejects.toThrow('Interrupted');

    await upkeepIn().round({ thins: true, project: repo.project });
    expect(await names(repo)).toEqual(['new']);
    expect(await factCount(app, repo.key)).toBe(0);
  });

  test("collects this machine's worktree a week after it was first found gone", async () => {
    const main = await history(1);
    const { project } = main;
    const [gone, pinned, foreign] = [
      await history(1, { project, dataset: 'worktree-gone' }),
      await history(1, { project, dataset: 'worktree-pinned' }),
      await history(1, { project, dataset: 'worktree-foreign' }),
    ];
    await pinSnapshot(store, pinned.key, 1, { pinned: true });
    await app.cypher("MATCH (d:Dataset {scope: $scope}) SET d.sourceKey = 'elsewhere'", foreign.key);
    for (const { root } of [main, gone, pinned, foreign]) fs.rmSync(root, { recursive: true });
    await upkeepIn(0).round({ thins: true, project });
    fs.mkdirSync(gone.root);
    await upkeepIn(5).round({ thins: true, project });
    fs.rmdirSync(gone.root);
    for (const days of [8, 14]) await upkeepIn(days).round({ thins: true, project });
    expect(await names(main)).toContain('worktree-gone');

    await upkeepIn(16).round({ thins: true, project });
    expect(await names(main)).toEqual(['local', 'worktree-foreign', 'worktree-pinned']);
  });

  test('runs soon after the start and then hourly, until it is closed', async () => {
    const upkeep = upkeepIn();
    const round = vi.spyOn(upkeep, 'round').mockResolvedValue();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    upkeep.start({ thins: false });
    await vi.advanceTimersByTimeAsync(60_000);
    expect(round).toHaveBeenCalledTimes(1);
    await vi.advanceTimersByTimeAsync(DAY_MS);
    expect(round).toHaveBeenCalledTimes(25);
    await upkeep.close();
    expect(vi.getTimerCount()).toBe(0);
  });
});
