import { expect, test } from 'vitest';
import { Batch } from '../../src/store/batch.ts';
import { unpackLayout } from '../../src/store/layout.ts';
import { seeded, times } from '../support/random.ts';

test('the parts of a batch hold the layouts that it was given', () => {
  const { below } = seeded(1);
  // Each is long even when it is packed.
  const layouts = times(5, () => JSON.stringify(times(500, () => below(1e9))));
  const batch = new Batch(() => undefined);
  for (const [at, layout] of layouts.entries())
    batch.ensure({ labels: 'Revision', properties: { id: `${at}`, layout } });
  const parts = [...batch.split(4)].map((part) => part.pack([]));
  expect(parts).toHaveLength(3);
  const rows = parts.flatMap(({ nodes }) => nodes.flatMap((group) => group.rows));
  expect(rows.map(({ layout }) => unpackLayout(layout))).toEqual(layouts);
});
