import { describe, expect, test } from 'vitest';
import { TIMEOUT_MS } from '../../../src/knowledge/sessions/session-manager.ts';
import { listIdle } from '../../../src/store/sessions.ts';
import { useApp } from '../../support/app.ts';
import { callersOf, fqns } from '../../support/questions.ts';
import { worktree } from '../../support/repository.ts';
import { beads, remember, startSession } from '../../support/work.ts';

const app = useApp();

const FILES = {
  'src/core/store.ts': 'export function save(key: string) { return key }\n',
  'src/core/cache.ts': "import { save } from './store';\nexport function keep() { return save('a') }\n",
  'src/ui/page.ts': "import { save } from '../core/store';\nexport function render() { return save('b') }\n",
};
const EXECUTING = ['ContextDiscovered', 'StartExecution'];
const policiesOf = ({ violations }) => violations.map(({ policy }) => policy);

const committed = (files = {}) => app.indexed({ ...FILES, ...files }, { commit: true });

describe('moves', () => {
  test('of racing moves one wins, and one that names an old version is refused', async () => {
    const repo = await committed();
    const session = await startSession(repo, { compensation: 'REVERT' }, 'ContextDiscovered');
    const race = await Promise.allSettled(
      Array.from({ length: 6 }, () => session.trigger('StartExecution', { expect: 2 })),
    );
    expect(race.map((each) => (each.status === 'fulfilled' ? 'won' : each.reason.code)).sort()).toEqual([
      ...Array(5).fill('CONFLICT'),
      'won',
    ]);
    const { version, moves, checkpoint } = await session.show();
    expect([version, moves.length]).toEqual([3, 2]);
    expect(repo.git('for-each-ref', '--format=%(refname)', 'refs/lodegraph')).toBe(checkpoint.ref);
    expect(await session.refused('Cancel', { expect: 2 })).toMatchObject({
      code: 'CONFLICT',
      state: 'Executing',
      version: 3,
    });
    expect(await session.events()).toEqual(['SessionStarted', 'StateTransitioned', 'StateTransitioned']);
  });

  test('each state needs its freshness, and no override gets past that', async () => {
    const repo = await committed();
    const session = await startSession(repo, {}, 'ContextDiscovered');
    repo.write({ 'src/new.ts': 'export const late = 1;' });
    for (const trigger of ['StartPlanning', 'StartExecution']) {
      const { violations } = await session.refused(trigger, { override: 'I am sure' });
      expect(violations).toMatchObject([
        {
          policy: 'freshness',
          message: expect.stringContaining('src/new.ts'),
          fix: expect.stringContaining('--refresh'),
        },
      ]);
    }
    const { move } = await session.trigger('StartExecution', { refresh: true });
    expect(move).toMatchObject({
      snapshot: 2,
      freshness: 'FRESH',
      checks: [
        { policy: 'freshness', passed: true },
        { policy: 'task_ready', passed: true },
      ],
    });
    expect(await repo.get('snapshot { pinned session state dirtyFiles }')).toEqual({
      pinned: true,
      session: session.id,
      state: 'Ready',
      dirtyFiles: ['src/new.ts'],
    });

    // A dataset from another machine is judged by its age.
    const age = (ms) =>
      app.cypher(
        "MATCH (d:Dataset {scope: $scope}) SET d.sourceKey = 'other', d.checkedAt = timestamp() - toInteger($ms)",
        { scope: repo.key.scope, ms },
      );
    const remote = await startSession(repo);
    await age(60_000);
    expect(policiesOf(await remote.refused('ContextDiscovered'))).toEqual(['freshness']);
    await age(6000);
    await remote.trigger('ContextDiscovered');
    expect(policiesOf(await remote.refused('StartExecution'))).toEqual(['freshness']);
    await age(60_000);
    expect((await remote.trigger('StartPlanning')).move.freshness).toBe('STALE');
  });

  test('Resume goes back with the checkpoint, an idle hour is a timeout, and a fatal error is final', async () => {
    const repo = await committed();
    const session = await startSession(repo, {}, ...EXECUTING, 'Suspend');
    await repo.index({ 'src/new.ts': 'export const late = 1;' });
    expect((await session.trigger('Resume')).session).toMatchObject({
      state: 'Executing',
      checkpoint: { snapshot: 1 },
    });
    const idle = (minutes) =>
      app.cypher('MATCH (s:Session {project: $project, id: $id}) SET s.activeAt = s.activeAt - toInteger($ms)', {
        project: repo.project,
        id: session.id,
        ms: minutes * 60_000,
      });
    await idle(50);
    await app.view({ project: repo.project, session: session.id }).get('meta { snapshot }');
    await idle(50);
    expect((await session.show()).state).toBe('Executing');
    const due = async () => (await listIdle(app.store, Date.now() - TIMEOUT_MS)).some(({ id }) => id === session.id);
    expect(await due()).toBe(false);
    await idle(11);
    expect(await due()).toBe(true);
    expect(await session.refused('StartVerification')).toMatchObject({ state: 'Timeout' });
    expect((await session.events()).slice(-3)).toEqual(['StateTransitioned', 'SessionEnded', 'TransitionBlocked']);

    const other = await startSession(repo);
    await other.trigger('Error', { recoverable: false, reason: 'The disk is gone' });
    expect((await other.refused('Recover')).violations[0].fix).toBe('Trigger one of EndSession.');
  });

  test('logs, their snapshots and observations outlast an index, a prune, a restart and the dataset', async () => {
    const repo = await committed();
    const session = await startSession(repo, {}, ...EXECUTING);
    const { id } = await remember(repo, 'Keys are never empty.', { about: ['render'], session: session.id });
    await repo.index({ 'src/ui/page.ts': null });
    await repo.index({ 'src/a.ts': 'export const a = 1;' });
    await session.trigger('StartVerification');
    await repo.index({ 'src/a.ts': null });
    const before = await session.show();
    const prune = async () =>
      (await repo.ask('mutation { prune(olderThan: "0s") { pruned { snapshot } } }')).prune.pruned;
    expect(await prune()).toEqual([{ snapshot: 2 }]);
    expect((await repo.get(`snapshots(session: "${session.id}") { items { snapshot state } }`)).items).toEqual([
      { snapshot: 1, state: null },
      { snapshot: 3, state: 'Executing' },
      { snapshot: 4, state: 'Verifying' },
    ]);
    await repo.ask('mutation { pin(at: "1", pinned: false) { snapshot } }');
    expect(await prune()).toEqual([{ snapshot: 1 }]);
    expect(
      await app.cypher("MATCH (n:Symbol {scope: $scope, name: 'render'}) RETURN n", { scope: repo.key.scope }),
    ).toEqual([]);
    await app.restart();
    const kept = { items: [{ id, outdated: true, about: [{ fqn: 'src/ui/page.ts:render', symbol: null }] }] };
    const observations = () => repo.get('observations { items { id outdated about { fqn symbol { fqn } } } }');
    expect([await session.show(), await observations()]).toEqual([before, kept]);
    expect((await session.validate()).violations[0].message).toMatch(/cannot be checked.*checkpoint/);

    await repo.ask(`mutation { remove(project: "${repo.project}", dataset: "local") }`);
    await repo.index();
    expect(await observations()).toEqual(kept);
    expect(await session.refused('VerificationPassed')).toMatchObject({ code: 'NOT_INDEXED' });
    expect((await session.trigger('Cancel')).move).toMatchObject({ to: 'Cancelled', snapshot: null });

    await repo.ask(`mutation { remove(project: "${repo.project}") }`);
    const left = 'MATCH (n:Memo|Session|Event|Journal {project: $project}) RETURN labels(n)';
    expect(await app.cypher(left, { project: repo.project })).toEqual([]);
    await repo.index();
    expect(await observations()).toEqual({ items: [] });
  });

  test('a worktree that was never indexed gets a dataset of its own', async () => {
    const repo = await committed();
    const branch = worktree(repo);
    const there = app.view({ project: repo.project, dataset: 'worktree-branch' });
    const session = await startSession(there, { scope: 'src/core', compensation: 'REVERT' }, ...EXECUTING);
    branch.write({ 'src/ui/page.ts': 'export const page = 1;' });
    repo.write({ 'src/ui/own.ts': 'export const own = 1;' });
    expect((await session.trigger('Error')).move.compensation).toMatchObject({
      status: 'succeeded',
      files: ['src/ui/page.ts'],
    });
    expect([branch.read('src/ui/page.ts'), repo.read('src/ui/own.ts')]).toEqual([
      FILES['src/ui/page.ts'],
      'export const own = 1;',
    ]);
    await expect(
      repo.ask(`mutation { trigger(id: "${session.id}", trigger: "Recover") { __typename } }`),
    ).rejects.toThrow(/works in worktree-branch, and this is local/);
    expect(
      (await callersOf(app.view({ project: repo.project, dataset: 'local', session: session.id }), 'save')).total,
    ).toBe(1);
    expect(await there.get('snapshot { worktree }')).toEqual({ worktree: 'branch' });
  });
});

