import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { Extractor } from '../../src/extract/thread.ts';
import { invalidateSnapshot } from '../../src/store/snapshot-upkeep.ts';
import { SnapshotWriter } from '../../src/store/snapshot-writer.ts';
import { useApp } from '../support/app.ts';
import { newProject } from '../support/indexer.ts';
import { repository } from '../support/repository.ts';

const app = useApp();
const lib = (type, work = '') => `import { A, B } from './shapes';
export function make() { ${work} return new ${type}() }
export function other() { return parseInt('1') }`;
const FILES = {
  'tsconfig.json': { compilerOptions: { lib: ['es2020'] } },
  'shapes.ts': 'export class A { run() {} }\nexport class B { run() {} }',
  'lib.ts': lib('A'),
  'far.ts': "import { make } from './lib';\nmake().run();",
};

async function indexed(files = FILES) {
  const [project, repo] = [newProject(app), repository(files)];
  await project.index(repo);
  const after = async (changes, options?) => {
    repo.write(changes);
    const result = await project.index(repo, options);
    await project.expectClean(repo);
    return result;
  };
  return { ...project, repo, after };
}

test('an edit costs the files that it can affect, also after a restart', async () => {
  const { after, restart } = await indexed();
  expect(await after({})).toMatchObject({ changed: false, extracted: 0 });
  expect(await after({ 'lib.ts': lib('A', 'other();') })).toMatchObject({ changed: true, extracted: 1 });
  expect(await after({ 'lib.ts': lib('B') })).toMatchObject({ changed: true, extracted: 2 });
  await restart();
  expect(await after({ 'lib.ts': lib('B', 'other();') })).toMatchObject({ changed: true, extracted: 1 });
  expect(await after({ 'lib.ts': lib('A') })).toMatchObject({ changed: true, extracted: 2 });
});

test('a change of settings extracts all, and writes only its text if the graph is the same', async () => {
  const { after } = await indexed();
  await after({ 'lib.ts': lib('A', 'other();') });
  expect(await after({ 'package.json': { version: '1.0.0' } })).toMatchObject({
    extracted: 3,
    snapshot: { written: 1, closed: 0 },
  });
});

test('an install extracts all', async () => {
  const { after } = await indexed({ ...FILES, 'use.ts': "import { go } from 'pkg';\ngo();" });
  const installed = await after({ 'node_modules/pkg/index.d.ts': 'export function go(): void;' });
  expect(installed).toMatchObject({ changed: true, extracted: 4, snapshot: { gaps: [] } });
});

test('an edit of an imported JSON file is no clean checkout of the commit', async () => {
  const { repo, after } = await indexed({
    ...FILES,
    'd.json': { a: 1 },
    'use.ts': "import d from './d.json';\nd.a.toString();",
  });
  const commit = repo.commit();
  expect(await after({ 'notes.json': {} })).toMatchObject({ snapshot: { dirty: false, cleanCommits: [commit] } });
  expect(await after({ 'd.json': { a: 's' } })).toMatchObject({ snapshot: { commit, dirty: true, cleanCommits: [] } });
});

test('a generated file that an import was waiting for makes answers stale, although git ignores it', async () => {
  const { repo, project, after } = await indexed({
    ...FILES,
    '.gitignore': 'gen',
    'use.ts': "import { g } from './gen/g.js';\ng();",
  });
  const meta = () => app.view({ project }).get('meta { freshness }');
  expect(await meta()).toEqual({ freshness: 'FRESH' });
  repo.write({ 'gen/g.ts': 'export function g() {}' });
  expect(await meta()).toEqual({ freshness: 'STALE_WITH_RISK' });
  expect(await after({})).toMatchObject({ changed: true, snapshot: { gaps: [] } });
});

test('an invalidated head is followed by a new snapshot, extracted afresh', async () => {
  const { after, datasetOf } = await indexed();
  await invalidateSnapshot(app.store, await datasetOf(), 1, { reason: 'Suspect' });
  expect(await after({})).toMatchObject({ changed: true, extracted: 3, snapshot: { number: 2, invalidated: null } });
});

test('a write that expects another head changes nothing', async () => {
  const { repo, index, datasetOf, after } = await indexed();
  await after({ 'lib.ts': lib('B') }, { expect: 1 });
  repo.write({ 'lib.ts': lib('A') });
  await expect(index(repo, { expect: 1 })).rejects.toMatchObject({ code: 'CONFLICT', details: { head: 2 } });
  expect((await datasetOf()).head.number).toBe(2);
});

test('what a run extracted and failed to publish is extracted again', async () => {
  const { repo, index, after } = await indexed();
  repo.write({ 'lib.ts': lib('B') });
  vi.spyOn(SnapshotWriter.prototype, 'publish').mockRejectedValueOnce(new Error('Lost'));
  await expect(index(repo)).rejects.toThrow('Lost');
  expect(await after({ 'lib.ts': `\n${lib('B')}` })).toMatchObject({ snapshot: { number: 2 } });
});

test.each([
  ['a warm compiler', false],
  ['one that reads every file', true],
])('a file that is saved, and saved back, during a run by %s is compared again', async (_, isCold) => {
  const { repo, index, after, restart } = await indexed();
  if (isCold) await restart();
  const { run } = Extractor.prototype;
  vi.spyOn(Extractor.prototype, 'run').mockImplementationOnce(async function (...parts) {
    const text = repo.read('lib.ts');
    repo.write({ 'lib.ts': lib('B') });
    return run.apply(this, parts).finally(() => repo.write({ 'lib.ts': text }));
  });
  // The cold compiler is not told of `lib.ts`, and types `far.ts` by the text that it happens to read.
  repo.write(isCold ? { 'far.ts': `\n${FILES['far.ts']}` } : { 'lib.ts': `\n${lib('A')}` });
  await index(repo);
  expect(await after({})).toMatchObject({ changed: true });
});

test('a byte-order mark, CRLF and bytes that are not UTF-8 do not upset the comparison', async () => {
  const { repo, after } = await indexed();
  const save = (text) =>
    fs.writeFileSync(
      path.join(repo.root, 'lib.ts'),
      Buffer.concat([Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n// `), Buffer.from([0xe9])]),
    );
  for (const [text, extracted] of [
    [lib('A'), 1],
    [lib('A', 'other();'), 1],
    [lib('B', 'other();'), 2],
  ]) {
    save(text);
    expect(await after({})).toMatchObject({ changed: true, extracted });
  }
});
