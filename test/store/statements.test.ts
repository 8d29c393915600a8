import fs from 'node:fs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { openSpace } from '../../src/store/passages.ts';
import { statement } from '../../src/store/statements.ts';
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
