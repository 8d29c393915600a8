import { beforeAll, expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { worktree } from '../support/repository.ts';
import { commitAs, startSession } from '../support/work.ts';
import { covered, LAYERS, listed, ranked, shown } from './support.ts';

const app = useApp();
const frugal = useApp({ results: 3 });

const UNTANGLED = 'export function round(cents: number) { return cents }';
const TANGLED = `import { tax } from './tax';\nexport function round(cents: number): number { return cents + tax() }`;

let repo: Awaited<ReturnType<typeof app.indexed>>;
let shop: ReturnType<typeof app.view>;
let branch: ReturnType<typeof app.view>;
let confined: ReturnType<typeof app.view>;
beforeAll(async () => {
  repo = await app.indexed(LAYERS);
  await repo.index({ 'src/core/money.ts': UNTANGLED });
  commitAs(repo, 'Start');
  const checkout = worktree(repo);
  checkout.write({ 'src/core/money.ts': TANGLED });
  await app.index({ path: checkout.root, project: repo.project, dataset: 'branch' });
  shop = repo.at(1);
  branch = app.view({ project: repo.project, dataset: 'branch' });
  const { id } = await startSession(repo, { scope: 'src/core' });
  confined = app.view({ project: repo.project, at: 1, session: id });
});

test('architecture follows the snapshot, the worktree and the session', async () => {
  expect((await shown(repo)).links).toEqual(['src/main.ts src/ui 2', 'src/ui src/core 2']);
  expect((await shown(branch, { path: 'src/core' })).parts).toEqual([
    'file money.ts 1 #1 out 0 in 1',
    'file tax.ts 1 #1 out 0 in 1',
  ]);
  expect(await shown(confined)).toMatchObject({
    path: 'src/core',
    parts: ['file money.ts 1 #null out 0 in 0', 'file tax.ts 1 #null out 0 in 0'],
  });
});

test('imports leaves out types at run time, and follows the snapshot, the worktree and the session', async () => {
  const given = { from: 'src/core/money.ts', to: '' };
  expect(await listed(shop, given)).toEqual(['src/core/money.ts src/ui/cart.ts typeOnly 1:import_type']);
  expect(await listed(branch, given)).toEqual(['src/core/money.ts src/core/tax.ts 1:import']);
  expect(await listed(shop, { ...given, runtime: true })).toEqual([]);
  expect(await listed(repo, given)).toEqual([]);
  expect(await listed(confined, given)).toEqual([]);
  await expect(listed(confined, { from: 'src/ui', to: '' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('mostUsed follows the snapshot, the worktree and the session', async () => {
  expect(await ranked(repo, { limit: 1 })).toEqual(['round 3 2']);
  expect(await ranked(branch, { path: 'src/core/tax.ts' })).toEqual(['tax 2 2']);
  expect(await ranked(confined)).toEqual(['round 2 2']);
});

test('the references in a source follow the snapshot, the worktree and the session', async () => {
  expect(await covered(repo, 'src/core/money.ts')).toEqual(['round declaration round']);
  expect(await covered(branch, 'round')).toEqual(['round declaration round', 'tax call tax']);
  expect(await covered(shop, 'total')).toContain('Cart type Cart');
  expect(await covered(confined, 'total')).toEqual(['total declaration total', 'round call round', 'round call round']);
});

test('each snapshot counts its own cycles, wherever it is listed, and a pruned one has none to give', async () => {
  const counts = async (view) => (await view.get('snapshots { items { cycles } }')).items.map(({ cycles }) => cycles);
  expect([await counts(repo), await counts(branch), await counts(confined)]).toEqual([[1, 0], [1], [0, 0]]);

  const other = await app.indexed({ 'a.ts': 'import "./b"', 'b.ts': 'import "./a"' });
  await other.index({ 'c.ts': 'import "./d"', 'd.ts': 'import "./c"' });
  commitAs(other, 'Start');
  const checkout = worktree(other);
  for (const changes of [{ 'e.ts': 'import "./a"' }, { 'b.ts': 'export {}' }]) {
    checkout.write(changes);
    await app.index({ path: checkout.root, project: other.project, dataset: 'branch' });
  }
  expect(await counts(app.view({ project: other.project, dataset: 'branch' }))).toEqual([2, 1]);
  const pinned = await repo.ask(`mutation { pin(project: "${other.project}") { cycles } }`);
  expect(pinned).toEqual({ pin: { cycles: 2 } });
  const { prune } = await other.ask('mutation { prune(olderThan: "0s") { pruned { snapshot cycles } } }');
  expect(prune.pruned).toEqual([{ snapshot: 1, cycles: null }]);
});

test.each([
  'mostUsed { total }',
  'architecture { total }',
  'imports(from: "src/ui", to: "src/core") { total }',
  'source(symbol: "Cart") { references { line } }',
])('%s counts against the limit of results', async (field) => {
  await expect(frugal.view({ project: repo.project, at: 1 }).get(field)).rejects.toMatchObject({ code: 'REFUSED' });
});
