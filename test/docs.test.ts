import { expect, test } from 'vitest';
import { createProgram } from '../src/clients/cli/program.ts';
import { useApp } from './support/app.ts';
import { examples, readPage } from './support/pages.ts';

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

test('the page of commands names every command and flag', () => {
  const page = readPage('docs/reference/commands.md') + readPage('docs/reference/service.md');
  const commands = createProgram().commands.flatMap((command) => [command, ...command.commands]);
  const names = [
    ...commands.map((command) => `\`${command.parent?.parent ? `${command.parent.name()} ` : ''}${command.name()}`),
    ...commands.flatMap(({ options }) => options.map((option) => (option.long === '--output' ? '-o' : option.long))),
  ];
  expect(names.filter((name) => !page.includes(name as string))).toEqual([]);
});
