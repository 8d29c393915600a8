import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { indexThrough } from '../../../src/clients/shared/indexing.ts';
import { allowBuild, isBuildAllowed } from '../../../src/extract/indexers/permission.ts';
import { listDatasets } from '../../../src/store/catalog.ts';
import { sourceKey } from '../../../src/workspace/scope/scope.ts';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { extract } from '../../support/graph.ts';
import { overStdio } from '../../support/mcp.ts';
import { callersOf, fqns } from '../../support/questions.ts';
import { repository, scratchFolder } from '../../support/repository.ts';
import { encodeScip, sampleIndex } from '../../support/scip.ts';
import { SHOP } from '../../support/shop.ts';
import { exported, mapped } from '../../support/stored.ts';
import { beads, commitAs } from '../../support/work.ts';

const app = useApp({ uploadBytes: 200_000 }, undefined, { LODE_RATE_LIMIT: '1000' });

/** A folder, and a writer with a project for it. */
async function client(files) {
  const [repo, project] = [repository(files), app.newProject()];
  const guest = await app.guest([project], { write: true });
  const target = { project, dataset: 'local' };
  const upload = (request = {}, { root = repo.root, takeOver = false } = {}) =>
    indexThrough(
      guest.api,
      { ...target, root, sourceKey: sourceKey(root), pathHash: null, takeOver },
      { keepSource: true, ...request },
    );
  const stored = async (number) => exported(app.store, (await listDatasets(app.store, project))[0], number);
  return { ...repo, ...guest, ...app.view(target), project, target, upload, stored };
}
const fn = (name, body) => `export function ${name}() {\n  return ${body};\n}\n`;

test('each upload equals a clean map, and holds only what changed', async () => {
  const repo = await client({
    ...SHOP,
    'README.md': '# Shop\nIt sells.',
    'big.ts': fn('big', `'${randomBytes(30_000).toString('hex')}'`),
  });
  const first = await repo.upload();
  expect(first).toMatchObject({ changed: true, extracted: 6, snapshot: { snapshot: 1, documents: 1 } });
  expect(first.uploaded).toBeGreaterThan(30_000);
  expect(await repo.stored(1)).toBe((await mapped(repo.root)).text);

  const edits = [
    { 'core/store.ts': repo.read('core/store.ts').replace('log(key);', 'log(key + key);') },
    { 'core/cache.ts': `\n\n${repo.read('core/cache.ts').replace('save(key', 'keep(key')}` },
    { 'loop/a/one.ts': null, 'README.md': null, 'new.md': '# New\nIt buys.' },
  ];
  for (const [at, edit] of edits.entries()) {
    repo.write(edit);
    const { uploaded, extracted, snapshot } = await repo.upload();
    expect([uploaded < 6000, extracted < 4, snapshot.snapshot]).toEqual([true, true, at + 2]);
    expect(await repo.stored(at + 2)).toBe((await mapped(repo.root)).text);
  }
  expect((await repo.get('search(text: "it sells buys", kind: "Section") { items { file } }')).items).toEqual([
    { file: 'new.md' },
  ]);

  // A fresh machine has no notes, so it extracts everything, and still sends only what it cannot compare: the last edits.
  fs.rmSync(path.join(process.env.LODE_HOME, 'uploads'), { recursive: true });
  const again = await repo.upload();
  expect([again.changed, again.extracted, again.uploaded < 6000]).toEqual([false, 5, true]);
});

