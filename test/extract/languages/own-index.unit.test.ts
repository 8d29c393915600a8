import { expect, test } from 'vitest';
import { once } from '../../../src/core/collections.ts';
import { graphOfFile } from '../../../src/extract/index-file.ts';
import { SourceMonitor } from '../../../src/workspace/files/changes.ts';
import { usersOf } from '../../query/possible/support.ts';
import { inMemory } from '../../support/in-memory.ts';
import { indexed } from '../../support/indexed.ts';
import { repository } from '../../support/repository.ts';
import { saved } from '../../support/scip.ts';
import { warmRepository } from '../../support/warm.ts';

/** A fixture holds only texts and links. */
const linkTo = (index: Buffer) => ({ link: saved({ index }) });

const cpp = indexed('cxx . . $ ', {
  'a.h': [
    'struct «Disk=Disk#» { void «save|Disk#save(1).»(); };',
    'struct «Log=Log#» { void «save=Log#save(1).»() {} };',
  ],
  'a.cc': ['#include "a.h"', 'void «Disk|Disk#»::«save=Disk#save(1).»() {}', '#ifdef WIN', 'void wipe() {}', '#endif'],
  'b.cc': [
    '#include "a.h"',
    'void «one=one(1).»(«Disk|Disk#» «d=local 0») { «d|local 0».«save|Disk#save(1).»(); }',
    'void «two=two(1).»(«Log|Log#» «l=local 1») { «l|local 1».«save|Log#save(1).»(); }',
    'void «all=all(1).»() { «one|one(1).»({}); }',
  ],
});
const ruby = indexed('scip-ruby gem shop 1 ', {
  'a.rb': [
    'class «Cart=Cart#»',
    '  def «initialize=Cart#initialize().»; end',
    '  def «empty?=Cart#`empty?`().»; end',
    'end',
    'class «Gift=Gift#» < «Cart=Cart#»; end',
  ],
  'c.rb': [
    'class «Cart=Cart#»',
    '  def «fee=Cart#fee().»; end',
    '  def «sum=Cart#sum().»; «fee|Cart#fee().»; end',
    'end',
  ],
  'd.rb': ['class «Gift=Gift#»', '  def «fee=Gift#fee().»; end', 'end'],
  'e.rb': ['module «Sale=Sale#»', '  def «fee=Sale#fee().»; end', 'end', '«Gift|Gift#».prepend(«Sale|Sale#»)'],
  'b.rb': ['«Cart|Cart#».«new|Class#new().».«empty?|Cart#`empty?`().»', 'thing.«new|Class#new().»'],
});
const kotlin = indexed('semanticdb maven . . ', {
  'a.kt': [
    'package «shop|shop/»',
    'class «Till=shop/Till#» { fun «ring=shop/Till#ring().»() {} }',
    'class «Bell=shop/Bell#» { fun «ring=shop/Bell#ring().»() {} }',
    'fun «sell=shop/sell().»(«till=local 0»: «Till|shop/Till#») = «till|local 0».«ring|shop/Till#ring().»()',
  ],
});
const files = {
  ...kotlin.sources,
  'kotlin.scip': linkTo(kotlin.index),
  ...cpp.sources,
  ...ruby.sources,
  '.gitignore': '*.scip',
  'cpp.scip': linkTo(cpp.index),
  'ruby.scip': linkTo(ruby.index),
};
const exact = once(() => inMemory(files));

test.each([
  ['Disk::save', 'b.cc:2 complete'],
  ['Log::save', 'b.cc:3 complete'],
  ['wipe', ''],
  ['Till.ring', 'a.kt:4 complete'],
  ['Bell.ring', 'complete'],
  ['Gift#fee', 'c.rb:3 complete'],
  ['Sale#fee', 'c.rb:3?lookalike'],
  ['empty?', 'b.rb:1 complete'],
  ['initialize', 'b.rb:1 b.rb:2?in_scope'],
])('with an index that git ignores, the users of %s are "%s"', async (question, expected) => {
  expect(await usersOf(await exact(), question)).toBe(expected);
});

