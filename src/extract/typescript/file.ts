import { messageOf } from '../../core/errors.ts';
import { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity, type NodeId } from '../../core/graph/ids.ts';
import type { FileGraph } from '../../core/graph/model.ts';
import { listed } from '../../core/wording.ts';
import { FileContext } from './context.ts';
import { type Links, linksOf } from './incremental/links.ts';
import { type Island, islandsOf, patchOf, type Trace } from './incremental/traces.ts';
import type { CheckedProgram } from './program.ts';
import type { Programs } from './programs.ts';
import { indexOf } from './syntax.ts';
import type { Targets } from './targets.ts';
import { FileWalk } from './walk.ts';

const MAX_NAMED_PACKAGES = 8;

/** The islands that an earlier walk of a file found, and the statements that are as they were then. */
export interface Reuse {
  islands: ReadonlyMap<NodeId, Island>;
  untouched: ReadonlySet<number>;
}

/** The graph of one script, less the islands that it can reuse, and how the script is tied to the others. */
export function extractFile(
  programs: Programs,
  program: CheckedProgram,
  targets: Targets,
  name: string,
  reuse?: Reuse,
): { graph: FileGraph; ties: Links; islands: Map<NodeId, Island> } {
  const { sources, outlines, layout } = programs;
  const file = sources.relative(name);
  try {
    const source = program.source(name);
    const { byStatement } = program.outline(name);
    const kept = new Map<NodeId, Island>();
    const statements = [...source.statements].filter((statement) => {
      const first = reuse?.untouched.has(indexOf(statement)) ? byStatement.get(indexOf(statement))?.[0] : undefined;
      const island = first && reuse?.islands.get(first.id);
      if (island) kept.set(first.id, island);
      return !island;
    });
    const context = new FileContext(program, targets, source, statements);
    const traces = new FileWalk(context).run([...kept.values()].map(({ trace }) => trace));
    // An edit may reach into an island, as by assigning to its variable.
    const touched = new Set(traces.flatMap(({ owners }) => [...owners]));
    if ([...kept.values()].some(({ trace }) => [...trace.owners].some((id) => touched.has(id))))
      return extractFile(programs, program, targets, name);
    // JavaScript's diagnostics also cover TypeScript syntax in it, which parses well. Those are numbered from 8000.
    const error = program.program.getSyntacticDiagnostics(name).find(({ code }) => code < 8000 || code >= 9000);
    if (error) {
      const message = `${file}:${context.lines.at(error.pos)[0]} has a syntax error (${error.text}), so references near it may be missing.`;
      context.graph.gaps.push({ code: 'syntax_error', file, message });
    }
    const graph = context.graph.build();
    const { specifiers, untyped } = traces.at(-1) as Trace;
    return {
      graph: kept.size > 0 ? patchOf(graph, [...kept.values()]) : graph,
      ties: linksOf(programs, source, specifiers, untyped),
      islands: new Map([...kept, ...islandsOf(graph, traces)]),
    };
  } catch (error) {
    // If the compiler itself is gone, this throws, and the run fails instead of publishing a graph of gaps.
    const source = program.program.getSourceFile(name);
    program.program.getStatistics();
    // Other files may already point at this one's declarations, so those stay.
    const graph = new FileGraphBuilder(file, undefined, outlines.get(name)?.nodes ?? [fileIdentity(file)]);
    const cause = sources.scrub(messageOf(error).split('\n', 1)[0] as string);
    graph.gaps.push({ code: 'extraction_failed', file, message: `${file} could not be indexed: ${cause}` });
    const unknown = { group: layout.groupOf(name).index, imports: [], untyped: [], hasGlobals: true };
    return { graph: graph.build(), ties: source ? linksOf(programs, source, [], []) : unknown, islands: new Map() };
  }
}

export function missingDependencies(packages: string[]): Gap {
  const names = packages.map((name) => (name === 'node' ? '@types/node' : name));
  const message = `No types are installed for ${listed(names, MAX_NAMED_PACKAGES)}, so what they return is unknown. Install them and index again.`;
  return { code: 'missing_dependency', message };
}
