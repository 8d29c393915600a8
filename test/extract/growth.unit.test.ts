import { expect, test } from 'vitest';
import { FileGraphBuilder } from '../../src/core/graph/builder.ts';
import { declarationId, fileIdentity } from '../../src/core/graph/ids.ts';
import type { Occurrence } from '../../src/extract/formats/scip.ts';
import { writeSot } from '../../src/extract/kloc/own/write.ts';
import { mapIndex } from '../support/extract.ts';
import { scipDocument, scipIndex } from '../support/scip.ts';

/** Each input takes a fraction of this, and several times as much if work grows with its square. */
const MAX_CPU_SECONDS = 5;

function expectQuick<T>(work: () => T): T {
  const before = process.cpuUsage();
  const result = work();
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(MAX_CPU_SECONDS);
  return result;
}

test.each([
  ["Rust's types", 'rust-analyzer', '\n'],
  ['types on one line with a wide character', 'scip-other', ' '],
])('an index with thousands of %s is mapped quickly', (_, scheme, separator) => {
  const occurrences: Occurrence[] = [];
  let text = '/* é */ ';
  let [line, column] = [0, Buffer.byteLength(text)];
  for (let at = 0; at < 12_000; at++) {
    const name = `Type${at}`;
    occurrences.push({
      symbol: `${scheme} . shop 1 ${name}#`,
      roles: 1,
      range: [line, column, line, column + name.length],
    });
    text += name + separator;
    [line, column] = separator === '\n' ? [line + 1, 0] : [line, column + name.length + 1];
  }
  const index = scipIndex([scipDocument('a', { text, encoding: 'utf8', occurrences })]);
  const { files } = expectQuick(() => mapIndex(index));
  expect([files[0]?.text, files[0]?.nodes.length]).toEqual([text, 12_001]);
});

test.each([
  ['many calls of a long function', 50_000, 1],
  ['a call with many arguments', 1, 100_000],
])('sot.json is written quickly for %s', (_, calls, count) => {
  const file = fileIdentity('a.ts');
  const id = declarationId(file.id, 'Function', 'f');
  const graph = new FileGraphBuilder('a.ts', undefined, [file, { id, kind: 'Function', name: 'f', parent: file.id }]);
  const value = graph.addBodyNode(id, 'Value', '(literal)', { detail: 'literal' });
  for (let at = 0; at < calls; at++) {
    const call = graph.addBodyNode(id, 'Call', 'f', { detail: 'function', arguments: Array(count).fill('1') });
    graph.link('calls', call, id);
    for (let position = 0; position < count; position++) graph.link('argument', call, value, position);
  }
  expectQuick(() => [...writeSot({ files: [graph.build()], gaps: [], packages: {} }, { sources: false })]);
});
