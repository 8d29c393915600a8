import { afterAll, afterEach, expect, inject, onTestFinished, test, vi } from 'vitest';
import { Backlog } from '../../../src/query/search/background/backlog.ts';
import { searchSettings } from '../../../src/query/search/settings.ts';
import { Store } from '../../../src/store/store.ts';
import { useApp } from '../../support/app.ts';
import { repository, worktree } from '../../support/repository.ts';
import { found, gapCodes, lines, nameOf, newEndpoint, search } from '../../support/search.ts';
import { exported } from '../../support/stored.ts';
import { remember } from '../../support/work.ts';

const endpoint = await newEndpoint({ dimensions: 512 });
afterAll(() => endpoint.close());
afterEach(() => {
  endpoint.fault = undefined;
});
const settings = searchSettings(endpoint.env);
const app = useApp({}, settings);
const wait = true;
const VECTOR = { mode: 'VECTOR' };

const until = (check) => vi.waitFor(check, { timeout: 60_000 });
const answer = (data, response) => response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));

/** The passages that an endpoint is sent during `action`. */
async function embedded(action, { texts } = endpoint) {
  const from = texts.length;
  await action();
  return texts.slice(from).filter((text) => text !== 'probe');
}

/** Keeps the answers to batches of passages back, after the first `free`, until the result is called. */
function holdPassages(free = 0) {
  const held = [];
  let batches = 0;
  endpoint.fault = (data, response) =>
    data.length === 1 || batches++ < free ? answer(data, response) : held.push(() => answer(data, response));
  function release() {
    endpoint.fault = undefined;
    for (const send of held) send();
  }
  return { isHolding: () => until(() => expect(held).not.toEqual([])), release };
}

test('while the model hangs, snapshots are published, searched by text and exported as they are after', async () => {
  const { isHolding, release } = holdPassages();
  const repo = await app.indexed({ 'a.ts': lines(60, (at) => `export function hang${at}() {}`), 'a.md': '# Hang' });
  const before = await exported(app.store, repo.key, 1);
  await isHolding();
  expect(await app.ask('{ embeddings { project dataset left } }')).toEqual({
    embeddings: [{ project: repo.project, dataset: 'local', left: 62 }],
  });
  expect(await repo.index({ 'b.ts': 'export function lateComer() {}' })).toMatchObject({ snapshot: { snapshot: 2 } });
  const early = await search(repo, 'late', { kind: 'Function' });
  expect(early).toMatchObject({ mode: 'TEXT', items: [{ title: 'b.ts:lateComer' }], meta: { complete: false } });
  expect(gapCodes(early)).toEqual(['vectors_pending']);
  expect((await search(repo, 'late', { mode: 'TEXT' })).meta).toMatchObject({ complete: true, gaps: [] });

  release();
  await until(async () => expect(await app.ask('{ embeddings { left } }')).toEqual({ embeddings: [] }));
  expect(await search(repo, 'late')).toMatchObject({ mode: 'HYBRID', meta: { complete: true, gaps: [] } });
  expect(await exported(app.store, repo.key, 1)).toBe(before);
});

test('a failing endpoint leaves text and its reason, and waiting tries it again at once', async () => {
  endpoint.fault = 503;
  const repo = await app.indexed({ 'a.ts': 'export function flakyLink() {}' }, { wait });
  expect(repo.first.unfinished).toContain('HTTP 503');
  const gaps = [{ code: 'no_model', message: expect.stringContaining('HTTP 503') }];
  const failed = { mode: 'TEXT', items: [{ title: 'a.ts:flakyLink' }], meta: { complete: false, gaps } };
  const ask = () => search(repo, 'flaky', { kind: 'Function' });
  expect(await embedded(async () => expect(await ask()).toMatchObject(failed))).toEqual([]);

  endpoint.fault = undefined;
  expect(await repo.index()).toMatchObject({ changed: false, unfinished: null });
  expect(await ask()).toMatchObject({ mode: 'HYBRID', items: [{ ranks: { vector: 1 } }], meta: { gaps: [] } });

  // Now only the query lacks its vector.
  endpoint.fault = 503;
  expect(await ask()).toMatchObject(failed);
  endpoint.fault = undefined;
  await repo.index();
});

test('an edit, a line shift, a revert and a worktree embed only new text', async () => {
  const code = (word) => `export function steady() {}\nexport function edited() { return '${word}' }\n`;
  const notes = (word) => `# Steady\n\nStays.\n\n# Edited\n\n${word}\n`;
  const repo = await app.indexed({ 'a.ts': code('apple'), 'a.md': notes('apple') }, { wait });
  const after = (changes) => embedded(() => repo.index(changes));
  const pear = expect.stringContaining('pear');
  expect(await after({ 'a.ts': code('pear'), 'a.md': notes('pear') })).toEqual([pear, pear]);
  expect(await after({ 'a.ts': `\n\n${code('pear')}`, 'a.md': `\n\n${notes('pear')}` })).toEqual([]);
  expect(await after({ 'a.ts': code('apple'), 'a.md': notes('apple') })).toEqual([]);

  repo.commit();
  const branch = worktree(repo);
  branch.write({ 'a.ts': code('plum') });
  const scope = { project: repo.project, dataset: 'worktree-branch' };
  const texts = await embedded(() => app.index({ path: branch.root, ...scope, wait }));
  expect(texts.sort()).toEqual(['Change', expect.stringContaining('plum')]);
  for (const [view, word] of [
    [repo, 'apple'],
    [repo.at(3), 'pear'],
    [app.view(scope), 'plum'],
  ]) {
    const { mode, items } = await search(view, word, { ...VECTOR, kind: 'Function' });
    expect([mode, nameOf(items[0])], word).toEqual(['VECTOR', 'a.ts:edited']);
  }
});

