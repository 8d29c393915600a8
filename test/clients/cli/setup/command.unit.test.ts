import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { findLaunch } from '../../../../src/clients/cli/setup/launch.ts';
import { useLocalCli } from '../../../support/cli.ts';
import { repository, scratchFolder } from '../../../support/repository.ts';

const BIN = fileURLToPath(new URL('../../../../bin/lode.js', import.meta.url));
const HOME = scratchFolder();
const { lode, json, settings } = useLocalCli(HOME, { HOME, USERPROFILE: HOME });
const changes = ({ items }) => items.map(({ change }) => change);

test('it shows, writes at the root when asked, and then has nothing to change', async () => {
  const repo = repository({ 'src/a.ts': '' });
  const options = { cwd: path.join(repo.root, 'src'), env: { LODE_TOKEN: 'secret', PATH: '' } };
  expect((await lode('setup', options)).stdout).toMatch(
    /Codex: \.codex\/config\.toml.*\n {2}\[mcp_servers\.lodegraph]/,
  );
  expect(fs.readdirSync(repo.root).sort()).toEqual(['.git', 'src']);

  const { items, ...rest } = await json('setup --write', 0, options);
  expect([rest, changes({ items })]).toEqual([{ root: repo.root, written: true }, Array(5).fill('create')]);
  for (const { file, entry } of items) expect([repo.read(file), entry.includes('secret')]).toEqual([entry, false]);
  const again = await json('setup --write', 0, options);
  expect([again.written, changes(again)]).toEqual([false, Array(5).fill('none')]);

  const { command, args, env } = JSON.parse(repo.read('.mcp.json')).mcpServers.lodegraph;
  expect([args, env]).toEqual([[BIN, 'mcp'], { LODE_HOME: settings.LODE_HOME }]);
  expect(execFileSync(command, [...args, '--help'], { env, encoding: 'utf8' })).toContain('Usage: lode mcp');
  expect(fs.readdirSync(settings.LODE_HOME)).toEqual([]);
});

test('links, modes, line ends and a byte order mark stay', async () => {
  const repo = repository({
    'CLAUDE.md': '# Rules\r\n',
    'AGENTS.md': { link: 'CLAUDE.md' },
    '.mcp.json': '\uFEFF{\r\n}\r\n',
    '.vscode/mcp.json': { link: '../.mcp.json' },
    '.cursor/mcp.json': { link: '../shared/absent.json' },
  });
  const at = (file) => path.join(repo.root, file);
  fs.chmodSync(at('.mcp.json'), 0o660);
  await json('setup claude vscode cursor agents --write', 0, { cwd: repo.root });
  expect(repo.read('CLAUDE.md')).toMatch(/^# Rules\r\n\r\n(.+\r\n){6}$/);
  expect(repo.read('.mcp.json')).toMatch(/^\uFEFF(.+\r\n)+$/);
  expect(Object.keys(JSON.parse(repo.read('.mcp.json').slice(1)))).toEqual(['mcpServers', 'servers']);
  expect(repo.read('shared/absent.json')).toContain('lodegraph');
  expect(fs.statSync(at('.mcp.json')).mode & 0o777).toBe(0o660);
  for (const link of ['AGENTS.md', '.vscode/mcp.json', '.cursor/mcp.json'])
    expect(fs.lstatSync(at(link)).isSymbolicLink()).toBe(true);
});

test.each([
  ['.codex/config.toml', 'model = ', 'line 1 is not valid TOML'],
  ['AGENTS.md', { link: path.join(HOME, 'notes.md') }, 'it links out of the project'],
  ['AGENTS.md', 'a\0b\0', 'line 1 has a NUL byte'],
  ['AGENTS.md', '# Locked', 'it is read-only'],
])('a bad %s stops every write', async (file, content, cause) => {
  const repo = repository({ [file]: content });
  if (content === '# Locked') fs.chmodSync(path.join(repo.root, file), 0o444);
  expect((await json('setup --write', 2, { cwd: repo.root })).error).toContain(`${file}: ${cause}`);
  expect(fs.readdirSync(repo.root).sort()).toEqual(['.git', file.split('/')[0]].sort());
});

test('a file over the limit is refused', async () => {
  const repo = repository({ 'AGENTS.md': '' });
  fs.truncateSync(path.join(repo.root, 'AGENTS.md'), 16 * 2 ** 20 + 1);
  expect((await json('setup --write', 2, { cwd: repo.root })).error).toContain('AGENTS.md: it is over 16 MB');
});

test('the home folder and unknown clients are refused', async () => {
  expect(await json('setup --write', 1)).toMatchObject({ code: 'REFUSED' });
  expect((await json('setup emacs', 2)).error).toContain('claude, cursor, vscode, codex, agents');
  expect(fs.readdirSync(HOME)).toEqual([]);
});

test('the command is `lode` only if a client would find this program by that name', () => {
  const { root } = repository(
    { 'ours/lode': { link: BIN }, 'node_modules/.bin/lode': { link: BIN }, 'other/lode': { link: process.execPath } },
    { git: false },
  );
  const commandWith = (...folders) =>
    findLaunch({ PATH: folders.map((folder) => path.join(root, folder)).join(path.delimiter) }).command;
  expect(commandWith('absent', 'ours', 'other')).toBe('lode');
  expect(commandWith('other', 'ours')).toBe(process.execPath);
  expect(commandWith('node_modules/.bin')).toBe(process.execPath);
});
