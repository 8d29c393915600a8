import { describe, expect, test } from 'vitest';
import { flow } from '../../src/query/flow/flow.ts';
import { useApp } from '../support/app.ts';
import { repository } from '../support/repository.ts';
import { viewOfSource } from '../support/view.ts';
import { impactOf, replaced, summary, TAXES } from './support.ts';

const app = useApp();

async function committed() {
  const project = await app.indexed(TAXES);
  project.commit();
  await project.index();
  return project;
}

describe('the working tree against its last commit', () => {
  let opened: ReturnType<typeof committed>;
  async function edited(edits) {
    opened ??= committed();
    const project = await opened;
    project.git('reset', '-q', '--hard');
    project.git('clean', '-fdq');
    await project.index(replaced(project, edits));
    return impactOf(project);
  }

  test('a body reaches its callers and their tests', async () => {
    const answer = await edited({ 'tax.ts': ['n * 2', 'n * 3'] });
    expect(summary(answer)).toEqual([
      'changed tax',
      '1 Cart.total -calls-> tax',
      '1 index.ts -imports-> tax',
      '2 pay -calls-> Cart.total -calls-> tax',
    ]);
    expect([answer.tests, answer.meta.complete]).toEqual([[{ file: 'shop.test.ts' }], true]);
  });

  test('comments, moved lines and line ends are no change', async () => {
    const crlf = (await opened).read('shop.ts').replaceAll('\n', '\r\n');
    const edits = {
      'tax.ts': ['/** The rate. */', '// Taxes.\n\n/** A rate. */'],
      'cart.ts': ['All of it', 'The sum'],
    };
    expect(summary(await edited({ ...edits, 'shop.ts': crlf, 'README.md': '# Shop' }))).toEqual([]);
  });

  test('a deleted declaration reaches what used it, at the lines that it has now', async () => {
    const answer = await edited({
      'tax.ts': ['export function legacy() { return 0 }', ''],
      'cart.ts': ['export class Base', '\n\nexport class Base'],
    });
    expect(summary(answer)).toEqual(['removed legacy', '1 Cart.old -calls-> legacy', '1 index.ts -imports-> legacy']);
    expect(answer.items[0].path[0]).toMatchObject({
      to: { source: 'export function legacy() { return 0 }' },
      sites: [{ file: 'cart.ts', line: 8 }],
    });
  });

  test('a change outside the graph is not taken for none', async () => {
    expect((await edited({ 'made.ts': 'export {}', 'rates.yaml': 'vat: 20' })).meta).toMatchObject({
      complete: false,
      gaps: ['made.ts', 'rates.yaml'].map((file) => ({ code: 'unindexed_change', file })),
    });
  });
});

test('a branch is measured from where it left, though that commit was never indexed', async () => {
  const project = await app.indexed({ 'first.ts': '' });
  project.write(TAXES);
  const fork = project.commit();
  project.git('branch', 'topic');
  project.write({ 'flags.ts': 'export const ON = false;\n' });
  project.commit();
  project.git('switch', '-q', 'topic');
  project.write({ 'tax.ts': project.read('tax.ts').replace('export function legacy() { return 0 }', '') });
  project.commit();
  await project.index();

  const expected = ['removed legacy', '1 Cart.old -calls-> legacy', '1 index.ts -imports-> legacy'];
  const answer = await impactOf(project, 'main');
  expect([answer.since, ...summary(answer)]).toEqual([`commit ${fork.slice(0, 12)}`, ...expected]);
  expect(answer.targets[0].symbol.source).toBe('export function legacy() { return 0 }');
  expect(summary(await impactOf(project, 'main...topic'))).toEqual(expected);
  expect(summary(await impactOf(project, 'topic...main'))).toEqual(['changed ON']);
  expect(summary(await impactOf(project))).toEqual([]);
  expect(summary(await impactOf(project, '1'))).toContain('added tax');
  expect([project.git('status', '--porcelain'), (await project.get('snapshots { total }')).total]).toEqual(['', 2]);

  for (const diff of ['nowhere', '--output=x', 'main...a\0b'])
    await expect(impactOf(project, diff)).rejects.toMatchObject({ code: 'BAD_INPUT' });
});

test('packages that were installed after a commit was indexed are no change', async () => {
  const project = await app.indexed({
    '.gitignore': 'node_modules',
    'a.ts': "import { same } from 'kit';\nconst own = { run() {} };\nexport const go = () => same(own).run();",
    'b.ts': 'export const one = () => 1;',
  });
  project.commit();
  await project.index();
  await project.index({
    'node_modules/kit/index.d.ts': 'export function same<T>(value: T): T;',
    'b.ts': 'export const one = () => 2;',
  });
  const { items, dependencies } = await project.get('review { items { symbol { name } } dependencies { to } }');
  expect([items, dependencies]).toEqual([[{ symbol: { name: 'one' } }], []]);
  expect((await impactOf(project)).meta.gaps.map(({ code }) => code)).not.toContain('missing_dependency');
});

test('a change beside the indexed folder is a gap', async () => {
  const repo = repository({ 'app/a.ts': "import '../lib/b';", 'lib/b.ts': '' });
  repo.commit();
  repo.write({ 'lib/b.ts': 'throw 1;' });
  const { project } = await app.index({ path: `${repo.root}/app` });
  expect((await impactOf(app.view({ project }))).meta.gaps).toContainEqual(
    expect.objectContaining({ code: 'unindexed_change', file: '../lib/b.ts' }),
  );
});

test('the store gives the flow that memory does', async () => {
  const project = await app.indexed(TAXES);
  const view = await viewOfSource(TAXES);
  for (const [symbol, direction] of [
    ['pay', 'UP'],
    ['tax.n', 'DOWN'],
    ['add', 'UP'],
  ] as const) {
    const { items } = await flow(view, { symbol, direction, depth: 3, limit: 100, offset: 0 });
    expect(items.length).toBeGreaterThan(3);
    const stored = await project.get(
      `flow(symbol: "${symbol}", direction: ${direction}) { items { symbol { id } expression line parent } }`,
    );
    expect(items).toMatchObject(stored.items);
  }
});
