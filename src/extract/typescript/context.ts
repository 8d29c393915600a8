import type * as ts from 'typescript/ast';
import type { APIRequestGenerator } from 'typescript/sync';
import { FileGraphBuilder } from '../../graph/builder.ts';
import { Lines } from '../../graph/lines.ts';
import type { GraphNode, Range, Role, Site } from '../../graph/model.ts';
import { Names } from './names.ts';
import type { Outline } from './outline.ts';
import type { CheckedProgram } from './program.ts';
import { isLiteralKey } from './syntax.ts';
import type { Target, Targets } from './targets.ts';

/** What the passes over one file share. */
export class FileContext {
  readonly outline: Outline;
  readonly names: Names;
  readonly graph: FileGraphBuilder;
  readonly lines: Lines;
  /** Questions for the checker that can wait until the file has been walked, and go in one batch. */
  readonly later: APIRequestGenerator<void>[] = [];
  /** The names that are used at run time, which decides whether their imports are. */
  readonly valueNames = new Set<string>();
  /** What it imports, and those of the packages that have no types here. */
  readonly specifiers = new Set<string>();
  readonly untyped = new Set<string>();

  constructor(
    readonly program: CheckedProgram,
    readonly targets: Targets,
    readonly source: ts.SourceFile,
  ) {
    this.outline = program.outline(source.fileName);
    this.names = new Names(program, targets, source, this.outline);
    this.graph = new FileGraphBuilder(this.outline.file.fqn, source.text, this.outline.nodes);
    this.lines = new Lines(source.text);
  }

  /** Records that `owner` refers to `target` at `name`. */
  use(owner: GraphNode, target: Target, name: ts.Node, role: Role): void {
    if (target.nodes.length === 0 && target.unknown === undefined) return;
    const site = this.siteOf(name, role);
    // Reading or writing an accessor runs it.
    for (const node of target.nodes)
      this.graph.use(
        owner.id,
        node,
        node.detail === 'accessor' && (role === 'read' || role === 'write') ? this.siteOf(name, 'call') : site,
      );
    for (const unknown of [target.unknown, target.alsoUnknown])
      if (unknown !== undefined) this.graph.useUnknown(owner.id, unknown, site);
  }

  siteOf(name: ts.Node, role: Role): Site {
    const [line, column] = this.lines.at(name.getStart() + (isLiteralKey(name) ? 1 : 0));
    return [line, column, role];
  }

  rangeOf(node: ts.Node): Range {
    return this.lines.range(node.getStart(), node.end);
  }
}
