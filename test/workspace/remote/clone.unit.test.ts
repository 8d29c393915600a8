import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { git, gitState } from '../../../src/workspace/git/git.ts';
import { isAddress, parseRepository } from '../../../src/workspace/remote/address.ts';
import { clone } from '../../../src/workspace/remote/clone.ts';
import { lastFetch, recordFetch, removeCopy } from '../../../src/workspace/remote/copy.ts';
import { scratchFolder } from '../../support/repository.ts';
import { answer, filesIn, gitHub, gitHubAt, site } from './support.ts';

const hub = gitHub();
afterEach(() => void vi.unstubAllEnvs());

function cloner(base = hub.base, settings = {}) {
  for (const [name, value] of Object.entries<string>(gitHubAt(base, settings))) vi.stubEnv(name, value);
  const root = path.join(scratchFolder(), 'files');
  const fetch = (name, options = {}) =>
    clone(parseRepository(name.includes('github.com') ? name : `https://github.com/${name}`), root, {
      signal: new AbortController().signal,
      onStep() {},
      ...options,
    });
  return { root, fetch };
}

test.each([
  ['https://github.com/a/b.js', 'https://github.com/a/b.js'],
  [' http://WWW.GitHub.com/a/b.js.git/ ', 'https://github.com/a/b.js'],
  ['github.com/a/b.js?tab=readme#top', 'https://github.com/a/b.js'],
  ['git+https://me:secret@github.com/a/b.js.git', 'https://github.com/a/b.js'],
  ['https://github.com/a/b.js/tree/fix/x/', 'https://github.com/a/b.js/tree/fix/x'],
  ['git@github.com:a/b.js.git', 'git@github.com:a/b.js'],
  ['ssh://git:secret@github.com/a/b.js', 'ssh://git@github.com/a/b.js'],
])('%s is %s', (text, address) => {
  expect(isAddress(text)).toBe(true);
  expect(parseRepository(text)).toMatchObject({ name: 'a/b.js', address });
  expect(parseRepository(address).address).toBe(address);
});

test.each([
  'https://me:secret@example.invalid/a/b',
  'https://github.com:secret@example.invalid/a/b',
  'https://me:secret@github.com/a',
  'https://me:secret@github.com/a/b/pull/3',
  'https://me:secret/x@github.com/a/b',
  'file:///secret/a/b',
])('%s is refused without being repeated', (text) => {
  expect(() => parseRepository(text)).toThrow(
    expect.objectContaining({ code: 'BAD_INPUT', message: expect.not.stringContaining('secret') }),
  );
});

test('a clone follows branches, tags, commits and a rewritten past', async () => {
  const repo = hub.add('acme/refs', { 'a.ts': 'one' });
  const first = repo.git('rev-parse', 'HEAD');
  repo.git('tag', '-a', 'v1', '-m', 'One');
  repo.git('branch', 'fix');
  repo.write({ 'a.ts': null, 'src/b.ts': 'two' });
  const second = repo.commit();
  const { root, fetch } = cloner();
  const state = async (name) => ({ ...(await fetch(name)), ...(await gitState(root)), files: filesIn(root) });

  expect(await state('acme/refs')).toEqual({ commit: second, branch: 'main', changed: [], files: ['src/b.ts'] });
  expect(await git(root, 'rev-parse', 'v1^{commit}')).toBe(`${first}\n`);
  expect(await state('acme/refs/tree/v1')).toMatchObject({ commit: first, branch: null, files: ['a.ts'] });
  expect(await state('acme/refs/tree/fix')).toMatchObject({ commit: first, branch: 'fix' });
  expect(await state(`acme/refs/tree/${second}`)).toMatchObject({ commit: second, branch: null });
  repo.git('branch', '-D', 'fix');
  repo.git('branch', 'fix/x');
  expect(await state('acme/refs/tree/fix/x/src')).toMatchObject({ commit: second, branch: 'fix/x', folder: 'src' });
  repo.git('reset', '-q', '--hard', first);
  fs.writeFileSync(path.join(root, '.git/index.lock'), '');
  expect(await state('git@github.com:acme/refs.git')).toMatchObject({ commit: first, files: ['a.ts'] });
  await expect(fetch('acme/refs/tree/--upload-pack=x')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(fetch('acme/none')).rejects.toThrow('git could not fetch https://github.com/acme/none');
});

test('it has 1,000 commits with their parents, or as many as --history needs', async () => {
  const repo = hub.add('acme/long', {});
  const commit = (at) => `commit refs/heads/long\ncommitter T <t@example.invalid> ${at + 1} +0000\ndata 0\n`;
  const input = Array.from({ length: 1100 }, (_, at) => commit(at)).join('\n');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, input });
  const { root, fetch } = cloner();
  await fetch('acme/long/tree/long');
  expect(await git(root, 'rev-list', '--count', 'HEAD')).toBe('1001\n');
  await fetch('acme/long/tree/long', { history: 1050 });
  expect(await git(root, 'rev-list', '--count', 'HEAD')).toBe('1051\n');
});

