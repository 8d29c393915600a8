import type { Range } from './model.ts';

/** Converts between offsets in a text and the lines and columns that an editor shows. */
export class Lines {
  private readonly starts = [0];

  constructor(readonly text: string) {
    if (text.includes('\r'))
      for (const lineBreak of text.matchAll(/\r\n?|\n/g)) this.starts.push(lineBreak.index + lineBreak[0].length);
    // The usual case, and several times as fast.
    else for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  at(offset: number): [line: number, column: number] {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return [low + 1, offset - (this.starts[low] as number) + 1];
  }

  range(start: number, end: number): Range {
    const [line, column] = this.at(start);
    const [endLine, endColumn] = this.at(end);
    return [line, column, endLine, endColumn];
  }

  slice([line, column, endLine, endColumn]: Range): string {
    return this.text.slice(this.offset(line, column), this.offset(endLine, endColumn));
  }

  /** A line without its indentation. Of one that is longer than `width`, the part around a column. */
  excerpt(line: number, column: number, width: number): string {
    const text = this.slice([line, 1, line + 1, 1]).trimEnd();
    const indent = text.length - text.trimStart().length;
    const start = Math.max(indent, Math.min(column - 1 - (width >> 2), text.length - width));
    const end = start + width;
    return `${start > indent ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
  }

  offset(line: number, column: number): number {
    return (this.starts[line - 1] ?? this.text.length) + column - 1;
  }
}