test('commits with their links, tasks and policies come along', async () => {
  const repo = await client({
    'a.ts': fn('one', 1) + fn('two', 2),
    '.beads/issues.jsonl': beads({ id: 'bd-1' }),
    '.context/policies.json': { require_tests: true },
  });
  commitAs(repo, 'start');
  repo.write({ 'a.ts': fn('one', 1) + fn('two', 22) });
  commitAs(repo, 'second, for bd-1');
  repo.write({ 'a.ts': fn('draft', 0) + repo.read('a.ts') });
  await repo.upload();
  const about = async (symbol) =>
    (await repo.get(`commits(about: "${symbol}") { items { title change } }`)).items.map((each) =>
      Object.values(each).join(' '),
    );
  expect([await about('one'), await about('two')]).toEqual([
    ['start added'],
    ['second, for bd-1 changed', 'start added'],
  ]);

  commitAs(repo, 'third');
  repo.write({ '.beads/issues.jsonl': beads({ id: 'bd-1', status: 'closed' }) });
  const fresh = { ...repo.target, fresh: true };
  const { tasks, meta } = await repo.api.ask(
    '{ tasks { items { status commits { title } } } meta { freshness } }',
    {},
    fresh,
  );
  expect([tasks.items, meta.freshness]).toEqual([
    [{ status: 'closed', commits: [{ title: 'second, for bd-1' }] }],
    'FRESH',
  ]);
  expect(await about('draft')).toEqual(['third added']);
  expect(await repo.api.ask('{ meta { snapshot } }', {}, { ...repo.target, at: 'HEAD' })).toEqual({
    meta: { snapshot: 1 },
  });

  const { startSession } = await repo.api.ask('mutation { startSession { id } }', {}, repo.target);
  const { validate } = await repo.api.ask(
    `{ validate(id: "${startSession.id}") { checks { policy } } }`,
    {},
    repo.target,
  );
  expect(validate.checks).toContainEqual({ policy: 'require_tests' });
});

test('the CLI and the MCP server upload, and keep their own dataset current', async () => {
  const repo = await client({ 'a.ts': fn('save', 1) });
  commitAs(repo, 'first');
  repo.write({ 'a.ts': fn('save', 2) });
  commitAs(repo, 'second');
  const { lode, json, settings } = useLocalCli(repo.root, repo.env);
  const named = ` --project ${repo.project}`;
  expect(await json('index', 1)).toMatchObject({ code: 'FORBIDDEN' });
  expect(await json(`index --watch${named}`, 2)).toMatchObject({ error: expect.stringContaining('--fresh') });
  expect(await json(`index --history 2${named}`)).toMatchObject({ snapshot: 2, commits: 2, changed: true });
  const user = (name) => ({ [`${name}.ts`]: `import { save } from './a';\n${fn(name, 'save()')}` });
  repo.write(user('b'));
  expect(await json(`callers save --fresh${named}`)).toMatchObject({
    total: 1,
    meta: { snapshot: 3, freshness: 'FRESH' },
  });

  expect(await json(`index --history 2${named}`)).toMatchObject({ snapshot: 3, commits: 0 });
  const { call } = await overStdio(repo.root, settings, { flags: named.trim().split(' ') });
  repo.write(user('c'));
  expect(await call('trace', { relation: 'callers', symbol: 'save' })).toContain('Direct callers (2');
  expect((await lode(`index${named} --dataset second`)).stdout).toContain('(with the token in LODE_TOKEN)');
  expect(fs.readdirSync(settings.LODE_HOME)).not.toContain('service.json');
});

test("someone else's dataset is taken only by name, and an index file is read again", async () => {
  const repo = await client({ 'a.ts': fn('save', 1) });
  await repo.upload();
  const root = scratchFolder();
  const file = path.join(root, 'index.scip');
  fs.writeFileSync(file, encodeScip(sampleIndex()));
  await expect(repo.upload({ file }, { root })).rejects.toMatchObject({ code: 'DATASET_TAKEN' });
  await expect(repo.upload({ expect: 0 })).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(await repo.upload({ file }, { root, takeOver: true })).toMatchObject({ changed: true, takenFrom: repo.root });
  expect(await repo.upload({}, { root })).toMatchObject({ changed: false, file });
});

