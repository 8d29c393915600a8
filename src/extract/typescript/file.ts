import { messageOf } from '../../core/errors.ts';
import { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { FileGraph, NodeId } from '../../core/graph/model.ts';
import { listed } from '../../core/wording.ts';
import { recordInlineTemplates } from './components/decorators.ts';
import { MISSING } from './components/files.ts';
import { ComponentWalk } from './components/walk.ts';
import { FileContext } from './context.ts';
import { type Dependencies, dependenciesOf } from './incremental/dependencies.ts';
import { type Effects, patchOf, type ReusableStatement, reusableStatementsOf } from './incremental/reuse.ts';
import type { CheckedProgram } from './program.ts';
import type { Programs } from './programs.ts';
import { indexOf } from './syntax.ts';
import type { Targets } from './targets.ts';
import { FileWalk } from './walk.ts';

const MAX_NAMED_PACKAGES = 8;

/** The reusable statements that an earlier walk of a file found, and the statements that are as they were then. */
export interface Reuse {
  reusable: ReadonlyMap<NodeId, ReusableStatement>;
  untouched: ReadonlySet<number>;
}

/** The graph of one script, less the statements that it reuses, and the script's dependencies. */
export function extractFile(
  programs: Programs,
  program: CheckedProgram,
  targets: Targets,
  name: string,
  reuse?: Reuse,
): { graph: FileGraph; dependencies: Dependencies; reusable: Map<NodeId, ReusableStatement> } {
  const { sources, outlines, layout } = programs;
  const file = sources.relative(name);
  try {
    const source = program.source(name);
    const { byStatement } = program.outline(name);
    const reused = new Map<NodeId, ReusableStatement>();
    const statements = [...source.statements].filter((statement) => {
      const first = reuse?.untouched.has(indexOf(statement)) ? byStatement.get(indexOf(statement))?.[0] : undefined;
      const candidate = first && reuse?.reusable.get(first.id);
      if (candidate) reused.set(first.id, candidate);
      return !candidate;
    });
    const context = new FileContext(program, targets, source, statements);
    const { origin, text } = context;
    const walk = origin ? new ComponentWalk(context, origin) : new FileWalk(context);
    const allEffects = walk.run([...reused.values()].map(({ effects }) => effects));
    recordInlineTemplates(context);
    // An edit may reach into a reused statement, as by assigning to its variable.
    const touched = new Set(allEffects.flatMap(({ owners }) => [...owners]));
    if ([...reused.values()].some(({ effects }) => [...effects.owners].some((id) => touched.has(id))))
      return extractFile(programs, program, targets, name);
    // JavaScript's diagnostics also cover TypeScript syntax in it, which parses well. Those are numbered from 8000.
    const error = program.program.getSyntacticDiagnostics(name).find(({ code }) => code < 8000 || code >= 9000);
    if (origin?.problem) {
      const message = `${file} has a syntax error (${origin.problem}), so references in it may be missing.`;
      context.graph.gaps.push({ code: 'syntax_error', file, message });
    } else if (error) {
      const message = `${file}:${origin?.lineNear(error.pos) ?? text.lines.at(error.pos)[0]} has a syntax error (${error.text}), so references near it may be missing.`;
      context.graph.gaps.push({ code: 'syntax_error', file, message });
    }
    const { specifiers, untyped } = allEffects.at(-1) as Effects;
    for (const specifier of sources.components.size > 0 ? [...specifiers].sort() : []) {
      if (program.resolveModule(specifier, source) !== MISSING || program.libraryOf(specifier, source)) continue;
      const message = `${file} imports '${specifier.slice(0, 200)}', which was not found.`;
      context.graph.gaps.push({ code: 'unresolved_import', file, message });
    }
    const graph = context.graph.build();
    return {
      graph: reused.size > 0 ? patchOf(graph, [...reused.values()]) : graph,
      dependencies: dependenciesOf(programs, source, specifiers, untyped),
      // That a statement of a generated script has only moved says nothing of where its original is.
      reusable: new Map(origin ? [] : [...reused, ...reusableStatementsOf(graph, allEffects)]),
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
    return {
      graph: graph.build(),
      dependencies: source ? dependenciesOf(programs, source, [], []) : unknown,
      reusable: new Map(),
    };
  }
}

export function missingDependencies(packages: string[]): Gap {
  const names = packages.map((name) => (name === 'node' ? '@types/node' : name));
  const message = `No types are installed for ${listed(names, MAX_NAMED_PACKAGES)}, so what they return is unknown. Install them and index again.`;
  return { code: 'missing_dependency', message };
}
