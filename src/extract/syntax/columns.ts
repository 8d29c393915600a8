import { countLeading, remembered } from '../../core/collections.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { Syntax } from '../languages/syntax.ts';
import { columnsOf, type Encoding } from '../scip/documents.ts';

const MARK_WIDTH: Record<Encoding, number> = { utf8: 3, utf16: 1, utf32: 1 };

/** Turns an indexer's lines and columns, which count from 0, into offsets in a text. */
export class Columns {
  private readonly tables = new Map<number, number[] | undefined>();
  private markWidth = 0;

  constructor(
    private readonly lines: Lines,
    private readonly encoding: Encoding,
    private readonly syntax: Syntax,
  ) {}

  /** Some indexers count a byte order mark and some do not, which shows in the words that their ranges would split. */
  allowForMark(ranges: readonly (readonly number[])[]): void {
    const columns = ranges.flatMap(([line, start = 0, endLine, end = 0]) =>
      line === 0 && endLine === 0 ? [start, end] : [],
    );
    const splitsWith = (width: number): number => {
      this.markWidth = width;
      const offsets = columns.map((column) => this.offsetOf(0, column));
      return offsets.filter((at) => at > 0 && /\w\w/.test(this.lines.text.slice(at - 1, at + 1))).length;
    };
    const width = MARK_WIDTH[this.encoding];
    this.markWidth = splitsWith(width) <= splitsWith(0) ? width : 0;
  }

  offsetOf(line: number, given: number): number {
    const column = Math.max(0, line === 0 ? given - this.markWidth : given);
    const table = remembered(this.tables, line, () => this.tableOf(this.lines.slice([line + 1, 1, line + 2, 1])));
    return this.lines.offset(line + 1, 1 + (table ? countLeading(table, (each) => each < column) : column));
  }

  private tableOf(text: string): number[] | undefined {
    return columnsOf(text, this.encoding)?.slice(0, -1) ?? this.syntax.columns?.(text);
  }
}
