import { remembered } from '../../core/collections.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { Identity, Range } from '../../core/graph/model.ts';
import type { ScipDocument, SymbolInformation } from '../formats/scip.ts';
import { entryFor, type Form, type Syntax } from '../languages/syntax.ts';
import type { Node, Tree } from '../languages/tree.ts';
import { withoutMark } from '../text.ts';
import { Mentions } from './mentions.ts';

/** A file to be mapped. */
export interface SourceFile {
  /** From the root. */
  path: string;
  /** With its byte order mark, if it has one. */
  text: string;
  /** The package, module or crate that it is part of. The root's folder is empty. */
  module: { folder: string; name: string };
  /** What the index has on it. Without any, its declarations are known and what its names refer to is not. */
  documents: readonly ScipDocument[];
  /** What symbols are called when the index is read without its sources, so that a node is the same one either way. */
  identities?: ReadonlyMap<string, Identity>;
}

/** A file with its syntax tree and its index. Those are large, so none is kept from one pass to the next. */
export class Source {
  readonly lines: Lines;
  readonly tree: Tree;
  readonly mentions: Mentions;
  readonly isIndexed: boolean;
  private readonly forms = new Map<Node, Form | undefined>();

  constructor(
    readonly file: SourceFile,
    readonly syntax: Syntax,
    parse: (text: string) => Tree,
  ) {
    const text = withoutMark(file.text);
    this.lines = new Lines(text);
    this.tree = parse(text);
    this.mentions = new Mentions(file.documents, this.lines, this.tree, text !== file.text, syntax);
    this.isIndexed = file.documents.length > 0;
  }

  formOf(node: Node): Form | undefined {
    return remembered(this.forms, node, () => entryFor(this.syntax.forms, node));
  }

  /** What the declaration that a name refers to is called. */
  declaredName(name: Node): string {
    return this.syntax.declaredName?.(name) ?? name.text;
  }

  symbolsOf(name: Node): string[] {
    return this.mentions.of(name).map(({ symbol }) => symbol);
  }

  rangeOf({ start, end }: { start: number; end: number }): Range {
    return this.lines.range(start, end);
  }

  informations(): Map<string, SymbolInformation> {
    return new Map(this.file.documents.flatMap(({ symbols }) => symbols.map((each) => [each.symbol, each] as const)));
  }
}

/** Tells a node from the others of its file, in any parse of it. */
export function placeOf({ start, end, type }: Node): string {
  return `${start} ${end} ${type}`;
}
