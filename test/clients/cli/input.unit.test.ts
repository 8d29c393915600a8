import { expect, test } from 'vitest';
import { useLocalCli } from '../../support/cli.ts';
import { scratchFolder } from '../../support/repository.ts';

test.each([
  ['graphql -', 1],
  ['remember -', 1],
  ['observations import -', 200],
])('`%s` reads at most %i MB of standard input', async (command, megabytes) => {
  const input = Buffer.alloc(megabytes * 2 ** 20 + 1, ' ');
  expect(await useLocalCli(scratchFolder()).json(command, 2, { input })).toEqual({
    code: 'BAD_INPUT',
    error: `Cannot read standard input: it is over ${megabytes} MB.`,
  });
});
