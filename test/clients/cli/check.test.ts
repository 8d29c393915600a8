import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { overStdio, settingsFor } from '../../support/mcp.ts';
import { startSession } from '../../support/work.ts';

const app = useApp();

const CART =
  'export interface Item {}\nexport function total() {}\nexport function oldTotal() {}\nfunction inner() {}\n';
const FILES = {
  '.context/policies.json': { no_new_unused: true },
  'src/main.ts': "import { total, oldTotal, type Item } from './cart';\ntotal() as unknown as Item;",
  'src/cart.ts': CART,
};

let repo: Awaited<ReturnType<typeof app.indexed>>;
let env: object;
beforeAll(async () => {
  repo = await app.indexed(FILES, { commit: true });
  env = { ...settingsFor(app), LODE_PROJECT: repo.project, LODE_DATASET: 'local' };
});

test('check fails, takes a baseline, and sees an edit that is not indexed yet, as a session does', async () => {
  const { lode, json } = useLocalCli(repo.root, env);
  expect((await json('unused')).items).toMatchObject([
    { fqn: 'src/cart.ts:oldTotal', line: 3, reason: 'only_imported' },
    { fqn: 'src/cart.ts:inner', reason: 'no_users' },
  ]);
  // The names in a baseline are no uses, wherever it lies.
  expect(await json('check --baseline accepted.json --update-baseline')).toMatchObject({ total: 2, changed: true });
  expect(await json('check --baseline accepted.json')).toMatchObject({ passed: true, accepted: 2, gone: 0 });

  const session = await startSession(repo, {}, 'ContextDiscovered', 'StartExecution', 'StartVerification');
  repo.write({ 'src/cart.ts': `${CART}export function fresh() {}\n` });
  const { status, stdout } = await lode('check --baseline accepted.json --sarif out.sarif');
  expect([status, stdout]).toEqual([1, expect.stringContaining('src/cart.ts:5')]);
  expect(JSON.parse(repo.read('out.sarif')).runs[0].results).toMatchObject([{ ruleId: 'no_new_unused' }]);
  fs.rmSync(path.join(repo.root, 'out.sarif'));
  expect((await session.refused('VerificationPassed')).violations).toMatchObject([
    { policy: 'no_new_unused', message: 'src/cart.ts:fresh is unused.' },
  ]);
});

test('over MCP, check indexes what is pending', async () => {
  const { call } = await overStdio(repo.root, env, { flags: ['--no-watch'] });
  repo.write({ 'src/cart.ts': CART.replace('function inner() {}', 'function later() {}') });
  expect(await call('overview', { report: 'check' })).toMatch(/^Failed, with 2 violations[\s\S]*cart.ts:later/);
  expect(await call('overview', { report: 'unused' })).toContain(
    'src/cart.ts: 3 oldTotal (only imported or re-exported); 4 later',
  );
});

test('symbols are filtered on being exported and used, in the snapshot that is read', async () => {
  await repo.index({ 'src/cart.ts': CART.replace('function inner() {}', 'export function inner() { oldTotal() }') });
  const names = async (view, where) =>
    (await view.get(`symbols(where: { file: { eq: "src/cart.ts" } ${where} }, sort: [{ name: ASC }]) { name }`)).map(
      ({ name }) => name,
    );
  const offered = 'exported: { eq: true }, used: { eq: false }';
  expect(await names(repo.at(1), offered)).toEqual(['oldTotal']);
  expect(await names(repo, offered)).toEqual(['inner']);
  expect(await names(repo.at(1), 'OR: [{ exported: { eq: false } }, { NOT: { used: { eq: true } } }]')).toEqual([
    'cart.ts',
    'inner',
    'oldTotal',
  ]);
  const query = 'query ($where: SymbolWhere) { symbolsConnection(where: $where) { totalCount } }';
  const where = { AND: [{ used: { eq: true } }], exported: { eq: true } };
  expect(await repo.at(1).ask(query, { where })).toEqual({ symbolsConnection: { totalCount: 2 } });
});
