import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { overHttp, overStdio, settingsFor } from '../../support/mcp.ts';
import { repository } from '../../support/repository.ts';

const app = useApp({ timeMs: 170_000 });
const filesWith = (name) => ({
  'tax.ts': `\uFEFFexport function ${name}(n: number) {\r\n  return n;\r\n}`,
  'my café.ts': `import { ${name} } from './tax';\nexport const é = '😀' + ${name}(1);\n`,
  'many.ts': `import { ${name} } from './tax';\n${`${name}(1);\n`.repeat(400)}`,
});
const repo = repository({ ...filesWith('tax'), 'page.html': '<a onclick="tax(1)"></a>' });
const project = app.newProject();
const { lode, json } = useLocalCli(repo.root);
const settings = () => ({ ...settingsFor(app), LODE_PROJECT: project });
const onDisk = () => Object.fromEntries(Object.keys(filesWith('')).map((file) => [file, repo.read(file)]));

test('git applies the patch, and --write makes the same edits on what was saved since', async () => {
  fs.chmodSync(path.join(repo.root, 'tax.ts'), 0o755);
  await app.index({ path: repo.root, project });
  const { stdout, stderr } = await lode('rename tax.ts:tax levy', { env: settings() });
  expect(stderr).toMatch(/To rename tax.ts:tax to levy: 404 edits in 3 files.\nNext: add --write.*page.html:1/s);
  expect(onDisk()).toEqual(filesWith('tax'));
  execFileSync('git', ['apply'], { cwd: repo.root, input: stdout, stdio: 'pipe' });
  expect(onDisk()).toEqual(filesWith('levy'));

  const written = await json('rename levy duty --write', 0, { env: settings() });
  expect(written).toMatchObject({ written: true, possible: { total: 0 }, meta: { complete: true } });
  expect(written.edits[0]).toEqual({ file: 'many.ts', line: 1, column: 10, length: 4, text: 'duty' });
  expect(onDisk()).toEqual(filesWith('duty'));
  expect(fs.statSync(path.join(repo.root, 'tax.ts')).mode & 0o777).toBe(0o755);
});

test('over MCP the edits fit the budget, and only a local client has them written', async () => {
  const guest = await app.guest([project], { write: true });
  const [local, remote] = await Promise.all([overStdio(repo.root, settings()), overHttp(app.url(), guest.token)]);
  const asked = { symbol: 'duty', name: 'toll' };
  const reply = await local.call('rename', { ...asked, maxTokens: 300 });
  expect(reply).toContain('Next: repeat with write: true');
  expect(reply).toContain('many.ts (401)');
  expect(reply.length).toBeLessThan(1200);
  expect(await local.fail('rename', { ...asked, name: 'é', write: true })).toContain('my café.ts:2');
  expect(await remote.fail('rename', { ...asked, write: true })).toContain('remote client');
  expect(onDisk()).toEqual(filesWith('duty'));
  repo.write({ 'late.ts': "export { duty } from './tax';" });
  expect(await local.call('rename', { ...asked, write: true })).toMatch(/^Renamed tax.ts:duty to toll: 405 edits/);
  expect(onDisk()).toEqual(filesWith('toll'));
});
