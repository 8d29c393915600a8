import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeSot } from '../../../src/extract/kloc/own/write.ts';
import { askSot } from '../../../src/server/graphql/sot.ts';
import { extract } from '../../support/graph.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

test('a file with its sources gives the references in a text', async () => {
  const graph = await extract(repository({ 'a.ts': 'function f() {}\nexport const g = () => f();' }).root);
  const file = path.join(scratchFolder(), 'sot.json');
  await fs.promises.writeFile(file, writeSot(graph, { sources: true }));
  expect(await askSot(file, '{ source(symbol: "g") { references { role symbol { name } } } }', {})).toEqual({
    data: {
      source: {
        references: [
          { role: 'declaration', symbol: { name: 'g' } },
          { role: 'call', symbol: { name: 'f' } },
        ],
      },
    },
  });
});
