import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lodeHome } from '../../src/core/host/home.ts';
import { dropJournal } from '../../src/store/journal.ts';
import { fileNameOf } from '../../src/store/notebook/removed.ts';
import { int } from '../../src/store/store.ts';
import { useApp } from '../support/app.ts';
import { useLocalCli } from '../support/cli.ts';
import { seeded, times } from '../support/random.ts';
import { scratchFolder } from '../support/repository.ts';
import { remember, startSession } from '../support/work.ts';

const app = useApp();
const FILES = { 'a.ts': 'export function save() {}' };
const NOTEBOOK = `{
  observations { items { id text type tags time session about { fqn } } }
  sessions { items { id state version moves { version trigger time compensation { status } } } }
}`;

function copyOf({ project }) {
  const [folder] = fs.readdirSync(path.join(lodeHome(), 'notebooks'));
  return path.join(lodeHome(), 'notebooks', folder, `${fileNameOf(project)}.jsonl`);
}

/** As the loss of the database does, for one project of the database that all tests share. */
async function lose({ project }) {
  await dropJournal(app.store, project);
  await app.recover();
}

function cliIn(repo) {
  const { json } = useLocalCli(repo.root, { LODE_HOME: lodeHome(), LODE_URL: app.url(), LODE_TOKEN: app.token });
  return (command, status = 0) => json([...command.split(' '), '--project', repo.project], status);
}

test.each([1])('whatever was acknowledged comes back after each loss (seed %i)', async (seed) => {
  const { pick } = seeded(seed);
  const repo = await app.indexed(FILES);
  const events = async () => (await repo.get('events(limit: 1000) { items { number session type } }')).items;
  const notes = [];
  const steps = [
    async () =>
      notes.push((await remember(repo, pick(['A', 'B', 'C']), { about: ['save'], tags: [pick(['x', 'y'])] })).id),
    () => repo.post(`mutation { forget(id: "${pick(notes)}", erase: ${pick([true, false])}) }`),
    () => startSession(repo, {}, ...pick([[], ['Error'], ['ContextDiscovered', 'StartExecution', 'Suspend']])),
    async () => (await startSession(repo)).refused('Recover'),
  ];
  await steps[0]();
  for (const _ of times(3, () => 0)) {
    for (const step of times(6, () => pick([steps[0], ...steps]))) await step();
    const [before, told] = [await repo.ask(NOTEBOOK), (await events()).filter(({ session }) => session)];
    await lose(repo);
    expect([await repo.ask(NOTEBOOK), await events()]).toEqual([before, told]);
  }
});

test('the past of an observation comes back, and an erased one is in no file', async () => {
  const repo = await app.indexed(FILES);
  const [forgotten, erased] = [await remember(repo, 'Forgotten'), await remember(repo, 'A secret')];
  const then = new Date().toISOString();
  await repo.ask(`mutation { a: forget(id: "${forgotten.id}") b: forget(id: "${erased.id}", erase: true) }`);
  expect(fs.readFileSync(copyOf(repo), 'utf8')).not.toContain('secret');
  await lose(repo);
  const texts = async (view) => (await view.get('observations { items { text } }')).items.map(({ text }) => text);
  expect([await texts(repo), await texts(repo.at(then))]).toEqual([[], ['Forgotten']]);
});

test('an erasure holds against a backup from before it, and the text can be remembered again', async () => {
  const repo = await app.indexed(FILES);
  const [lode, file] = [cliIn(repo), path.join(scratchFolder(), 'backup')];
  const total = async () => (await repo.get('observations { total }')).total;
  const { id } = await remember(repo, 'A secret');
  await lode(`backup -o ${file}`);
  await lode(`forget ${id} --erase`);
  await lode(`restore ${file} --replace`);
  expect(await total()).toBe(0);
  await remember(repo, 'A secret');
  await lose(repo);
  expect(await total()).toBe(1);
  expect((await lode('remember Gr\uFFFDe', 2)).error).toContain('not valid UTF-8');
});

