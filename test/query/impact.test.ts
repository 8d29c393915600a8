import { describe, expect, test } from 'vitest';
import { flow } from '../../src/query/flow/flow.ts';
import { META, useApp } from '../support/app.ts';
import { repository } from '../support/repository.ts';
import { chains, short, viewOfSource } from '../support/view.ts';

const app = useApp();

const FILES = {
  'tax.ts': `
    /** The rate. */
    export function tax(n: number) { return n * 2 }
    export function legacy() { return 0 }`,
  'index.ts': "export { tax, legacy } from './tax';\nexport * from './flags';\n",
  'flags.ts': 'export const ON = true;\n',
  'roles.ts': 'export enum Role { Admin, User }\nexport const user = () => Role.User;\nconsole.log(`\n# title\n`);',
  '.lodeignore': 'made.ts',
  'made.ts': '',
  'cart.ts': `
    import { legacy, tax } from './index';
    export class Base { empty() { return 0 } }
    export class Cart extends Base {
      /** All of it. */
      total() { return tax(1) }
      old() { return legacy() }
      empty() { return 1 }
    }
    export interface Item { id: string }
    export function add(item: Item) { return item.id }`,
  'shop.ts': `
    import { add, Cart } from './cart';
    export const pay = (cart: Cart) => cart.total();
    export const clear = (cart: Cart) => cart.empty();
    export const fill = () => add({ id: 'a' });`,
  'shop.test.ts': "import { pay } from './shop';\nconsole.log(pay, 1);\n",
};

const SELECTION = `since targets { change symbol { fqn source } } tests { file } ${META}
  items { symbol { fqn } depth dynamic structural test path { type to { fqn source } sites { file line } } }`;
const impactOf = (project, diff = 'HEAD') =>
  project.get(`impact(diff: ${JSON.stringify(diff)}, depth: 2) { ${SELECTION} }`);
const summary = (answer) => [
  ...answer.targets.map(({ change, symbol }) => `${change} ${short(symbol)}`),
  ...chains(answer),
];

async function committed() {
  const project = await app.indexed(FILES);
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
    const files = Object.entries<string[] | string | null>(edits).map(([file, edit]) => [
      file,
      Array.isArray(edit) ? project.read(file).replace(edit[0], edit[1]) : edit,
    ]);
    await project.index(Object.fromEntries(files));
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

  test('a method is changed, and not its class or its file', async () => {
    const edits = { 'cart.ts': ['old() { return legacy() }', 'old() { return 1 }'] };
    expect(summary(await edited(edits))).toEqual(['changed Cart.old']);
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

  test('and new code that still names it', async () => {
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

  test('a change outside the graph is not taken for none', async () => {
    expect((await edited({ 'made.ts': 'export {}', 'rates.yaml': 'vat: 20' })).meta).toMatchObject({
      complete: false,
      gaps: ['made.ts', 'rates.yaml'].map((file) => ({ code: 'unindexed_change', file })),
    });
  });
});

test('a branch is measured from where it left, though that commit was never indexed', async () => {
  const project = await app.indexed({ 'first.ts': '' });
  project.write(FILES);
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
  const project = await app.indexed(FILES);
  const view = await viewOfSource(FILES);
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
