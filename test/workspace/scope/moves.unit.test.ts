import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { movedFolders } from '../../../src/workspace/scope/moves.ts';
import { readRegistry, rewrite } from '../../../src/workspace/scope/registry.ts';
import { findMoved } from '../../../src/workspace/scope/scope.ts';
import { sandbox } from './sandbox.ts';

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd,
    stdio: 'pipe',
  });

async function indexed(name = 'code/app') {
  const box = sandbox();
  const root = box.repository(name);
  git(root, 'commit', '--allow-empty', '-m', 'First');
  const { project } = (await box.index({ path: root })).scope;
  const projectOf = (folder) => box.find({ path: path.join(box.top, folder) }).project;
  return { ...box, root, project, projectOf, home: box.env.LODE_HOME };
}

test.each([
  ['renamed', 'code/app', 'code/shop', 'code/shop'],
  ['moved', 'code/app', 'elsewhere', 'elsewhere'],
  ['in a folder that is renamed', 'code', 'work', 'work/app'],
])('a folder that is %s keeps its project, its dataset and those of its parts', async (_, from, to, now) => {
  const box = await indexed();
  const part = (await box.index({ path: box.folder('code/app/web') })).scope.project;
  renameSync(from, to);
  const root = path.join(box.top, now);
  expect([box.projectOf(now), box.projectOf(`${now}/web`)]).toEqual([box.project, part]);
  expect(movedFolders(box.home)).toContainEqual(expect.objectContaining({ firstRoot: box.root, root, hasMoved: true }));
  expect((await box.index({ path: root })).scope).toMatchObject({
    project: box.project,
    dataset: 'local',
    warnings: [],
  });
  expect((await box.index({ path: root })).result.takeOver).toBe(false);
  expect(box.history().map((use) => use.path)).toEqual([root, path.join(root, 'web')]);
});

test('neither a copy nor a clone takes it, even after the folder is deleted', async () => {
  const box = await indexed();
  cpSync('code/app', 'copy', { recursive: true });
  git(box.top, 'clone', box.root, 'clone');
  expect(['copy', 'clone'].map(box.projectOf)).not.toContain(box.project);
  rmSync(box.root, { recursive: true });
  box.repository('takes-its-inode');
  expect(['copy', 'clone', 'takes-its-inode'].map(box.projectOf)).not.toContain(box.project);
  // A new clone in the very place is the same project, as its path says.
  renameSync('clone', box.root);
  expect(box.projectOf('code/app')).toBe(box.project);
});

test('a new folder in the place of a renamed one gets a project of its own, whichever is asked first', async () => {
  const box = await indexed();
  renameSync('code/app', 'code/old');
  box.repository('code/app');
  expect((await box.index({ path: box.root })).scope.project).not.toBe(box.project);
  expect(box.projectOf('code/old')).toBe(box.project);
});

const OTHER_DISK = '/dev/shm';
const hasOtherDisk = ![undefined, statSync(tmpdir()).dev].includes(
  statSync(OTHER_DISK, { throwIfNoEntry: false })?.dev,
);

test.runIf(hasOtherDisk)(
  'a copy on another disk is a move once the folder is deleted, and a clone there is not',
  async () => {
    const box = await indexed();
    const disk = mkdtempSync(path.join(OTHER_DISK, 'lode-test-'));
    onTestFinished(() => rmSync(disk, { recursive: true }));
    const takes = (folder) => box.find({ path: path.join(disk, folder) }).project === box.project;
    cpSync('code/app', path.join(disk, 'copy'), { recursive: true });
    git(disk, 'clone', box.root, 'clone');
    expect(takes('copy')).toBe(false);
    rmSync(box.root, { recursive: true });

    const [entry] = readRegistry(box.home);
    rewrite(box.home, { ...entry, folder: { ...entry.folder, device: 'unplugged' } });
    expect(takes('copy')).toBe(false);
    rewrite(box.home, entry);
    expect(['clone', 'copy'].map(takes)).toEqual([false, true]);
  },
);

test('a link that is left in the old place does not hide a move', async () => {
  const box = await indexed();
  renameSync('code/app', 'elsewhere');
  symlinkSync(path.join(box.top, 'elsewhere'), box.root);
  expect(box.find({ path: box.root })).toMatchObject({ project: box.project, root: path.join(box.top, 'elsewhere') });
});

test('naming the project mends a move that was not recognised, though the folder was indexed by itself first', async () => {
  const box = await indexed();
  cpSync('code/app', 'copy', { recursive: true });
  rmSync(box.root, { recursive: true });
  await box.index({ path: 'copy' });
  await box.index({ path: 'copy', project: box.project, dataset: 'local' });
  expect((await box.index({ path: 'copy' })).scope).toMatchObject({ project: box.project, dataset: 'local' });
});

test('a worktree stays in the project of a main checkout that has moved', async () => {
  const box = await indexed();
  git(box.root, 'worktree', 'add', path.join(box.top, 'branch'));
  await box.index({ path: 'branch' });
  renameSync('code/app', 'main');
  git('main', 'worktree', 'repair');
  expect((await box.index({ path: 'branch' })).scope).toMatchObject({
    project: box.project,
    dataset: 'worktree-branch',
  });
});

test('a folder that an earlier release indexed is followed once a service has seen it', async () => {
  const box = await indexed();
  rewrite(box.home, { ...readRegistry(box.home)[0], folder: undefined });
  findMoved(box.home);
  renameSync('code/app', 'code/shop');
  findMoved(box.home);
  expect(readRegistry(box.home)).toMatchObject([{ project: box.project, root: path.join(box.top, 'code/shop') }]);
});
