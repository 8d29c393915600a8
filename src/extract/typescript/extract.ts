import { API } from 'typescript/sync';
import { messageOf } from '../../base/errors.ts';
import { FileGraphBuilder } from '../../graph/builder.ts';
import type { Gap } from '../../graph/gaps.ts';
import { fileIdentity } from '../../graph/ids.ts';
import type { FileGraph, Summary } from '../../graph/model.ts';
import type { SourceTree } from '../../source/tree.ts';
import { type Config, extendedConfigs, readConfigs } from './configs.ts';
import { FileContext } from './context.ts';
import { Modules } from './modules.ts';
import { planPrograms } from './plan.ts';
import { CheckedProgram, type Repository } from './program.ts';
import { Sources } from './sources.ts';
import { Targets } from './targets.ts';
import { FileWalk } from './walk.ts';
import { Workspace } from './workspace.ts';

const MAX_NAMED_PACKAGES = 8;

/**
 * Yields the graph of each script once, and then returns what is known of the whole.
 * It blocks its thread, and holds one program at a time.
 */
export function* extractTypeScript(tree: SourceTree): Generator<FileGraph, Summary & { inputs: string[] }> {
  const gaps: Gap[] = [];
  if (tree.scripts.length === 0) return { gaps, packages: {}, inputs: [] };
  const api = new API({ cwd: tree.root });
  const lookups = new API({ cwd: tree.root });
  try {
    const sources = new Sources(tree);
    const configs = readConfigs(api, sources, gaps);
    const workspace = new Workspace(api, sources, configs);
    const modules = new Modules(lookups, sources, workspace, configs);
    const repository: Repository = { api, sources, workspace, outlines: new Map(), untyped: new Set() };
    let previous: CheckedProgram | undefined;
    for (const group of planPrograms(configs)) {
      const { options } = group[0] as Config;
      const resolve = modules.resolverFor(group);
      const moduleResolver = api.createModuleResolver(options, { resolveModuleName: resolve });
      const program = new CheckedProgram(
        repository,
        api.createProgram([...new Set(group.flatMap(({ roots }) => roots))], options, { moduleResolver }),
        resolve,
      );
      // Let go only now, so that the files that both read are parsed once.
      previous?.program.dispose();
      previous = program;
      const targets = new Targets(program);
      for (const file of group.flatMap(({ files }) => files)) yield extractFile(program, targets, file);
    }
    if (repository.untyped.size > 0) gaps.push(missingDependencies([...repository.untyped].sort()));
    return { gaps, packages: workspace.folders(), inputs: extendedConfigs(api, sources) };
  } finally {
    api.close();
    lookups.close();
  }
}

function extractFile(program: CheckedProgram, targets: Targets, name: string): FileGraph {
  const { sources, outlines } = program.repository;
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
    return context.graph.build();
  } catch (error) {
    // If the compiler itself is gone, this throws, and the run fails instead of publishing a graph of gaps.
    program.program.getStatistics();
    // Other files may already point at this one's declarations, so those stay.
    const graph = new FileGraphBuilder(file, undefined, outlines.get(name)?.nodes ?? [fileIdentity(file)]);
    const cause = sources.scrub(messageOf(error).split('\n', 1)[0] as string);
    graph.gaps.push({ code: 'extraction_failed', file, message: `${file} could not be indexed: ${cause}` });
    return graph.build();
  }
}

function missingDependencies(packages: string[]): Gap {
  const names = packages.map((name) => (name === 'node' ? '@types/node' : name));
  const more = names.length > MAX_NAMED_PACKAGES ? ` and ${names.length - MAX_NAMED_PACKAGES} more` : '';
  const message = `No types are installed for ${names.slice(0, MAX_NAMED_PACKAGES).join(', ')}${more}, so what they return is unknown. Install them and index again.`;
  return { code: 'missing_dependency', message };
}
