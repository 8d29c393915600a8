import type * as ts from 'typescript/ast';
import type { APIRequestGenerator } from 'typescript/sync';
import { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range, Role, Site } from '../../core/graph/model.ts';
import { type Effects, RecordingBuilder } from './incremental/reuse.ts';
import { Names } from './names.ts';
import type { Outline } from './outline.ts';
import type { CheckedProgram } from './program.ts';
import { isLiteralKey } from './syntax.ts';
import type { Declared, Target, Targets } from './targets.ts';

/** What the passes over one file share. */
export class FileContext {
  readonly outline: Outline;
  readonly names: Names;
  readonly graph: RecordingBuilder;
  readonly lines: Lines;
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
    this.outline = program.outline(source.fileName);
    this.names = new Names(program, targets, source, statements, this.outline);
    this.graph = new RecordingBuilder(this.outline.file.fqn, source.text, this.outline.nodes);
    this.lines = new Lines(source.text);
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
    const [line, column] = this.lines.at(name.getStart() + (isLiteralKey(name) ? 1 : 0));
    return [line, column, role];
  }

  rangeOf(node: ts.Node): Range {
    return this.lines.range(node.getStart(), node.end);
  }
}
