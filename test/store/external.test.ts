import { Neo4jError } from 'neo4j-driver';
import { afterAll, expect, inject, test, vi } from 'vitest';
import { externalConnection } from '../../src/store/neo4j/database.ts';
import { int, Store } from '../../src/store/store.ts';

const { uri, username, password } = inject('neo4j');
const store = new Store(externalConnection({ NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password }));
afterAll(() => store.close());

test('without NEO4J_DATABASE, a server that has no database `neo4j` chooses one, as Aura does', async () => {
  await store.prepare();
  expect(store.sessions.database).toBe('neo4j');
  // Neo4j Community has only the one.
  store.database = 'absent';
  expect(await store.format()).toBeGreaterThan(0);
  expect(store.sessions.database).toBeUndefined();
});

test('a missing privilege is not a refused login', () => {
  // Only Neo4j Enterprise has privileges.
  const told = (code) => store.explain(new Neo4jError('Schema operations are not allowed.', code, '', '')).message;
  expect(told('Neo.ClientError.Security.Forbidden')).toMatch(/lacks a privilege.*Schema operations are not allowed/);
  expect(told('Neo.ClientError.Security.Unauthorized')).toContain('refused the login');
});

test('the label of a project is written into the statements that read and stream by it', async () => {
  const session = store.driver.session(store.sessions);
  const run = vi.spyOn(Object.getPrototypeOf(session), 'run');
  const where = { label: 'Project:absent', scopes: [], scope: '', head: 0, hiddenKey: 'none', limit: int(1) };
  await store.stream('store/backup/edges', where, 1).next();
  await store.read('ingest/write/find-unpublished', where);
  expect(run.mock.calls.map(([text]) => text.includes('(n:`Project:absent`)'))).toEqual([true, true]);
  await session.close();
});