test("taking an uploaded copy's dataset leaves alone the folder that its client named", async () => {
  const repo = await client({ 'a.ts': fn('save', 1) });
  await repo.upload();
  await app.cypher("MATCH (d:Dataset {project: $project}) SET d.address = 'https://example.invalid/a'", repo.target);
  allowBuild(repo.root, true);
  await app.index({ path: repository({ 'b.ts': fn('load', 1) }).root, ...repo.target });
  expect(await listDatasets(app.store, repo.project)).toMatchObject([{ address: null }]);
  expect(isBuildAllowed(repo.root)).toBe(true);
});

test('a damaged upload is refused with its cause, and leaves the last snapshot', async () => {
  const repo = await client({ 'a.ts': fn('save', 1) + fn('keep', 'save()') });
  const route = `/projects/${repo.project}/ingest/local`;
  const post = async (body) => {
    const response = await repo.fetch(route, { method: 'POST', body, duplex: 'half' });
    return `${response.status} ${(await response.json()).errors[0].message}`;
  };
  const lines = (...values) => gzipSync(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
  const header = {
    lodegraph: 'upload',
    format: 2,
    root: repo.root,
    sourceKey: 'key',
    pathHash: null,
    takeOver: true,
    basis: 'empty',
  };
  expect(await post(lines(header))).toMatch(/^400 .*cut short/);
  expect(await listDatasets(app.store, repo.project)).toEqual([]);

  await repo.upload();
  const before = await repo.stored(1);
  expect(await post(lines(header))).toMatch(/^400 local changed while/);
  header.basis = (await (await repo.fetch(route)).json()).data.basis;
  const [graph] = (await extract(repo.root)).files;
  const withGraph = (change) => {
    const copy = structuredClone(graph);
    change(copy);
    return lines(header, { part: 'file', digest: '', graph: copy });
  };
  const refusals = [
    ['plain text', /not gzipped JSON Lines/],
    [lines({ ...header, format: 3 }), /different versions/],
    [lines(header, { part: 'end' }), /confirms no snapshot of its own/],
    [lines(header, { part: 'end' }).subarray(0, -8), /checksum/],
    [lines(header, { part: 'end' }, { part: 'end' }), /after its end/],
    [lines(header, ...Array(2).fill({ part: 'file', digest: '', graph })), /has a.ts twice/],
    [withGraph(({ nodes }) => Object.assign(nodes[1], { kind: 'Token' })), /kind/],
    [withGraph(({ nodes }) => Object.assign(nodes[1], { scope: 's1' })), /scope/],
    [withGraph(({ nodes }) => Object.assign(nodes[1], { parent: nodes[1].id })), /contain itself/],
    [withGraph(({ nodes }) => nodes.shift()), /does not start with its File/],
    [withGraph(({ edges }) => Object.assign(edges[0], { target: 'node:0123456789abcdef' })), /cannot have/],
    [randomBytes(200_001), /^413 .*LODE_UPLOAD_LIMIT/],
    [gzipSync(Buffer.alloc(10_000_000, ' ')), /^413 /],
    // With no length given, and nothing to unpack.
    [new Blob(Array(11_000).fill(gzipSync(''))).stream(), /^413 /],
    [new Blob([gzipSync('damaged\n'), randomBytes(200_001)]).stream(), /^413 /],
    [gzipSync('['.repeat(65)), /^400 .*nested more than 64 levels/],
    [lines({ ...header, format: `"${'['.repeat(65)}` }), /different versions/],
  ];
  for (const [body, refusal] of refusals) expect(await post(body)).toMatch(refusal);
  repo.write({ 'big.ts': fn('big', `'${randomBytes(300_000).toString('hex')}'`) });
  await expect(repo.upload()).rejects.toThrow(/The upload has .* kB, and the service takes 200 kB/);
  expect([await repo.stored(1), fqns(await callersOf(repo, 'save'))]).toEqual([before, ['a.ts:keep']]);
  expect(await repo.get('snapshots { total }')).toEqual({ total: 1 });
});
