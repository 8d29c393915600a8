import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useCli } from '../../support/cli.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

// The tests share one service and one repository, and the last ones prune what the first ones read.
const tax = (rate) => `export function tax(n: number) {\n  return n * ${rate};\n}\n`;
const repo = repository({ 'tax.ts': tax(1), 'cart.ts': 'export function total() { return 1 }\n' }, { name: 'shop' });
const commit = repo.commit();
const { lode, json } = useCli(repo.root);

beforeAll(async () => {
  await json('index');
  repo.write({ 'tax.ts': tax(2) });
  await json('index');
  repo.write({
    'tax.ts': null,
    'rates.ts': tax(2),
    'cart.ts': "import { tax } from './rates';\nexport function total() { return tax(1) }\n",
  });
});
afterAll(async () => {
  await lode('remove --yes');
  await lode('stop');
});

test('diff', async () => {
  expect(await json('diff main --fresh')).toMatchObject({
    from: { snapshot: 1, commit, dirty: false },
    to: { snapshot: 3, dirty: true },
    total: 2,
    items: [
      { change: 'changed', kind: 'Function', fqn: 'cart.ts:total', line: 2 },
      { change: 'moved', fqn: 'rates.ts:tax', movedFrom: 'tax.ts', edited: true },
    ],
    dependencies: {
      items: expect.arrayContaining([
        expect.objectContaining({ change: 'added', from: expect.objectContaining({ name: 'total' }) }),
      ]),
    },
    files: {
      items: [
        { change: 'added', file: 'rates.ts' },
        { change: 'removed', file: 'tax.ts' },
      ],
    },
    meta: { snapshot: 3, freshness: 'FRESH' },
  });
  const { stdout } = await lode('diff 2 3');
  expect(stdout).toMatch(/> moved +Function +tax +rates\.ts:1 +from tax\.ts$/m);
  expect(stdout).toMatch(/\+ added +total → rates\.ts:tax +cart\.ts:2/);
});

test('history', async () => {
  expect((await json('history tax --at 2')).items).toMatchObject([
    { change: 'added', fqn: 'tax.ts:tax', snapshot: 1, commit, time: expect.stringMatching(/Z$/), text: tax(1).trim() },
    { change: 'changed', snapshot: 2, text: tax(2).trim() },
  ]);
  expect((await lode('history tax')).stdout).toMatch(
    /^moved from tax\.ts in snapshot 3, .*rates\.ts:1\n {2}1 {2}export function tax/m,
  );
});

test('pin, unpin and invalidate', async () => {
  expect(await json('snapshots pin --expect 2', 1)).toMatchObject({ code: 'CONFLICT', head: 3 });
  expect(await json('snapshots pin --expect 3')).toMatchObject({ snapshot: 3, pinned: true });
  expect(await json('snapshots unpin')).toMatchObject({ snapshot: 3, pinned: false });
  await json('snapshots pin 2');
  await json(['snapshots', 'invalidate', '2', '--reason', 'geändert']);
  expect((await lode('snapshots --from 2 --to 2')).stdout).toMatch(
    /^SNAPSHOT.*\n2 .* pinned, invalidated: geändert\n$/,
  );
  expect((await lode('source tax --at 2')).stdout).toMatch(/invalidated, may be incomplete:\n.*geändert/);
  expect((await lode('export --at 2 -o -')).stderr).toContain('geändert');
});

test.each([
  'diff',
  'diff nonsense',
  'history tax --at 1 --fresh',
  'export -o - --at 1 --fresh',
  'snapshots shred',
  'snapshots invalidate 1',
  'snapshots prune --older-than 7',
  'snapshots prune --older-than 0s --to 1',
  'snapshots prune --older-than 0s --archive cart.ts',
])('lode %s is bad input', async (command) => {
  expect(await json(command, 2)).toMatchObject({ code: 'BAD_INPUT' });
});

test('prune archives to a file that index reads back', async () => {
  const folder = path.join(scratchFolder(), 'archive');
  const { stdout: exported } = await lode('export --at 1 --sources -o -');
  const prune = ['snapshots', 'prune', '--older-than', '0s', '--archive', folder];
  expect(await json([...prune, '--dry-run'])).toMatchObject({ pruned: [{ snapshot: 1 }], archived: [] });
  expect(fs.existsSync(folder)).toBe(false);

  const { project, archived, ...result } = await json(prune);
  expect(result).toMatchObject({ pruned: [{ snapshot: 1 }], kept: 2 });
  expect(fs.readdirSync(folder)).toEqual([
    expect.stringMatching(`^${project}-local-1-\\d{8}T\\d{6}Z-${commit.slice(0, 12)}.sot.json.gz$`),
  ]);
  expect((await json('resolve tax --at 1', 1)).error).toContain('was pruned');

  await json(['index', archived[0], '--project', project, '--dataset', 'restored']);
  expect(exported).toContain('return n * 1');
  expect((await lode('export --dataset restored --sources -o -')).stdout).toBe(exported);
});

test('graphql and export take --fresh', async () => {
  repo.write({ 'rates.ts': tax(3) });
  expect(await json(['graphql', '{ meta { snapshot } }', '--fresh'])).toEqual({ data: { meta: { snapshot: 4 } } });
  repo.write({ 'rates.ts': tax(4) });
  expect((await lode('export --fresh --sources -o -')).stdout).toContain('return n * 4');
});

test('prune prints the command that reads an archive back into the project', async () => {
  const { stdout } = await lode(['snapshots', 'prune', '--older-than', '0s', '--archive', scratchFolder()]);
  const [, command = ''] = /^To read one again: .*?(index .*)$/m.exec(stdout) ?? [];
  await json(command.replaceAll("'", ''));
  expect((await json('source tax --dataset archive-4')).text).toContain('return n * 3');
});
