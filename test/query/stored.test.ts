import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { callersOf, diffOf, fqns, META } from '../support/questions.ts';
import { times } from '../support/random.ts';
import { SHOP } from '../support/shop.ts';
import { TILL } from './support.ts';

const app = useApp();

describe('beside another project', () => {
  let other: Awaited<ReturnType<typeof app.indexed>>;
  beforeAll(async () => {
    other = await app.indexed(SHOP);
  });
  const resolve = async (view, symbol, args = '') =>
    (await view.get(`resolve(symbol: ${JSON.stringify(symbol)} ${args}) { items { fqn } }`)).items;

  test.each([
    `it's "quoted"`,
    'back`tick` \\u0060 \\',
    "x'}) DETACH DELETE n //",
    'a:b $scope $& {{edge}} visible(n) 100%',
  ])('the text %s stays data', async (text) => {
    const project = `${text} ${randomUUID()}`;
    const repo = await app.indexed(
      {
        'a.ts': `export class K { ${JSON.stringify(text)}() {} }\nexport const f = (k: K) => k[${JSON.stringify(text)}]();`,
      },
      { project, dataset: text },
    );
    expect(await repo.get('meta { project dataset }')).toEqual({ project, dataset: text });
    const [{ labels }] = await app.cypher(
      "MATCH (n:Symbol {scope: $scope, name: 'K'}) RETURN labels(n) AS labels",
      repo.key,
    );
    expect(labels.sort()).toEqual(['Class', `Dataset:${text}`, `Project:${project}`, 'Symbol']);

    const byName = 'query ($text: String) { symbols(where: { name: { eq: $text } }) { name } }';
    expect(await repo.ask(byName, { text })).toEqual({ symbols: [{ name: text }] });
    expect(fqns(await callersOf(repo, `K.${text}`))).toEqual(['a.ts:f']);
    expect(fqns(await resolve(repo, 'k', 'kind: "Value"'))).toEqual(['a.ts:f.k']);
    await expect(resolve(other, text)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(repo.at(text).get('meta { snapshot }')).rejects.toMatchObject({ code: 'BAD_INPUT' });
    expect(await app.ask('mutation ($project: String!) { remove(project: $project) }', { project })).toEqual({
      remove: [text],
    });
    expect(await app.cypher('MATCH (n {scope: $scope}) RETURN n', repo.key)).toEqual([]);
    expect(await resolve(other, 'Cache')).toHaveLength(1);
  });
});

test('30 functions that all call one another appear once each, at depth 10 in an old snapshot', async () => {
  const names = times(30, (at) => `f${at}`);
  const body = (own) => names.map((name) => (name === own ? '' : `${name}();`)).join(' ');
  const repo = await app.indexed({ 'a.ts': names.map((name) => `function ${name}() { ${body(name)} }`).join('\n') });
  await repo.index({ 'a.ts': 'function f0() {}' });
  const all = names.map((name) => `a.ts:${name}`);
  for (const field of ['dependencies', 'dependents']) {
    const tree = await repo.at(1).get(`${field}(symbol: "f0", depth: 10) { items { depth symbol { fqn } } }`);
    // The target is on a cycle, so it may be listed too, but not twice.
    expect(fqns(tree).filter((fqn) => fqn !== 'a.ts:f0')).toEqual(all.slice(1));
    expect(new Set(fqns(tree)).size).toBe(tree.items.length);
  }
  expect(await repo.at(1).get(`cycles(level: SYMBOL) { total items { members } }`)).toMatchObject({
    total: 1,
    items: [{ members: all.toSorted() }],
  });
});

test('a 20,000-character string is indexed as an argument and as a key', async () => {
  const long = 'k'.repeat(20_000);
  const text = `function take(text: string) {}
    export const table = { '${long}1': 1, '${long}2'() { take('') } };
    export function f(x: any) { take('${long}'); x['${long}'](); return table['${long}1'] }`;
  const repo = await app.indexed({ 'a.ts': text });
  expect(repo.first.snapshot.gaps).toEqual([]);
  expect(fqns(await callersOf(repo, 'take'))).toEqual([expect.stringMatching(/^a\.ts:table\.kkk/), 'a.ts:f']);
  expect((await repo.get('source(symbol: "a.ts") { text }')).text).toBe(text);
});

test('a diff of snapshots takes filters, pages and either direction, and refuses bad input', async () => {
  const repo = await app.indexed(TILL);
  await repo.index({ 'page.ts': null, 'tax.ts': `${TILL['tax.ts']}export const a = 1, b = 2;` });
  expect(await diffOf(repo, 'from: "1", path: "page.ts", kind: "Function"')).toEqual([
    'removed Function page.ts:show',
    'removed page.ts:show → cart.ts:Cart',
    'removed page.ts:show → cart.ts:Cart.total',
    'removed page.ts',
  ]);
  expect(await diffOf(repo, 'from: "2", to: "1", path: "tax.ts"')).toEqual([
    'removed Const tax.ts:a',
    'removed Const tax.ts:b',
    'changed tax.ts',
  ]);
  expect(await diffOf(repo.at(1), 'from: "1"')).toEqual([]);
  const page = 'total truncated items { change }';
  expect(
    await repo.get(
      `diff(from: "1", limit: 1, offset: 2) { from { snapshot } to { dataset snapshot } ${page} dependencies { ${page} } ${META} }`,
    ),
  ).toEqual({
    from: { snapshot: 1 },
    to: { dataset: 'local', snapshot: 2 },
    total: 3,
    truncated: false,
    items: [{ change: 'added' }],
    dependencies: { total: 4, truncated: true, items: [{ change: 'removed' }] },
    meta: { snapshot: 2, freshness: 'FRESH', complete: true, gaps: [] },
  });
  for (const [args, code] of [
    ['from: "7"', 'NOT_FOUND'],
    ['from: "1", path: "nowhere"', 'NOT_FOUND'],
    ['from: "1", to: "nonsense"', 'BAD_INPUT'],
    ['from: "1", kind: "Thing"', 'BAD_INPUT'],
  ])
    await expect(diffOf(repo, args), args).rejects.toMatchObject({ code });
});

test.each([
  ['a config that is extended', { 'base.json': { compilerOptions: { strict: true } } }, 'base.json'],
  ['what is installed', { 'node_modules/left/index.d.ts': '' }, 'node_modules'],
])('a change of %s makes the snapshot stale', async (_, change, named) => {
  const repo = await app.indexed({ 'a.ts': '', 'tsconfig.json': { extends: './base.json' }, 'base.json': {} });
  expect((await repo.ask(`{ ${META} }`)).meta.freshness).toBe('FRESH');
  repo.write(change);
  const { meta } = await repo.ask(`{ ${META} }`);
  expect([meta.freshness, meta.gaps[0].message]).toEqual(['STALE_WITH_RISK', expect.stringContaining(named)]);
  await repo.index();
  expect((await repo.ask(`{ ${META} }`)).meta.freshness).toBe('FRESH');
});
