import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { indexThrough } from '../../../src/clients/shared/indexing.ts';
import { digest } from '../../../src/core/graph/ids.ts';
import { findOnPath } from '../../../src/core/host/programs.ts';
import { filesChanged } from '../../../src/workspace/git/compare.ts';
import { gitState } from '../../../src/workspace/git/git.ts';
import { sourceKey } from '../../../src/workspace/scope/scope.ts';
import { useApp } from '../../support/app.ts';
import { repository, scratchFolder, worktree } from '../../support/repository.ts';
import { commitAs, startSession } from '../../support/work.ts';

const app = useApp();

const EVENTS = ['post-index-change', 'reference-transaction', 'post-checkout', 'pre-auto-gc'];
const PROGRAMS = `core.fsmonitor core.pager core.askPass core.sshCommand core.alternateRefsCommand pager.log pager.diff
  diff.external diff.mark.command diff.mark.textconv filter.mark.clean filter.mark.smudge credential.helper gpg.program
  remote.origin.uploadpack`.split(/\s+/);
const FETCH = 'git fetch --refetch --no-filter';

const fn = (name, body) => `export function ${name}() {\n  return ${body};\n}\n`;

// Hooks can be named in the settings from git 2.54 on, so the newest git on the PATH is used.
beforeAll(() => {
  const version = (program) => execFileSync(program, ['--version'], { encoding: 'utf8' });
  const all = findOnPath('git', process.env).sort((a, b) =>
    version(b).localeCompare(version(a), 'en', { numeric: true }),
  );
  vi.stubEnv('PATH', `${path.dirname(all[0])}${path.delimiter}${process.env.PATH}`);
});

/** Has a repository name a program wherever git takes one. Gives those that have run. */
function trap(root) {
  const marks = scratchFolder();
  const program = (name) => `touch '${marks}/${name}'; false`;
  const folder = execFileSync('git', ['rev-parse', '--absolute-git-dir'], { cwd: root, encoding: 'utf8' }).trim();
  const settings = [
    ...PROGRAMS.map((key) => [key, program(key)]),
    ...EVENTS.map((event) => ['hook.a=b.event', event]),
    ['hook.a=b.command', program('configured-hook')],
    ...['hook.a=b.enabled', 'log.showSignature', 'diff.mark.cachetextconv'].map((key) => [key, 'true']),
    ['protocol.file.allow', 'always'],
  ];
  for (const [key, value] of settings) execFileSync('git', ['config', '--add', key, value], { cwd: root });
  for (const event of EVENTS)
    fs.writeFileSync(path.join(folder, 'hooks', event), `#!/bin/sh\n${program(event)}\n`, { mode: 0o755 });
  fs.writeFileSync(path.join(folder, 'info/attributes'), '* filter=mark diff=mark\n');
  return () => fs.readdirSync(marks);
}

