import path from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { indexThrough } from '../../../src/clients/shared/indexing.ts';
import { backupLines } from '../../../src/store/backup.ts';
import { sourceKey } from '../../../src/workspace/scope/scope.ts';
import { useApp } from '../../support/app.ts';
import { args } from '../../support/questions.ts';
import { repository, scratchFolder, worktree } from '../../support/repository.ts';
import { beads, commitAs, remember } from '../../support/work.ts';

const app = useApp();

const fn = (name, body) => `export function ${name}() {\n  return ${body};\n}\n`;
const titles = async (view, filter = {}) =>
  (await view.get(`commits${args(filter)} { items { title change } }`)).items.map(({ title, change }) =>
    change ? `${title} ${change}` : title,
  );

async function indexedAt(root, project = `test-${crypto.randomUUID()}`, dataset = 'local') {
  await app.index({ path: root, project, dataset });
  return { project, ...app.view({ project, dataset }) };
}

test('commits from before the first index are linked to the declarations that they changed', async () => {
  const repo = repository({ 'a.ts': fn('one', 1) + fn('two', 2), 'notes.txt': '' });
  commitAs(repo, 'start');
  repo.write({ 'a.ts': fn('zero', 0) + fn('one', 1) + fn('two', 22) });
  const second = commitAs(repo, 'second\n\nWith a "body".', 'Zoë Ünal <z@example.invalid>');
  repo.git('checkout', '-q', '-b', 'side');
  repo.write({ 'a.ts': fn('zero', '"side"') + fn('one', 1) + fn('two', 22) });
  commitAs(repo, 'side');
  repo.git('checkout', '-q', 'main');
  repo.write({ 'a.ts': fn('zero', 0) + fn('one', 1) + fn('two', '2,\n    3') });
  commitAs(repo, 'main');
  repo.git('merge', '-q', '-m', 'merge', 'side');
  repo.git('mv', 'a.ts', 'é "b".ts');
  commitAs(repo, 'rename');
  // What is indexed is neither committed nor spelled as git has it.
  repo.write({ 'é "b".ts': (fn('draft', 9) + repo.read('é "b".ts')).replaceAll('\n', '\r\n') });
  const view = await indexedAt(repo.root);

  const about = async (symbol) => (await titles(view, { about: symbol })).sort();
  expect(await Promise.all(['draft', 'zero', 'one', 'two'].map(about))).toEqual([
    [],
    ['rename moved', 'second added', 'side changed'],
    ['rename moved', 'start added'],
    ['main changed', 'rename moved', 'second changed', 'start added'],
  ]);
  const fields = 'id author email title message files { file change } declarations { items { name change } }';
  expect(await view.get(`commits(id: "${second.slice(0, 7)}") { items { ${fields} } meta { complete } }`)).toEqual({
    items: [
      {
        id: second,
        author: 'Zoë Ünal',
        email: 'z@example.invalid',
        title: 'second',
        message: 'second\n\nWith a "body".',
        files: [{ file: 'a.ts', change: 'changed' }],
        declarations: {
          items: [
            { name: 'two', change: 'changed' },
            { name: 'zero', change: 'added' },
          ],
        },
      },
    ],
    meta: { complete: true },
  });
  expect([await titles(view, { author: 'ZOË' }), await titles(view, { path: 'notes.txt' })]).toEqual([
    ['second'],
    ['start'],
  ]);

  const shallow = path.join(scratchFolder(), 'shallow');
  repo.git('clone', '-q', '--depth=2', `file://${repo.root}`, shallow);
  const clone = await indexedAt(shallow);
  expect(await clone.get('commits(about: "one") { items { title } meta { complete gaps { code } } }')).toEqual({
    items: [{ title: 'rename' }],
    meta: { complete: false, gaps: [{ code: 'commits_cut' }] },
  });
  repo.git('-C', shallow, 'fetch', '-q', '--unshallow');
  expect((await titles(clone, { about: 'one' })).sort()).toEqual(['rename moved', 'start added']);
});

test('a worktree notices that its shallow clone was deepened', async () => {
  const repo = repository({ 'a.ts': fn('one', 1) });
  commitAs(repo, 'start');
  repo.write({ 'a.ts': fn('one', 2) });
  commitAs(repo, 'second');
  const [shallow, linked] = ['shallow', 'linked'].map((name) => path.join(scratchFolder(), name));
  repo.git('clone', '-q', '--depth=1', `file://${repo.root}`, shallow);
  repo.git('-C', shallow, 'worktree', 'add', '-q', linked);
  const view = await indexedAt(linked);
  expect(await titles(view)).toEqual(['second']);
  repo.git('-C', shallow, 'fetch', '-q', '--unshallow');
  expect(await titles(view)).toEqual(['second', 'start']);
});

