import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { backupLines } from '../../../src/store/backup.ts';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { overHttp, settingsFor } from '../../support/mcp.ts';
import { repository, scratchFolder } from '../../support/repository.ts';
import { gitHub, gitHubAt, page, site } from './support.ts';

const app = useApp();
const hub = gitHub();
const own = repository({ 'own.ts': 'export function own() {}' });
const cache = scratchFolder();

const META = 'meta { snapshot freshness complete gaps { code message } }';

test('a repository, a site and a file become datasets of the project around the working directory', async () => {
  const { json } = useLocalCli(own.root, { ...settingsFor(app), ...gitHubAt(hub.base), LODE_CACHE: cache });
  const repo = hub.add('acme/lib', { 'a.ts': 'export function zebra() {}', 'b.ts': 'export const b = 1' });
  const docs = await site({ '/': page('Home', 'guide/zebra?v=2', 'more'), '/guide/zebra?v=2': page('Zebra') });
  const notes = repository({ 'notes.md': '# Zebra notes\nStripes.', 'other.md': '# Zebra too' }, { git: false });

  const cloned = await json('index https://me:secret@github.com/acme/lib.git');
  const { project } = cloned;
  expect(cloned).toMatchObject({ dataset: 'github-acme-lib', address: 'https://github.com/acme/lib', files: 2 });
  repo.write({ 'c.ts': 'import { zebra } from "./a";\nexport function ride() { zebra() }' });
  repo.commit();
  expect(await json('index --dataset github-acme-lib')).toMatchObject({ snapshot: 2, files: 3, extracted: 1 });
  const crawled = await json(`index --crawl ${docs.origin} --max-pages 2 --rate 100`);
  const dataset = `crawl-127-0-0-1-${docs.port}`;
  expect(crawled).toMatchObject({ project, dataset, documents: 2, gaps: [{ code: 'crawl_cut' }] });
  const file = path.join(notes.root, 'notes.md');
  expect(await json(`index ${file} --dataset manual-notes --wait`)).toMatchObject({ project, documents: 1 });

  const { items } = await json('search zebra --datasets all --dataset manual-notes --kind Function,Section');
  expect(items.map((hit) => `${hit.dataset} ${hit.url ?? hit.file}`)).toEqual(
    expect.arrayContaining([
      `${dataset} ${docs.origin}/guide/zebra?v=2`,
      'github-acme-lib a.ts',
      'manual-notes notes.md',
    ]),
  );
  expect(items.map((hit) => hit.file)).not.toContain('other.md');
  const listed = (await json('projects')).items.filter((item) => item.project === project);
  expect(listed.map(({ address }) => address)).toEqual([`${docs.origin}/`, 'https://github.com/acme/lib', null]);

  // Neither --fresh nor an index of the copy asks the site, or makes the copy younger.
  const requests = docs.asked.length;
  const at = async (ms) => {
    const statement =
      'MATCH (d:Dataset {project: $project, name: $dataset}) SET d.fetchedAt = $time, d.checkedAt = $time';
    await app.cypher(statement, { project, dataset, time: Date.now() - ms });
    return (await app.view({ project, dataset, fresh: true }).ask(`{ ${META} }`)).meta;
  };
  expect((await at(0)).freshness).toBe('FRESH');
  expect((await at(6000)).freshness).toBe('ACCEPTABLE');
  const advice = `To fetch it again, run in a terminal: lode index --crawl ${docs.origin}/ --project ${project} --dataset ${dataset}`;
  expect(await at(31_000)).toMatchObject({ freshness: 'STALE', complete: true, gaps: [{ message: advice }] });
  const { root } = listed[0];
  const record = path.join(root, '../fetched.json');
  fs.writeFileSync(record, JSON.stringify({ ...JSON.parse(fs.readFileSync(record, 'utf8')), time: 1 }));
  await app.index({ path: root, project, dataset });
  expect((await app.view({ project, dataset }).ask(`{ ${META} }`)).meta.freshness).toBe('STALE');
  const claim = { takeOver: true, keepSource: true };
  await expect(app.index({ path: own.root, project, dataset, claim })).rejects.toThrow(advice);
  await expect(app.index({ path: docs.origin })).rejects.toThrow('only the command line fetches');

  const agent = await overHttp(app.url(), app.token, { roots: [own.root] });
  expect(await agent.fail('index', { path: 'https://github.com/acme/lib' })).toContain('only the command line fetches');
  await agent.call('autoScope', { sourceType: 'github', source: 'acme/other' });
  expect(await agent.fail('index')).toContain('only the command line fetches');
  await agent.call('autoScope', { dataset });
  expect(await agent.call('search', { query: 'zebra' })).toContain(`${docs.origin}/guide/zebra?v=2 Section Zebra`);
  expect(await agent.fail('index')).toContain(advice);
  expect(await agent.call('autoScope', { dataset: 'manual-notes' })).toContain(`at ${notes.root}.`);
  expect(docs.asked).toHaveLength(requests);

  await json('remove --yes');
  expect(fs.readdirSync(path.join(cache, 'sources'))).toEqual([]);
  expect(fs.existsSync(file)).toBe(true);
});

test('a single source file is checked on every query, and --fresh reads it again', async () => {
  const repo = repository({ 'a.ts': 'export function one() {}', 'b.ts': 'export function other() {}' });
  const { project, dataset } = await app.index({ path: path.join(repo.root, 'a.ts'), dataset: 'manual-a' });
  const query = `{ symbols(where: { kind: { eq: "Function" } }) { fqn } ${META} }`;
  const ask = (scope = {}) => app.view({ project, dataset, ...scope }).ask(query);
  expect(await ask()).toMatchObject({ symbols: [{ fqn: 'a.ts:one' }], meta: { freshness: 'FRESH' } });
  repo.write({ 'a.ts': 'export function second() {}' });
  expect((await ask()).meta).toMatchObject({
    freshness: 'STALE_WITH_RISK',
    gaps: [{ message: expect.stringContaining(`Run: lode index ${repo.root}/a.ts --project`) }],
  });
  expect(await ask({ fresh: true })).toMatchObject({ symbols: [{ fqn: 'a.ts:second' }], meta: { snapshot: 2 } });
});

test('a token in an address is used for that run, and is in no output, file or backup', async () => {
  const cache = scratchFolder();
  const variables = { ...settingsFor(app), ...gitHubAt(hub.base), LODE_CACHE: cache };
  const { json, settings } = useLocalCli(own.root, variables);
  const docs = await site({ '/?token=hunter2': page('Old'), '/?token=hunter3': page('New') });
  hub.add('acme/private', { 'a.ts': 'export const a = 1' });
  const project = app.newProject();
  const index = (rest, status = 0) => json(`index ${rest} --project ${project}`, status);

  const first = await index(`--crawl ${docs.origin}/?token=hunter2 --rate 100`);
  const outputs = [
    first,
    await index('https://me:hunter2@github.com/acme/private?token=hunter2'),
    await index(`--dataset ${first.dataset}`, 2),
    await index(`--crawl ${docs.origin}/?token=hunter3`),
  ];
  expect(outputs.slice(2)).toMatchObject([
    { error: expect.stringContaining(`give it to --crawl: ${docs.origin}/?token=***`) },
    { dataset: first.dataset, snapshot: 2, address: `${docs.origin}/?token=***` },
  ]);
  const backup = backupLines(app.store, project, new AbortController().signal);
  const files = [cache, settings.LODE_HOME]
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => name + fs.readFileSync(path.join(parentPath, name)));
  expect(JSON.stringify([outputs, await Readable.from(backup).toArray(), files, app.requests])).not.toContain('hunter');
});
