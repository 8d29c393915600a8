import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeSot } from '../../../src/extract/kloc/own/write.ts';
import { findSnapshot } from '../../../src/store/catalog.ts';
import { readGraph } from '../../../src/store/export.ts';
import { useApp } from '../../support/app.ts';
import { callersOf } from '../../support/questions.ts';
import { dedent, scratchFolder } from '../../support/repository.ts';
import { found, gapCodes, lines, nameOf, search } from '../../support/search.ts';

const app = useApp();
const TEXT = { mode: 'TEXT' };
const FILES = {
  'billing/ledger.ts': `
    export function parseHTTPHeader() {}
    export const MAX_RETRY_COUNT = 3;
    export class Warehouse {
      restock() {}
    }
    export function weigh(parcel: Uint8Array) {}
    /** Rounds to the nearest penny. */
    export function settle() {}
    export function announce() {
      const unrelated = 1;
      // Nobody listens at midnight.
      return 'trumpet';
    }`,
  'ledger.test.ts': "declare const it: any;\nit('refuses an overdraft', () => {});",
  'world.ts': `
    /** Caf\u00e9 */
    export function composed() {}
    /** Cre\u0300me */
    export function decomposed() {}
    /** 重试失败的请求 */
    export function chinese() {}
    export function 注文を保存() {}
    export function сохранитьЗаказ() {}`,
  'docs/guide.md': `
    Preamble.

    # Guide

    ## Install it

    Unpack the tarball.
    Then rest.`,
};

let repo = {};
beforeAll(async () => {
  repo = await app.indexed(FILES);
});

test.each([
  ['a part of a name', 'http', 'billing/ledger.ts:parseHTTPHeader'],
  ['other forms of its words', 'parsing headers', 'billing/ledger.ts:parseHTTPHeader'],
  ['a name in another style', 'parse_http_header', 'billing/ledger.ts:parseHTTPHeader'],
  ['a name in one word', 'parsehttpheader now', 'billing/ledger.ts:parseHTTPHeader'],
  ['a constant', 'retries', 'billing/ledger.ts:MAX_RETRY_COUNT'],
  ['a signature', 'parcels', 'billing/ledger.ts:weigh'],
  ['a doc', 'pennies', 'billing/ledger.ts:settle'],
  ['a comment in a body', 'midnight', 'billing/ledger.ts:announce'],
  ['a string in a body', 'trumpets', 'billing/ledger.ts:announce'],
  ["a test's title", 'overdraft', 'ledger.test.ts'],
  ['no accent', 'cafe', 'world.ts:composed'],
  ['NFD for NFC', 'cafe\u0301', 'world.ts:composed'],
  ['NFC for NFD', 'cr\u00e8me', 'world.ts:decomposed'],
  ['Chinese', '请求', 'world.ts:chinese'],
  ['Japanese', '保存', 'world.ts:注文を保存'],
  ['Cyrillic', 'заказ', 'world.ts:сохранитьЗаказ'],
  ["a section's heading", 'installing', 'docs/guide.md#install-it'],
  ['text before any heading', 'preamble', 'docs/guide.md'],
])('%s is found', async (_, text, first) => {
  expect((await found(repo, text, TEXT))[0]).toBe(first);
});

test.each(['warehouse', 'billing', 'ledger'])('a method is found by its place: %s', async (text) => {
  expect(await found(repo, text, { ...TEXT, kind: 'Method' })).toEqual(['billing/ledger.ts:Warehouse.restock']);
});

test('a hit says where it is, and shows the lines that match', async () => {
  const common = { exact: false, dataset: 'local', freshness: 'FRESH', ranks: { text: 1, vector: null, graph: null } };
  expect(await search(repo, 'tarball', TEXT)).toMatchObject({
    total: 1,
    truncated: false,
    meta: { complete: true, gaps: [] },
    items: [
      {
        ...common,
        type: 'section',
        id: 'docs/guide.md#install-it',
        title: 'Guide > Install it',
        file: 'docs/guide.md',
        line: 5,
        text: '## Install it\n\nUnpack the tarball.\nThen rest.',
        snippet: expect.stringContaining('Unpack the tarball.'),
      },
    ],
  });
  const [{ id }] = await repo.get('symbols(where: { name: { eq: "announce" } }) { id }');
  const snippet = "export function announce() {\n// Nobody listens at midnight.\nreturn 'trumpet';";
  expect((await search(repo, 'midnight trumpet', TEXT)).items).toMatchObject([
    { ...common, type: 'symbol', id, file: 'billing/ledger.ts', line: 9, text: null, snippet },
  ]);
});

test('CRLF and a byte order mark change no hit', async () => {
  const changed = Object.entries(FILES).map(([file, text]) => [file, `\ufeff${dedent(text).replaceAll('\n', '\r\n')}`]);
  const windows = await app.indexed(Object.fromEntries(changed));
  for (const text of ['midnight trumpet', 'http header', 'penny', 'tarball preamble', 'ledger']) {
    const { items } = await search(repo, text, TEXT);
    expect(items).not.toEqual([]);
    const near = items.map((hit) => ({ ...hit, score: expect.closeTo(hit.score) }));
    expect((await search(windows, text, TEXT)).items, text).toEqual(near);
  }
});

