import type * as ts from 'typescript/ast';
import type { APIRequestGenerator } from 'typescript/sync';
import type { GraphNode, Range, Role, Site } from '../../core/graph/model.ts';
import { ComponentBuilder } from './components/builder.ts';
import { ComponentNames } from './components/names.ts';
import { type Origin, originOf } from './components/origin.ts';
import { writtenIn } from './components/scaffolding.ts';
import { type Effects, RecordingBuilder } from './incremental/reuse.ts';
import { Names } from './names.ts';
import type { Outline } from './outline.ts';
import type { CheckedProgram } from './program.ts';
import { SourceText } from './source-text.ts';
import { isLiteralKey, unwrap } from './syntax.ts';
import type { Declared, Target, Targets } from './targets.ts';

/** What the passes over one file share. */
export class FileContext {
  readonly outline: Outline;
  readonly names: Names;
  readonly graph: RecordingBuilder;
  readonly text: SourceText;
  /** The same, if the file is a component. */
  readonly origin: Origin | undefined;
  /** Questions for the checker that can wait until the file has been walked, and go in one batch. */
  readonly later: APIRequestGenerator<void>[] = [];
  /** The specifiers that have a gap already. */
  readonly unfound = new Set<string>();
  private decorated: boolean | undefined;

  constructor(
    readonly program: CheckedProgram,
    readonly targets: Targets,
    readonly source: ts.SourceFile,
    /** Those of its statements that are to be walked. */
    readonly statements: readonly ts.Statement[],
  ) {
    const outline = program.outline(source.fileName);
    const origin = originOf(source, outline.file.fqn);
    this.outline = outline;
    this.origin = origin;
    this.text = origin ?? new SourceText(source.text);
    this.names = origin
      ? new ComponentNames(program, targets, source, outline, origin)
      : new Names(program, targets, source, statements, outline);
    this.graph = new (origin ? ComponentBuilder : RecordingBuilder)(outline.file.fqn, this.text.text, outline.nodes);
  }

  get effects(): Effects {
    return this.graph.effects;
  }

  get hasDecorators(): boolean {
    this.decorated ??= /^[^\S\r\n]*@\w/m.test(this.source.text);
    return this.decorated;
  }

  /** Asks questions that record what they learn. Which ends first depends on what earlier files have asked. */
  settle(questions: APIRequestGenerator<void>[]): void {
    this.graph.sorting(() => this.program.batch(questions));
  }

  /** Records that `owner` refers to `target` at `name`. */
  use(owner: GraphNode, target: Target, name: ts.Node, role: Role): void {
    if (target.nodes.length === 0 && target.unknown === undefined) return;
    const site = this.siteOf(name, role);
    // Reading or writing an accessor runs it.
    for (const node of this.source.isDeclarationFile ? this.declared(target.nodes) : target.nodes)
      this.graph.use(
        owner.id,
        node,
        node.detail === 'accessor' && (role === 'read' || role === 'write') ? this.siteOf(name, 'call') : site,
      );
    for (const unknown of [target.unknown, target.alsoUnknown])
      if (unknown !== undefined) this.graph.useUnknown(owner.id, unknown, site);
  }

  /** A declaration file does not use the scripts behind what it names, or each would make a cycle with its own. */
  private declared(nodes: readonly Declared[]): readonly Declared[] {
    const { sources } = this.program.host;
    const hasScript = nodes.some(({ file }) => file && sources.scriptBehind(file));
    return hasScript ? nodes.filter(({ file }) => !file || !/\.[cm]?jsx?$/.test(file)) : nodes;
  }

  siteOf(name: ts.Node, role: Role): Site {
    const [line, column] = this.text.range(name.getStart() + (isLiteralKey(name) ? 1 : 0), name.end);
    return [line, column, role];
  }

  rangeOf(node: ts.Node): Range {
    return this.text.range(node.getStart(), node.end);
  }

  /** An expression without what changes nothing at run time: parentheses, type assertions and scaffolding. */
  unwrap(node: ts.Node): ts.Node {
    return unwrap(this.origin ? writtenIn(node, this.origin) : node);
  }
}
