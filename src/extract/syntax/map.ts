import { messageOf } from '../../core/errors.ts';
import { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { FileGraph } from '../../core/graph/model.ts';
import type { Language } from '../languages/language.ts';
import { parserFor } from '../languages/tree.ts';
import { withoutMark } from '../text.ts';
import { Constructions } from './constructions.ts';
import { type FixtureUse, fixtureUsesOf } from './fixtures/uses.ts';
import { type Outline, outlineOf } from './outline.ts';
import { overriddenBy } from './overrides.ts';
import { Project } from './project.ts';
import { Source, type SourceFile } from './source.ts';
import { FileWalk } from './walk.ts';

/**
 * The graph of each of one language's files, in their order. The syntax gives the declarations, Calls and Values, and the
 * index what each name refers to. It is pure.
 */
export async function* mapSources(language: Language, files: readonly SourceFile[]): AsyncGenerator<FileGraph> {
  const syntax = await language.syntax();
  const parse = await parserFor(syntax.grammar);
  const outlines = new Map<SourceFile, Outline>();
  const failures = new Map<SourceFile, unknown>();
  for (const file of files) {
    try {
      outlines.set(file, outlineOf(new Source(file, syntax, parse), language.name));
    } catch (error) {
      failures.set(file, error);
    }
  }
  const project = new Project([...outlines.values()], syntax);
  const constructions = new Constructions(project);
  const fixtureUses = fixtureUsesOf([...outlines.values()], project);
  for (const file of files) {
    const outline = outlines.get(file);
    try {
      if (!outline) throw failures.get(file);
      yield mapFile(new Source(file, syntax, parse), outline, project, constructions, fixtureUses.get(outline));
    } catch (error) {
      // Other files already point at its declarations.
      const graph = builderOf(file.path, withoutMark(file.text), outline);
      graph.gaps.push({
        code: 'extraction_failed',
        file: file.path,
        message: `${file.path} could not be read whole: ${messageOf(error)}`,
      });
      yield graph.build();
    }
  }
}

function mapFile(
  source: Source,
  outline: Outline,
  project: Project,
  constructions: Constructions,
  fixtureUses: readonly FixtureUse[] = [],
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
  if (tree.errorAt !== undefined) graph.gaps.push(syntaxError(file.path, lines.at(tree.errorAt)[0]));
  return graph.build();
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
