import fs from 'node:fs';
import { Kind, parse } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import { packageFile } from '../../../src/core/host/package.ts';
import { useApp } from '../../support/app.ts';

const app = useApp();
let repo: Awaited<ReturnType<typeof app.indexed>>;
let session: string;
beforeAll(async () => {
  repo = await app.indexed(
    {
      'a.ts': "import { g } from './b';\nexport class A { run(n: number) { return g(n); } }",
      'b.ts':
        "import { A } from './a';\nexport class B extends A { run(n: number) { return n; } }\nexport function g(n: number) { return n; }",
    },
    { commit: true },
  );
  await repo.ask('mutation { remember(text: "g is pure", about: ["g"]) { id } }');
  session = (await repo.ask('mutation { startSession { id } }')).startSession.id;
});

const { definitions } = parse(fs.readFileSync(packageFile('schema.graphql'), 'utf8'));

/** The nullable arguments of a field, but for those that are given. */
function nulls(type, field, given = '') {
  const { fields } = definitions.find(({ name }) => name?.value === type);
  return fields
    .find(({ name }) => name.value === field)
    .arguments.filter(({ name, type }) => type.kind !== Kind.NON_NULL_TYPE && !given.includes(`${name.value}:`))
    .map(({ name }) => `${name.value}: null`)
    .join(' ');
}

test.each([
  ['snapshots', 'limit: 9', 'total'],
  ['search', 'text: "run"', 'total'],
  ['resolve', 'symbol: "run"', 'total'],
  ['callers', 'symbol: "g"', 'total'],
  ['usages', 'symbol: "g"', 'total'],
  ['deps', 'symbol: "A"', 'total'],
  ['context', 'symbol: "g"', 'truncated'],
  ['owners', 'symbol: "g"', 'chain { name }'],
  ['inherit', 'symbol: "B"', 'total'],
  ['overrides', 'symbol: "B.run"', 'total'],
  ['path', 'from: "A" to: "g"', 'total'],
  ['cycles', 'limit: 9', 'total baseline { accepted }'],
  ['mostUsed', 'limit: 9', 'total'],
  ['architecture', 'limit: 9', 'total'],
  ['impact', 'symbols: ["g"]', 'total'],
  ['impact', 'diff: "HEAD"', 'since'],
  ['flow', 'symbol: "g"', 'total'],
  ['source', 'symbol: "g"', 'text'],
  ['diff', 'from: "1"', 'to { snapshot }'],
  ['history', 'symbol: "g"', 'total'],
  ['recipe', '', 'name'],
  ['observations', 'limit: 9', 'total'],
  ['commits', 'limit: 9', 'total'],
  ['tasks', 'limit: 9', 'total'],
  ['sessions', 'limit: 9', 'total'],
  ['events', 'limit: 9', 'total'],
])('%s(%s) takes a null for an absent argument', async (field, given, selection) => {
  const absent = await repo.get(`${field}${given && `(${given})`} { ${selection} }`);
  expect(await repo.get(`${field}(${given} ${nulls('Query', field, given)}) { ${selection} }`)).toEqual(absent);
});

test('so do the edges of a symbol, and the scope', async () => {
  const scope = '@scope(project: null dataset: null at: null fresh: null session: null)';
  const query = `query ${scope} { symbols(where: { name: { eq: "g" } }) { usedBy(${nulls('Symbol', 'usedBy')}) { fqn } } }`;
  expect(await repo.ask(query)).toEqual({ symbols: [{ usedBy: [{ fqn: 'a.ts' }, { fqn: 'a.ts:A.run' }] }] });
  // A scope that names another project takes nothing from the headers.
  const other = `query @scope(project: "${repo.project}" at: null session: null) { meta { snapshot } }`;
  expect(await app.ask(other, {}, { project: 'other' })).toEqual({ meta: { snapshot: 1 } });
});

test('so do mutations, and the objects that they take', async () => {
  const mutate = async (field, given, selection) =>
    (await repo.ask(`mutation { answer: ${field}(${given} ${nulls('Mutation', field, given)}) ${selection} }`)).answer;
  const claim = 'claim: { takeOver: false root: null pathHash: null }';
  const source = `path: ${JSON.stringify(repo.root)} project: "${repo.project}" dataset: "local" ${claim}`;
  expect(await mutate('index', source, '{ changed }')).toEqual({ changed: false });
  expect(await mutate('pin', '', '{ snapshot pinned }')).toEqual({ snapshot: 1, pinned: true });
  expect(await mutate('prune', '', '{ kept }')).toEqual({ kept: 1 });
  expect(await mutate('remember', 'text: "new"', '{ isNew }')).toEqual({ isNew: true });
  expect(await mutate('trigger', `id: "${session}" trigger: "ContextDiscovered"`, '{ move { to } }')).toEqual({
    move: { to: 'Ready' },
  });
});

test('a null inside a JSON argument stays', async () => {
  const external = { id: 'node:0123456789abcdef', kind: 'Function', name: 'map', fqn: 'lodash:map', file: null };
  const query = 'mutation ($all: [JSON!]!) { importObservations(observations: $all) { added } }';
  expect(await repo.ask(query, { all: [{ text: 'map is slow', about: [external] }] })).toEqual({
    importObservations: { added: 1 },
  });
});