function contentsOfGit(root) {
  const entries = fs.readdirSync(path.join(root, '.git'), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  return Object.fromEntries(files.map((file) => [file, digest(fs.readFileSync(file))]));
}

function touch(...files) {
  for (const file of files) fs.utimesSync(file, 1e9, 1e9);
}

async function uploaded(root, request = {}) {
  const target = { project: app.newProject(), dataset: 'local' };
  const { api } = await app.guest([target.project], { write: true });
  const claim = { ...target, root, sourceKey: sourceKey(root), pathHash: null, takeOver: false };
  const upload = (again = {}) => indexThrough(api, claim, { keepSource: true, ...again });
  await upload(request);
  return { ...app.view(target), upload };
}

const changedSince = async (view, diff) =>
  (await view.get(`impact(diff: "${diff}") { targets { symbol { name } } }`)).targets
    .map(({ symbol }) => symbol.name)
    .sort();

test('no command runs a program that a repository names, and only a revert writes to it', async () => {
  const library = repository({ 'lib.ts': fn('lib', 1), 'same.ts': fn('same', 1) });
  library.commit();
  const repo = repository({ 'a.ts': fn('one', 1), 'b.ts': fn('two', 1) });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  repo.commit();
  repo.write({ 'a.ts': fn('one', 2) });
  repo.commit();
  const linked = worktree(repo);
  repo.git('config', 'core.splitIndex', 'true');
  repo.git('update-index', '--split-index');
  const traps = [trap(repo.root), trap(path.join(repo.root, 'lib'))];
  const ran = () => traps.flatMap((marks) => marks());
  repo.write({ 'lib/lib.ts': fn('lib', 2) });
  touch(`${repo.root}/b.ts`, `${repo.root}/lib/same.ts`, `${linked.root}/b.ts`);
  const before = contentsOfGit(repo.root);

  const project = app.newProject();
  await app.index({ path: repo.root, project, dataset: 'local', history: 1, wait: true });
  const view = app.view({ project, dataset: 'local' });
  expect(await changedSince(view, 'HEAD~1')).toEqual(['lib', 'one']);
  expect((await view.get('commits(about: "one") { total }')).total).toBe(2);
  expect((await filesChanged(repo.root, 'HEAD~1'))?.sort()).toEqual(['a.ts', 'lib/lib.ts']);
  await app.index({ path: linked.root, project, dataset: 'linked' });
  expect(await changedSince(app.view({ project, dataset: 'linked' }), 'HEAD')).toEqual([]);
  await uploaded(repo.root);
  await (await startSession(view, {}, 'ContextDiscovered', 'StartExecution')).validate();
  await view.ask('mutation { prune { kept } }');
  expect([ran(), contentsOfGit(repo.root)]).toEqual([[], before]);

  const session = await startSession(view, { compensation: 'REVERT' }, 'ContextDiscovered', 'StartExecution');
  expect((await session.show()).checkpoint.ref).toMatch(/^refs\//);
  expect(ran()).toEqual([]);

  spawnSync('git', ['diff', '--name-only'], { cwd: repo.root });
  expect(ran(), 'git itself runs them').toEqual(expect.arrayContaining(['core.fsmonitor', 'filter.mark.clean']));
});

test('a partial clone is never fetched into, and what needs its past names a fetch that works', async () => {
  const origin = repository({ 'a.ts': fn('one', 1) });
  commitAs(origin, 'first');
  origin.write({ 'a.ts': fn('one', 2) });
  commitAs(origin, 'second');
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const root = path.join(scratchFolder(), 'clone');
  origin.git('clone', '-q', '--filter=blob:none', `file://${origin.root}`, root);
  const settings = fs.readFileSync(path.join(root, '.git/config'));
  const ran = trap(root);
  const before = contentsOfGit(root);

  const target = { project: app.newProject(), dataset: 'local' };
  await expect(app.index({ path: root, ...target, history: 2 })).rejects.toThrow(FETCH);
  await app.index({ path: root, ...target });
  const views = [app.view(target), await uploaded(root)] as const;
  await expect(changedSince(views[0], 'HEAD~1')).rejects.toThrow(FETCH);
  const commits = (view) => view.get('commits(about: "one") { total meta { gaps { message } } }');
  for (const view of views) {
    expect((await view.get('commits { total }')).total).toBe(2);
    expect((await commits(view)).meta.gaps).toEqual([{ message: expect.stringContaining(FETCH) }]);
  }
  expect([ran(), contentsOfGit(root)]).toEqual([[], before]);

  fs.writeFileSync(path.join(root, '.git/config'), settings);
  origin.git('-C', root, '-c', 'core.hooksPath=/dev/null', ...FETCH.split(' ').slice(1));
  expect(await changedSince(views[0], 'HEAD~1')).toEqual(['one']);
  await views[1].upload();
  for (const view of views) expect(await commits(view)).toEqual({ total: 2, meta: { gaps: [] } });
});

test("a failure of git is told in git's words, and never passes for a folder without commits", async () => {
  const repo = await app.indexed({ 'a.ts': fn('one', 1) }, { commit: true, wait: true });
  commitAs(repo, 'unread');
  const settings = repo.read('.git/config');
  repo.write({ '.git/config': `${settings}[broken\n` });
  const words = /bad config line/;
  await expect(gitState(repo.root)).rejects.toThrow(words);
  await expect(repo.at('main').get('meta { snapshot }')).rejects.toThrow(words);
  await expect(changedSince(repo, 'HEAD')).rejects.toThrow(words);
  expect((await repo.get('commits { meta { complete gaps { code message } } }')).meta).toMatchObject({
    complete: false,
    gaps: expect.arrayContaining([{ code: 'unread_commits', message: expect.stringMatching(words) }]),
  });

  // A hook whose name cannot be passed on could not be switched off.
  fs.writeFileSync(path.join(repo.root, '.git/config'), `${settings}[hook "\xff"]\nevent = pre-auto-gc\n`, 'latin1');
  await expect(gitState(repo.root)).rejects.toThrow(/cannot be switched off/);
});
