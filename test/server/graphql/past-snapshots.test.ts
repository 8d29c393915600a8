import { afterEach, expect, test, vi } from 'vitest';
import { Store } from '../../../src/store/store.ts';
import { useApp } from '../../support/app.ts';
import { META } from '../../support/questions.ts';

const app = useApp();
afterEach(() => vi.restoreAllMocks());

const version = (n) => ({ 'a.ts': `export function f() { return ${n} }` });
const SOURCE = `source(symbol: "f") { text ${META} }`;

/** Three snapshots, published at noon on 1, 2 and 3 March 2020. The second is of a commit. */
async function threeDays() {
  const repo = await app.indexed(version(1));
  repo.write(version(2));
  const commit = repo.commit();
  await repo.index();
  // Otherwise the reads that make terms would mix with those that the tests count and intercept.
  await repo.index(version(3), { wait: true });
  const times = [1, 2, 3].map((day) => new Date(2020, 2, day, 12).getTime());
  await app.cypher('MATCH (s:Snapshot {scope: $scope}) SET s.time = toInteger($times[s.number - 1])', {
    scope: repo.key.scope,
    times,
  });
  const prune = (number) => repo.ask(`mutation { prune(olderThan: "1d", only: [${number}]) { kept } }`);
  return { ...repo, commit, prune };
}

/** Runs `action` once, just before the service next runs a statement. */
function before(statement, action) {
  const { read } = Store.prototype;
  const spy = vi.spyOn(Store.prototype, 'read').mockImplementation(async function (this: Store, name, ...rest) {
    if (name === statement) {
      spy.mockRestore();
      await action();
    }
    return read.call(this, name, ...rest);
  });
}

test('40 lines are added above `refund`, and not indexed', async () => {
  const refund = 'export function refund(n: number) {\n  return -n;\n}';
  const repo = await app.indexed({ 'pay.ts': refund });
  repo.write({ 'pay.ts': '// A note.\n'.repeat(40) + refund });
  const field = `source(symbol: "refund") { text startLine ${META} }`;
  expect(await repo.get(field)).toMatchObject({
    text: refund,
    startLine: 1,
    meta: { freshness: 'STALE_WITH_RISK', complete: false, gaps: [{ code: 'stale', file: 'pay.ts' }] },
  });
  expect(await repo.ask(`query @scope(fresh: true) { ${field} }`)).toMatchObject({
    source: { text: refund, startLine: 41, meta: { snapshot: 2, freshness: 'FRESH' } },
  });
});

test('a symbol that a past snapshot lacks is not found in that snapshot', async () => {
  const repo = await app.indexed(version(1));
  await repo.index({ 'b.ts': 'export function later() {}' });
  await expect(repo.ask('query @scope(at: "1") { source(symbol: "later") { text } }')).rejects.toMatchObject({
    code: 'NOT_FOUND',
    message: `Symbol not found in snapshot 1 of ${repo.key.name}`,
  });
  await expect(repo.get('source(symbol: "never") { text }')).rejects.toMatchObject({ message: 'Symbol not found' });
});

test('snapshots takes a range of numbers, times and refs', async () => {
  const repo = await threeDays();
  const listed = async (args) =>
    (await repo.get(`snapshots(${args}) { items { snapshot } }`)).items.map(({ snapshot }) => snapshot);
  expect(await listed('from: "2020-03-02"')).toEqual([2, 3]);
  expect(await listed('from: "2020-03-02", to: "2020-03-02"')).toEqual([2]);
  expect(await listed('from: "2020-03-02T13:00", to: "99"')).toEqual([3]);
  expect(await listed('to: "HEAD"')).toEqual([1, 2]);
  expect(await listed('from: "3", to: "1"')).toEqual([]);
  expect(
    await repo.get('snapshots(from: "2", limit: 1) { total truncated items { commits origin pinned invalidated } }'),
  ).toEqual({
    total: 2,
    truncated: true,
    items: [{ commits: [repo.commit], origin: 'index', pinned: false, invalidated: null }],
  });
  for (const args of ['from: "nonsense"', 'limit: -1'])
    await expect(listed(args)).rejects.toMatchObject({ code: 'BAD_INPUT' });
});

test('a pruned number says so, and a pruned time is answered by the one before', async () => {
  const repo = await threeDays();
  expect((await repo.at(2).get(SOURCE)).text).toContain('return 2');
  await repo.prune(2);
  await expect(repo.at(2).get(SOURCE)).rejects.toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('2 was pruned'),
  });
  expect((await repo.at('2020-03-02').get(SOURCE)).meta).toMatchObject({
    snapshot: 1,
    complete: false,
    gaps: [{ code: 'pruned' }],
  });
  expect((await repo.at('2020-03-02T11:00').get(SOURCE)).meta).toEqual({
    snapshot: 1,
    freshness: 'STALE',
    complete: true,
    gaps: [],
  });
  await expect(repo.ask('mutation { pin(at: "2020-03-02") { snapshot } }')).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});

