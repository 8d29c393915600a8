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

test('a file answers about its structure, and takes a null for an absent argument', async () => {
  const files = { 'a.ts': "import { g } from './b';\nexport const f = () => g();", 'b.ts': 'export function g() {}' };
  const file = path.join(scratchFolder(), 'sot.json');
  await fs.promises.writeFile(file, writeSot(await extract(repository(files).root), { sources: true }));
  const query = `{
    mostUsed(kind: null, path: null) { items { symbol { name } users } }
    architecture { links { from to } }
    imports(from: "a.ts", to: "b.ts") { items { sites { text } } }
  }`;
  expect(await askSot(file, query, {})).toEqual({
    data: {
      mostUsed: { items: [{ symbol: { name: 'g' }, users: 1 }] },
      architecture: { links: [{ from: 'a.ts', to: 'b.ts' }] },
      imports: { items: [{ sites: [{ text: "import { g } from './b';" }] }] },
    },
  });
});
