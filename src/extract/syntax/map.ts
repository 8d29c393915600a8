import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/errors.ts';
import { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { FileGraph } from '../../core/graph/model.ts';
import type { Language } from '../languages/language.ts';
import { parserFor } from '../languages/tree.ts';
import { withoutMark } from '../text.ts';
import { type Joined, type Reach, reachOf } from './affected.ts';
import { Constructions } from './constructions.ts';
import { type FixtureUse, fixtureUsesOf } from './fixtures/uses.ts';
import { type Outline, outlineOf } from './outline.ts';
import { overriddenBy } from './overrides.ts';
import { Project } from './project.ts';
import { Source, type SourceFile } from './source.ts';
import { FileWalk } from './walk.ts';
import { withWrittenNames } from './written-names.ts';

/** The graph of each of one language's files, in their order. */
export function mapSources(language: Language, files: readonly SourceFile[]): AsyncGenerator<FileGraph> {
  return new Mapper(language).map(files);
}

interface Mapped {
  file: SourceFile;
  /** Its uses of fixtures, which depend on all files. */
  fixtures: string;
  /** The files that its graph points into. */
  targets: Set<string | null>;
}

/**
 * Joins the syntax of one language's files, which gives the declarations, Calls and Values, with an index, which says what
 * each name refers to. It does no I/O.
 */
export class Mapper {
  private last?: Joined & { mapped: Map<string, Mapped> };

  constructor(private readonly language: Language) {}

  /** Yields the graphs in the order of the files, but for those that are sure to be as the last call gave them. */
  async *map(files: readonly SourceFile[]): AsyncGenerator<FileGraph> {
    const { language, last } = this;
    this.last = undefined;
    const syntax = await language.syntax();
    const parse = await parserFor(syntax.grammar, syntax.forParser);
    const outlines = new Map<string, Outline>();
    const failures = new Map<string, unknown>();
    for (const file of files) {
      const kept = isDeepStrictEqual(last?.mapped.get(file.path)?.file, file) && last?.outlines.get(file.path);
      try {
        outlines.set(file.path, kept || outlineOf(new Source(file, syntax, parse), language.name));
      } catch (error) {
        failures.set(file.path, error);
      }
    }
    const project = new Project([...outlines.values()], syntax);
    const constructions = new Constructions(project);
    const fixtureUses = fixtureUsesOf([...outlines.values()], project);
    const hasSameFiles =
      last?.outlines.size === outlines.size && [...outlines.keys()].every((path) => last.outlines.has(path));
    const reach = hasSameFiles ? reachOf(last, { project, outlines }, syntax) : undefined;
    const mapped = new Map<string, Mapped>();
    for (const file of files) {
      const [outline, old] = [outlines.get(file.path), last?.mapped.get(file.path)];
      const uses = (outline && fixtureUses.get(outline)) ?? [];
      const fixtures = uses
        .map(({ user, target, at, role }) => [user.id, typeof target === 'string' ? target : target.id, at, role])
        .join();
      const isKept = outline !== undefined && outline === last?.outlines.get(file.path) && fixtures === old?.fixtures;
      if (isKept && reach && !isReached(old, reach)) {
        mapped.set(file.path, { ...old, file });
        continue;
      }
      let graph: FileGraph;
      try {
        if (!outline) throw failures.get(file.path);
        graph = mapFile(new Source(file, syntax, parse), outline, project, constructions, uses);
      } catch (error) {
        graph = declarationsOnly(file, outline, error);
      }
      mapped.set(file.path, { file, fixtures, targets: new Set(graph.targets.map((each) => each.file)) });
      yield graph;
    }
    this.last = { project, outlines, mapped };
  }
}

function isReached({ file, targets }: Mapped, { files, names }: Reach): boolean {
  // Some languages ignore the case of names.
  const text = names.length > 0 ? file.text.toLowerCase() : '';
  return (
    files.has(file.path) ||
    [...targets].some((target) => files.has(target as string)) ||
    names.some((name) => text.includes(name.toLowerCase()))
  );
}

/** Other files already point at them. */
function declarationsOnly({ path, text }: SourceFile, outline: Outline | undefined, error: unknown): FileGraph {
  const graph = builderOf(path, withoutMark(text), outline);
  graph.gaps.push({
    code: 'extraction_failed',
    file: path,
    message: `${path} could not be read whole: ${messageOf(error)}`,
  });
  return graph.build();
}

function mapFile(
  source: Source,
  outline: Outline,
  project: Project,
  constructions: Constructions,
  fixtureUses: readonly FixtureUse[],
): FileGraph {
  const { file, lines, tree, syntax } = source;
  const graph = builderOf(file.path, lines.text, outline);
  for (const declaration of outline.declarations) {
    const { id } = declaration.node;
    for (const { link, node } of project.parentsOf(declaration)) graph.link(link, id, node);
    for (const node of overriddenBy(project, syntax, declaration)) graph.link('overrides', id, node);
    for (const node of project.typesOf(declaration)) graph.link('type_hint', id, node);
  }
  new FileWalk(graph, source, outline, project, constructions).run();
  for (const { user, target, at, role } of fixtureUses) {
    if (typeof target === 'string') graph.useUnknown(user.id, target, [...lines.at(at), role]);
    else graph.use(user.id, target, [...lines.at(at), role]);
  }
  if (tree.errorAt !== undefined && !syntax.forParser)
    graph.gaps.push(syntaxError(file.path, lines.at(tree.errorAt)[0]));
  return syntax.namesIn ? withWrittenNames(graph.build(), source, outline, syntax.namesIn(tree)) : graph.build();
}

function builderOf(path: string, text: string, outline: Outline | undefined): FileGraphBuilder {
  const nodes =
    outline?.declarations.flatMap(({ node, parameters }) => [node, ...parameters.map((each) => each.node)]) ?? [];
  return new FileGraphBuilder(path, text, [outline?.file ?? fileIdentity(path), ...nodes]);
}

function syntaxError(file: string, line: number): Gap {
  return {
    code: 'syntax_error',
    file,
    message: `${file}:${line} could not be parsed or is nested too deeply, so what follows may be missing.`,
  };
}