test('an invalidated snapshot says why, even if it was read just before', async () => {
  const repo = await threeDays();
  for (const [view, at] of [
    [repo, 3],
    [repo.at(1), 1],
  ] as const) {
    expect((await view.get(SOURCE)).meta.complete).toBe(true);
    await repo.ask(`mutation { invalidate(at: "${at}", reason: "a bad merge") { snapshot } }`);
    expect(await view.get(SOURCE)).toMatchObject({
      text: expect.stringContaining(`return ${at}`),
      meta: {
        freshness: 'STALE_WITH_RISK',
        complete: false,
        gaps: [{ code: 'invalidated', message: expect.stringContaining('a bad merge') }],
      },
    });
  }
});

test('a past snapshot that was read before takes no more statements than the newest', async () => {
  const repo = await threeDays();
  async function statements(view) {
    await view.get(SOURCE);
    const spy = vi.spyOn(Store.prototype, 'read');
    await view.get(SOURCE);
    // Other datasets may still be getting their terms.
    const { length } = spy.mock.calls.filter(([, { scope = repo.key.scope } = {}]) => scope === repo.key.scope);
    spy.mockRestore();
    return length;
  }
  const atHead = await statements(repo);
  expect([await statements(repo.at(1)), await statements(repo.at(3))]).toEqual([atHead, atHead]);
});

test.each([
  ['query/read/text', 2, SOURCE],
  ['query/read/links', 3, 'diff(from: "2") { total }'],
])('a snapshot that is pruned before %s gives no partial answer', async (statement, at, field) => {
  const repo = await threeDays();
  before(statement, () => repo.prune(2));
  await expect(repo.at(at).get(field)).rejects.toThrow('Snapshot 2 was pruned');
});

test('a history that a prune overtakes is read again', async () => {
  const repo = await threeDays();
  before('query/read/revision-intervals', () => repo.prune(2));
  expect((await repo.get('history(symbol: "f") { items { snapshot change } }')).items).toEqual([
    { snapshot: 1, change: 'added' },
    { snapshot: 3, change: 'changed' },
  ]);
});

test('an export that a prune overtakes fails', async () => {
  const repo = await threeDays();
  before('query/export/contents', () => repo.prune(2));
  const headers = { authorization: `Bearer ${app.token}`, 'lode-project': repo.project, 'lode-at': '2' };
  const response = await fetch(new URL('/export', app.url()), { headers });
  expect(await response.json()).toMatchObject({ errors: [{ message: expect.stringContaining('was pruned') }] });
});

test('a commit that was only indexed with edits on top of it says so, until its own files are', async () => {
  const repo = await app.indexed(version(1));
  repo.write(version(2));
  repo.commit();
  await repo.index(version(3));
  await repo.index(version(4));
  const DIFF = `diff(from: "HEAD") { from { snapshot } total ${META} }`;
  const doubt = (snapshot) => ({
    complete: false,
    gaps: [{ code: 'uncommitted', message: expect.stringContaining(`snapshot ${snapshot} answered`) }],
  });
  expect((await repo.at('HEAD').get(SOURCE)).meta).toMatchObject({ snapshot: 3, ...doubt(3) });
  expect(await repo.get(DIFF)).toMatchObject({ from: { snapshot: 2 }, total: 1, meta: doubt(2) });

  // The edits are committed, so the snapshot that was made with them is that commit's.
  repo.commit();
  expect(await repo.index()).toMatchObject({ changed: false, snapshot: { dirty: true } });
  await repo.index(version(5));
  expect(await repo.get(DIFF)).toMatchObject({ from: { snapshot: 3 }, meta: { complete: true, gaps: [] } });
});

test('fresh replaces a newest snapshot that was invalidated', async () => {
  const repo = await app.indexed(version(1));
  await repo.ask('mutation { invalidate(reason: "a patched package") { snapshot } }');
  expect(await repo.ask(`query @scope(fresh: true) { ${META} }`)).toEqual({
    meta: { snapshot: 2, freshness: 'FRESH', complete: true, gaps: [] },
  });
});

test('outside a worktree, `base` can only be a git ref', async () => {
  const repo = await threeDays();
  await expect(repo.at('base').get(SOURCE)).rejects.toThrow('Only a worktree has a base');
  repo.git('branch', 'base');
  expect((await repo.at('base').get(SOURCE)).meta.snapshot).toBe(2);
});
