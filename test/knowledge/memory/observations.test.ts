import { expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { args } from '../../support/questions.ts';
import { remember } from '../../support/work.ts';

const app = useApp();

const CACHE = 'export class Cache {\n  save(key: string) { return key }\n  load() { return 1 }\n}\n';
const HELPER = 'export function helper() { return 1 }\n';

const listed = async (view, filter = {}) =>
  (await view.get(`observations${args(filter)} { items { text outdated } }`)).items.map(
    ({ text, outdated }) => `${text}${outdated ? '!' : ''}`,
  );
const shown = async (view, symbol) =>
  (
    await view.get(`context(symbol: "${symbol}") { target { observations { text outdated } } }`)
  ).target.observations.map(({ text, outdated }) => `${text}${outdated ? '!' : ''}`);
/** A moment after all that has been stored, and before all that will be. */
async function moment() {
  const [{ now }] = await app.cypher('RETURN timestamp() + 2 AS now');
  await new Promise((resolve) => setTimeout(resolve, 10));
  return new Date(now).toISOString();
}

test('an observation shows with its symbols, follows a move, and is outdated while their code differs', async () => {
  const repo = await app.indexed({ 'cache.ts': CACHE, 'util.ts': HELPER });
  await remember(repo, 'save', { about: ['Cache.save.key'], type: 'decision', tags: ['keys', 'api'] });
  await remember(repo, 'helper', { about: ['helper'], tags: ['api'] });
  await remember(repo, 'general');
  expect(await Promise.all(['Cache.save', 'Cache.load', 'Cache', 'cache.ts'].map((each) => shown(repo, each)))).toEqual(
    [['save'], [], ['save'], ['save']],
  );
  const filters = [
    {},
    { type: 'decision' },
    { tags: ['api'] },
    { tags: ['api', 'keys'] },
    { about: 'Cache' },
    { path: 'util.ts' },
  ];
  expect(await Promise.all(filters.map((each) => listed(repo, each)))).toEqual([
    ['general', 'helper', 'save'],
    ['save'],
    ['helper', 'save'],
    ['save'],
    ['save'],
    ['helper'],
  ]);

  await repo.index({
    'cache.ts': `// A comment\n${CACHE.replace('return 1', 'return 2')}`,
    'util.ts': null,
    'lib/util.ts': HELPER,
  });
  expect([await listed(repo, { outdated: true }), await shown(repo, 'helper')]).toEqual([[], ['helper']]);
  await repo.index({ 'cache.ts': CACHE.replace('return key', 'return key.trim()'), 'lib/util.ts': null });
  expect([await listed(repo, { outdated: true }), await shown(repo, 'Cache.save')]).toEqual([
    ['helper!', 'save!'],
    ['save!'],
  ]);
  expect(await shown(repo.at(2), 'Cache.save')).toEqual(['save']);
  expect(await listed(repo.at(1))).toEqual([]);

  expect(await remember(repo, 'save', { about: ['Cache.save'] })).toMatchObject({
    isNew: false,
    observation: { type: 'decision', tags: ['api', 'keys'] },
  });
  expect(await shown(repo, 'Cache.save')).toEqual(['save']);
  const about = 'MATCH (:Observation {project: $project, text: "save"})-[:ABOUT]->(n) RETURN DISTINCT n.fqn AS fqn';
  expect(await app.cypher(about, { project: repo.project })).toEqual([{ fqn: 'cache.ts:Cache.save' }]);
});

test('equal text is one observation in its project, however it is typed or raced', async () => {
  const [repo, other] = [await app.indexed({ 'util.ts': HELPER }), await app.indexed({ 'util.ts': HELPER })];
  const texts = ['Café\nline', 'Cafe\u0301\r\nline', '  Café\nline\n', 'Café\nline'];
  const stored = await Promise.all(texts.map((text, at) => remember(repo, text, { tags: [`t${at}`] })));
  expect([new Set(stored.map(({ id }) => id)).size, stored.filter(({ isNew }) => isNew).length]).toEqual([1, 1]);
  expect((await repo.get('observations { items { text tags } }')).items).toEqual([
    { text: 'Café\nline', tags: ['t0', 't1', 't2', 't3'] },
  ]);
  expect(await listed(other)).toEqual([]);
  await expect(other.ask(`mutation { forget(id: "${stored[0].id}", erase: true) }`)).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });

  const hostile = "'}) DETACH DELETE n // <b>$x</b> \\ \u0000";
  await remember(other, hostile, { tags: [hostile] });
  for (const [text, more, code] of [
    [' ', {}, 'BAD_INPUT'],
    ['x'.repeat(20_001), {}, 'BAD_INPUT'],
    ['x', { type: 'idea' }, 'BAD_INPUT'],
    ['x', { commit: 'nowhere' }, 'BAD_INPUT'],
    ['x', { about: ['helper', 'nothing'] }, 'NOT_FOUND'],
    ['x', { session: 'ses-0' }, 'NOT_FOUND'],
  ])
    await expect(remember(other, text, more)).rejects.toMatchObject({ code });
  await expect(remember(other.at(1), 'x')).rejects.toMatchObject({ code: 'BAD_INPUT' });
  expect(await listed(other, { tags: [hostile] })).toEqual([hostile]);
});

