import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { useCli } from '../../support/cli.ts';
import { phpIndex } from '../../support/php-index.ts';
import { repository, scratchFolder } from '../../support/repository.ts';
import { encodeIndexJson, saved } from '../../support/scip.ts';
import { SHOP } from '../../support/shop.ts';

const index = saved({ 'index.json': encodeIndexJson(phpIndex()) });
const { lode, json } = useCli(path.dirname(index));
const folder = scratchFolder();
const out = (name) => path.join(folder, name);
const read = (name) => fs.readFileSync(out(name), 'utf8');
afterAll(() => lode('stop'));

const QUERIES = [
  'resolve Top::with()',
  'usages App\\Top --depth 2',
  'deps App\\make() --depth 2',
  'context Top::with --depth 2',
  'context make.$top --depth 2 --impl',
  'owners Top::with().$n',
  'inherit Low --depth 5',
  'overrides Saves::save --direction down --depth 5',
  'callers Top::__construct',
  'path App\\make() Top::with',
  'cycles',
];

test('map and --sot need no service', async () => {
  expect(await json(['map', index, '-o', out('mapped.json'), '--sources'])).toMatchObject({ files: 2, gaps: [] });
  const sot = (query, status = 0) => json([...query.split(' '), '--sot', out('mapped.json')], status);
  const names = (tree) => tree.map(({ fqn, children }) => (children.length > 0 ? [fqn, names(children)] : fqn));

  const up = await sot('inherit Low --depth 5');
  expect(up).toMatchObject({ root: { fqn: 'App\\Low', file: 'src/Low.php' }, direction: 'up', max_depth: 5, total: 3 });
  expect(names(up.tree)).toEqual([['App\\Mid', [['App\\Top', ['App\\Saves']]]]]);
  expect(names((await sot('overrides Saves::save --direction down --depth 2')).tree)).toEqual([
    'App\\Unit::save()',
    ['App\\Top::save()', ['App\\Mid::save()']],
  ]);
  expect((await sot('owners Top::with().$n')).chain.map(({ kind }) => kind)).toEqual([
    'Argument',
    'Method',
    'Class',
    'File',
  ]);
  expect(await sot('resolve App\\make().local$x@9')).toMatchObject({ kind: 'Value', line: 9 });
  expect((await sot('context Top::with')).usedBy.map(({ fqn, line }) => `${fqn}:${line}`)).toEqual([
    'App\\Low::save():5',
    'App\\make():9',
    'App\\make():9',
  ]);
  expect((await sot('source Mid::save')).text).toBe('function save() {}');
  expect(await sot('resolve Nope::save', 1)).toMatchObject({ error: 'Symbol not found', query: 'Nope::save' });
  expect(await sot('inherit make', 1)).toMatchObject({ error: 'No class/interface found' });
  expect(await sot('cycles --at 1', 2)).toMatchObject({ code: 'BAD_INPUT' });
  expect(await sot('resolve app\\LOW')).toMatchObject({ fqn: 'App\\Low' });
  expect(await json(['map', index, '-o', index], 2)).toMatchObject({ code: 'BAD_INPUT' });
  expect((await lode(['map', index, '-o', '-', '--sources'])).stdout).toBe(read('mapped.json'));
  expect(await json('status')).toMatchObject({ running: false });
});

test('the store answers as the file does, and exports the same bytes', async () => {
  expect(await json(['index', index])).toMatchObject({ snapshot: 1, files: 2 });
  for (const query of QUERIES) {
    const [stored, filed] = await Promise.all([json(query), json([...query.split(' '), '--sot', out('mapped.json')])]);
    expect({ ...stored, meta: null }, query).toEqual({ ...filed, meta: null });
  }
  await json(['export', '-o', out('exported.json'), '--sources']);
  expect(read('exported.json')).toBe(read('mapped.json'));
  expect(await json('index')).toMatchObject({ snapshot: 1, files: 2, changed: false });
});

test('a bad index is named, and the last snapshot stays', async () => {
  const good = fs.readFileSync(index, 'utf8');
  fs.writeFileSync(index, good.slice(0, 500));
  expect(await json(['index', index], 2)).toMatchObject({
    code: 'BAD_INPUT',
    error: expect.stringContaining('index.json'),
  });
  expect((await json('resolve App\\Low')).meta).toMatchObject({ snapshot: 1, freshness: 'STALE_WITH_RISK' });
  expect(await json(['map', index, '-o', out('mapped.json')], 2)).toMatchObject({ code: 'BAD_INPUT' });
  expect(read('mapped.json')).toBe(read('exported.json'));
  expect(fs.readdirSync(folder).sort()).toEqual(['exported.json', 'mapped.json']);

  fs.writeFileSync(index, good);
  expect((await json('resolve App\\Low --fresh')).meta).toMatchObject({ snapshot: 1, freshness: 'FRESH' });
  await json('remove --yes');
});

test('a folder maps to what it exports, and that reads back', async () => {
  const { root } = repository({ ...SHOP, 'tool.rb': '' });
  const scope = ['--project', `test-${path.basename(folder)}`];
  await json(['map', root, '-o', out('a.json')]);
  await json(['index', root, ...scope]);
  await json(['export', '-o', out('b.json.gz'), ...scope]);
  await json(['index', out('b.json.gz'), ...scope, '--dataset', 'copy']);
  await json(['export', '-o', out('c.json'), ...scope, '--dataset', 'copy']);
  expect(read('c.json')).toBe(read('a.json'));
  expect(await json(['export', '-o', out('d.json'), ...scope, '--dataset', 'copy', '--at', '7'], 1)).toMatchObject({
    code: 'NOT_FOUND',
  });
  await json(['remove', '--yes', ...scope]);
});