test('a history embeds each text once', async () => {
  const repo = repository({ 'still.ts': 'export function motionless() {}' });
  for (const word of ['oak', 'elm', 'oak', 'ash']) {
    repo.write({ 'tree.ts': `export function grow() { return '${word}' }` });
    repo.commit();
  }
  let project = '';
  const texts = await embedded(async () => {
    ({ project } = await app.index({ path: repo.root, history: 4, wait }));
  });
  // Two Files, `motionless`, three versions of `grow`, and the message that the commits share.
  expect([texts.length, new Set(texts).size]).toEqual([7, 7]);
  expect(await search(app.view({ project, at: 2 }), 'elm', { ...VECTOR, limit: 1 })).toMatchObject({
    mode: 'VECTOR',
    items: [{ snippet: expect.stringContaining('elm') }],
  });
});

test('what a closed service left is resumed, and only that is embedded', async () => {
  const { isHolding } = holdPassages(6);
  const repo = await app.indexed({ 'a.ts': lines(299, (at) => `export function resumed${at}() {}`) });
  await isHolding();
  await app.restart();
  endpoint.fault = undefined;
  const [{ left }] = await app.cypher(
    `MATCH (n:Revision {scope: $scope}) WHERE none(key IN keys(n) WHERE key STARTS WITH 'vector_')
     RETURN count(*) AS left`,
    repo.key,
  );
  expect(left).toBeGreaterThan(0);
  expect(left).toBeLessThan(300);

  // A service would take up the datasets of other test files too.
  const store = new Store(inject('neo4j'));
  const read = store.read.bind(store);
  store.read = (name, parameters, ...rest) =>
    read(
      name,
      name === 'store/catalog/datasets' ? { ...parameters, project: repo.project, anyProject: false } : parameters,
      ...rest,
    );
  const backlog = new Backlog(store, settings, () => false, expect.unreachable);
  onTestFinished(() => backlog.close().then(() => store.close()));
  expect(await embedded(() => backlog.resume())).toHaveLength(left);
  expect(await search(repo, 'resumed', VECTOR)).toMatchObject({ mode: 'VECTOR', meta: { gaps: [] } });
});

test('nothing is embedded while an ingest runs', async () => {
  await app.restart(searchSettings({ LODE_MODEL: 'off' }));
  const repo = await app.indexed({ 'a.ts': 'export function patient() {}' }, { wait });
  let polls = 0;
  let isIndexing = true;
  const backlog = new Backlog(app.store, settings, () => ++polls > 0 && isIndexing, expect.unreachable);
  onTestFinished(() => backlog.close());
  const done = backlog.add(repo.key);
  expect(await embedded(() => until(() => expect(polls).toBeGreaterThan(25)))).toEqual([]);
  isIndexing = false;
  expect(await embedded(() => done)).toHaveLength(2);
});

test('another model embeds everything again, and is never compared with the vectors of the first', async () => {
  await app.restart();
  const repo = await app.indexed({ 'a.ts': 'export function north() {}\nexport function south() {}' }, { wait });
  const nearest = async () => (await found(repo, 'to north', { ...VECTOR, kind: 'Function' }))[0];
  for (const dimensions of [512, 48]) {
    const other = await newEndpoint({ dimensions });
    onTestFinished(() => other.close());
    // Its query would be far from every vector of the first model.
    other.fault = (data, response) =>
      answer(
        data.map(({ index, embedding }) => ({ index, embedding: embedding.map((value) => -value) })),
        response,
      );
    await app.restart(searchSettings(other.env));
    expect(await embedded(() => repo.index(), other)).toHaveLength(3);
    expect(await nearest()).toBe('a.ts:north');
  }
  await app.restart();
  expect(await embedded(() => repo.index())).toEqual([]);
  expect(await nearest()).toBe('a.ts:north');
});

test('an observation is found by its vector at once, and is embedded only once', async () => {
  const repo = await app.indexed({ 'a.ts': 'export function unrelated() {}' }, { wait });
  const best = async () => (await search(repo, 'walnut', VECTOR)).items[0];
  const first = await embedded(async () => {
    await remember(repo, 'Crack the walnut first');
    expect(await best()).toMatchObject({ type: 'observation', ranks: { vector: 1 } });
  });
  await app.restart();
  const again = await embedded(async () => expect(await best()).toMatchObject({ type: 'observation' }));
  expect([first.sort(), again]).toEqual([['Crack the walnut first', 'walnut'], ['walnut']]);
});