test('no hook, filter, diff driver or submodule runs', async () => {
  const marks = scratchFolder();
  const hooks = scratchFolder();
  for (const hook of ['post-checkout', 'reference-transaction'])
    fs.writeFileSync(path.join(hooks, hook), `#!/bin/sh\ntouch ${marks}/${hook}\n`, { mode: 0o755 });
  const inner = hub.add('acme/inner', { 'inner.ts': '' });
  const repo = hub.add('acme/outer', { '.gitattributes': '* filter=mark diff=mark', 'a.ts': 'one' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', inner.root, 'inner');
  repo.commit();
  const { root, fetch } = cloner(hub.base, {
    'core.hooksPath': hooks,
    'filter.mark.smudge': `touch ${marks}/smudge; cat`,
    'diff.mark.textconv': `touch ${marks}/textconv; cat`,
    'submodule.recurse': 'true',
  });
  await fetch('acme/outer');
  expect(await git(root, 'log', '-p')).toContain('+one');
  expect(filesIn(root)).toEqual(['.gitattributes', '.gitmodules', 'a.ts']);
  expect(filesIn(marks)).toEqual([]);
});

test('typed credentials are sent, and neither kept nor asked for again', async () => {
  const sent: string[] = [];
  const server = await site({
    '*': (response, { headers }) => {
      sent.push(headers.authorization);
      answer(401, { 'www-authenticate': 'Basic realm="test"' })(response);
    },
  });
  const marks = scratchFolder();
  fs.writeFileSync(path.join(marks, 'ask'), `#!/bin/sh\ntouch ${marks}/asked\n`, { mode: 0o755 });
  const { root, fetch } = cloner(server.origin, { 'core.askPass': path.join(marks, 'ask'), 'credential.helper': '' });
  await expect(fetch('https://me:se%40cret@github.com/acme/private')).rejects.toThrow(
    'git could not fetch https://github.com/acme/private: it does not exist, or it is private.',
  );
  expect(sent).toEqual([`Basic ${btoa('me:se@cret')}`]);
  expect(filesIn(marks)).toEqual(['ask']);
  expect(fs.readFileSync(path.join(root, '.git/config'), 'utf8')).not.toMatch(/cret|Basic|github/);
});

test('a remote that stalls is given up', async () => {
  const { fetch } = cloner((await site({ '*': () => {} })).origin);
  await expect(fetch('acme/slow', { patienceMs: 200 })).rejects.toThrow('nothing came for 0.2 s.');
});

test('a folder is deleted as a copy only where its record was written', () => {
  const [own, other] = [path.join(scratchFolder(), 'own/files'), path.join(scratchFolder(), 'other/files')];
  fs.mkdirSync(own, { recursive: true });
  recordFetch(own, { by: 'clone', address: 'https://github.com/a/b', time: 1, gaps: [] });
  fs.cpSync(path.dirname(own), path.dirname(other), { recursive: true });
  expect([own, other].map((root) => lastFetch(root)?.address)).toEqual(['https://github.com/a/b', undefined]);
  [own, other].forEach(removeCopy);
  expect([own, other].map((root) => fs.existsSync(root))).toEqual([false, true]);
});
