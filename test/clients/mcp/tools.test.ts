import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { overHttp, overStdio, settingsFor } from '../../support/mcp.ts';
import { times } from '../../support/random.ts';
import { SHOP } from '../../support/shop.ts';

const app = useApp();
const FILES = {
  ...SHOP,
  'web/page.test.ts': "import { main } from './page';\nmain();",
  'core/wordy.ts': `export function wordy(): void;\n/**\n${' * Words and more words.\n'.repeat(60)} */\nexport function wordy() {}`,
  'web/legacy.js': 'export function old(thing) { thing.lonely() }',
  'core/odd.ts': `
    import type { Store } from './store';
    export class Hidden implements Store {
      save(key: string) {}
      lonely() {}
    }
    export function hub() {}`,
  ...Object.fromEntries(
    times(4, (file) => [
      `many/m${file}.ts`,
      ["import { hub } from '../core/odd';", ...times(30, (at) => `export function user${at}() { hub() }`)].join('\n'),
    ]),
  ),
};

let repo: Awaited<ReturnType<typeof app.indexed>>;
const clients: Record<string, Awaited<ReturnType<typeof overHttp>>> = {};
beforeAll(async () => {
  repo = await app.indexed(FILES, { wait: true });
  repo.commit();
  clients.stdio = await overStdio(repo.root, settingsFor(app), { flags: ['--project', repo.project] });
  clients.http = await overHttp(app.url(), app.token, { headers: { 'lode-project': repo.project } });
  const stateless = { stateless: true, flags: ['--project', repo.project], headers: { 'lode-project': repo.project } };
  clients['stdio, stateless'] = await overStdio(repo.root, settingsFor(app), stateless);
  clients['http, stateless'] = await overHttp(app.url(), app.token, stateless);
});

/** The reply, without what differs from run to run. */
const ask = async (name, args = {}, transport = 'http') =>
  (await clients[transport].call(name, args))
    .replaceAll(repo.root, 'ROOT')
    .replace(/\d{4}-\d\d-\d\d [\d:]+(, \w{10})?/g, 'TIME');
const trace = (relation, symbol, args = {}) => ask('trace', { relation, symbol, ...args });

describe.each(['stdio', 'http', 'stdio, stateless', 'http, stateless'])('over %s', (transport) => {
  test('the list of tools is short, and says which write (+) and which delete (!)', async () => {
    const { client } = clients[transport];
    const listed = await client.listTools();
    expect(JSON.stringify(listed).length).toBeLessThan(12_000);
    const mark = ({ readOnlyHint, destructiveHint }) => (readOnlyHint ? '' : destructiveHint === false ? '+' : '!');
    expect(listed.tools.map(({ name, annotations }) => name + mark(annotations)).join(' ')).toBe(
      'overview search context trace impact rename! timeline snapshot! recall remember+ memory! sessionStatus session! autoScope+ index+ graphql',
    );
    expect(client.getInstructions()).toContain('context');
  });

  test.each([
    ['overview', {}, 'many  4 files  uses core'],
    ['search', { query: 'keeps things' }, 'core/cache.ts:3 Class Cache'],
    ['context', { symbol: 'Disk.save' }, '6     log(key);'],
    ['trace', { relation: 'callers', symbol: 'direct' }, '13 main: direct(new Cache());'],
    ['impact', { symbols: ['direct'] }, 'web/page.test.ts'],
    ['timeline', { action: 'list' }, '1 snapshot, newest first'],
    ['snapshot', { action: 'list' }, '1 snapshot, newest first'],
    ['recall', { action: 'observations' }, 'No observation matches.'],
    ['sessionStatus', { action: 'list' }, 'There are no sessions.'],
    ['autoScope', {}, 'dataset local (override), at ROOT'],
    ['index', {}, 'Indexed ROOT: snapshot 1 (nothing changed)'],
    ['graphql', { query: '{ meta { snapshot } }' }, '{"data":{"meta":{"snapshot":1}}}'],
  ])('%s answers, within any budget', async (name, args, expected) => {
    expect(await ask(name, args, transport)).toContain(expected);
    if (name !== 'autoScope' && name !== 'index')
      expect((await clients[transport].call(name, { ...args, maxTokens: 10 })).length).toBeLessThanOrEqual(25);
    expect(clients[transport].errors).toEqual([]);
  });
});

test.each([
  ['timeline', 'prune'],
  ['timeline', 'Invalidate'],
  ['recall', 'forget'],
  ['recall', 'remember'],
  ['remember', 'forget'],
  ['sessionStatus', 'trigger'],
])('%s, which needs no approval, refuses to %s', async (name, action) => {
  expect(await clients.http.fail(name, { action })).toContain(`${name} has only the actions`);
});

