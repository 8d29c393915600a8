import { locatedError } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import { Operation } from '../../../src/server/graphql/operation.ts';
import { useApp } from '../../support/app.ts';
import { times } from '../../support/random.ts';

const app = useApp({ depth: 6, cost: 500, results: 50, bodyBytes: 5000 });
const hurried = useApp({ timeMs: 0 });
let repo: Awaited<ReturnType<typeof app.indexed>>;
beforeAll(async () => {
  const calls = times(10, (at) => `f${at}();`).join(' ');
  repo = await app.indexed({ 'a.ts': times(10, (at) => `export function f${at}() { ${calls} }`).join('\n') });
});

const nested = (levels) => `${'containedBy { '.repeat(levels)}fqn${' }'.repeat(levels)}`;
const refusal = (code, message) => ({ code, message: expect.stringMatching(message) });

test('depth is limited, through fragments too', async () => {
  expect(await repo.get(`symbols(limit: 1) { ${nested(4)} }`)).toHaveLength(1);
  await expect(repo.get(`symbols(limit: 1) { ${nested(5)} }`)).rejects.toMatchObject(refusal('BAD_INPUT', /depth/i));
  await expect(
    repo.ask(`{ symbols(limit: 1) { containedBy { ...Deep } } } fragment Deep on Symbol { ${nested(4)} }`),
  ).rejects.toMatchObject(refusal('BAD_INPUT', /depth/i));
});

test('cost is limited', async () => {
  const wide = (count) => `{ ${times(count, (at) => `a${at}: meta { snapshot }`).join(' ')} }`;
  expect(Object.keys(await repo.ask(wide(10)))).toHaveLength(10);
  await expect(repo.ask(wide(180))).rejects.toMatchObject(refusal('BAD_INPUT', /cost/i));
});

test.each([
  'symbols { uses { fqn } }',
  'symbolsConnection { edges { node { uses { fqn } } } }',
  'resolve(symbol: "f0") { items { uses { usedBy { fqn } } } }',
  'symbols { edges(type: USES) { items { symbol { fqn } } } }',
])('results are limited in %s', async (field) => {
  await expect(repo.get(field)).rejects.toMatchObject(refusal('REFUSED', /50 results/));
});

test('fields that are still under way at a refusal share one error', () => {
  const operation = new Operation({ limits: { results: 1, timeMs: 60_000 } }, new Headers());
  const [first, second, third] = times(3, () => {
    try {
      return operation.countResults(2);
    } catch (error) {
      return error;
    }
  });
  expect(first).toMatchObject(refusal('REFUSED', /1 results/));
  expect(locatedError(second, [], ['a'])).toBe(third);
});

test('a limit on a nested field keeps an answer within the results', async () => {
  expect(await repo.get('symbols { uses(limit: 2) { fqn } }')).toHaveLength(11);
});

test.each(['symbols { fqn }', 'callers(symbol: "f0") { total }', 'cycles { total }'])(
  'time is limited in %s',
  async (field) => {
    await expect(hurried.ask(`{ ${field} }`, {}, { project: repo.project })).rejects.toMatchObject({ code: 'TIMEOUT' });
  },
);

test('the body is limited', async () => {
  const padded = (bytes) => repo.post(`{ meta { snapshot } } #${'x'.repeat(bytes)}`);
  expect(await padded(4000)).toMatchObject({ status: 200, data: { meta: { snapshot: 1 } } });
  expect(await padded(6000)).toMatchObject({
    status: 413,
    errors: [{ message: expect.stringContaining('5,000 bytes'), extensions: { code: 'TOO_LARGE' } }],
  });
});

test('brackets are limited in the query and in variables, but not in strings', async () => {
  const query = 'query ($where: SymbolWhere) { symbols(where: $where) { fqn } }';
  const negated = (levels) => (levels === 0 ? { name: { eq: 'f0' } } : { NOT: negated(levels - 1) });
  expect(await repo.ask(query, { where: negated(62) })).toEqual({ symbols: [{ fqn: 'a.ts:f0' }] });
  await expect(repo.ask(query, { where: negated(63) })).rejects.toMatchObject(refusal('BAD_INPUT', /64 levels/));
  await expect(repo.get(`symbols(where: ${'['.repeat(4000)}`)).rejects.toMatchObject(refusal('BAD_INPUT', /64 levels/));
  expect(await repo.get(`symbols(where: { name: { eq: "${'['.repeat(99)}" } }) { fqn }`)).toEqual([]);
});

test('the graph cannot be written through the API', async () => {
  const { __schema } = await hurried.ask('{ __schema { mutationType { fields { name } } } }');
  expect(__schema.mutationType.fields.map(({ name }) => name).sort()).toEqual([
    'createToken',
    'forget',
    'importObservations',
    'index',
    'invalidate',
    'pin',
    'prune',
    'remember',
    'remove',
    'revokeToken',
    'startSession',
    'trigger',
    'undoRevert',
  ]);
});
