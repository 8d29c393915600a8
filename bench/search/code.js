import { readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { isTitled } from '../../dist/query/test-files.js';

const DECLARATIONS = `query ($files: [String!]) {
  symbols(where: { file: { in: $files }, NOT: { kind: { eq: "File" } } }, limit: 100000) {
    id kind name fqn file detail doc startLine endLine
  }
}`;

/**
 * Each indexed file of code by its path, with its `text` and its `declarations`, outermost first. Those that have not
 * changed are taken from the code `before`.
 */
export async function codeIn(root, graph, before = new Map()) {
  const files = (await graph.symbols(['File'], 'file')).flatMap(({ file }) => file ?? []);
  const texts = new Map(files.map((file) => [file, readFileSync(path.join(root, file), 'utf8')]));
  const isChanged = (file) => before.get(file)?.text !== texts.get(file);
  const { symbols } = await graph.ask(DECLARATIONS, { files: files.filter(isChanged) });
  const placed = symbols.filter((symbol) => symbol.startLine && !isTitled(symbol));
  const byFile = groupBy(
    placed.sort((a, b) => a.startLine - b.startLine || b.endLine - a.endLine || a.id.length - b.id.length),
    ({ file }) => file,
  );
  return new Map(
    [...texts].map(([file, text]) => [
      file,
      isChanged(file) ? { text, declarations: byFile.get(file) ?? [] } : before.get(file),
    ]),
  );
}

/** Those that stand for some lines: the innermost declaration around them, and the functions around that. */
export function declarationsAround({ declarations }, from, to) {
  const around = declarations.filter(({ startLine, endLine }) => startLine <= from && to <= endLine);
  return around.filter(({ kind }, at) => at === around.length - 1 || kind === 'Function' || kind === 'Method');
}
