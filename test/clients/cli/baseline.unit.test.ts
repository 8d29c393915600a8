import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useLocalCli } from '../../support/cli.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

/** `a: 'b ~c'` is a file that loads b and imports a type of c. */
const modules = (graph) =>
  Object.fromEntries(
    Object.entries<string>(graph).map(([name, targets]) => {
      const imports = targets.match(/\S+/g) ?? [];
      const lines = imports.map((to, at) =>
        to.startsWith('~')
          ? `import type { T as T${at} } from './${to.slice(1)}';\nexport type U${at} = T${at};`
          : `import './${to}';`,
      );
      return [`${name}.ts`, `${lines.join('\n')}\nexport type T = 1;\n`];
    }),
  );
const files = (names) => [...names].map((name) => `${name}.ts`);

const BEFORE = {
  a: 'b',
  b: 'a',
  c: 'd',
  d: 'c',
  e: 'f',
  f: 'e',
  g: '~h',
  h: 'g',
  i: 'j',
  j: 'k',
  k: 'i',
  l: 'm',
  m: 'l',
};
const AFTER = { b: 'a x', x: 'a', d: 'c e', f: 'e c', g: 'h', j: 'i', m: '', y: 'z', z: 'y missing' };

const folder = scratchFolder();
const { lode, json } = useLocalCli(folder);
const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8');
const CHECK = 'cycles --sot after.json --baseline cycles.json --check';

beforeAll(async () => {
  const repo = repository(modules(BEFORE));
  await json(['map', repo.root, '-o', 'before.json']);
  repo.write(modules(AFTER));
  repo.write({ 'z.ts': "import './y';\nimport { lost } from './missing';\nlost();" });
  await json(['map', repo.root, '-o', 'after.json']);
  await json('cycles --sot before.json --baseline cycles.json --update-baseline --limit 1 --offset 1');
});

test('a baseline holds every cycle, in the order of their names, and passes its own code', async () => {
  expect(JSON.parse(read('cycles.json'))).toEqual({
    version: 1,
    level: 'file',
    runtime: false,
    cycles: ['ab', 'cd', 'ef', 'gh', 'ijk', 'lm'].map((names) => ({ typeOnly: names === 'gh', members: files(names) })),
  });
  const result = await lode('cycles --sot before.json --baseline cycles.json --check');
  expect(result).toMatchObject({ status: 0, stderr: '' });
  expect(result.stdout).toContain('No file cycles beyond the baseline, which accepts 6');
});

test('grown, merged, new and newly running cycles fail, and shrunk and gone ones do not', async () => {
  const { items, baseline } = await json(CHECK, 1);
  expect(items.map(({ change, added, path }) => [change, added, path])).toEqual([
    ['merged', files('ef'), files('defcd')],
    ['grown', files('x'), files('bxab')],
    ['running', [], files('ghg')],
    ['new', files('yz'), files('yzy')],
  ]);
  expect(baseline).toEqual({ accepted: 1, gone: [{ members: files('lm'), typeOnly: false }] });
  const { stdout } = await lode(CHECK);
  expect(stdout).toContain('Grown: 3 members\n  adds x.ts\n  b.ts → x.ts → a.ts → b.ts\n');
  expect(stdout).toMatch(/1 accepted cycle is gone.*\n {2}l\.ts, m\.ts/);
});

test('a page does not change the verdict, and a filter makes nothing look gone', async () => {
  expect(await json(`${CHECK} --limit 0 --offset 9`, 1)).toMatchObject({ total: 4, items: [] });
  const { status, stdout, stderr } = await lode(`${CHECK} --path i.ts --json`);
  expect([status, JSON.parse(stdout).baseline]).toMatchObject([0, { accepted: 1, gone: [{ members: files('lm') }] }]);
  expect(stderr).toContain('The check passed on a graph with gaps');
});

test('a file that an editor or a formatter saved again is read, and left alone', async () => {
  const saved = `\uFEFF// Accepted.\r\n${JSON.stringify(JSON.parse(read('cycles.json'))).replace(/}$/, ',}')}\r\n`;
  fs.writeFileSync(path.join(folder, 'saved.json'), saved);
  const answer = await json('cycles --sot before.json --baseline saved.json --update-baseline');
  expect([answer.changed, read('saved.json')]).toEqual([false, saved]);
});

test.each([
  ['--baseline cycles.json --runtime', 'written with `--level file`, and this is `--level file --runtime`'],
  ['--baseline cycles.json --level symbol --update-baseline', 'and this is `--level symbol`'],
  ['--baseline cycles.json --update-baseline --path a.ts', "cannot be used with option '--path"],
  ['--baseline before.json --update-baseline', 'before.json is not a baseline of cycles'],
  ['--baseline absent.json --check', 'absent.json does not exist'],
  ['--update-baseline', 'needs --baseline'],
])('cycles %s is refused', async (flags, message) => {
  const before = [read('cycles.json'), read('before.json')];
  expect((await json(`cycles --sot after.json ${flags}`, 2)).error).toContain(message);
  expect([read('cycles.json'), read('before.json')]).toEqual(before);
});

test.each(['--check', '--update-baseline'])('a baseline over its limit is refused, with %s', async (flag) => {
  const file = path.join(folder, 'huge.json');
  fs.writeFileSync(file, '');
  fs.truncateSync(file, 64 * 2 ** 20 + 1);
  expect((await json(`cycles --sot after.json --baseline huge.json ${flag}`, 2)).error).toBe(
    'Cannot read huge.json: it is over 64 MB.',
  );
});
