import fs from 'node:fs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { openSpace } from '../../src/store/passages.ts';
import { statement, withLabel } from '../../src/store/statements.ts';
import { Store } from '../../src/store/store.ts';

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
  const texts = [false, true].map((isOverlay) =>
    withLabel(statement(name, '-[r:USES|CALLS]->', isOverlay, space), 'Project:planned'),
  );
  for (const text of new Set(texts)) {
    const { summary } = await store.driver.executeQuery(`EXPLAIN ${text}`);
    expect(summary.hasPlan()).toBe(true);
    // Neo4j 5.26 has no lookup by a dynamic label, and scans every node in its place.
    if (!name.startsWith('store/compact/'))
      expect(JSON.stringify(summary.plan)).not.toMatch(/AllNodesScan|DynamicLabelNodeLookup/);
    if (/\{(id|name): /.test(text) && text.includes('validFrom <='))
      expect(JSON.stringify(summary.plan)).not.toContain('NodeByLabelScan');
  }
});

test.each(names.filter(isPart))('%s is planned as part of another', (name) => {
  expect(whole.some((other) => statement(other).includes(statement(name)))).toBe(true);
});

test.each(['Project:größe-1.0', 'Project:a`b', 'Project:a\\u0060b'])('%s is matched as that label', async (label) => {
  const session = store.driver.session(store.sessions);
  const transaction = await session.beginTransaction();
  try {
    await transaction.run('CREATE (:$($label))', { label });
    const { records } = await transaction.run(withLabel('MATCH (n:$($label)) RETURN labels(n)', label), { label });
    expect(records.map((record) => record.get(0))).toEqual([[label]]);
  } finally {
    await session.close();
  }
});
