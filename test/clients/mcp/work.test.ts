import { expect, onTestFinished, test, vi } from 'vitest';
import { Api } from '../../../src/clients/shared/api.ts';
import { LodeError } from '../../../src/core/errors.ts';
import { findScope } from '../../../src/workspace/scope/scope.ts';
import { useApp } from '../../support/app.ts';
import { overHttp, overStdio, settingsFor } from '../../support/mcp.ts';
import { repository } from '../../support/repository.ts';
import { beads, commitAs } from '../../support/work.ts';

const app = useApp();

const FILES = {
  'src/cache/store.ts': 'export function save(key: string) {\n  return key;\n}\n',
  'src/cache/keep.ts': "import { save } from './store';\nexport function keep() {\n  return save('a');\n}\n",
  'src/ui/page.ts': "import { save } from '../cache/store';\nexport const render = () => save('b');\n",
  '.beads/issues.jsonl': beads({ id: 'app-1', title: 'Trim the keys' }, { id: 'app-2', needs: { 'app-1': 'blocks' } }),
};

test('an agent plays a piece of work through, fails, reverts, and reads how it went', async () => {
  const repo = repository(FILES);
  commitAs(repo, 'Add the cache (app-1)');
  const { project } = findScope({ path: repo.root });
  onTestFinished(() => app.post('mutation ($project: String!) { remove(project: $project) }', { project }));
  const { call, fail } = await overStdio(repo.root, settingsFor(app), { flags: ['--no-watch'] });
  const move = (trigger, more = {}) => call('session', { action: 'trigger', trigger, ...more });
  const refused = (trigger) => fail('session', { action: 'trigger', trigger });

  const ready = await call('memory', { action: 'tasks', ready: true });
  expect([ready.includes('app-1  P2  open  Trim the keys'), ready.includes('app-2')]).toEqual([true, false]);
  const started = await call('session', { action: 'start', task: 'app-1', scope: 'src/cache', compensation: 'revert' });
  const [id] = started.match(/ses-\w+/);
  expect(started).toContain('is in Initializing, version 1 (on app-1, in src/cache)');
  await move('ContextDiscovered');

  const checkpoint = 'export function save(key: string) {\n  return key.trim();\n}\n';
  repo.write({ 'src/cache/store.ts': checkpoint });
  expect(await refused('StartExecution')).toMatch(
    /freshness: Entering Executing needs .* FRESH.*src\/cache\/store\.ts.*\n.*refresh: true/,
  );
  expect(await move('StartExecution', { refresh: true })).toContain('is in Executing, version 3');
  await call('memory', {
    action: 'remember',
    text: 'Keys are trimmed on the way in.',
    about: ['save'],
    type: 'decision',
  });

  const attempt = {
    'src/cache/store.ts':
      "import { keep } from './keep';\nexport function save(key: string): string {\n  return key || keep();\n}\n",
    'src/ui/page.ts': `${FILES['src/ui/page.ts']}export const title = 'Keys';\n`,
    'src/cache/scratch.txt': 'An idea',
  };
  repo.write(attempt);
  await move('StartVerification', { refresh: true });
  for (const reply of [await call('session', { action: 'validate' }), await refused('VerificationPassed')]) {
    expect(reply).toContain('error scope: src/ui/page.ts has changed');
    expect(reply).toContain(
      'error no_new_cycles: There is a new cycle: src/cache/keep.ts → src/cache/store.ts → src/cache/keep.ts',
    );
  }

  const reverted = await move('VerificationFailed');
  expect(reverted).toContain('The revert succeeded. Restored 3 files to the checkpoint.');
  expect([repo.read('src/cache/store.ts'), repo.read('src/ui/page.ts')]).toEqual([checkpoint, FILES['src/ui/page.ts']]);
  expect(repo.git('status', '--porcelain')).toBe('M src/cache/store.ts');
  const [ref] = reverted.match(/refs\/lodegraph\/[\w/-]+/);
  for (const [file, text] of Object.entries(attempt)) expect(repo.git('show', `${ref}:${file}`)).toBe(text.trim());
  expect(await call('session', { action: 'validate' })).toContain('Nothing is violated');

  const timeline = await call('snapshot', { action: 'list', session: id });
  expect(
    timeline
      .match(/^\d .*/gm)
      .slice(1)
      .map((line) => line.replace(/ \(.*by index/, '')),
  ).toEqual([
    `4, ${id} in Executing`,
    `3, ${id} in Executing, invalidated: Session ${id} reverted it.`,
    `2, ${id} in Ready, pinned`,
    '1',
  ]);
  expect((await call('session', { action: 'events' })).match(/(?<=:\d\d {2})\w+/g)).toEqual([
    ...['SnapshotCreated', 'SessionStarted', 'StateTransitioned'],
    ...['ContextStale', 'TransitionBlocked', 'SnapshotCreated', 'StateTransitioned'],
    ...['SnapshotCreated', 'StateTransitioned', 'PolicyViolation', 'PolicyViolation', 'TransitionBlocked'],
    ...['StateTransitioned', 'CompensationTriggered', 'SnapshotCreated', 'ContextInvalidated', 'CompensationSucceeded'],
  ]);

  const log = await call('session', { action: 'show' });
  const timeOf = (trigger) => log.match(new RegExp(`(\\S+Z) {2}${trigger}:`))[1];
  const [discovered, executing, verifying, now] = await Promise.all(
    ['ContextDiscovered', 'StartExecution', 'StartVerification', undefined].map((trigger) =>
      call('context', { symbol: 'save', at: trigger && timeOf(trigger) }),
    ),
  );
  const gist = (text) => [text.match(/return (key.*);/)[1], text.match(/obs-\w+ {2}(.*?) {2}/)?.[1]];
  expect([discovered, executing, verifying, now].map(gist)).toEqual([
    ['key', undefined],
    ['key.trim()', undefined],
    ['key || keep()', 'decision, OUTDATED'],
    ['key.trim()', 'decision'],
  ]);
  expect(verifying).toContain('Snapshot 3 was invalidated');
  expect(now).toMatch(/reads only src\/cache/);
  expect(now).not.toContain('render');

  for (const trigger of ['StartVerification', 'VerificationPassed']) await move(trigger);
  expect(await move('CompletePhase')).toContain('is in Completed');
  expect(await call('context', { symbol: 'save' })).toContain('render');
  expect(await call('memory', { action: 'tasks', id: 'app-1' })).toMatch(
    new RegExp(`Sessions: ${id} \\(Completed\\)\n1 commit:\n.*Add the cache`),
  );
  expect(await call('snapshot', { action: 'history', symbol: 'keep' })).toMatch(/Test {2}\(added\) Add the cache/);
  expect(await call('search', { query: 'trim keys', source: 'tasks,observations' })).toMatch(
    /^app-1 Task, open: Trim the keys$/m,
  );
  const [, hash] = (await call('memory', { action: 'commits', about: 'save' })).match(/^(\w{10}) /m);
  expect(await call('memory', { action: 'commits', id: hash })).toContain('added src/ui/page.ts:render');
  const [observation] = (await call('memory', { action: 'observations', type: 'decision' })).match(/obs-\w+/);
  await call('memory', { action: 'forget', id: observation });
  expect(await call('memory', { action: 'list' })).toContain('No observation matches.');
});

test('a time whose snapshot was pruned marks no other in its place', async () => {
  const repo = repository({ 'a.ts': 'export const a = 1;\n' });
  const { project } = findScope({ path: repo.root });
  onTestFinished(() => app.post('mutation ($project: String!) { remove(project: $project) }', { project }));
  const { call } = await overStdio(repo.root, settingsFor(app), { flags: ['--no-watch'] });
  const indexWith = async (value) => {
    repo.write({ 'a.ts': `export const a = ${value};\n` });
    await call('index');
    return new Date().toISOString();
  };
  await indexWith(1);
  await call('snapshot', { action: 'pin' });
  const at = await indexWith(22);
  await indexWith(333);
  expect(await call('snapshot', { action: 'prune', olderThan: '0s' })).toContain('Pruned 1 snapshot: 2.');
  expect(await call('snapshot', { action: 'invalidate', at, reason: 'bad' })).toContain('that time was pruned');
  expect(await call('snapshot', { action: 'list' })).not.toContain('invalidated');
});

test('a start whose answer is lost is not sent again', async () => {
  const repo = await app.indexed(FILES);
  const { call, fail } = await overHttp(app.url(), app.token, { headers: { 'lode-project': repo.project } });
  const { post } = Api.prototype;
  let starts = 0;
  const losing = vi.spyOn(Api.prototype, 'post').mockImplementation(async function (query, ...rest) {
    const reply = await post.call(this, query, ...rest);
    if (query.includes('startSession') && ++starts === 1) throw new LodeError('UNAVAILABLE', 'It is out of reach.');
    return reply;
  });
  onTestFinished(() => losing.mockRestore());
  expect(await fail('session', { action: 'start' })).toContain('out of reach');
  expect((await call('session', { action: 'list' })).match(/ses-\w+/g)).toHaveLength(1);
});
