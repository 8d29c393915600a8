import type { SourceReference } from '../core/generated/answers.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import { Lines } from '../core/graph/lines.ts';
import type { NodeId } from '../core/graph/model.ts';
import { type GraphNode, NODE_KINDS, type Range } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { extentOf } from './source.ts';
import { byPlace } from './symbols.ts';
import { writtenLength } from './written-name.ts';

/** The resolved references and the declared names in a symbol's text, in order. None overlaps another. */
export async function referencesIn(reader: GraphReader, target: GraphNode): Promise<SourceReference[]> {
  const file = target.file as string;
  const { id } = fileIdentity(file);
  const [text = '', held] = await Promise.all([reader.text(file), reader.declarationsIn([id])]);
  const declarations = held.filter((node) => node.file === file);
  const lines = new Lines(text);
  const extent = extentOf(target, lines);
  const offsetOf = ({ line, column }: SourceReference): number => lines.offset(line, column);

  const links = await reader.links([id, ...ownersOf(extent, declarations)], ['uses'], 'out');
  const references = links.flatMap(({ node: symbol, sites = [] }) =>
    sites.map(([line, column, role]): SourceReference => {
      return { line, column, length: writtenLength(file, text, lines.offset(line, column), symbol), role, symbol };
    }),
  );
  const names = declarations.flatMap((symbol): SourceReference[] => {
    const [line, column, endLine, endColumn] = symbol.range ?? [];
    if (!line || !column || !endColumn || endLine !== line) return [];
    return [{ line, column, length: endColumn - column, role: 'declaration', symbol }];
  });

  const [start, end] = [lines.offset(extent[0], extent[1]), lines.offset(extent[2], extent[3])];
  const isMisnamed = (each: SourceReference): number => Number(!text.startsWith(each.symbol.name, offsetOf(each)));
  const ordered = [...references, ...names]
    .filter((each) => each.length > 0 && start <= offsetOf(each) && offsetOf(each) + each.length <= end)
    .sort(
      (a, b) =>
        offsetOf(a) - offsetOf(b) ||
        // One name can stand for several things: `{ size }` declares and reads, and `new A` uses a class and a method.
        Number(a.role === 'declaration') - Number(b.role === 'declaration') ||
        isMisnamed(a) - isMisnamed(b) ||
        NODE_KINDS.indexOf(a.symbol.kind) - NODE_KINDS.indexOf(b.symbol.kind) ||
        byPlace(a.symbol, b.symbol),
    );
  const distinct = ordered.filter(
    (each, at) => at === 0 || offsetOf(each) > offsetOf(ordered[at - 1] as SourceReference),
  );
  return distinct.flatMap((each, at) => {
    const next = distinct[at + 1];
    if (!next || offsetOf(each) + each.length <= offsetOf(next)) return each;
    // A computed name gives way to the references in it, and a dotted module ends before its next part.
    if (each.role === 'declaration') return [];
    return { ...each, length: text.slice(offsetOf(each), offsetOf(next)).replace(/(?<=\w)\.$/, '').length };
  });
}

/** The declarations that may own a reference on these lines. A member's second part can lie outside its own span. */
function ownersOf([first, , last]: Range, declarations: readonly GraphNode[]): NodeId[] {
  const byId = new Map(declarations.map((node) => [node.id, node]));
  const isInside = (node: GraphNode | undefined): boolean =>
    node !== undefined &&
    (!node.span || (first <= node.span[0] && node.span[2] <= last) || isInside(node.parent && byId.get(node.parent)));
  return declarations
    .filter((node) => isInside(node) || (node.span && node.span[0] <= last && first <= node.span[2]))
    .map(({ id }) => id);
}