test('each moment, branch and worktree has the commits that lead to it', async () => {
  const repo = await app.indexed({ 'a.ts': fn('one', 1) + fn('gone', 2) });
  expect(await titles(repo)).toEqual([]);
  const first = commitAs(repo, 'first');
  await repo.index();
  repo.write({ 'a.ts': fn('one', 1) });
  commitAs(repo, 'removal');
  await repo.index();
  commitAs(repo, 'unindexed');
  expect(await Promise.all([repo, repo.at(2), repo.at(first), repo.at(1)].map((each) => titles(each)))).toEqual([
    ['unindexed', 'removal', 'first'],
    ['removal', 'first'],
    ['first'],
    [],
  ]);
  expect(
    await repo.get('history(symbol: "gone") { items { change madeIn { branch } } commits { items { title change } } }'),
  ).toEqual({
    items: ['added', 'removed'].map((change) => ({ change, madeIn: { branch: 'main' } })),
    commits: {
      items: [
        { title: 'removal', change: 'removed' },
        { title: 'first', change: 'added' },
      ],
    },
  });

  const branch = worktree(repo);
  branch.write({ 'a.ts': fn('one', 11) + fn('fresh', 3) });
  commitAs(branch, 'branch');
  const there = await indexedAt(branch.root, repo.project, 'worktree-branch');
  expect([await titles(there, { about: 'one' }), await titles(repo, { about: 'one' })]).toEqual([
    ['branch changed', 'first added'],
    ['first added'],
  ]);
  repo.git('merge', '-q', 'branch');
  await repo.ask(`mutation { remove(project: "${repo.project}", dataset: "worktree-branch") }`);
  await repo.index();
  expect(await titles(repo, { about: 'fresh' })).toEqual(['branch added']);
  repo.git('reset', '-q', '--hard', first);
  expect(await titles(repo)).toEqual(['first']);
});

test('a project in a subfolder has only the commits that touched it, and the tasks above it', async () => {
  const repo = repository({ 'pkg/a.ts': fn('one', 1), '.beads/issues.jsonl': beads({ id: 'app-1' }) });
  commitAs(repo, 'inner');
  repo.write({ 'other.txt': '' });
  commitAs(repo, 'outer');
  const view = await indexedAt(path.join(repo.root, 'pkg'));
  expect(await view.ask('{ commits { items { title files { file } } } tasks { total } }')).toEqual({
    commits: { items: [{ title: 'inner', files: [{ file: 'a.ts' }] }] },
    tasks: { total: 1 },
  });
  expect(await titles(view, { about: 'one' })).toEqual(['inner added']);
});

test('tasks follow their file by the clock, and one search finds all five sources', async () => {
  const tasks = (status) =>
    beads({ id: 'app-1', title: 'Throttle uploads', status }, { id: 'app-1.2', needs: { 'app-1': 'blocks' } });
  const repo = await app.indexed({
    'throttle.ts': 'export const limit = 1;',
    'README.md': '# Throttling',
    '.beads/issues.jsonl': tasks('open'),
  });
  const ready = async (view) => (await view.get('tasks(ready: true) { items { id } }')).items.map(({ id }) => id);
  expect(await ready(repo)).toEqual(['app-1']);
  const commit = commitAs(repo, 'Throttle by the minute (app-1.2).');
  const { id } = await remember(repo, 'We throttle on the client.');
  repo.write({ '.beads/issues.jsonl': tasks('closed') });
  expect([await ready(repo), await ready(repo.at(1))]).toEqual([['app-1.2'], ['app-1']]);
  expect((await repo.get('tasks { items { commits { id } } }')).items).toEqual([
    { commits: [] },
    { commits: [{ id: commit }] },
  ]);

  const found = async (view, more = {}) =>
    (await view.get(`search${args({ text: 'throttled', ...more })} { items { type } }`)).items
      .map(({ type }) => type)
      .sort();
  expect([...new Set(await found(repo))]).toEqual(['commit', 'observation', 'section', 'symbol', 'task']);
  expect([...new Set(await found(repo.at(1)))]).toEqual(['section', 'symbol', 'task']);
  expect(await found(repo, { source: 'Commit, docs' })).toEqual(['commit', 'section']);
  expect(await found(repo, { path: 'README.md' })).toEqual(['commit', 'section']);
  for (const more of [{ source: 'mail' }, { source: 'tasks', kind: 'Class' }])
    await expect(found(repo, more)).rejects.toMatchObject({ code: 'BAD_INPUT' });
  for (const [text, hit] of [
    [commit.slice(0, 8), { id: commit, commit: { tasks: ['app-1.2'] } }],
    [id, { id, text: 'We throttle on the client.', observation: { outdated: false } }],
    ['app-1', { id: 'app-1', title: 'Throttle uploads', task: { status: 'closed' } }],
  ]) {
    const fields = 'id exact title text commit { tasks } observation { outdated } task { status }';
    expect((await repo.get(`search(text: "${text}") { items { ${fields} } }`)).items[0]).toMatchObject({
      ...hit,
      exact: true,
    });
  }

  // A line that is broken loses no task, and is named.
  repo.write({ '.beads/issues.jsonl': `<<<<<<< HEAD\n${beads({ id: 'app-3' })}` });
  expect(await repo.get('tasks { total meta { complete gaps { message } } }')).toEqual({
    total: 3,
    meta: { complete: false, gaps: [{ message: expect.stringContaining('line 1 is not JSON but a merge conflict') }] },
  });
  repo.write({ '.beads': null });
  expect(await repo.get('tasks { total meta { complete } }')).toEqual({ total: 0, meta: { complete: true } });
});

