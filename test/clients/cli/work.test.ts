import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BIN, useCli } from '../../support/cli.ts';
import { isolatedEnv } from '../../support/database.ts';
import { repository, scratchFolder } from '../../support/repository.ts';
import { beads, commitAs } from '../../support/work.ts';

const FILES = {
  'src/store.ts': 'export function save() {}\n',
  'lib/use.ts': "import { save } from '../src/store';\nexport function use() { save() }\n",
  '.beads/issues.jsonl': beads(
    { id: 'app-1', title: 'Store \u001b[31mit' },
    { id: 'app-2', needs: { 'app-1': 'blocks' } },
  ),
};
const [repo, copy] = [
  repository(FILES),
  repository({ ...FILES, 'src/store.ts': 'export function save() { return 1 }\n' }),
];
const { lode, json, settings } = useCli(repo.root);

beforeAll(async () => {
  commitAs(repo, 'Add the store for app-1');
  await json('index');
});
afterAll(async () => {
  for (const { root } of [repo, copy]) await lode('remove --yes', { cwd: root });
  await lode('stop');
});

test('observations, commits and tasks show where they are looked for, and travel as JSON Lines', async () => {
  const { id } = await json(
    ['remember', 'Saving is lazy.', '--about', 'store.ts:1', '--type', 'decision', '--tag', 'io,speed'],
    0,
    { cwd: path.join(repo.root, 'src') },
  );
  const [context, history, tasks, ready, search] = await Promise.all([
    lode('context save'),
    lode('history save'),
    lode('tasks'),
    json('tasks --ready'),
    json('search lazy --source observations'),
  ]);
  expect(context.stdout).toMatch(
    new RegExp(`Observations \\(1\\)\n  ${id}  decision .* #io #speed  about src/store.ts:save\n +Saving is lazy.`),
  );
  expect(history.stdout).toMatch(/on main[\s\S]*1 commit, newest first\n.*Test {2}\(added\) Add the store for app-1/);
  expect(tasks.stdout).toContain(
    'app-1  P2  open  Store \\x1b[31mit\napp-2  P2  open  Title of app-2  (blocked by app-1)',
  );
  expect(ready).toMatchObject({ total: 1, items: [{ id: 'app-1', status: 'open', blockedBy: [] }] });
  expect(search.items).toMatchObject([
    { type: 'observation', id, title: 'Saving is lazy.', text: 'Saving is lazy.', outdated: false },
  ]);

  const file = path.join(scratchFolder(), 'notes.jsonl');
  await Promise.all([json(['observations', 'export', '-o', file]), json('index', 0, { cwd: copy.root })]);
  const exported = fs.readFileSync(file, 'utf8');
  const importing = (status) => json(['observations', 'import', file], status, { cwd: copy.root });
  fs.writeFileSync(file, `${exported}{"text":"x","type":"idea"}\n`);
  expect((await importing(2)).error).toMatch(/Nothing was imported.*line 2: type: must be one of/);
  fs.writeFileSync(
    file,
    `\uFEFF${exported}${exported}{"text":"By hand","about":["use"]}`.replaceAll('\n', '\r\n'),
    'utf16le',
  );
  expect(await importing(0)).toEqual({ added: 2, known: 1 });
  const [again, outdated] = await Promise.all([
    lode('observations export', { cwd: copy.root }),
    json('observations --outdated', 0, { cwd: copy.root }),
  ]);
  expect([again.stdout.split('\n')[0], outdated.items.map(({ id }) => id)]).toEqual([exported.trim(), [id]]);
});

test('what a session and a note were told outlasts a killed service', async () => {
  const { id, ...started } = await json('session start Lazy saves --task app-2 --scope src');
  expect(started).toMatchObject({ state: 'Initializing', version: 1, violations: [], title: 'Lazy saves' });
  const env = { LODE_SESSION: id };
  const follower = spawn(process.execPath, [BIN, 'events', '--follow', '--after', '0', '--type', 'transitionblocked'], {
    cwd: repo.root,
    env: { ...isolatedEnv(), ...settings },
  });
  const [heard, ended] = [once(follower.stdout, 'data'), once(follower, 'exit')];
  await json(`session trigger ${id} context-discovered`);
  const [refusal, dry, callers] = await Promise.all([
    json(`session trigger ${id} StartExecution`, 1),
    lode(`session validate ${id} StartExecution --check`),
    json('callers save', 0, { env }),
  ]);
  expect(refusal).toMatchObject({
    code: 'REFUSED',
    id,
    state: 'Ready',
    version: 2,
    violations: [{ policy: 'task_ready', severity: 'error' }],
  });
  expect(dry).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('error task_ready: Task app-2 is blocked by app-1.\n    Fix: '),
  });
  expect(callers).toMatchObject({ total: 0, meta: { complete: false } });
  expect(`${await heard}`).toContain('StartExecution was refused in Ready');
  const note = await json('remember Killed at once', 0, { env });
  await json(`session trigger ${id} StartExecution --task app-1 --expect 2`);

  process.kill((await json('status')).pid, 'SIGKILL');
  expect((await ended)[0]).toBe(3);
  const shown = await json(`session show ${id}`);
  expect([shown.state, shown.task, shown.moves.map(({ trigger }) => trigger)]).toEqual([
    'Executing',
    'app-1',
    ['ContextDiscovered', 'StartExecution'],
  ]);
  const [notes, timeline] = await Promise.all([
    json(`observations --session ${id}`),
    json(`snapshots --session ${id}`),
  ]);
  expect([notes.items, timeline.items]).toMatchObject([
    [{ id: note.id, text: 'Killed at once' }],
    [{ snapshot: 1, pinned: true }],
  ]);
});
