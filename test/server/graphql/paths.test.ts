import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { callersOf, fqns } from '../../support/questions.ts';
import { repository } from '../../support/repository.ts';

const app = useApp();
const filesOf = async (repo) => fqns(await repo.get('symbols(where: { kind: { eq: "File" } }) { fqn }')).sort();

test('folders with CJK names are two readable projects, and a link to one is that one', async () => {
  const { root } = repository({ '订单/a.ts': 'f()', '支付/a.ts': 'g()', shortcut: { link: '订单' } }, { git: false });
  const [orders, payments] = [
    await app.index({ path: path.join(root, '订单') }),
    await app.index({ path: path.join(root, '支付') }),
  ];
  expect(orders.project).toMatch(/^\w{8}-订单-\w{8}$/);
  expect(payments.project).toMatch(/^\w{8}-支付-\w{8}$/);
  expect(await app.index({ path: path.join(root, 'shortcut') })).toMatchObject({
    project: orders.project,
    dataset: 'local',
    changed: false,
  });
});

test('links neither repeat a file, nor loop, nor bring in text from outside', async () => {
  const outside = repository({ 'secret.ts': "/** OUTSIDE_DOC */\nexport const key = 'OUTSIDE_TEXT';" }, { git: false });
  const repo = await app.indexed({
    'src/a.ts': 'export function a() {}',
    'main.ts': `
      import { a } from './alias/a';
      import { key } from './secret';
      export function main() { a(); return key }`,
    alias: { link: 'src' },
    'src/up': { link: '..' },
    ping: { link: 'pong' },
    pong: { link: 'ping' },
    'secret.ts': { link: path.join(outside.root, 'secret.ts') },
    vendor: { link: outside.root },
  });
  expect(await filesOf(repo)).toEqual(['main.ts', 'src/a.ts']);
  expect(repo.first.snapshot.gaps).toContainEqual(
    expect.objectContaining({ code: 'link_outside_root', file: 'secret.ts' }),
  );
  await repo.index({}, { wait: true });
  const stored = JSON.stringify(await app.cypher('MATCH (n {scope: $scope}) RETURN properties(n) AS n', repo.key));
  expect(stored).toContain('export function a');
  expect(stored).not.toContain('OUTSIDE_');
  expect(stored).not.toContain(outside.root);
});

test('a call through a link to a folder inside the root reaches the real file', async () => {
  const repo = await app.indexed({
    'src/a.ts': 'export function a() {}',
    alias: { link: 'src' },
    'main.ts': "import { a } from './alias/a';\nexport function main() { a() }",
  });
  expect(fqns(await callersOf(repo, 'src/a.ts:a'))).toEqual(['main.ts:main']);
});

test('the files are those that git would list', async () => {
  const repo = await app.indexed({
    '.gitignore': 'mods/*\n!mods/ours\n',
    'a.ts': '',
    'mods/loose.ts': '',
    'mods/ours/b.ts': '',
    'mods/theirs/c.ts': '',
  });
  expect(await filesOf(repo)).toEqual(['a.ts', 'mods/ours/b.ts']);
  repo.git('add', '--force', 'mods/theirs/c.ts');
  await repo.index();
  expect(await filesOf(repo)).toEqual(['a.ts', 'mods/ours/b.ts', 'mods/theirs/c.ts']);
});

test('every site slices out the called name, after emoji, CJK, CRLF and a byte-order mark', async () => {
  const lines = [
    "import { 保存 } from './lib'; /* 😀 */ 保存('订单');",
    '// 👩‍👩‍👧 注释',
    "export function f() { const s = '😀订单😀'; 保存(s); 保存('é') }",
  ];
  const repo = await app.indexed({
    'lib.ts': 'export function 保存(text: string) {}',
    'lf.ts': lines.join('\n'),
    'crlf.ts': lines.join('\r\n'),
    'bom.ts': `\ufeff${lines.join('\r\n')}`,
  });
  const sites = (await callersOf(repo, '保存')).items.flatMap((item) => item.sites);
  // An editor gives the byte-order mark no column.
  expect(sites.map(({ file, line, column }) => `${file} ${lines[line - 1].slice(column - 1, column + 2)}`)).toEqual(
    ['bom.ts', 'crlf.ts', 'lf.ts'].flatMap((file) => Array(3).fill(`${file} 保存(`)),
  );
  for (const file of ['bom.ts', 'crlf.ts', 'lf.ts'])
    expect((await repo.get(`source(symbol: "${file}:f") { text }`)).text).toBe(lines[2]);
});

test.each([
  ['core.fsmonitor', ''],
  ['filter.mark.clean', '* filter=mark'],
  ['filter.mark.process', '* filter=mark'],
  ['filter.a=b.clean', '* filter=a=b'],
])("indexing does not run the program in a repository's %s", async (setting, attributes) => {
  const repo = await app.indexed({ 'a.ts': 'export const a = 1;', '.gitattributes': attributes });
  repo.commit();
  const marker = path.join(repo.root, '..', 'ran');
  repo.git('config', setting, `touch '${marker}'; false`);
  // An edit of the same length makes git compare contents.
  expect(await repo.index({ 'a.ts': 'export const a = 2;' })).toMatchObject({ snapshot: { dirty: true } });
  await repo.at('HEAD').get('meta { snapshot }');
  expect(fs.existsSync(marker)).toBe(false);

  try {
    repo.git('status');
  } catch {
    // The program fails on purpose, which git may report.
  }
  expect(fs.existsSync(marker), 'git itself runs it').toBe(true);
});
