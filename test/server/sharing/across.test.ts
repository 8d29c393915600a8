import { beforeAll, expect, test, vi } from 'vitest';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { overHttp } from '../../support/mcp.ts';
import { remember } from '../../support/work.ts';

// The first of these questions has a cold database plan dozens of statements, which is slow on a busy machine.
const app = useApp({ timeMs: 170_000 }, undefined, { LODE_RATE_LIMIT: '1000' });

const SERVER =
  "import express from 'express';\nexpress().get('/api/rates', readRates);\nexport function readRates() {}";
/** Two of these have the same ids, and differ in their word. */
const user = (word) => ({
  'package.json': { dependencies: { 'acme-money': '1.0.0' } },
  'pay.ts': `
    import { format } from 'acme-money';
    export function pay(loose: any) { format('${word}'); loose.add(); fetch('/api/rates') }
    export function ${word}Total() { pay(1) }`,
});

let [library, shop, secret] = [];
let [questions, before] = [[], []];
/** An answer's freshness goes by the clock, so all are asked at one instant. */
let askedAt: number | undefined;

/** What a new token for some projects is told in the library's. */
async function answersFor(repos, asked = questions) {
  const { api } = await app.guest(repos.map(({ project }) => project));
  const answers = [];
  askedAt ??= Date.now();
  vi.setSystemTime(askedAt);
  try {
    for (const question of asked)
      answers.push(await api.post(`{ answer: ${question} }`, {}, { project: library.project }));
  } finally {
    vi.useRealTimers();
  }
  return answers;
}

beforeAll(async () => {
  library = await app.indexed(
    {
      'package.json': { name: 'acme-money', version: '2.0.0', main: 'index.ts' },
      'index.ts': 'export function format(text: string) {}\nexport class Wallet { add() {} }',
      'server.ts': SERVER,
    },
    { wait: true },
  );
  shop = await app.indexed(user('apple'), { wait: true });
  await remember(shop, 'Pays in apples.', { about: ['pay'] });

  const meta = 'meta { project complete gaps { code message file } }';
  const entries =
    'total items { project snapshot versions symbol { fqn source observations { text } usedBy { fqn } } sites { text } }';
  const possible = 'possible { total items { project text } }';
  questions = [
    ...['format', 'Wallet.add', 'readRates'].map(
      (symbol) =>
        `callers(symbol: "${symbol}", across: true) { ${entries} unresolved { ${entries} } ${possible} ${meta} }`,
    ),
    `usages(symbol: "acme-money", depth: 2, across: true) { ${entries} ${possible} ${meta} }`,
    `impact(symbols: ["format"], across: true) { total files items { project symbol { source } } tests { file } ${meta} }`,
    `grep(text: "format", across: true) { total items { project text owner { source } } ${meta} }`,
    `search(text: "pay total", across: true) { total items { project title ranks { text } symbol { source } } ${meta} }`,
    'callers(symbol: "secretTotal", across: true) { total }',
    'grep(text: "format", path: "hidden", across: true) { total }',
  ];
  before = await answersFor([library, shop]);

  // It uses the package, has the same route, has gaps, and has changed since.
  secret = await app.indexed(
    { ...user('secret'), 'hidden/server.ts': SERVER, 'broken.ts': 'let secret = (' },
    { wait: true },
  );
  secret.write({ 'secret.ts': '' });
});

test("a token's answers are the same whether or not a project that it does not reach exists", async () => {
  // What this one leaves in the caches must not reach the other.
  const wide = await answersFor([library, shop, secret]);
  for (const [at, question] of questions.entries()) expect.soft(wide[at], question).not.toEqual(before[at]);
  expect(await answersFor([library, shop])).toEqual(before);
  expect(before.flatMap(({ errors = [] }) => errors.map(({ extensions }) => extensions.code))).toEqual([
    'NOT_FOUND',
    'NOT_FOUND',
  ]);
});

test('each entry is read from its own project, though their ids are the same', async () => {
  const [{ data }] = await answersFor([library, shop, secret], questions.slice(0, 1));
  const entry = ({ project }, word, observations) => ({
    project,
    snapshot: 1,
    versions: 'asks for acme-money 1.0.0, and 2.0.0 is indexed',
    symbol: {
      fqn: 'pay.ts:pay',
      source: expect.stringContaining(word),
      observations,
      usedBy: [{ fqn: `pay.ts:${word}Total` }],
    },
    sites: [{ text: expect.stringContaining(word) }],
  });
  expect(data.answer.items).toEqual(
    expect.arrayContaining([entry(shop, 'apple', [{ text: 'Pays in apples.' }]), entry(secret, 'secret', [])]),
  );
  expect(await library.get('callers(symbol: "format") { total meta { complete } }')).toEqual({
    total: 0,
    meta: { complete: true },
  });
});

test('the command line and MCP name the project, its snapshot and the versions', async () => {
  const guest = await app.guest([library.project, shop.project]);
  const heading = `In ${shop.project}, snapshot 1: asks for acme-money 1.0.0, and 2.0.0 is indexed`;
  const { lode, json } = useLocalCli(library.root, guest.env);
  const [printed, usages] = await Promise.all([
    lode(`impact format --across --project ${library.project}`),
    json(`usages readRates --across --project ${library.project}`),
  ]);
  expect(printed.stdout, printed.stderr).toContain(heading);
  expect(usages.tree).toContainEqual(expect.objectContaining({ project: shop.project, snapshot: 1, name: 'pay' }));

  const { call } = await overHttp(app.url(), guest.token, { headers: { 'lode-project': library.project } });
  const replies = [
    await call('trace', { symbol: 'format', relation: 'callers', across: true }),
    await call('trace', { symbol: 'acme-money', relation: 'usages', across: true }),
    await call('impact', { symbols: ['format'], across: true }),
  ];
  for (const reply of replies) expect(reply).toContain(heading);
  expect(await call('search', { query: 'appleTotal', across: true })).toContain(`(in ${shop.project}, snapshot 1)`);
  expect(await call('trace', { symbol: 'format', relation: 'callers' })).not.toContain(shop.project);
});