test('a copy that is cut short or deleted loses nothing', async () => {
  const repo = await app.indexed(FILES);
  for (const text of ['One', 'Two']) await remember(repo, text);
  fs.appendFileSync(copyOf(repo), '{"observations":[{"id":"obs-');
  await remember(repo, 'Three');
  fs.rmSync(copyOf(repo));
  await remember(repo, 'Four');
  fs.appendFileSync(copyOf(repo), '{"observations":[{"id":"obs-');
  await lose(repo);
  expect((await repo.get('observations { total }')).total).toBe(4);
});

test('what a database has lost without a trace comes back, at a start or at the next erasure', async () => {
  const repo = await app.indexed(FILES);
  const [erased] = [await remember(repo, 'Erased'), await remember(repo, 'Kept')];
  const rollBack = async () => {
    await app.cypher("MATCH (m:Observation {project: $project, text: 'Kept'}) DELETE m", { project: repo.project });
    await repo.index({ 'a.ts': `// ${Math.random()}` });
  };
  await rollBack();
  await app.recover();
  expect(fs.readFileSync(copyOf(repo), 'utf8')).toContain('Kept');
  await rollBack();
  await repo.ask(`mutation { forget(id: "${erased.id}", erase: true) }`);
  expect((await repo.get('observations { items { text } }')).items).toEqual([{ text: 'Kept' }]);
});

test('a restore that is killed while it drops the journal loses nothing', async () => {
  const repo = await app.indexed(FILES);
  for (const text of ['One', 'Two']) await remember(repo, text);
  await app.store.write((run) => run('knowledge/journal/drop', { project: repo.project, limit: int(1) }));
  await app.recover();
  expect((await repo.get('observations { total }')).total).toBe(2);
});

test('a command does not succeed while the copy cannot be written', async () => {
  const repo = await app.indexed(FILES);
  await remember(repo, 'One');
  fs.rmSync(copyOf(repo));
  fs.mkdirSync(copyOf(repo));
  await expect(remember(repo, 'Two')).rejects.toMatchObject({ code: 'UNAVAILABLE', message: /cannot be copied/ });
  fs.rmdirSync(copyOf(repo));
  await remember(repo, 'Two');
  await lose(repo);
  expect((await repo.get('observations { total }')).total).toBe(2);
});

test('a test run that was made on lost snapshots counts for none that come after', async () => {
  const repo = await app.indexed({ ...FILES, '.context/policies.json': { require_tests: true } });
  await remember(repo, 'Tests pass', { type: 'execution', tags: ['passed'] });
  await lose(repo);
  expect((await (await startSession(repo)).validate()).violations).toMatchObject([{ policy: 'require_tests' }]);
});

test('without a dataset, observations are listed, exported and backed up', async () => {
  const repo = await app.indexed(FILES);
  const lode = cliIn(repo);
  await remember(repo, 'Kept', { about: ['save'] });
  expect(await lode('remove --dataset local --yes')).toMatchObject({ snapshots: 1, copy: null });
  expect(await lode('observations')).toMatchObject({
    items: [{ text: 'Kept' }],
    meta: { snapshot: 0, complete: false, gaps: [{ code: 'no_snapshot' }] },
  });
  expect((await lode('projects')).unindexed).toContainEqual({ project: repo.project, observations: 1, sessions: 0 });
  const file = path.join(scratchFolder(), 'notes');
  expect(await lode(`observations export -o ${file}`)).toMatchObject({ total: 1 });
  await lode(`backup -o ${file}`);
  expect(await cliIn({ ...repo, project: app.newProject() })(`restore ${file}`)).toMatchObject({ observations: 1 });
});

