import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Replacement } from '../../../src/workspace/git/replacement.ts';
import { saveCheckpoint } from '../../../src/workspace/git/saved-files.ts';
import { seeded, times } from '../../support/random.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

const NOTHING = /^$/;

/** Every file under a folder: its bytes or its link, and its permissions. */
function contents(root, folder = '') {
  return Object.fromEntries(
    fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const file = path.posix.join(folder, entry.name);
      const absolute = path.join(root, file);
      if (entry.isDirectory()) return file === '.git' ? [] : Object.entries(contents(root, file));
      if (entry.isSymbolicLink()) return [[file, `-> ${fs.readlinkSync(absolute)}`]];
      return [[file, `${fs.statSync(absolute).mode & 0o777} ${fs.readFileSync(absolute, 'latin1')}`]];
    }),
  );
}

async function revert(root, to, saved) {
  return replace(await Replacement.toCheckpoint(root, `refs/x/${to}`, NOTHING), saved);
}

async function replace(replacement, saved) {
  await replacement.save(`refs/x/${saved}`, 'Saved');
  return (await replacement.apply(`refs/x/${saved}`)).restored;
}

test.each(times(8, (seed) => seed))(
  'a revert gives the checkpoint byte for byte, and can be undone (seed %i)',
  async (seed) => {
    const { below, pick } = seeded(seed);
    const repo = repository({
      '.gitattributes': '* text=auto eol=lf\n',
      'outside.txt': 'Not ours',
      'pkg/kept.txt': '',
    });
    const root = seed % 2 ? path.join(repo.root, 'pkg') : repo.root;
    const names = ['a', 'b c', 'é"\\\n', '-x'];
    function scramble() {
      for (let edits = 0; edits < 8; edits++) {
        const parts = times(1 + below(2), () => pick(names));
        const [top, file] = [path.join(root, parts[0]), path.join(root, ...parts)];
        if (parts.length > 1 && !fs.lstatSync(top, { throwIfNoEntry: false })?.isDirectory())
          fs.rmSync(top, { force: true });
        fs.rmSync(file, { recursive: true, force: true });
        fs.mkdirSync(path.dirname(file), { recursive: true });
        const choice = below(5);
        const bytes = Buffer.from(times(below(9), () => pick([0, 10, 13, 65, 255])));
        if (choice === 0) fs.symlinkSync(pick(names), file);
        else if (choice > 1) fs.writeFileSync(file, bytes, { mode: pick([0o644, 0o755, 0o600]) });
      }
      if (below(2)) repo.commit();
      return contents(repo.root);
    }
    const checkpoint = scramble();
    await saveCheckpoint(root, 'refs/x/checkpoint', 'Checkpoint');
    const work = scramble();
    const state = () => [repo.git('for-each-ref', 'refs/heads'), repo.git('ls-files', '--stage')];
    const before = state();
    await revert(root, 'checkpoint', 'work');
    expect(contents(repo.root)).toEqual(checkpoint);
    await replace(await Replacement.back(root, 'refs/x/work', []), 'again');
    expect([contents(repo.root), state()]).toEqual([work, before]);
  },
);

test('a change to what is ignored loses nothing', async () => {
  const repo = repository({ '.gitignore': '.env\n', '.env': 'Secret', 'a.txt': 'Old' });
  await saveCheckpoint(repo.root, 'refs/x/checkpoint', 'Checkpoint');
  repo.write({ '.gitignore': 'a.txt\n', 'a.txt': 'New' });
  expect(await revert(repo.root, 'checkpoint', 'work')).toEqual(['.gitignore', 'a.txt']);
  expect([repo.read('.env'), repo.read('a.txt'), repo.git('show', 'refs/x/work:a.txt')]).toEqual([
    'Secret',
    'Old',
    'New',
  ]);
});

test('it never writes through a link, nor over what it has not saved', async () => {
  const elsewhere = scratchFolder();
  const repo = repository({ '.gitignore': '*.log\n', 'dir/a.txt': 'Old', file: 'Old' });
  await saveCheckpoint(repo.root, 'refs/x/checkpoint', 'Checkpoint');
  repo.write({ dir: null, '.git/info/exclude': 'dir' });
  repo.write({ dir: { link: elsewhere } });
  await expect(revert(repo.root, 'checkpoint', 'link')).rejects.toThrow(/stands in the way/);
  expect(fs.readdirSync(elsewhere)).toEqual([]);

  repo.write({ dir: null, file: null, 'file/run.log': 'Ignored' });
  await expect(revert(repo.root, 'checkpoint', 'folder')).rejects.toThrow(
    /run.log is ignored, and stands in the way of file/,
  );
  expect(repo.read('file/run.log')).toBe('Ignored');
});

