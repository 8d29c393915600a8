import { expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { callersOf } from '../support/questions.ts';
import { times } from '../support/random.ts';

const app = useApp();

test('a file with more facts than one transaction takes is loaded, and ended, whole', async () => {
  const count = 2000;
  const functions = times(count, (at) => `export function f${at}(a: number) { return charge(a, ${at}).toFixed(2) }`);
  const repo = await app.indexed({
    'charge.ts': 'export function charge(a: number, b: number) { return a }',
    'big.ts': `import { charge } from './charge';\n${functions.join('\n')}`,
  });
  await app.store.bodies.load(repo.key);
  const live = async () => {
    const [row] = await app.cypher(
      `MATCH (n {scope: $scope, validTo: 2147483647}) WHERE NOT n:Revision AND NOT n:Document
       RETURN count(n) AS nodes, sum(COUNT { (n)-[r:!HAS_REVISION]->() WHERE coalesce(r.validTo, 2147483647) = 2147483647 }) AS edges`,
      { scope: repo.key.scope },
    );
    return row;
  };
  expect(repo.first.snapshot.written).toBeGreaterThan(50_000);
  expect(repo.first.snapshot).toMatchObject(await live());
  expect((await callersOf(repo, 'charge')).total).toBe(count);
  expect((await repo.index({ 'big.ts': null })).snapshot).toMatchObject({ files: 1, ...(await live()) });
});
