import { Lines } from '../../core/graph/lines.ts';
import type { Range } from '../../core/graph/model.ts';
import { excerpt } from '../text.ts';

/** A file as its author wrote it. It is asked by the offsets of the compiler's text, which differs only for a component. */
export class SourceText {
  readonly lines: Lines;

  constructor(readonly text: string) {
    this.lines = new Lines(text);
  }

  range(start: number, end: number): Range {
    return this.lines.range(start, end);
  }

  slice(start: number, end: number): string {
    return this.text.slice(start, end);
  }

  /** The comments and space before a node. */
  trivia(start: number, end: number): string {
    return this.text.slice(start, end);
  }

  excerpt(start: number, end: number, limit: number): string {
    return excerpt(this.text, start, end, limit);
  }
}
