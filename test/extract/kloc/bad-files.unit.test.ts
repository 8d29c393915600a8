import { beforeAll, expect, test } from 'vitest';
import { graphOfSot } from '../../../src/extract/kloc/read.ts';
import { graphIn, written } from '../../support/graph.ts';
import { FIXTURE } from '../../support/readers.ts';
import { repository } from '../../support/repository.ts';

const ABSENT = 'node:0000000000000000';

let text: string;
beforeAll(async () => {
  text = written(await graphIn(repository(FIXTURE).root));
});

function editable() {
  const sot = JSON.parse(text);
  const node = (fqn) => sot.nodes.find((each) => each.fqn === fqn);
  return {
    sot,
    type: node('core/cache.ts:Cache'),
    method: node('core/cache.ts:Cache.save'),
    parameter: sot.nodes.find(({ kind, fqn }) => kind === 'Argument' && fqn === 'core/cache.ts:Cache.save.key'),
    value: sot.nodes.find(({ kind, file }) => kind === 'Value' && file === 'core/cache.ts'),
    file: node('core/cache.ts'),
    far: node('web/page.ts:direct'),
    edge: (type) => sot.edges.find((each) => each.type === type),
    holding: ({ id }) => sot.edges.find(({ type, target }) => type === 'contains' && target === id),
    add: (source, type, target) => sot.edges.push({ source: source.id, type, target: target.id }),
  };
}

const set = Object.assign;

test.each<[string, (parts: ReturnType<typeof editable>) => unknown]>([
  [`names ${ABSENT}, which is not a node`, ({ edge }) => set(edge('calls'), { target: ABSENT })],
  [`names ${ABSENT}, which is not a node`, ({ edge }) => set(edge('calls'), { source: ABSENT })],
  [`starts at ${ABSENT}, which is not a node`, ({ sot }) => set(sot.unresolved[0], { source: ABSENT })],
  ['two nodes have the id', ({ sot, type }) => sot.nodes.push(type)],
  ['two nodes have the id', ({ sot, type }) => set(sot.externals[0], { id: type.id })],
  ['"node:val:1", not of the form of our ids', ({ type }) => set(type, { id: 'node:val:1' })],
  ['wrong form for a node of kind Value', ({ type }) => set(type, { kind: 'Value' })],
  ['is not that of the file', ({ file }) => set(file, { id: ABSENT })],
  ['form a cycle', ({ holding, type, method }) => set(holding(type), { source: method.id })],
  ['form a cycle', ({ holding, type }) => set(holding(type), { source: type.id })],
  ['has two parents', ({ add, file, method }) => add(file, 'contains', method)],
  ['has no parent', ({ sot, holding, method }) => sot.edges.splice(sot.edges.indexOf(holding(method)), 1)],
  ['is in another file', ({ holding, method, far }) => set(holding(method), { source: far.id })],
  ['cannot be the parent', ({ holding, parameter, type }) => set(holding(parameter), { source: type.id })],
  ['cannot be the parent', ({ add, type, file }) => add(type, 'contains', file)],
  ['"/etc/a.ts" is not inside the project', ({ type }) => set(type, { file: '/etc/a.ts' })],
  ['"../a.ts" is not inside the project', ({ type }) => set(type, { file: '../a.ts' })],
  ['"a/../../b" is not inside the project', ({ sot }) => set(sot.packages[0], { folder: 'a/../../b' })],
  ['to itself', ({ add, type }) => add(type, 'extends', type)],
  ['twice', ({ sot, edge }) => sot.edges.push(edge('uses'))],
  ['from another file', ({ add, far, value }) => add(far, 'assigned_from', value)],
  ['neither a File nor a declaration', ({ edge, parameter }) => set(edge('uses'), { source: parameter.id })],
  ['lies beyond', ({ edge }) => set(edge('argument'), { position: 1e9, expression: 'x' })],
  ['a node\'s kind is "Module"', ({ type }) => set(type, { kind: 'Module' })],
  ['a site\'s role is "poke"', ({ edge }) => set(edge('uses'), { role: 'poke' })],
  ['a gap\'s code is "constructor"', ({ sot }) => set(sot.gaps[0], { code: 'constructor' })],
  ['start_line is -1', ({ type }) => set(type.range, { start_line: -1 })],
  ['"externals" is 3, not a list', ({ sot }) => set(sot, { externals: 3 })],
  ['has format 3, and this Lodegraph reads up to 2', ({ sot }) => set(sot.metadata.generator, { format: 3 })],
  ['name is "other"', ({ sot }) => set(sot.metadata.generator, { name: 'other' })],
])('refused: %s', (cause, edit) => {
  const parts = editable();
  edit(parts);
  expect(() => graphOfSot(parts.sot)).toThrow(
    expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(cause) }),
  );
});

test('any value in place of any other gives a graph or a BAD_INPUT', () => {
  const { sot, type, method, parameter, file, edge } = editable();
  const call = sot.nodes.find(({ id }) => id === edge('argument').source);
  const rows = [sot, type, method, parameter, file, call, edge('uses'), edge('argument'), edge('contains')];
  rows.push(sot.externals[0], sot.unresolved[0], sot.gaps[0], sot.packages[0]);
  for (const row of rows) {
    for (const [key, original] of Object.entries(row)) {
      for (const value of [undefined, null, -1, 1.5, '', [], [null], [[]], {}]) {
        row[key] = value;
        try {
          written(graphOfSot(sot));
        } catch (error) {
          expect(error, `${key} = ${JSON.stringify(value)}`).toMatchObject({ code: 'BAD_INPUT' });
        }
      }
      row[key] = original;
    }
  }
});