test('no control character of a note, a source, a name or an argument reaches the client', async () => {
  const steer = '\x1b[2J\x9b\x7f';
  const { project } = await app.indexed(
    {
      'a.ts': `/** ${steer} */\nexport function odd() { return '${steer}' }`,
      'b\x1b.ts': "import { odd } from './a';\nodd();",
    },
    { wait: true },
  );
  const { call, fail } = await overHttp(app.url(), app.token, { headers: { 'lode-project': project } });
  const stored = await call('remember', { text: `odd ${steer}`, about: ['odd'] });
  expect(stored).toMatch(/^Remembered/);
  const json = await call('graphql', { query: '{ observations { items { text } } }' });
  expect(JSON.parse(json).data.observations.items).toEqual([{ text: `odd ${steer}` }]);
  const replies = [
    await call('recall', { action: 'observations' }),
    await call('context', { symbol: 'odd' }),
    await call('search', { query: 'odd' }),
    await call('search', { query: 'return', match: 'text' }),
    await call('timeline', { action: 'history', symbol: 'odd' }),
    await call('trace', { relation: 'callers', symbol: 'odd', list: steer, [steer]: 1 }),
  ];
  for (const reply of replies) expect(reply).toContain('\\x1b[2J\\x9b\\x7f');
  const all = [json, ...replies, await fail('graphql', { query: `{ ${steer} }` })];
  expect(all.join('')).not.toMatch(/[^\P{Cc}\n\t]/u);
});

test('context of a method and of a class', async () => {
  expect(await ask('context', { symbol: 'Disk.save' })).toMatchInlineSnapshot(`
    "Method Disk.save, core/store.ts:5
    Source:
    5   save(key: string) {
    6     log(key);
    7   }
    Direct callers (1 in 1 file):
    core/cache.ts
      6 Cache.save: this.disk.save(key);
    May call it through Store.save, which it overrides (1 in 1 file):
    web/page.ts
      7 through: store.save('b');
    Overrides:
    core/store.ts
      2 Store.save: save(key: string): void
    Uses (1):
    core/store.ts
      9 log (called at 6): export function log(text: string)
    Snapshot 1 of ROOT, fresh, complete."
  `);
  expect(await ask('context', { symbol: 'Cache' })).toMatchInlineSnapshot(`
    "Class Cache, core/cache.ts:3
    Doc: Keeps things.
    Source:
    3 export class Cache implements Store {
    4   disk = new Disk();
    5   save(key: string) {
    6     this.disk.save(key);
    7   }
    8 }
    Members (2):
    core/cache.ts
      4 Cache.disk: disk
      5 Cache.save: save(key: string)
    Used by (4 in 2 files):
    core/cache.ts
      6 Cache.save: this.disk.save(key);
    web/page.ts
      1 (top level): import { Cache } from '../core/cache';
      direct
        3 export function direct(cache: Cache) {
        4 cache.save('a');
      13 main: direct(new Cache());
    Implements:
    core/store.ts
      1 Store: export interface Store
    Uses (4):
    core/cache.ts
      4 Cache.disk (at 6): disk
    core/store.ts
      1 Store (at 3): export interface Store
      4 Disk (called at 4): export class Disk implements Store
      5 Disk.save (called at 6): save(key: string)
    Snapshot 1 of ROOT, fresh, complete."
  `);
});

test('context outlines a file that is too long, and gives its source on request', async () => {
  const args = { symbol: 'many/m0.ts', maxTokens: 500 };
  expect(await ask('context', args)).toMatch(/… 31 more: repeat with list: "source"\nMembers \(30\):\n.*31 user29/);
  expect(await ask('context', { ...args, list: 'source', offset: 30 })).toContain('31 export function user29');
});

test('a source loses its doc comments before its code', async () => {
  expect(await ask('context', { symbol: 'wordy', maxTokens: 500 })).toContain(
    '1 export function wordy(): void;\n64 export function wordy() {}\nLeft out: doc comments',
  );
});

test('"no callers" is said only when nothing could be one', async () => {
  expect(await trace('callers', 'autosave')).toContain('\nNo callers.\n');
  expect(await trace('callers', 'Hidden.save')).toMatchInlineSnapshot(`
    "Method Hidden.save, core/odd.ts:3
    No direct call is known, but it may be called as follows.
    May call it through Store.save, which it overrides (1 in 1 file):
    web/page.ts
      7 through: store.save('b');
    Snapshot 1 of ROOT, fresh, complete."
  `);
  expect(await trace('callers', 'lonely')).toMatchInlineSnapshot(`
    "Method Hidden.lonely, core/odd.ts:4
    No direct call is known, but it may be called as follows.
    Call its name on an unknown type, so may call it (1 in 1 file):
    web/legacy.js
      1 old: export function old(thing) { thing.lonely() }
    Snapshot 1 of ROOT, fresh, may be incomplete: web/legacy.js:1:36 calls \`lonely\`, and the checker cannot tell which."
  `);
  expect(await trace('callers', 'store.ts:log')).toContain('Use it as a value, so may call it later (1 in 1 file)');
  expect(await trace('usages', 'Hidden.save')).toMatch(/save, \S+\n1 caller may reach it/);
});