/** A repository whose `index` reads it in place, or uploads it as from another machine. */
async function projectThatIs(way, files) {
  const repo = repository(files);
  const target = { project: app.newProject(), dataset: 'local' };
  const guest = await app.guest([target.project], { write: true });
  const claim = { ...target, root: repo.root, sourceKey: sourceKey(repo.root), pathHash: null, takeOver: false };
  const index = () =>
    way === 'indexed'
      ? app.index({ path: repo.root, ...target, wait: true })
      : indexThrough(guest.api, claim, { keepSource: true });
  return { repo, target, view: app.view(target), index };
}

test.each(['indexed', 'uploaded'])('tasks that are %s say when Beads has not exported them', async (way) => {
  const { repo, view, index } = await projectThatIs(way, { 'a.ts': '', '.beads/metadata.json': { backend: 'dolt' } });
  const after = async (changes) => {
    repo.write(changes);
    await index();
    const { total, meta } = await view.get('tasks(ready: true) { total meta { gaps { message } } }');
    return [total, ...meta.gaps.map(({ message }) => message)];
  };
  expect(await after({})).toEqual([0, expect.stringMatching(/has not written.*bd config set export.auto true/)]);
  expect(await after({ '.beads/issues.jsonl': beads({ id: 'app-1', defer_until: '2999-01-01T00:00:00Z' }) })).toEqual([
    0,
    expect.stringContaining('may be out of date'),
  ]);
  expect(
    await after({ '.beads/config.yaml': 'export.auto: true', '.beads/issues.jsonl': beads({ id: 'app-1' }) }),
  ).toEqual([1]);
});

test.each(['indexed', 'uploaded'])('a commit that was %s and then amended goes at a prune', async (way) => {
  const { repo, target, view, index } = await projectThatIs(way, { 'a.ts': fn('one', 1) });
  const backup = async () => {
    const parts = backupLines(app.store, target.project, new AbortController().signal);
    return (await Readable.from(parts).toArray()).join('');
  };
  commitAs(repo, 'start');
  repo.write({ 'a.ts': fn('one', 2) });
  const leaked = commitAs(repo, 'The key is hunter2');
  await index();
  repo.git('commit', '-q', '--amend', '-m', 'The key is elsewhere');
  await index();
  await view.ask('mutation { prune(dryRun: true) { kept } }');
  expect(await backup()).toContain('hunter2');

  await view.ask('mutation { prune { kept } }');
  await app.restart();
  await index();
  expect(await titles(view, { about: 'one' })).toEqual(['The key is elsewhere changed', 'start added']);
  expect(await app.view({ ...target, at: 1 }).get('commits { items { title } meta { complete } }')).toEqual({
    items: [{ title: 'start' }],
    meta: { complete: true },
  });
  expect(await backup()).not.toContain('hunter2');

  repo.git('reset', '-q', '--hard', leaked);
  await index();
  expect(await titles(view, { about: 'one' })).toContain('The key is hunter2 changed');
});

test('a prune keeps the commits of other branches, and nothing of a deleted one that has no snapshot', async () => {
  const repo = await app.indexed({ 'a.ts': fn('one', 1) }, { commit: true, wait: true });
  for (const branch of ['kept', 'deleted']) {
    repo.git('checkout', '-q', '-b', branch, 'main');
    commitAs(repo, branch);
    await titles(repo);
  }
  repo.git('checkout', '-q', 'main');
  repo.git('branch', '-D', 'deleted');
  await repo.ask('mutation { prune { kept } }');
  const stored = 'MATCH (c:Commit {project: $project}) RETURN c.message AS message ORDER BY message';
  expect(await app.cypher(stored, { project: repo.project })).toEqual([{ message: 'Change' }, { message: 'kept' }]);
});
