import type * as ts from 'typescript/ast';
import { countLeading, remembered } from '../../../core/collections.ts';
import type { Range } from '../../../core/graph/model.ts';
import { componentKindOf } from '../../../workspace/files/kinds.ts';
import { type Script, scriptsIn } from '../../texts/scripts.ts';
import { SourceText } from '../source-text.ts';
import { isLiteralKey } from '../syntax.ts';
import type { Span } from './draft.ts';

interface Conversion {
  /** Its path from the root. */
  file: string;
  text: string;
  spans: Span[];
  problem?: string;
}

/** The range of scaffolding. */
export const NOWHERE: Range = [0, 0, 0, 0];

const TRAILER = '\n//# origin=';
const origins = new WeakMap<ts.SourceFile, Origin | undefined>();

/** A generated script ends in its origin, as with an inline source map, so that no edit can put the two out of step. */
export function trailerOf(conversion: Conversion): string {
  return TRAILER + Buffer.from(JSON.stringify(conversion)).toString('base64');
}

/** Undefined for a script that is no component's. */
export function originOf(source: ts.SourceFile, file: string): Origin | undefined {
  if (!componentKindOf(file)) return undefined;
  return remembered(origins, source, () => {
    const encoded = source.text.slice(source.text.lastIndexOf(TRAILER) + TRAILER.length);
    return new Origin(JSON.parse(Buffer.from(encoded, 'base64').toString()));
  });
}

/** Leads from the script that was generated for a component back to the component's own text. */
export class Origin extends SourceText {
  readonly file: string;
  readonly problem?: string;
  /** In the order of the generated text. */
  private readonly spans: Span[];
  private readonly echoes: Span[];
  private readonly scripts: Script[];
  /** For each character of the original, whether the generated text has it. */
  private readonly copied: Uint8Array;

  constructor({ file, text, spans, problem }: Conversion) {
    super(text);
    this.file = file;
    this.problem = problem;
    spans.sort((a, b) => a[0] - b[0]);
    this.spans = spans.filter(([, length, , isEcho]) => length > 0 && !isEcho);
    this.echoes = spans.filter(([, , , isEcho]) => isEcho);
    this.scripts = scriptsIn(file, text);
    this.copied = new Uint8Array(text.length);
    for (const [, length, original] of this.spans) this.copied.fill(1, original, original + length);
  }

  override range(start: number, end: number): Range {
    const stretch = this.stretch(start, end);
    return stretch ? super.range(...stretch) : NOWHERE;
  }

  override slice(start: number, end: number): string {
    return super.slice(...(this.stretch(start, end) ?? [0, 0]));
  }

  override trivia(start: number, end: number): string {
    return piecesOf(this.spans, start, end)
      .map((piece) => this.text.slice(...piece))
      .join('');
  }

  override excerpt(start: number, end: number, limit: number): string {
    return super.excerpt(...(this.stretch(start, end) ?? [0, 0]), limit);
  }

  /** The line of a place in the generated text, or of what was last copied before it. */
  lineNear(offset: number): number {
    return this.lines.at(piecesOf(this.spans, 0, offset + 1).at(-1)?.[1] ?? 0)[0];
  }

  /** Whether the author wrote any of a node. */
  hasWritten(node: ts.Node): boolean {
    return this.offsetIn(this.spans, node.getStart(), node.end) !== undefined;
  }

  /** Whether the author wrote the character at an offset. */
  isWrittenAt(offset: number): boolean {
    return this.offsetIn(this.spans, offset, offset + 1) !== undefined;
  }

  /** Whether the author wrote a name or token. Its end decides, as Vue's `@save` becomes `onSave`. */
  isWritten(name: ts.Node): boolean {
    return this.isWrittenAt(lastOf(name));
  }

  /** The offset in the original at which a name ends, which is the same for its echoes. */
  placeOf(name: ts.Node): number | undefined {
    const last = lastOf(name);
    return this.offsetIn(this.spans, last, last + 1) ?? this.offsetIn(this.echoes, last, last + 1);
  }

  /** Whether a node ends in one of the component's scripts, and not in its template or in scaffolding. */
  isInScript(node: ts.Node): boolean {
    const place = this.placeOf(node) ?? -1;
    return this.scripts.some(({ start, end }) => start <= place && place < end);
  }

  /** Whether an expression is all of the name in a tag that has become scaffolding, and in which. */
  tagAt(node: ts.Node): 'opening' | 'closing' | undefined {
    const [start, end] = this.stretch(node.getStart(), node.end) ?? [0, 0];
    if (start === 0 || this.copied[start - 1] || /[\w$.-]/.test(this.text[end] ?? '')) return undefined;
    return this.text[start - 1] === '<' ? 'opening' : this.text.startsWith('</', start - 2) ? 'closing' : undefined;
  }

  /** From the first to the last character of the original that a part of the generated text has. */
  private stretch(start: number, end: number): [number, number] | undefined {
    const pieces = piecesOf(this.spans, start, end);
    return pieces[0] && pieces.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
  }

  private offsetIn(spans: Span[], start: number, end: number): number | undefined {
    const span = spans[firstAfter(spans, start)];
    return span && span[0] < end ? span[2] + Math.max(0, start - span[0]) : undefined;
  }
}

function lastOf(name: ts.Node): number {
  return name.end - (isLiteralKey(name) ? 2 : 1);
}

function firstAfter(spans: Span[], offset: number): number {
  return countLeading(spans, ([generated, length]) => generated + length <= offset);
}

/** The stretches of the original that a part of the generated text has. */
function piecesOf(spans: Span[], start: number, end: number): [number, number][] {
  const pieces: [number, number][] = [];
  for (let at = firstAfter(spans, start); start < end && (spans[at]?.[0] ?? end) < end; at++) {
    const [generated, length, original] = spans[at] as Span;
    pieces.push([original + Math.max(0, start - generated), original + Math.min(length, end - generated)]);
  }
  return pieces;
}