test.each([
  ['', {}, 'BAD_INPUT'],
  [' \n', {}, 'BAD_INPUT'],
  ['ledger', { kind: 'Nonsense' }, 'BAD_INPUT'],
  ['ledger', { kind: 'Call' }, 'BAD_INPUT'],
  ['ledger', { limit: -1 }, 'BAD_INPUT'],
  ['ledger', { offset: -1 }, 'BAD_INPUT'],
  ['ledger', { path: 'bill' }, 'NOT_FOUND'],
  ['ledger', { near: 'nobody' }, 'NOT_FOUND'],
])('%j with %j is %s', async (text, options, code) => {
  await expect(search(repo, text, options)).rejects.toMatchObject({ code });
});

test('no match is an empty answer, also in a folder of Markdown alone', async () => {
  for (const [text, options] of [['zebra'], ['?!'], ['trumpet', { path: 'docs' }]])
    expect(await search(repo, text, options), text).toMatchObject({ total: 0, truncated: false, items: [] });
});

test('without a model every mode searches text, and says so', async () => {
  for (const mode of ['HYBRID', 'VECTOR']) {
    const answer = await search(repo, 'penny', { mode });
    expect(answer).toMatchObject({ mode: 'TEXT', items: [{ title: 'billing/ledger.ts:settle' }] });
    expect([answer.meta.complete, gapCodes(answer)]).toEqual([false, ['no_model']]);
  }
});

test('pages follow on from each other, and the total counts all', async () => {
  const crowd = await app.indexed({ 'a.ts': lines(250, (at) => `export function quota${at}() {}`) });
  async function names(offset, limit, truncated) {
    const page = await search(crowd, 'quota', { ...TEXT, kind: 'Function', offset, limit });
    expect(page).toMatchObject({ total: 250, truncated });
    return page.items.map(nameOf);
  }
  const first = await names(0, 80, true);
  expect(first).toHaveLength(80);
  expect([...(await names(0, 30, true)), ...(await names(30, 50, true))]).toEqual(first);
  const all = [...first, ...(await names(80, 70, true)), ...(await names(150, 150, false))];
  expect(new Set(all).size).toBe(250);
  expect(await names(0, 250, false)).toEqual(all);
  expect([await names(0, 0, true), await names(250, 10, false)]).toEqual([[], []]);
});

test('an old snapshot has the text of its time, also once its neighbours are pruned', async () => {
  const WORDS = ['amber', 'basalt', 'cobalt', 'dolomite'];
  const version = (word) => ({ 'a.ts': `export function dig() { return '${word}' }`, 'a.md': `# Notes\n\n${word}` });
  const mine = await app.indexed(version('amber'));
  for (const word of WORDS.slice(1)) await mine.index(version(word));
  async function expectOwnWord(number) {
    const { total, items } = await search(mine.at(number), WORDS.join(' '), TEXT);
    const snippet = expect.stringContaining(WORDS[number - 1]);
    expect({ total, items }).toMatchObject({ total: 2, items: [{ snippet }, { snippet }] });
    expect(await found(mine.at(number), WORDS.toSpliced(number - 1, 1).join(' '), TEXT)).toEqual([]);
  }
  for (const number of [1, 2, 3, 4]) await expectOwnWord(number);
  await mine.ask('mutation { prune(olderThan: "0s", only: [2, 3]) { kept } }');
  for (const number of [1, 4]) await expectOwnWord(number);
  await expect(search(mine.at(2), 'basalt')).rejects.toThrow(/pruned/);
});

test('an index file without sources is searched by what its graph says', async () => {
  const file = path.join(scratchFolder(), 'sot.json');
  const graph = await readGraph(app.store, repo.key, await findSnapshot(app.store, repo.key, { number: 1 }));
  fs.writeFileSync(file, [...writeSot(graph, { sources: false })].join(''));
  await app.index({ path: file, project: repo.project, dataset: 'bare' });
  const bare = app.view({ project: repo.project, dataset: 'bare' });
  expect((await search(bare, 'pennies', TEXT)).items).toMatchObject([
    { title: 'billing/ledger.ts:settle', line: 8, snippet: expect.stringMatching(/settle.*\nRounds to/) },
  ]);
  expect(await found(bare, 'parcel', TEXT)).toEqual(['billing/ledger.ts:weigh']);
  expect(await found(bare, 'trumpet', TEXT)).toEqual([]);
});

test('a dataset that is removed and indexed again has only its new text', async () => {
  const mine = await app.indexed({ 'a.ts': 'export function oldName() {}' });
  const functions = () => found(mine, 'name', { ...TEXT, kind: 'Function' });
  expect(await functions()).toEqual(['a.ts:oldName']);
  await app.ask('mutation ($project: String!) { remove(project: $project) }', { project: mine.project });
  await expect(functions()).rejects.toMatchObject({ code: 'NOT_INDEXED' });
  await mine.index({ 'a.ts': 'export function newName() {}' });
  expect(await functions()).toEqual(['a.ts:newName']);
});

test('an edited Markdown file makes a search stale, but not `callers`', async () => {
  repo.write({ 'docs/guide.md': '# Guide\n\nClone it.' });
  expect(await search(repo, 'tarball', TEXT)).toMatchObject({
    items: [{ freshness: 'STALE_WITH_RISK' }],
    meta: { freshness: 'STALE_WITH_RISK', complete: false, gaps: [{ file: 'docs/guide.md' }] },
  });
  expect((await callersOf(repo, 'settle')).meta).toMatchObject({ freshness: 'FRESH', complete: true, gaps: [] });
  await repo.index();
  expect(await search(repo, 'tarball clone', TEXT)).toMatchObject({
    items: [{ id: 'docs/guide.md#guide' }],
    meta: { freshness: 'FRESH', complete: true },
  });
});
