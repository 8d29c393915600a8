import crypto from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { listDatasets, listSnapshots } from '../../src/store/catalog.ts';
import { useApp } from '../support/app.ts';
import { useLocalCli } from '../support/cli.ts';
import { scratchFolder, worktree } from '../support/repository.ts';
import { found } from '../support/search.ts';
import { exported } from '../support/stored.ts';
import { beads, commitAs, remember, startSession } from '../support/work.ts';

const app = useApp();
const file = path.join(scratchFolder(), 'backup');
const code = (word) =>
  `import { save } from './store';\nexport function ${word}() { return save('${word}', missing) }\n`;
const lode = (command, status = 0) =>
  useLocalCli(repo.root, { LODE_URL: app.url(), LODE_TOKEN: app.token }).json(command, status);

let repo: Awaited<ReturnType<typeof app.indexed>>;
let session: Awaited<ReturnType<typeof startSession>>;

beforeAll(async () => {
  repo = await app.indexed({
    'store.ts': 'export function save(key: string, value: unknown) { return JSON.stringify([key, value]) }\n',
    'use.ts': code('first'),
    'README.md': '# Storage\n\nKept on disk.',
    '.beads/issues.jsonl': beads({ id: 'app-1' }),
    '.context/policies.json': { require_tests: true },
  });
  await repo.index({ 'use.ts': code('pruned') });
  repo.write({ 'use.ts': code('third') });
  commitAs(repo, 'Store things (app-1)');
  await repo.index();
  await repo.ask('mutation { pin(at: "1") { snapshot } prune(olderThan: "0s") { kept } }');
  const branch = worktree(repo);
  branch.write({ 'use.ts': code('branched') });
  await app.index({ path: branch.root, project: repo.project, dataset: 'worktree-branch', wait: true });
  session = await startSession(repo, { task: 'app-1' }, 'ContextDiscovered', 'StartExecution');
  await remember(repo, 'Tests pass', { about: ['save'], type: 'execution', tags: ['passed'] });
  const { id } = await remember(repo, 'Forgotten');
  await repo.ask(`mutation { forget(id: "${id}") }`);
  await repo.get('commits(about: "save") { total }');
  await lode(['backup', '-o', file, '--project', repo.project]);
});

function newProject() {
  const project = `test-${crypto.randomUUID()}`;
  onTestFinished(() => app.post('mutation ($project: String!) { remove(project: $project) }', { project }));
  return project;
}

async function everything(project) {
  const view = app.view({ project, dataset: 'local' });
  const exports = [];
  for (const dataset of await listDatasets(app.store, project))
    for (const { number } of await listSnapshots(app.store, dataset))
      exports.push(await exported(app.store, dataset, number));
  const rest = await view.ask(`{
    snapshots { items { snapshot time commit pinned referenced session } }
    observations { items { id text tags time outdated about { fqn } } }
    commits(about: "save") { items { id change tasks } }
    tasks { items { id sessions { id } } }
    session(id: "${session.id}") { state version moves { trigger time snapshot } }
    validate(id: "${session.id}") { checks { policy passed } }
    events { items { number type time } }
  }`);
  return { exports, rest, hits: await found(view, 'storage on disk') };
}

test('a restored project exports the same bytes at every snapshot, remembers the same, and can go on', async () => {
  const project = newProject();
  expect(await lode(['restore', file, '--project', project])).toEqual({
    project,
    datasets: ['local', 'worktree-branch'],
    snapshots: 3,
    observations: 1,
    sessions: 1,
  });
  const original = await everything(repo.project);
  expect([new Set(original.exports).size, original.hits[0]]).toEqual([3, 'README.md#storage']);
  expect(await everything(project)).toEqual(original);

  const view = app.view({ project, dataset: 'local' });
  expect(await remember(view, 'Tests pass')).toMatchObject({ isNew: false });
  repo.write({ 'use.ts': code('fourth') });
  const [copy, source] = [await app.index({ path: repo.root, project }), await repo.index()];
  expect(copy.snapshot).toMatchObject({
    snapshot: 4,
    written: source.snapshot.written,
    closed: source.snapshot.closed,
  });
  expect((await view.get('events(types: [SnapshotCreated], after: 7) { items { number session } }')).items).toEqual([
    { number: 8, session: session.id },
  ]);
  await view.ask(`mutation { remove(project: "${project}") }`);
  expect(await everything(repo.project)).toMatchObject({ exports: expect.arrayContaining(original.exports) });
});