describe('policies', () => {
  test('a blocked task bars execution until Beads says otherwise, or someone overrides it', async () => {
    const tasks = (status) => beads({ id: 'app-1', status }, { id: 'app-2', needs: { 'app-1': 'blocks' } });
    const repo = await committed({ '.beads/issues.jsonl': tasks('open') });
    await expect(startSession(repo, { task: 'app-3' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
    const session = await startSession(repo, { task: 'app-2', scope: 'src/core' }, 'ContextDiscovered');
    expect((await session.refused('StartExecution')).violations).toMatchObject([
      { policy: 'task_ready', message: 'Task app-2 is blocked by app-1.' },
    ]);
    expect(await session.refused('StartExecution', { override: ' ' })).toMatchObject({ code: 'BAD_INPUT' });
    const { move } = await session.trigger('StartExecution', { override: 'Both are one change' });
    expect([move.override, policiesOf(move)]).toEqual(['Both are one change', ['task_ready']]);
    await session.trigger('ClaimTask', { task: 'app-1' });
    await session.trigger('CompleteTask');
    expect(policiesOf(await session.refused('ClaimTask', { task: 'app-2' }))).toEqual(['task_ready']);
    repo.write({ '.beads/issues.jsonl': tasks('closed') });
    expect((await session.trigger('ClaimTask', { task: 'app-2' })).session).toMatchObject({
      task: 'app-2',
      claimed: ['app-2', 'app-1'],
      completed: ['app-1'],
    });
    expect((await repo.get('tasks(id: "app-1") { items { sessions { id } } }')).items).toEqual([
      { sessions: [{ id: session.id }] },
    ]);
    expect((await session.validate()).violations).toEqual([]);
    repo.write({ '.beads/issues.jsonl': `{"id":\n${beads({ id: 'app-2', needs: { 'app-9': 'blocks' } })}` });
    expect((await session.validate()).violations).toMatchObject([
      { message: expect.stringMatching(/is not known.*line 1/) },
    ]);
  });

  test('only what the checkpoint did not have is held against a session, and a review says what changed', async () => {
    const repo = await committed({
      'src/old/a.ts': "import './b';\nexport const a = missing();",
      'src/old/b.ts': "import './a';",
      'notes.txt': 'one',
    });
    repo.write({ 'draft.txt': 'from before', 'notes.txt': 'from before' });
    const session = await startSession(repo, { scope: 'src/core/' }, ...EXECUTING);
    repo.write({ 'src/core/store.ts': `import type { keep } from './cache';\n${FILES['src/core/store.ts']}` });
    repo.commit();
    await session.trigger('StartVerification', { refresh: true });
    expect(await session.validate({ trigger: 'VerificationPassed' })).toMatchObject({ passed: true, violations: [] });

    await repo.index({
      'src/core/store.ts': `import { keep } from './cache';\n${FILES['src/core/store.ts']}export const again = keep;`,
    });
    expect(policiesOf(await session.validate())).toEqual(['no_new_cycles']);
    repo.write({
      'src/core/store.ts': "import './cache';\nexport function store() {}",
      'draft.txt': null,
      'logo.png': 'new',
    });
    expect(policiesOf(await session.refused('VerificationPassed'))).toEqual(['freshness', 'scope', 'scope']);
    const { violations } = await session.refused('VerificationPassed', { refresh: true });
    expect(violations.map(({ policy, file }) => `${policy} ${file}`)).toEqual([
      'scope draft.txt',
      'scope logo.png',
      'no_new_cycles src/core/cache.ts',
      ...Array(2).fill('no_broken_references src/core/cache.ts'),
      ...Array(2).fill('no_broken_references src/ui/page.ts'),
    ]);
    const { move, session: after } = await session.trigger('VerificationFailed');
    expect(after).toMatchObject({ state: 'Executing', checkpoint: { snapshot: 1, ref: null }, violations });
    expect(move.compensation).toMatchObject({
      plan: 'review',
      status: 'failed',
      violations,
      savedRef: null,
      files: ['draft.txt', 'logo.png', 'src/core/store.ts'],
    });
    expect(move.compensation.changes).toContainEqual({ change: 'removed', fqn: 'src/core/store.ts:save' });
    expect((await session.events()).slice(-3)).toEqual([
      'StateTransitioned',
      'CompensationTriggered',
      'CompensationFailed',
    ]);
    expect(repo.git('for-each-ref', 'refs/lodegraph')).toBe('');
    for (const trigger of ['Error', 'Recover', 'StartExecution', 'StartVerification']) await session.trigger(trigger);
    expect((await session.refused('VerificationPassed')).violations).toEqual(violations);
  });

  test('a project sets its own, and a broken file bars no way out', async () => {
    const repo = await committed({
      '.context/policies.json': {
        boundaries: {
          severity: 'warning',
          forbid: [{ from: 'src/ui', to: 'src/core/**', reason: 'Go through the API.' }],
        },
        require_tests: true,
        clean_worktree: 'error',
      },
    });
    const session = await startSession(repo, {}, ...EXECUTING, 'StartVerification');
    const run = (outcome) => remember(repo, 'npm test', { type: 'execution', tags: [outcome] });
    await run('passed');
    await repo.index({ 'src/core/cache.ts': 'export const keep = 1;' });
    expect((await session.refused('VerificationPassed')).violations).toMatchObject([
      { policy: 'boundaries', severity: 'warning', file: 'src/ui/page.ts', fix: 'Go through the API.' },
      { policy: 'require_tests', severity: 'error', message: 'No passing run of the tests is recorded on snapshot 2.' },
    ]);
    await run('failed');
    expect((await session.validate({ trigger: 'VerificationPassed' })).violations[1].message).toMatch(
      /last run.*failed/,
    );
    await run('passed');
    await app.index({ path: worktree(repo).root, project: repo.project, dataset: 'other' });
    await remember(app.view({ project: repo.project, dataset: 'other' }), 'npm test', { tags: ['failed'] });
    expect(policiesOf((await session.trigger('VerificationPassed')).move)).toEqual(['boundaries']);
    repo.write({ 'untracked.txt': '' });
    expect((await session.refused('CompletePhase')).violations).toMatchObject([
      { policy: 'clean_worktree', file: 'src/core/cache.ts' },
    ]);

    repo.write({ '.context/policies.json': '{ "scope": }' });
    expect(await session.refused('CompletePhase')).toMatchObject({
      code: 'BAD_INPUT',
      message: expect.stringContaining('policies.json'),
    });
    expect((await session.trigger('EndSession')).session.state).toBe('Completed');
  });

  test('a revert leaves alone what is verified, reverted already or of another history, and needs git', async () => {
    const repo = await committed();
    const session = await startSession(repo, { compensation: 'REVERT' }, ...EXECUTING);
    await repo.index({ 'src/done.ts': 'export const done = 1;' });
    for (const trigger of ['StartVerification', 'VerificationPassed', 'StartPlanning']) await session.trigger(trigger);
    expect((await session.trigger('Error')).move.compensation).toMatchObject({
      status: 'succeeded',
      savedRef: null,
      invalidated: [],
    });
    expect(repo.read('src/done.ts')).toContain('done');

    for (const trigger of ['Recover', 'StartExecution']) await session.trigger(trigger);
    repo.git('commit', '-q', '--amend', '-m', 'Another history');
    repo.write({ 'work.txt': '' });
    expect((await session.trigger('Error')).move.compensation).toMatchObject({
      status: 'failed',
      files: [],
      message: expect.stringContaining('does not build on'),
    });
    repo.git('reset', '-q', 'HEAD@{1}');
    repo.commit();
    await session.trigger('Recover');
    expect((await session.trigger('Error')).move.compensation).toMatchObject({
      files: ['work.txt'],
      message: expect.stringContaining('1 commit made since'),
    });
    await session.trigger('Recover');
    repo.write({ 'later.txt': '' });
    expect((await session.trigger('Error')).move.compensation).toMatchObject({ savedRef: null });

    await repo.index({ '.git': null });
    await expect(startSession(repo, { compensation: 'REVERT' })).rejects.toMatchObject({ code: 'REFUSED' });
    const plain = await startSession(repo, { scope: 'src/ui' }, ...EXECUTING);
    await repo.index({ 'src/done.ts': null });
    expect((await plain.validate()).violations).toMatchObject([{ policy: 'scope', file: 'src/done.ts' }]);
  });
});

test("a session's reads are confined to its scope, and say so", async () => {
  const repo = await committed();
  await remember(repo, 'Rendering saves a key.', { about: ['render'] });
  await remember(repo, 'Everyone saves a key.');
  await repo.index({ 'src/ui/page.ts': `${FILES['src/ui/page.ts']}export const renderAgain = () => save('c');` });
  await expect(startSession(repo, { scope: 'src/cor' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(startSession(repo, { scope: '../' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  const session = await startSession(repo, { scope: 'src/core' });
  const inside = app.view({ project: repo.project, session: session.id });

  const callers = await callersOf(inside, 'save');
  expect([fqns(callers), callers.meta]).toMatchObject([
    ['src/core/cache.ts:keep'],
    { complete: false, gaps: [{ code: 'confined' }] },
  ]);
  for (const field of [
    'symbols { fqn source usedBy { fqn } }',
    'search(text: "render save key") { items { title snippet } }',
    'context(symbol: "save", depth: 3) { usedBy uses }',
    'impact(symbols: ["save"]) { items { symbol { fqn } } }',
    'impact(diff: "HEAD") { targets { symbol { fqn } } }',
    'flow(symbol: "save.key") { items { file } }',
    'diff(from: "1") { items { symbol { fqn } } dependencies { items { from { fqn } } } }',
    'history(symbol: "save") { items { symbol { usedBy { fqn } } } }',
    'observations { items { text about { fqn } } }',
    'commits { items { files { file } declarations { items { fqn } } } }',
  ]) {
    expect(JSON.stringify(await repo.get(field)), field).toMatch(/render|page/i);
    expect(JSON.stringify(await inside.get(field)), field).not.toMatch(/render|page/i);
  }
  expect((await inside.get('search(text: "key", source: "observations") { items { title } }')).items).toEqual([
    { title: 'Everyone saves a key.' },
  ]);
  await expect(inside.get('source(symbol: "render") { text }')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(inside.get('history(symbol: "render") { total }')).rejects.toMatchObject({ code: 'REFUSED' });
  await expect(inside.get('search(text: "save", path: "src/ui") { total }')).rejects.toMatchObject({ code: 'REFUSED' });

  const other = await app.indexed({ 'a.ts': 'export const a = 1;' });
  await expect(other.get(`session(id: "${session.id}") { id }`)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await session.trigger('Cancel');
  expect((await callersOf(inside, 'save')).total).toBe(3);
});

test('a subscriber gets each event once and in order, and can resume after a number', async () => {
  const repo = await app.indexed(FILES);
  async function subscribe(args) {
    const response = await fetch(app.url(), {
      method: 'POST',
      headers: {
        authorization: `Bearer ${app.token}`,
        'content-type': 'application/json',
        accept: 'text/event-stream',
      },
      body: JSON.stringify({
        query: `subscription @scope(project: "${repo.project}") { events${args} { number type } }`,
      }),
    });
    return async (count) => {
      let text = '';
      const seen = () => [...text.matchAll(/^data: (\{.*)\n/gm)].map(([, json]) => JSON.parse(json).data.events);
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
        text += chunk;
        if (seen().length >= count) break;
      }
      return seen().map(({ number, type }) => `${number} ${type}`);
    };
  }
  const [live, marks] = [
    await subscribe(''),
    await subscribe('(after: 0, types: [SnapshotCreated, ContextInvalidated])'),
  ];
  await Promise.all([startSession(repo), startSession(repo), startSession(repo)]);
  repo.write({ 'src/new.ts': '' });
  await repo.get('meta { freshness }');
  await repo.get('meta { freshness }');
  await repo.ask('mutation { invalidate(reason: "Wrong") { snapshot } }');
  await repo.index();
  const all = [
    '2 SessionStarted',
    '3 SessionStarted',
    '4 SessionStarted',
    '5 ContextStale',
    '6 ContextInvalidated',
    '7 SnapshotCreated',
  ];
  expect(await live(6)).toEqual(all);
  expect(await marks(3)).toEqual(['1 SnapshotCreated', ...all.slice(-2)]);
  await app.restart();
  expect(await (await subscribe('(after: 4)'))(3)).toEqual(all.slice(3));
});

test("the history of a removed name keeps to a session's scope", async () => {
  const gone = 'export function gone() {}';
  const repo = await committed({ 'src/core/old.ts': gone, 'src/ui/old.ts': gone });
  await repo.index({ 'src/core/old.ts': '', 'src/ui/old.ts': '' });
  const inside = app.view({ project: repo.project, session: (await startSession(repo, { scope: 'src/core' })).id });
  const field = 'history(symbol: "gone") { target { fqn } }';
  await expect(repo.get(field)).rejects.toMatchObject({ code: 'AMBIGUOUS' });
  expect(await inside.get(field)).toEqual({ target: { fqn: 'src/core/old.ts:gone' } });
});
