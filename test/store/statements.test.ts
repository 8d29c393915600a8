import fs from 'node:fs';
import { afterAll, beforeAll, expect, inject, test, vi } from 'vitest';
import { FORMAT_VERSION } from '../../src/store/migrations.ts';
import { openSpace } from '../../src/store/passages.ts';
import { statement } from '../../src/store/statements.ts';
import { int, Store } from '../../src/store/store.ts';

const store = new Store(inject('neo4j'));
let space = '';
beforeAll(async () => {
  await store.prepare();
  space = await openSpace(store, { id: 'planned@planned', dimensions: 2 });
});
afterAll(() => store.close());

const names = fs
  .readdirSync(new URL('../../cypher', import.meta.url), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.cypher'))
  .map((file) => file.replaceAll('\\', '/').replace('.cypher', ''));
const isPart = (name) => name.startsWith('store/parts/');
const whole = names.filter((name) => !isPart(name));

test.each(whole)('%s is planned', async (name) => {
  const texts = [false, true].map((isOverlay) => statement(name, '-[r:USES|CALLS]->', isOverlay, space));
  for (const text of new Set(texts)) {
    const { summary } = await store.driver.executeQuery(`EXPLAIN ${text}`);
    expect(summary.hasPlan()).toBe(true);
    expect(JSON.stringify(summary.plan)).not.toContain('AllNodesScan');
    if (/\{(id|name): /.test(text) && text.includes('validFrom <='))
      expect(JSON.stringify(summary.plan)).not.toContain('NodeByLabelScan');
  }
});

test.each(names.filter(isPart))('%s is planned as part of another', (name) => {
  expect(whole.some((other) => statement(other).includes(statement(name)))).toBe(true);
});

test('a database in a newer format is refused', async () => {
  // Other tests share the database, so the newer format exists only in a transaction that is rolled back.
  const session = store.driver.session();
  const transaction = await session.beginTransaction();
  const older = new Store(inject('neo4j'));
  try {
    await transaction.run('MATCH (s:LodeStore) SET s.format = $format', { format: int(FORMAT_VERSION + 1) });
    vi.spyOn(older, 'read').mockImplementation(async (name) =>
      (await transaction.run(statement(name))).records.map((record) => record.toObject()),
    );
    await expect(older.prepare()).rejects.toMatchObject({ code: 'REFUSED', message: expect.stringMatching(/Upgrade/) });
  } finally {
    await transaction.rollback();
    await Promise.all([session.close(), older.close()]);
  }
});