test('a removal says what it deletes, drops the refs, stays removed, and leaves a copy that restores', async () => {
  const repo = await app.indexed(FILES, { commit: true });
  const lode = cliIn(repo);
  await remember(repo, 'Kept', { about: ['save'] });
  await startSession(repo, { compensation: 'REVERT' }, 'ContextDiscovered', 'StartExecution');
  repo.git('update-ref', 'refs/lodegraph/ses-of-another/checkpoint', 'HEAD');
  const before = await repo.ask(NOTEBOOK);
  expect((await lode('remove', 1)).error).toContain('with 1 snapshot, 1 observation and 1 session');

  const { api } = await app.guest([app.newProject()], { write: true });
  const { errors } = await api.post(`{ removedCopies(project: "${repo.project}") }`, {});
  expect(errors[0].extensions.code).toBe('FORBIDDEN');

  const twin = cliIn({ ...repo, project: app.newProject() });
  const backup = path.join(scratchFolder(), 'backup');
  await lode(`backup -o ${backup}`);
  await twin(`restore ${backup}`);
  await twin('remove --yes');
  expect(repo.git('for-each-ref', 'refs/lodegraph').split('\n')).toHaveLength(2);

  // Another service on this database would still have its own copy.
  const [file, others] = [copyOf(repo), fs.readFileSync(copyOf(repo))];
  const refs = repo.git('for-each-ref', 'refs/lodegraph');
  const { copy, bundles, ...counts } = await lode('remove --yes');
  expect(counts).toMatchObject({ snapshots: 1, observations: 1, sessions: 1 });
  expect(repo.git('for-each-ref', '--format=%(refname)', 'refs/lodegraph')).toBe(
    'refs/lodegraph/ses-of-another/checkpoint',
  );
  fs.writeFileSync(file, others);
  await repo.index();
  await repo.ask(`mutation { forget(id: "${(await remember(repo, 'Brief')).id}", erase: true) }`);
  expect(await repo.ask(NOTEBOOK)).toEqual({ observations: { items: [] }, sessions: { items: [] } });

  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '-q', '--prune=now');
  repo.git('fetch', bundles[0], 'refs/lodegraph/*:refs/lodegraph/*');
  expect(repo.git('for-each-ref', 'refs/lodegraph')).toBe(refs);
  for (const _ of ['once', 'again']) await lode(`restore ${copy}`);
  expect(await repo.ask(NOTEBOOK)).toEqual(before);
});

test('the undo of a revert brings back only its files, and saves what it overwrites', async () => {
  const repo = await app.indexed({ ...FILES, 'gone.txt': 'Old', 'other.txt': 'Old' }, { commit: true });
  const lode = cliIn(repo);
  const { id } = await startSession(repo, { compensation: 'REVERT' }, 'ContextDiscovered', 'StartExecution');
  repo.write({ 'a.ts': '// Work', 'new.txt': 'Work', 'gone.txt': null });
  const { undo } = (await lode(`session trigger ${id} Error`)).move.compensation;
  repo.write({ 'other.txt': 'Later', 'a.ts': '// Later' });
  const files = () =>
    ['a.ts', 'new.txt', 'gone.txt', 'other.txt'].map(
      (file) => fs.existsSync(path.join(repo.root, file)) && repo.read(file),
    );

  const undone = await lode(undo.replace('lode ', ''));
  expect(undone).toMatchObject({ files: ['a.ts', 'gone.txt', 'new.txt'], edited: ['a.ts'] });
  expect(files()).toEqual(['// Work', 'Work', false, 'Later']);
  expect(await lode(`session undo ${id}`)).toMatchObject({ files: [], savedRef: null });
  await lode(undone.undo.replace('lode ', ''));
  expect(files()).toEqual(['// Later', false, 'Old', 'Later']);

  const { api } = await app.guest([repo.project], { write: true });
  const { errors } = await api.post(`mutation { undoRevert(id: "${id}", project: "${repo.project}") { files } }`, {});
  expect(errors[0].extensions.code).toBe('FORBIDDEN');
});

test('a token ends when it expires', async () => {
  const create = (expires) =>
    app.ask(`mutation { createToken(name: "brief", allProjects: true, expires: "${expires}") { id token expiresAt } }`);
  for (const expires of ['2001-01-01', 'soon', ''])
    await expect(create(expires)).rejects.toMatchObject({ code: 'BAD_INPUT' });
  const { id, token, expiresAt } = (await create('2d')).createToken;
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / 3_600_000)).toBe(48);
  const status = async () =>
    (await fetch(`${app.url()}?query={caller{write}}`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status()).toBe(200);
  await app.cypher('MATCH (t:Token {id: $id}) SET t.expiresAt = timestamp()', { id });
  expect(await status()).toBe(401);
});