test.each([
  ['callees', 'main', {}, 'Calls (2):'],
  ['usages', 'Disk', { depth: 2 }, '[depth 2]'],
  ['dependencies', 'through', {}, 'Store.save (called at 7)'],
  ['implementations', 'Store', {}, 'Descendants (3):'],
  ['implementations', 'Store.save', {}, 'Overridden or implemented by (3):'],
  ['overrides', 'Cache.save', {}, 'No overriders.\nOverrides or implements (1):'],
  ['inherit', 'Cache', {}, 'No descendants.\nAncestors (1):'],
  ['ancestors', 'Store', {}, 'No ancestors.'],
  ['descendants', 'store.ts:log', {}, 'No class/interface found for'],
  ['path', 'main', { to: 'Disk.save' }, 'calls Disk.save at core/cache.ts:6: this.disk.save(key);'],
  ['path', 'Disk', { to: 'main' }, 'chains of dependencies to main'],
  ['cycles', undefined, { runtime: true }, '2 members: loop/a/one.ts → loop/b/two.ts → loop/a/one.ts'],
  ['origin', 'Disk.save.key', {}, "← 'a'  (argument in direct, web/page.ts:4) [written here]"],
  ['destination', 'Disk.save.key', {}, '→ text'],
])('trace %s of %s', async (relation, symbol, args, expected) => {
  expect(await trace(relation, symbol, args)).toContain(expected);
});

test('a long list is cut last, and its own advice pages through all of it', async () => {
  expect(await trace('callers', 'hub', { maxTokens: 400 })).toMatch(
    /many\/m3.ts:2,.*,31\nLeft out: source lines and names/,
  );
  const sites: string[] = [];
  for (let offset: string | undefined = '0'; offset !== undefined; ) {
    const page = await trace('callers', 'hub', { maxTokens: 170, offset });
    for (const [, file, lines] of page.matchAll(/^(many\S+?):([\d,]+)$/gm))
      sites.push(...lines.split(',').map((line) => file + line));
    offset = /more: repeat with offset: (\d+)/.exec(page)?.[1];
  }
  expect([sites.length, new Set(sites).size]).toEqual([120, 120]);
});

test('a miss is a normal reply with the next step', async () => {
  expect(await ask('context', { symbol: 'Cashe' })).toMatch(/^Not found.*\nDid you mean:\ncore\/cache.ts:Cache\n/);
  expect(await ask('context', { symbol: 'Cache', at: 99 })).toContain('timeline with action: "list" lists them');
  expect(await trace('callers', 'core')).toContain('call overview with path: "core"');
  expect(await ask('context', { symbol: 'core' })).toBe(await ask('overview', { path: 'core' }));
});

test('a question takes an ambiguous name for the most used symbol, and names the others', async () => {
  for (const symbol of ['save', 'Token']) {
    const [first, ...reply] = (await ask('context', { symbol })).split('\n');
    const others = /and not about: (.*)\.$/
      .exec(first)[1]
      .replace(/ \(.*?\)/g, '')
      .split(', ');
    expect(reply).toContain('Source:');
    for (const other of others) {
      const own = await ask('context', { symbol: other });
      expect(own).toContain('\nSource:\n');
      expect(own).not.toBe(reply.join('\n'));
    }
  }
  expect(await ask('impact', { symbols: ['save', 'direct'] })).toMatch(
    /^"save" names 4 symbols.*\nA change to 2 symbols/,
  );
  expect(await ask('remember', { text: 'Guessed', about: ['save'] })).toMatch(/^Ambiguous/);
});

test('excludeTests leaves out tests, and says so', async () => {
  expect(await trace('callers', 'main')).toContain('web/page.test.ts');
  expect(await trace('callers', 'main', { excludeTests: true })).toMatch(
    /No callers.\nTests and generated code are left out/,
  );
});

test('arguments are taken as models send them', async () => {
  const expected = await ask('impact', { symbols: ['Cache.save'], depth: 1 });
  const absolute = path.join(repo.root, 'core/cache.ts:Cache.save');
  for (const args of [
    { symbols: 'Cache.save', depth: '1', diff: null, path: '' },
    { symbol: absolute, depth: 1, diff: 'false', at: 1, max_tokens: '4000' },
    { symbols: '["Cache.save"]', depth: 1 },
  ])
    expect((await ask('impact', args)).split('\nSnapshot')[0]).toBe(expected.split('\nSnapshot')[0]);
  expect(await trace('callers', 'hub', { path: path.join(repo.root, 'many/m1.ts') })).toMatch(
    /30 in 1 file.*Only what lies in many\/m1.ts is listed/s,
  );
  expect(await trace('Caller', ['direct'], { colour: 1 })).toMatch(/Direct callers.*Ignored, as unknown: colour/s);
});