test('a parent is no second definition of its class', async () => {
  const { items } = await (await exact()).get('inherit(symbol: "Gift") { items { symbol { fqn } } }');
  expect(items).toEqual([{ symbol: { fqn: 'Cart' } }]);
});

test('ids are the same with and without an index', async () => {
  const ids = async ({ view: { reader } }) => (await reader.dependencies()).map(({ id, fqn }) => `${id} ${fqn}`).sort();
  const outlined = await ids(await inMemory({ ...cpp.sources, ...kotlin.sources, ...ruby.sources }));
  expect(outlined.length).toBeGreaterThan(15);
  expect(await ids(await exact())).toEqual(outlined);
});

const b = cpp.sources['b.cc'];
test.each([
  ['a line is added above', `\n${b}`, 'b.cc:3?in_scope b.cc:4?in_scope'],
  ['a name is replaced by one as long', b.replace('l.save', 'l.load'), 'b.cc:2?in_scope'],
  ['its end is cut off', b.replace(/\n.*$/, ''), 'b.cc:2?in_scope b.cc:3?in_scope'],
])('a file falls back to its outline if %s', async (_, text, expected) => {
  const repo = await inMemory({ ...files, 'b.cc': text });
  expect(await usersOf(repo, 'Disk::save')).toBe(expected);
  expect(repo.view.gaps).toMatchObject([{ code: 'index_outdated', file: 'b.cc' }]);
  expect(await usersOf(repo, 'empty?')).toBe('b.rb:1 complete');
});

test.each([
  ['code that was added at the end', { 'b.cc': `${b}\nvoid more(Disk d) { d.save(); }` }, 'b.cc:2 b.cc:5?in_scope'],
  ['a file that the index lacks', { 'c.cc': '#include "a.h"\nvoid c(Disk d) { d.save(); }' }, 'b.cc:2 c.cc:2?in_scope'],
  [
    'a macro that pastes any name',
    { 'c.h': '#define GLUE(a, b) a##b', 'a.cc': `${cpp.sources['a.cc']}\n#include "c.h"` },
    'b.cc:2',
  ],
])('%s leaves a doubt', async (_, more, expected) => {
  expect(await usersOf(await inMemory({ ...files, ...more }), 'Disk::save')).toBe(expected);
});

test('an edit gives what a rebuild does, as a file leaves its index and returns to it', async () => {
  const repo = await warmRepository(files);
  expect(await repo.edit({ 'b.cc': `${b}\n// Done.` })).toEqual(['b.cc']);
  for (const file of ['a.cc', 'c.rb']) {
    await repo.edit({ [file]: files[file].replace(/save|fee/, 'renamed') });
    await repo.edit({ [file]: files[file] });
  }
  await repo.edit({ 'cpp.scip': null });
});

test('an index that cannot be read is named in the gap', async () => {
  const { view } = await inMemory({ ...cpp.sources, 'index.scip': linkTo(cpp.index.subarray(0, 50)) });
  expect(view.gaps).toMatchObject([
    { code: 'outlined', message: expect.stringContaining('index.scip cannot be read') },
  ]);
});

test('a new index is a change of the folder', async () => {
  const repo = repository({ ...cpp.sources, '.gitignore': '*.scip' });
  const monitor = new SourceMonitor(repo.root);
  expect((await monitor.read()).inputs.has('index.scip')).toBe(false);
  repo.write({ 'index.scip': linkTo(cpp.index) });
  expect((await monitor.read()).inputs.has('index.scip')).toBe(true);
});

test.each([
  ['with', cpp.sources],
  ['without', {}],
])('the index can be read by itself, %s its sources', async (_, sources) => {
  const graph = await graphOfFile({ file: saved({ 'index.scip': cpp.index, ...sources }) });
  const user = graph.files.find((file) => file.path === 'b.cc');
  expect(user.targets.map(({ fqn }) => fqn)).toEqual(expect.arrayContaining(['Disk::save', 'Log::save']));
});