test('what is edited between the saving and the restoring stays', async () => {
  const repo = repository({ 'a.txt': 'Old', 'b.txt': 'Old', 'deleted.txt': 'Old' });
  await saveCheckpoint(repo.root, 'refs/x/checkpoint', 'Checkpoint');
  repo.write({ 'a.txt': 'Work', 'b.txt': 'Work', 'new.txt': 'Work', 'deleted.txt': null });
  const replacement = await Replacement.toCheckpoint(repo.root, 'refs/x/checkpoint', NOTHING);
  await replacement.save('refs/x/work', 'Work');
  const late = { 'b.txt': 'Late', 'deleted.txt': 'Late', 'new.txt': 'Late' };
  repo.write(late);
  expect(await replacement.apply('refs/x/work')).toEqual({
    restored: ['a.txt'],
    skipped: Object.keys(late),
  });
  expect(Object.keys(late).map(repo.read)).toEqual(['Late', 'Late', 'Late']);
});

test('what was ignored at the checkpoint is neither deleted nor copied, though the work has added it to git', async () => {
  const ignored = { '.env': 'Secret', 'data/local.db': 'Rows', 'venv/.gitignore': '*', 'venv/python': '', mine: '' };
  const repo = repository({
    '.gitignore': '.env*\ndata/\n*.log',
    '.git/info/exclude': 'mine',
    'logs/a.log': '',
    ...ignored,
  });
  repo.commit();
  await saveCheckpoint(repo.root, 'refs/x/checkpoint', 'Checkpoint');
  const later = { '.env.local': 'Secret too', 'data/new.db': '' };
  repo.write({ '.gitignore': '', '.git/info/exclude': '', 'logs/work.ts': '', ...later });
  repo.git('add', '-A', '--force');
  expect(await revert(repo.root, 'checkpoint', 'work')).toEqual(['.gitignore', 'logs/work.ts']);
  expect(repo.git('ls-tree', '-r', '--name-only', 'refs/x/work')).toBe('.gitignore\nlogs/work.ts');
  for (const [file, text] of Object.entries({ ...ignored, ...later })) expect(repo.read(file)).toBe(text);

  // They are still in git's index, where the next checkpoint meets them.
  await saveCheckpoint(repo.root, 'refs/x/next', 'Checkpoint');
  expect(repo.git('ls-tree', '-r', '--name-only', 'refs/x/next')).not.toMatch(/env|\.db/);
});

test('nor is what a nested repository held, or what rules outside the saved files would have ignored', async () => {
  const repo = repository({
    '.git/info/exclude': '.env',
    '.gitignore': '*.db',
    'pkg/venv/.gitignore': '*',
    'pkg/sub/own.txt': 'Its own',
  });
  repo.git('init', '-q', 'pkg/sub');
  const root = path.join(repo.root, 'pkg');
  await saveCheckpoint(root, 'refs/x/checkpoint', 'Checkpoint');
  repo.write({ '.git/info/exclude': '', '.gitignore': '', 'pkg/venv/.gitignore': null, 'pkg/sub/.git': null });
  repo.write({ 'pkg/.env': 'Secret', 'pkg/a.db': '', 'pkg/venv/python': '', 'pkg/work.ts': '' });
  expect(await revert(root, 'checkpoint', 'work')).toEqual(['work.ts']);
});

test('permissions come back, and a file takes the place of empty folders', async () => {
  const repo = repository({ key: 'Private', file: 'Old' });
  fs.chmodSync(path.join(repo.root, 'key'), 0o600);
  const before = contents(repo.root);
  await saveCheckpoint(repo.root, 'refs/x/checkpoint', 'Checkpoint');
  fs.chmodSync(path.join(repo.root, 'key'), 0o644);
  repo.write({ file: null });
  fs.mkdirSync(path.join(repo.root, 'file/empty'), { recursive: true });
  await revert(repo.root, 'checkpoint', 'work');
  expect(contents(repo.root)).toEqual(before);
});
