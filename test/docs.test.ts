import { expect, test } from 'vitest';
import { useApp } from './support/app.ts';
import { examples } from './support/pages.ts';

const app = useApp();

test('every GraphQL and Cypher example runs, and finds the caller', async () => {
  const repo = await app.indexed({
    'src/disk.ts': 'export class Disk { save(key: string) {} }',
    'src/cache.ts': 'import { Disk } from "./disk";\nexport class Cache { keep(disk: Disk) { disk.save("k") } }',
  });
  expect(examples('docs/reference/graphql.md', 'graphql').length).toBeGreaterThan(2);
  for (const query of examples('docs/reference/graphql.md', 'graphql'))
    expect(JSON.stringify(await repo.ask(query)), query).toContain('Cache.keep');
  const [recipe] = examples('docs/reference/storage.md', 'cypher');
  const rows = (await app.cypher(recipe)).filter(({ caller }) => caller.properties.scope === repo.key.scope);
  expect(rows.map(({ caller }) => caller.properties.fqn)).toEqual(['src/cache.ts:Cache.keep']);
});
