import { Neo4jError } from 'neo4j-driver';
import { expect, test, vi } from 'vitest';
import { useApp } from '../support/app.ts';

const app = useApp();

test.each([
  ['that took effect, and whose answer was lost, is not repeated', 'commit', 'ServiceUnavailable', 'UNAVAILABLE'],
  ['that met a deadlock is repeated', 'rollback', 'Neo.TransientError.Transaction.DeadlockDetected', 'stored'],
])('a commit %s', async (_, whatHappens, code, expected) => {
  const project = app.newProject();
  const { driver } = app.store;
  const session = driver.session(app.store.sessions);
  const begin = session.beginTransaction.bind(session);
  vi.spyOn(driver, 'session').mockReturnValueOnce(session);
  vi.spyOn(session, 'beginTransaction').mockImplementationOnce(async () => {
    const transaction = await begin();
    const end = transaction[whatHappens].bind(transaction);
    transaction.commit = () => end().then(() => Promise.reject(new Neo4jError('cut off', code, '', '')));
    return transaction;
  });

  const outcome = await app.store
    .write((run) => run('knowledge/journal/append', { project, events: [{ type: 'Probe' }] }))
    .then(
      () => 'stored',
      (error) => error.code,
    );

  const stored = await app.cypher('MATCH (e:Event {project: $project}) RETURN e.number AS number', { project });
  expect(session.beginTransaction).toHaveBeenCalledTimes(expected === 'stored' ? 2 : 1);
  expect([outcome, stored]).toEqual([expected, [{ number: 1 }]]);
});
