import { groupBy } from '../core/collections.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import type { GraphNode } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { byPlace } from './symbols.ts';

/** The innermost declaration around each place, or else its File. */
export async function declarationsAt(
  reader: GraphReader,
  places: readonly { file: string; line: number; column: number }[],
): Promise<(GraphNode | undefined)[]> {
  if (places.length === 0) return [];
  const ids = [...new Set(places.map(({ file }) => file))].map((file) => fileIdentity(file).id);
  const files = await reader.nodes(ids);
  const declarations = await reader.declarationsIn(files.map(({ id }) => id));
  const byFile = groupBy([...files, ...declarations.toSorted(byStart)], ({ file }) => file);
  return places.map(({ file, line, column }) =>
    byFile
      .get(file)
      ?.findLast(
        ({ kind, span }) =>
          kind === 'File' ||
          (span && (line - span[0] || column - span[1]) >= 0 && (line - span[2] || column - span[3]) < 0),
      ),
  );
}

function byStart(a: GraphNode, b: GraphNode): number {
  const [[aLine = 0, aColumn = 0] = [], [bLine = 0, bColumn = 0] = []] = [a.span, b.span];
  return aLine - bLine || aColumn - bColumn || byPlace(a, b);
}
