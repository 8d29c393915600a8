import { afterAll, expect, test } from 'vitest';
import { useCli } from '../../support/cli.ts';
import { repository } from '../../support/repository.ts';
import { newEndpoint } from '../../support/search.ts';

// The tests share one service, and each builds on the snapshots of those before it.
const endpoint = await newEndpoint({ dimensions: 512 });
const flush = (name) => `export function flushQueue() {}\nexport function ${name}() { flushQueue() }`;
const repo = repository({
  'net.ts': '/** Tries a failed request again. */\nexport function retry() {}',
  'left.ts': flush('west'),
  'right.ts': flush('east'),
  'bell.ts': "export function ring() { return 'alarm \x1b[2J\x07' }",
  'guide.md': '# Guide\n\n## Install\x1b[2J\n\nUnpack the tarball.',
});
const { lode, json, settings } = useCli(repo.root);
Object.assign(settings, endpoint.env);
afterAll(async () => {
  await lode('remove --yes');
  await lode('stop');
  await endpoint.close();
});

test('index --wait warns if the model fails, and a search says that it had only text', async () => {
  endpoint.fault = 401;
  expect(await lode('index --wait')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 Markdown file'),
    stderr: expect.stringMatching(/Warning: .*LODE_MODEL_KEY/),
  });
  expect((await lode('search failed request')).stdout).toMatch(/retry.*may be incomplete:\n.*Only text was searched/s);
});

test('index --wait returns once every passage has its vector', async () => {
  endpoint.fault = undefined;
  expect(await lode('index --wait')).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Warning') });
  expect(endpoint.texts.join()).toMatch(/tarball/);
});

test('a hit as JSON', async () => {
  const hit = {
    score: expect.any(Number),
    snippet: expect.any(String),
    ranks: { text: 1, vector: 1, graph: expect.any(Number) },
  };
  const answer = await json('search failed request --limit 1');
  expect(answer).toMatchObject({ truncated: true, mode: 'hybrid', meta: { snapshot: 1, complete: true, gaps: [] } });
  const id = expect.stringMatching(/^node:/);
  expect(answer.items).toMatchObject([
    { ...hit, type: 'symbol', id, kind: 'Function', name: 'retry', fqn: 'net.ts:retry', file: 'net.ts', line: 2 },
  ]);
  const text = expect.stringContaining('Unpack the tarball.');
  expect((await json('search tarball --kind section --mode vector')).items[0]).toMatchObject({
    ...hit,
    ranks: { text: null, vector: 1, graph: null },
    type: 'section',
    id: expect.stringMatching(/^guide\.md#install/),
    title: expect.stringMatching(/^Guide > Install/),
    text,
  });
});

test('hits for a person', async () => {
  expect((await lode('search retry --limit 1')).stdout).toMatch(
    /^net\.ts:2 {2}retry {2}Function, exact, text 1, vector \d+, graph \d+\n {4}export function retry\(\) {}\n.*fresh, complete\n$/s,
  );
  expect(await lode('search zebra --mode text')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Nothing matches/),
  });
});

test('control characters in a title or snippet do not reach the terminal', async () => {
  const { stdout } = await lode('search alarm tarball --mode text');
  expect(stdout).toContain('alarm \\x1b[2J\\x07');
  expect(stdout).toContain('Guide > Install\\x1b[2J');
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each([
  ['--near west', 'left.ts'],
  ['--near east', 'right.ts'],
  ['--path right.ts', 'right.ts'],
])('search %s starts in %s', async (option, file) => {
  expect((await json(`search flushQueue ${option}`)).items[0].file).toBe(file);
});

test.each([
  ['search', 2, 'BAD_INPUT'],
  [['search', ' '], 2, 'BAD_INPUT'],
  ['search retry --mode fuzzy', 2, 'BAD_INPUT'],
  ['search retry --kind nonsense', 2, 'BAD_INPUT'],
  ['search retry --path nowhere', 1, 'NOT_FOUND'],
  ['search retry --near nobody', 1, 'NOT_FOUND'],
  ['search retry --datasets local,none', 1, 'NOT_INDEXED'],
])('lode %s exits with %i', async (command, status, code) => {
  expect(await json(command, status)).toMatchObject({ code });
});

test('--fresh and --at', async () => {
  repo.write({ 'net.ts': null });
  expect(await json('search request --mode text --fresh')).toMatchObject({ items: [], meta: { snapshot: 2 } });
  expect(await json('search request --mode text --at 1')).toMatchObject({
    items: [{ fqn: 'net.ts:retry' }],
    meta: { snapshot: 1 },
  });
});

test('--datasets', async () => {
  await json('index --dataset copy');
  const { items, datasets } = await json('search alarm --mode text --datasets all');
  expect(items.map(({ dataset }) => dataset).sort()).toEqual(['copy', 'local']);
  expect(datasets).toMatchObject([{ dataset: 'local' }, { dataset: 'copy' }]);
  expect((await lode('search alarm --mode text --datasets local,copy')).stdout).toMatch(/ring .*, copy, fresh$/m);
});
