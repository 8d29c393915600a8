import { compareText } from '../../../core/collections.ts';
import { FileGraphBuilder } from '../../../core/graph/builder.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import type { Graph } from '../../../core/graph/model.ts';
import type { Row } from '../own/fields.ts';
import { addBodies } from './bodies.ts';
import { placeCalls } from './calls.ts';
import { declare } from './declarations.ts';
import { addEdges } from './edges.ts';
import { readItems } from './items.ts';
import { placeItems } from './parents.ts';

/** The graph of a sot.json that kloc-mapper wrote, with those of its faults corrected that the file itself shows. */
export function upstreamGraph(nodes: readonly Row[], edges: readonly Row[], version: unknown): Graph {
  const gaps: Gap[] = [];
  const files = readItems(nodes, edges, gaps).sort((a, b) => compareText(a.root.path, b.root.path));
  gaps.push({
    code: 'lossy_source',
    message:
      "kloc-mapper's sot.json has merged the links of call chains and lost library symbols. Map the index instead: lode map index.json -o sot.json",
  });
  if (String(version).startsWith('1')) {
    gaps.push({
      code: 'no_calls_data',
      message: 'A sot.json 1.0 has no calls data, so arguments, receivers and values are unknown.',
    });
  }
  for (const file of files) {
    placeItems(file);
    placeCalls(file);
  }
  // An edge can end in any file, so every declaration has its id before the first edge is made.
  const builders = files.map((file) => ({
    file,
    graph: new FileGraphBuilder(file.root.path, undefined, declare(file)),
  }));
  for (const { file, graph } of builders) {
    addBodies(graph, file);
    addEdges(graph, file);
  }
  return { files: builders.map(({ graph }) => graph.build()), gaps, packages: {} };
}
