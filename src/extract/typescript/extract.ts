import { messageOf } from '../../base/errors.ts';
import { FileGraphBuilder } from '../../graph/builder.ts';
import type { Gap } from '../../graph/gaps.ts';
import { fileIdentity } from '../../graph/ids.ts';
import type { FileGraph } from '../../graph/model.ts';
import { FileContext } from './context.ts';
import { type Links, linksOf } from './incremental/links.ts';
import type { CheckedProgram } from './program.ts';
import type { Programs } from './programs.ts';
import type { Targets } from './targets.ts';
import { FileWalk } from './walk.ts';

const MAX_NAMED_PACKAGES = 8;

/** The graph of one script, and how it is tied to the others. */
export function extractFile(
  programs: Programs,
  program: CheckedProgram,
  targets: Targets,
  name: string,
): { graph: FileGraph; ties: Links } {
  const { sources, outlines, layout } = programs;
  const file = sources.relative(name);
  try {
    const context = new FileContext(program, targets, program.source(name));
    new FileWalk(context).run();
    // JavaScript's diagnostics also cover TypeScript syntax in it, which parses well. Those are numbered from 8000.
    const error = program.program.getSyntacticDiagnostics(name).find(({ code }) => code < 8000 || code >= 9000);
    if (error) {
      const message = `${file}:${context.lines.at(error.pos)[0]} has a syntax error (${error.text}), so references near it may be missing.`;
      context.graph.gaps.push({ code: 'syntax_error', file, message });
    }
    return {
      graph: context.graph.build(),
      ties: linksOf(programs, context.source, context.specifiers, context.untyped),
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
    return { graph: graph.build(), ties: source ? linksOf(programs, source, [], []) : unknown };
  }
}

export function missingDependencies(packages: string[]): Gap {
  const names = packages.map((name) => (name === 'node' ? '@types/node' : name));
  const more = names.length > MAX_NAMED_PACKAGES ? ` and ${names.length - MAX_NAMED_PACKAGES} more` : '';
  const message = `No types are installed for ${names.slice(0, MAX_NAMED_PACKAGES).join(', ')}${more}, so what they return is unknown. Install them and index again.`;
  return { code: 'missing_dependency', message };
}