test('a project that exists is not replaced unasked, and a bad file leaves nothing', async () => {
  expect(await lode(['restore', file], 1)).toMatchObject({ code: 'REFUSED', error: expect.stringContaining('exists') });
  const project = newProject();
  const whole = fs.readFileSync(file);
  const text = gunzipSync(whole).toString();
  const lines = text.trim().split('\n');
  const altered = gzipSync(text, { level: 0 });
  altered.write('Lost', altered.indexOf('Kept on disk'));
  const withHeader = (alter) => {
    const header = JSON.parse(lines[0]);
    alter(...header.datasets.map(({ dataset }) => dataset));
    return gzipSync(`${lines.with(0, JSON.stringify(header)).join('\n')}\n`);
  };
  for (const [bytes, message] of [
    [text, /gzip it again/],
    [altered, /damaged/],
    [altered.subarray(0, -8), /damaged/],
    [Buffer.concat([whole, whole]), /damaged/],
    ['Not a backup', /not a backup/],
    [whole.subarray(0, -100), /cut short/],
    [gzipSync(`${lines.slice(0, -1).join('\n')}\n`), /cut short/],
    [gzipSync(`${lines.toSpliced(2, 1).join('\n')}\n`), /damaged/],
    [gzipSync(text.replace('"Symbol"', '"LodeStore"')), /damaged/],
    [withHeader((first, second) => Object.assign(second, { scope: first.scope })), /not a backup/],
    [withHeader((first, second) => Object.assign(second, { name: first.name })), /not a backup/],
    [gzipSync(text.replace(/"format":\d+/, '"format":999')), /has format 999.*Upgrade/],
    [gzipSync('{"lodegraph":"backup","format":999}\n'), /has format 999.*Upgrade/],
    [gzipSync(text.replace(/"format":\d+/, '"format":3')), /has format 3, and this Lodegraph reads none before 4/],
  ]) {
    const headers = { authorization: `Bearer ${app.token}`, 'lode-project': project };
    const response = await fetch(new URL('/restore', app.url()), { method: 'POST', headers, body: bytes });
    expect((await response.json()).errors[0].message).toMatch(message);
  }
  const left = `MATCH (n:$($label)) RETURN n UNION MATCH (n:Dataset|Memo|Session|Event|Journal {project: $project}) RETURN n`;
  expect(await app.cypher(left, { project, label: `Project:${project}` })).toEqual([]);
});

test.each([
  ['no last newline', (text) => text.trimEnd()],
  ['CRLF and a blank last line', (text) => `${text}\n`.replaceAll('\n', '\r\n')],
])('a backup that was packed again with %s is restored', async (_, saved) => {
  const copy = path.join(scratchFolder(), 'copy.gz');
  fs.writeFileSync(copy, gzipSync(saved(gunzipSync(fs.readFileSync(file)).toString())));
  expect(await lode(['restore', copy, '--project', newProject()])).toMatchObject({ snapshots: 3, observations: 1 });
});

test('a file is checked before it replaces a project, whose newer notes and snapshots are kept', async () => {
  const project = newProject();
  const view = app.view({ project, dataset: 'local' });
  const restore = (from, status = 0) => lode(['restore', from, '--project', project, '--replace'], status);
  await restore(file);
  repo.write({ 'use.ts': code('later') });
  await app.index({ path: repo.root, project });
  await remember(view, 'Newer than the backup');
  const state = () => view.ask('{ meta { snapshot } observations { items { text } } }');
  const before = await state();

  const cut = path.join(scratchFolder(), 'cut.gz');
  fs.writeFileSync(cut, fs.readFileSync(file).subarray(0, -100));
  for (const flags of [[], ['--replace']])
    expect((await lode(['restore', cut, '--project', project, ...flags], 2)).error).toContain('cut short');
  expect(await state()).toEqual(before);

  const { replaced } = await restore(file);
  expect(await state()).toEqual({ ...before, meta: { snapshot: 3 } });
  await restore(replaced);
  expect(await state()).toEqual(before);
});

test('a client that stops reading a backup holds up no index, and cannot pile up backups', async () => {
  const large = await app.indexed({ 'a.ts': '' });
  // It does not compress, and is more than the sockets between the two hold.
  const noise = crypto.randomBytes(8_000_000).toString('base64');
  await app.cypher('MATCH (n:File {scope: $scope}) SET n.noise = $noise', { scope: large.key.scope, noise });
  const { token } = await app.guest([large.project]);
  const stall = async () => {
    const headers = { authorization: `Bearer ${token}`, 'lode-project': large.project };
    const [response] = await once(http.get(new URL('/backup', app.url()), { headers, agent: false }), 'response');
    onTestFinished(() => void response.destroy());
    return response.statusCode;
  };
  expect(await stall()).toBe(200);
  expect((await large.index({ 'a.ts': 'export const a = 1' })).snapshot.snapshot).toBe(2);
  for (const status of [200, 200, 200, 429]) expect(await stall()).toBe(status);
});
