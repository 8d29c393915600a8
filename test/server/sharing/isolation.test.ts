import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { listDatasets } from '../../../src/store/catalog.ts';
import { sourceKey } from '../../../src/workspace/scope/scope.ts';
import { useApp } from '../../support/app.ts';
import { overHttp } from '../../support/mcp.ts';
import { everyField } from '../../support/questions.ts';
import { beads, commitAs, remember, startSession } from '../../support/work.ts';

const app = useApp({}, undefined, { LODE_RATE_LIMIT: '1000' });

/** A project with one of everything, each named after `word`. */
async function furnished(word) {
  const repo = await app.indexed({
    [`${word}/a.ts`]: `export function save(key: string) { return '${word}' + key }\nexport function ${word}() { save('') }`,
    'README.md': `# About ${word}\nHow to save.`,
    '.beads/issues.jsonl': beads({ id: 'task-1', title: `Save ${word}` }),
  });
  commitAs(repo, `Save ${word}`);
  await repo.index({ 'b.ts': `export const more = '${word}'` }, { wait: true });
  const note = await remember(repo, `Save ${word} lazily.`, { about: ['save'] });
  const session = await startSession(
    repo,
    { title: word, compensation: 'REVERT' },
    'ContextDiscovered',
    'StartExecution',
  );
  return { ...repo, note: note.id, session };
}

let [ours, theirs] = [];
beforeAll(async () => {
  [ours, theirs] = [await furnished('apple'), await furnished('secret')];
});

const valuesFor = ({ project, note, session, root }) => ({
  project,
  id: session.id,
  symbol: 'save',
  text: 'save',
  from: 'save',
  to: 'save',
  name: 'guest',
  reason: 'Why not.',
  path: root,
  trigger: 'StartVerification',
  observations: [],
  'diff()': { from: '1' },
  'imports()': { from: 'b.ts', to: '.' },
  'impact()': { diff: 'HEAD' },
  'validate()': { refresh: true },
  'search()': { datasets: ['all'] },
  'forget()': { id: note },
  'remember()': { commit: 'HEAD', fresh: true },
  'createToken()': { allProjects: true },
  'invalidate()': { at: '1' },
  'prune()': { dryRun: true },
});
const told = (reply) => JSON.stringify(reply);

function expectNothingOfTheirs(text) {
  for (const word of ['secret', theirs.project, theirs.root]) expect(text).not.toContain(word);
}

test('no field gives anything of another project, however it is named', async () => {
  const { api } = await app.guest([ours.project, 'to-come'], { write: true });
  const target = { project: theirs.project };
  for (const { kind, name, body } of await everyField(app, valuesFor(theirs))) {
    const replies = [await api.post(`${kind} ${body}`, {}, target)];
    if (kind === 'query') replies.push(await api.post(`query @scope(project: "${theirs.project}") ${body}`, {}));
    else replies.push(await api.post(`mutation ${body}`, {}, { project: ours.project }));
    for (const reply of replies) {
      expectNothingOfTheirs(told(reply));
      if (!['projects', 'ingests', 'loads', 'embeddings', 'caller'].includes(name))
        expect(reply.errors?.[0].extensions.code, name).toBe('FORBIDDEN');
    }
  }
  expect(await theirs.get('snapshots { total }')).toEqual({ total: 2 });
  expect(await theirs.get('observations { total }')).toEqual({ total: 1 });
});

test("with no scope, or with the other project's ids, it reads its own and is told of no other", async () => {
  const { api } = await app.guest([ours.project, 'to-come']);
  const fields = (await everyField(app, valuesFor(theirs))).filter(({ kind }) => kind === 'query');
  const answers = told(await Promise.all(fields.map(({ body }) => api.post(body, {}))));
  expectNothingOfTheirs(answers);
  for (const text of ['apple/a.ts:apple', 'Save apple lazily.', 'About apple']) expect(answers).toContain(text);
  expect(await api.ask('{ projects { id } }')).toEqual({ projects: [{ id: ours.project }] });

  const refusal = async (project) => (await api.post('{ meta { project } }', {}, { project })).errors[0].message;
  expect(await refusal(theirs.project)).toBe(await refusal('no-such-project'));
  expect(await refusal('to-come')).toMatch(new RegExp(`not indexed.*Indexed projects: ${ours.project}\\.$`));
});

test('nor does a subscription, a route or a tool', async () => {
  const guest = await app.guest([ours.project], { write: true });
  const events = (target) => guest.api.subscribe('subscription { events(after: 0) { project } }', {}, target);
  await expect(events({ project: theirs.project }).next()).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const own = events({});
  expect((await own.next()).value).toEqual({ events: { project: ours.project } });
  await own.return();

  const headers = { 'lode-project': theirs.project };
  const ingest = `/projects/${theirs.project}/ingest/local`;
  for (const route of ['/export', '/backup', '/watch', '/metrics', ingest])
    expect((await guest.fetch(route, { headers })).status, route).toBe(403);
  for (const route of ['/restore', '/stop', ingest, `${ingest}/texts`])
    expect((await guest.fetch(route, { method: 'POST', headers })).status, route).toBe(403);

  const owner = await overHttp(app.url(), app.token, { headers });
  const borrowed = { 'mcp-session-id': owner.transport.sessionId, accept: 'text/event-stream' };
  expect((await guest.fetch('/mcp', { headers: borrowed })).status).toBe(404);
  const { call, fail } = await overHttp(app.url(), guest.token, { roots: [theirs.root] });
  const replies = [
    await call('search', { query: 'save' }),
    await call('autoScope', { project: theirs.project }),
    await fail('graphql', { query: `query @scope(project: "${theirs.project}") { symbols { fqn } }` }),
  ];
  expect(replies[0]).toContain('apple/a.ts');
  expectNothingOfTheirs(replies.join());
});