test('the past keeps what was forgotten, in lists and in search, unless it is erased', async () => {
  const repo = await app.indexed({ 'util.ts': HELPER });
  const before = await moment();
  const { id } = await remember(repo, 'Retries back off');
  const during = await moment();
  await repo.ask(`mutation { forget(id: "${id}") }`);
  const between = await moment();
  await expect(repo.ask(`mutation { forget(id: "${id}") }`)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(await remember(repo, 'Retries back off')).toMatchObject({ id, isNew: true });
  const counts = () =>
    Promise.all(
      [before, during, between, undefined].map(async (at) => {
        const { a, b } = await repo.at(at).ask('{ a: observations { total } b: search(text: "retry") { total } }');
        return `${a.total}${b.total}`;
      }),
    );
  expect(await counts()).toEqual(['00', '11', '00', '11']);
  await repo.ask(`mutation { forget(id: "${id}", erase: true) }`);
  expect(await counts()).toEqual(['00', '00', '00', '00']);
  expect(await app.cypher('MATCH (m:Memo {project: $project}) RETURN m', { project: repo.project })).toEqual([]);
});

test('an observation stays with a symbol that is moved and then edited, whatever its line ends', async () => {
  const repo = await app.indexed({ 'cache.ts': CACHE, 'util.ts': HELPER });
  await remember(repo, 'save', { about: ['Cache.save'] });
  await remember(repo, 'file', { about: ['util.ts'] });
  await repo.index({
    'cache.ts': null,
    'lib/store.ts': CACHE.replaceAll('\n', '\r\n'),
    'util.ts': null,
    'lib/util.ts': HELPER,
  });
  expect(await listed(repo, { path: 'lib' })).toEqual(['file', 'save']);
  await repo.index({ 'lib/store.ts': CACHE.replace('return key', 'return key.trim()') });
  await repo.ask('mutation { prune(olderThan: "0s") { kept } }');
  expect([await shown(repo, 'Cache'), await shown(repo, 'util.ts')]).toEqual([['save!'], ['file']]);
  const { observation } = await remember(repo, 'save', { about: ['Cache.save'] });
  expect([observation.about, await shown(repo, 'Cache.save')]).toEqual([
    [{ fqn: 'lib/store.ts:Cache.save' }],
    ['save'],
  ]);

  const tags = (letter) => Array.from({ length: 60 }, (_, at) => letter + at);
  await remember(repo, 'save', { tags: tags('a') });
  await expect(remember(repo, 'save', { tags: tags('b') })).rejects.toMatchObject({ code: 'REFUSED' });
});
