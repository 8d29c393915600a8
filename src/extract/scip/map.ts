import { remembered } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { FileGraph, Summary } from '../../core/graph/model.ts';
import type { CallsData, ScipIndex } from '../formats/scip.ts';
import { cut } from '../text.ts';
import { CallsMapper } from './calls.ts';
import { Hierarchy } from './hierarchy.ts';
import type { Outline } from './outline.ts';
import { recordReferences } from './references.ts';
import { Symbols } from './symbols.ts';
import { Types } from './types.ts';

/**
 * The graph of a SCIP index, a file at a time, so that one can be loaded while the next is mapped. It is pure: the same
 * index gives the same graph, in whatever order it lists its documents.
 */
export function* mapFiles(index: ScipIndex): Generator<FileGraph, Summary> {
  const gaps: Gap[] = [];
  const symbols = new Symbols(index, gaps);
  const hierarchy = new Hierarchy(symbols);
  const calls = byFile(index.calls);
  if (calls.size > 0 && !symbols.outlines.some(({ document }) => calls.has(document.path))) {
    throw new LodeError(
      'BAD_INPUT',
      `The calls data is of another index: it describes ${cut([...calls.keys()][0] as string, 200)}, and none of this index's files.`,
    );
  }
  for (const outline of symbols.outlines) yield mapFile(symbols, hierarchy, outline, calls.get(outline.document.path));
  if (!index.calls)
    gaps.push({
      code: 'no_calls_data',
      message:
        'The index has no calls data, so arguments, receivers and values are unknown. Callers are read from its references.',
    });
  const blind = symbols.outlines.filter(
    ({ document, dialect }) =>
      document.text === undefined && !dialect.ignoresSources && document.occurrences.length > 1,
  ).length;
  if (blind > 0) {
    const message = `The sources of ${blind} of the index's files are not beside it, so their calls cannot be told from imports and other references.`;
    gaps.push({ code: 'no_sources', message });
  }
  if (symbols.malformed.size > 0) {
    const example = cut([...symbols.malformed].sort()[0] as string, 200);
    gaps.push({
      code: 'bad_symbol',
      message: `${symbols.malformed.size} of the index's symbols cannot be read, and their references are left out. One is: ${example}`,
    });
  }
  return { gaps, packages: {} };
}

function mapFile(symbols: Symbols, hierarchy: Hierarchy, outline: Outline, calls: CallsData | undefined): FileGraph {
  const { document, declarations, file } = outline;
  const graph = new FileGraphBuilder(document.path, document.text, [
    file.node,
    ...declarations.map(({ node }) => node),
  ]);
  const types = new Types(symbols, outline);
  for (const declaration of declarations) {
    const { id, kind } = declaration.node;
    for (const { type, node } of hierarchy.parentsOf(declaration)) graph.link(type, id, node);
    if (kind === 'Method') for (const node of hierarchy.overriddenBy(declaration)) graph.link('overrides', id, node);
    for (const node of types.declaredBy(declaration)) graph.link('type_hint', id, node);
  }
  const mapper = new CallsMapper(graph, symbols, hierarchy, outline, types);
  if (calls) mapper.run(calls);
  recordReferences(graph, symbols, hierarchy, outline, mapper.invocations);
  return graph.build();
}

function byFile(data: CallsData | undefined): Map<string, CallsData> {
  const files = new Map<string, CallsData>();
  const of = (file: string): CallsData => remembered(files, file, () => ({ calls: [], values: [] }));
  for (const call of data?.calls ?? []) of(call.file).calls.push(call);
  for (const value of data?.values ?? []) of(value.file).values.push(value);
  return files;
}