test('a token for reading changes nothing', async () => {
  const guest = await app.guest(null);
  for (const { kind, name, body } of await everyField(app, valuesFor(ours)))
    if (kind === 'mutation')
      expect((await guest.api.post(`mutation ${body}`, {})).errors[0].message, name).toMatch(/may only read/);
  for (const route of ['/restore', `/projects/${ours.project}/ingest/local`])
    expect((await guest.fetch(route, { method: 'POST' })).status).toBe(403);
  expect((await guest.fetch('/export', { headers: { 'lode-project': ours.project } })).status).toBe(200);
});

/** Gathers each use of the file system that names a folder, and each program that is started. */
function spyOnMachine(folder) {
  const uses: string[] = [];
  for (const owner of [fs, fs.promises, childProcess])
    for (const [name, original] of Object.entries(owner)) {
      if (typeof original !== 'function' || /^[A-Z_]/.test(name)) continue;
      const spy = vi.spyOn(owner, name).mockImplementation(function (...args) {
        if (owner === childProcess || String(args[0]).includes(folder)) uses.push(`${name} ${args[0]}`);
        return original.apply(this, args);
      });
      Object.assign(spy, { native: original.native });
    }
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  return uses;
}

test("a remote caller has the service touch no file and run no program, even of a dataset that is the service's own", async () => {
  const repo = await furnished('pear');
  const { project, root, session } = repo;
  repo.write({ 'b.ts': 'export const edited = 1' });
  const guest = await app.guest([project], { write: true });
  const fields = (await everyField(app, valuesFor(repo))).filter(({ name }) => name !== 'remove');
  const mcp = await overHttp(app.url(), guest.token, { roots: [root] });
  const uses = spyOnMachine(root);

  const target = { project, dataset: 'local' };
  const fresh = { 'lode-project': project, 'lode-fresh': 'true' };
  const post = async (query, headers = {}) => {
    const options = { method: 'POST', headers: { ...fresh, ...headers, 'content-type': 'application/json' } };
    return (await guest.fetch('/graphql', { ...options, body: JSON.stringify({ query }) })).json();
  };
  for (const { kind, body } of fields) await post(`${kind} ${body}`);
  for (const at of ['HEAD~1', 'main', 'base']) await guest.api.post('{ meta { snapshot } }', {}, { ...target, at });
  await post('{ meta { snapshot } }', { 'lode-dataset': 'worktree-branch' });
  await post('{ meta { snapshot } }', { 'lode-session': session.id });
  for (const route of ['/export', '/watch', '/backup'])
    await (await guest.fetch(route, { headers: fresh })).arrayBuffer();
  const failed = await post(
    `mutation { trigger(id: "${session.id}", trigger: "Error") { move { compensation { message } } } }`,
  );
  expect(told(failed)).toContain("Only the local token, on the folder's machine, can change its files");
  expect(await mcp.call('context', { symbol: `${root}/pear/a.ts:1` })).toContain('Function save');
  for (const [tool, args] of [
    ['index', { path: root }],
    ['index', {}],
    ['autoScope', { path: root }],
    ['autoScope', { setAsDefault: true }],
  ])
    expect(await mcp.fail(tool, args)).toContain('uses no file for a remote client');
  expect(uses).toEqual([]);

  // The same spies do see the local token's questions.
  expect(await repo.get('meta { snapshot freshness }')).toEqual({ snapshot: 2, freshness: 'STALE_WITH_RISK' });
  expect(uses).not.toEqual([]);
});

test('the local token counts as remote through a proxy, in MCP too', async () => {
  const headers = { 'x-forwarded-for': '203.0.113.7', 'lode-project': ours.project };
  const { call, fail } = await overHttp(app.url(), app.token, { headers });
  expect(await call('graphql', { query: '{ caller { write machine } }' })).toMatch(/"machine": ?null/);
  expect(await fail('graphql', { query: '{ tokens { id } }' })).toContain('needs the local token');
});

test("a remote restore cannot pass a root off as one of the service's folders", async () => {
  const guest = await app.guest(null, { write: true });
  const backup = await (await guest.fetch('/backup', { headers: { 'lode-project': ours.project } })).arrayBuffer();
  const [first, ...rest] = gunzipSync(backup).toString().split('\n');
  const header = JSON.parse(first);
  const { root } = theirs;
  Object.assign(header.datasets[0].dataset, {
    root,
    sourceKey: sourceKey(root),
    watchedBy: sourceKey(process.env.LODE_HOME),
  });
  const project = app.newProject();
  const body = gzipSync([JSON.stringify(header), ...rest].join('\n'));
  expect((await guest.fetch('/restore', { method: 'POST', headers: { 'lode-project': project }, body })).status).toBe(
    200,
  );
  expect(await listDatasets(app.store, project)).toMatchObject([{ watchedBy: null }]);
  expect(told(await app.ask('{ symbols { fqn } }', {}, { project, fresh: true }))).not.toContain('secret');
});
