import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useCli } from '../../support/cli.ts';
import { repository } from '../../support/repository.ts';

const ODD = 'a|b `c` <img src=x> @team';
const tax = (rate) => `export function tax(n: number) {\n  return n * ${rate};\n}\n`;
const repo = repository({
  'src/tax.ts': tax(1),
  'src/cart.ts': `import { tax } from './tax';\nexport class Cart {\n  '${ODD}'(net: number) { return tax(net + 1) }\n}\n`,
  'src/tax.test.ts': "import { tax } from './tax';\nconsole.log(tax(7));\n",
});
repo.commit();
const { lode, json } = useCli(repo.root);

beforeAll(async () => {
  await json('index');
  repo.write({ 'src/tax.ts': tax(2) });
});
afterAll(async () => {
  await lode('remove --yes');
  await lode('stop');
});

test('impact --diff indexes the working tree first', async () => {
  expect(await json('impact --diff')).toMatchObject({
    targets: [{ fqn: 'src/tax.ts:tax', change: 'changed' }],
    total: 2,
    items: [
      { name: ODD, file: 'src/cart.ts', depth: 1, test: false, path: [{ type: 'calls', to: { name: 'tax' } }] },
      { kind: 'File', depth: 1, test: true },
    ],
    tests: [{ file: 'src/tax.test.ts', reason: 'calls', cases: [] }],
    meta: { snapshot: 2, freshness: 'FRESH', complete: true },
  });
  expect((await lode('impact tax.ts --tests', { cwd: path.join(repo.root, 'src') })).stdout).toBe('src/tax.test.ts\n');
  expect((await lode('impact tax')).stdout).toMatch(/Depth 1\n {2}src\/cart.ts:3 .* calls tax\n/);
});

test('names stay text in the Markdown', async () => {
  const html = new MarkdownIt({ html: true }).render((await lode('impact --diff main --markdown')).stdout);
  expect(html).toContain('<td><code>Cart.a|b `c` &lt;img src=x&gt; @team</code></td>');
  expect(html).toContain('<li><code>src/tax.test.ts</code> calls <code>tax</code></li>');
});

test.each(['impact', 'impact tax --diff', 'impact tax --markdown', 'flow Cart'])(
  '%s --json is bad input',
  async (command) => {
    expect(await json(command, 2)).toMatchObject({ code: 'BAD_INPUT' });
  },
);

test('flow', async () => {
  expect((await json('flow tax.n')).items).toMatchObject([
    { expression: 'net + 1', depth: 1, step: 'argument', site: { file: 'src/cart.ts', line: 3 } },
    { kind: 'Value', name: 'net', parent: 1, end: 'no_callers' },
    { expression: '7', end: 'literal' },
  ]);
  expect((await lode('flow tax.n --direction down')).stdout).toContain('→ console.log(tax(7))');
});

test('--tests prints every test when a change is not in the graph, and says why', async () => {
  repo.write({ 'src/other.test.ts': 'export {};' });
  repo.commit();
  repo.git('branch', 'base');
  repo.write({ 'requirements.txt': 'flask' });
  for (const start of ['HEAD', 'base'])
    expect(await lode(`impact --diff ${start} --tests`)).toEqual({
      status: 0,
      stdout: 'src/other.test.ts\nsrc/tax.test.ts\n',
      stderr: expect.stringMatching(/all are listed.*requirements\.txt/),
    });
});

test('grep prints each line with its declaration, and possible places follow the callers', async () => {
  repo.write({ 'till.html': '<a onclick="tax(1)">' });
  expect((await lode('grep -w tax --path till.html --fresh')).stdout).toContain('<a onclick="tax(1)">');
  expect(await json(['grep', '--regex', 'n \\* \\d'])).toMatchObject({
    total: 1,
    items: [{ file: 'src/tax.ts', line: 2, column: 10, text: 'return n * 2;', owner: { fqn: 'src/tax.ts:tax' } }],
  });
  expect(await json('callers src/tax.ts:tax')).toMatchObject({
    possible: {
      total: 1,
      items: [{ file: 'till.html', line: 1, column: 13, text: '<a onclick="tax(1)">', reason: 'template' }],
    },
    meta: { complete: false },
  });
});