test.each([
  ['context', {}, 'symbol: It is required. context takes symbol,'],
  ['trace', { relation: 'friends', symbol: 'main' }, '"callers"'],
  ['trace', { relation: 'path', symbol: 'main' }, 'path needs to.'],
  ['impact', {}, 'Give either'],
  ['context', { symbol: 'main', kind: 'Thing' }, 'The kinds are'],
  ['graphql', { query: '{ nothing }' }, "to see a type's fields"],
  ['graphql', { query: 'mutation { remove(project: "none") }' }, 'only reads'],
])('%s with %j is an error that says why', async (name, args, expected) => {
  expect(await clients.http.fail(name, args)).toContain(expected);
});

test('graphql describes the schema, and stays JSON when it is cut', async () => {
  expect(await ask('graphql')).toMatch(/^callers\(symbol: String!.*\): Callers! # What calls/m);
  expect(await ask('graphql', { type: 'Site' })).toContain('text: String #');
  const [json, note] = (await ask('graphql', { query: '{ symbols { fqn } }', maxTokens: 300 })).split('\n');
  expect(note).toContain(`cut to their first ${JSON.parse(json).data.symbols.length}.`);
});

test('after an edit: the answer, the past, the diff and its impact', async () => {
  repo.write({ 'web/page.ts': repo.read('web/page.ts').replace('direct(new Cache());', 'through(new Cache());') });
  expect(await trace('callers', 'direct')).toContain('No callers.\nSnapshot 2 of ROOT, fresh, complete.');
  expect(await trace('callers', 'direct', { at: 1 })).toContain('13 main: direct(new Cache());');
  expect(await ask('snapshot', { action: 'diff', from: 1 })).toMatchInlineSnapshot(`
    "From snapshot 1 (TIME) to 2 (TIME + edits)
    Declarations (1 in 1 file):
    web/page.ts
      12 main (changed): export function main()
    Dependencies (2):
    [removed]
    web/page.ts
      13 main (uses direct): direct(new Cache());
    [added]
    web/page.ts
      13 main (uses through): through(new Cache());
    action: "history" shows the text of a declaration at each change.
    Snapshot 2 of ROOT, fresh, complete."
  `);
  expect(await ask('snapshot', { action: 'history', symbol: 'main' })).toMatch(
    /changed.*13 {3}through.*added.*13 {3}direct/s,
  );
  expect((await ask('impact', { diff: true })).replace(/commit \w+/, 'commit')).toMatchInlineSnapshot(`
    "1 change since commit
    It reaches 1 symbol in 1 file within 3 steps.
    Changed:
    web/page.ts: 12 main (changed)
    Directly (1 in 1 file):
    web/page.test.ts
      (top level) (calls main)
        1 import { main } from './page';
        2 main();
    1 test file to run, the most relevant first:
    web/page.test.ts calls main
    Snapshot 2 of ROOT, fresh, complete."
  `);
  expect(await ask('impact', { diff: 1 })).toContain('1 change since snapshot 1');
});

test('snapshots are pinned, invalidated and pruned', async () => {
  expect(await ask('snapshot', { action: 'pin', at: 1 })).toMatch(/^Pinned snapshot 1 .*pinned$/);
  expect(await ask('snapshot', { action: 'prune', olderThan: '0s', dryRun: true })).toContain('Would prune 0');
  expect(await ask('snapshot', { action: 'unpin', at: 1 })).not.toContain(', pinned');
  expect(await ask('snapshot', { action: 'invalidate', at: 1, reason: 'bad build' })).toContain(
    'invalidated: bad build',
  );
  expect(await trace('callers', 'autosave', { at: 1 })).toMatch(/Found none.*invalidated, may be incomplete/s);
  expect(await ask('snapshot', { action: 'prune', olderThan: '0s' })).toBe('Pruned 1 snapshot: 1. That leaves 1.');
});

test("a hub's users, which the service remembers, are those of the snapshot in scope", async () => {
  const count = async (args = {}) => /Direct callers \((\d+)/.exec(await trace('callers', 'hub', args))?.[1];
  expect([await count(), await count()]).toEqual(['120', '120']);
  repo.write({ 'many/m0.ts': `${repo.read('many/m0.ts')}\nhub();` });
  expect([await count(), await count({ at: 2 }), await count()]).toEqual(['121', '120', '121']);
});
