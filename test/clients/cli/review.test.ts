import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { overStdio, settingsFor } from '../../support/mcp.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

const ODD = 'a|b `c` <img src=x> @team';
const DAY_MS = 86_400_000;
const app = useApp();

const tax = (rate) => `export function tax(n: number) {\n  return n * ${rate};\n}\n`;
const cart = (fee) =>
  `import { tax } from './tax';\nexport class Cart {\n  '${ODD}'() {\n    return tax(${fee});\n  }\n}\n`;
const repo = repository({ 'src/tax.ts': tax(1), 'src/cart.ts': cart(1) });

function commit(changes, author, daysAgo, subject = 'Change') {
  repo.write(changes);
  repo.commit(new Date(Date.now() - daysAgo * DAY_MS));
  repo.git('commit', '--amend', '-q', '--allow-empty', '--author', author, '-m', subject);
}

commit({}, 'Importer <importer@example.invalid>', 1000);
commit({ 'src/tax.ts': tax(2) }, 'Early <early@example.invalid>', 900);
commit({ 'src/tax.ts': tax(3) }, 'Early <early@example.invalid>', 800);
commit({ 'src/tax.ts': tax(4) }, 'late <laptop@example.invalid>', 10);
commit({ 'src/cart.ts': cart(2) }, 'Late <late@example.invalid>', 9);
commit({ 'src/cart.ts': cart(3) }, 'renovate[bot] <renovate@example.invalid>', 8);
commit({ 'src/cart.ts': cart(4) }, 'Late <late@example.invalid>', 7, 'Run prettier');

const project = app.newProject();
const { lode, json } = useLocalCli(repo.root);
const env = () => ({ env: { ...settingsFor(app), LODE_PROJECT: project } });

test('hot spots leave out the first commit, bots and formatting, and follow a later mailmap', async () => {
  await app.index({ path: repo.root, project });
  const get = (args, scope = {}) =>
    app
      .view({ project, ...scope })
      .get(`hotspots${args} { items { symbol { name } commits authors } meta { complete } }`);
  expect((await get('(since: "30d")')).items[0]).toMatchObject({ commits: 1, authors: ['late'] });
  repo.write({ '.mailmap': 'Late <late@example.invalid> <laptop@example.invalid>\n' });
  expect(await json('hotspots', 0, env())).toMatchObject({
    items: [
      { fqn: 'src/tax.ts:tax', commits: 3, users: 1, authors: ['Late', 'Early'] },
      { name: ODD, commits: 1, users: 0, authors: ['Late'] },
    ],
    commits: 7,
    meta: { complete: true },
  });
  repo.write({ '.mailmap': null });
  await expect(get('(since: "main")')).rejects.toMatchObject({ code: 'BAD_INPUT' });
});

test('hot spots say when the history is shallow or absent', async () => {
  const shallow = scratchFolder();
  repo.git('clone', '-q', '--depth=2', `file://${repo.root}`, shallow);
  for (const [path, gap] of [
    [shallow, { code: 'commits_cut', message: expect.stringContaining('git fetch --unshallow') }],
    [repository({ 'a.ts': 'export const a = 1;' }).root, { code: 'unread_commits' }],
  ]) {
    const project = app.newProject();
    await app.index({ path, project });
    const { meta } = await app.view({ project }).get('hotspots { meta { complete gaps { code message } } }');
    expect(meta).toMatchObject({ complete: false, gaps: [gap] });
  }
});

test('a review of a clean tree gives the next step', async () => {
  expect((await lode('review', env())).stdout).toMatch(
    /^Nothing has changed since commit .*\n\n.*: lode review main\n/,
  );
});

test('a review of a large change fits on a screen, with its notes, and names stay text', async () => {
  await app.view({ project }).ask('mutation { remember(text: "Ask <b>@finance</b>", about: ["tax"]) { id } }');
  const many = Array.from({ length: 200 }, (_, at) => `export function added${at}() {}\n`).join('');
  repo.write({ 'src/tax.ts': many, 'src/cart.ts': cart(5) });
  const { stdout } = await lode('review --markdown', env());
  expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(50);
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(4000);
  const html = new MarkdownIt({ html: true }).render(stdout);
  expect(html).toContain('<td><code>Cart.a|b `c` &lt;img src=x&gt; @team</code></td>');
  expect(html).toContain('<li><code>tax</code>: <code>Ask &lt;b&gt;@finance&lt;/b&gt;</code></li>');
  expect(html).toContain('To see all: <code>lode review --limit 1000</code>');
  expect((await lode('review --limit 1000', env())).stdout).toContain('added199');
  expect(await json('review --limit 1', 0, env())).toMatchObject({
    total: 202,
    items: [{ fqn: 'src/tax.ts:tax', change: 'removed', signature: false, public: false, users: 1 }],
  });
});

test('both are reports over MCP', async () => {
  const { call } = await overStdio(repo.root, env().env);
  expect(await call('impact', { review: true })).toMatch(
    /Riskiest first:\nremoved src\/tax.ts:1 tax: 2 references left/,
  );
  expect(await call('overview', { report: 'hotspots', at: '1' })).toContain('src/tax.ts:1 tax: 3 commits; 1 user');
});
