import path from 'node:path';
import { append, compareText, countLeading, remembered } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { Range } from '../../core/graph/model.ts';
import type { Occurrence, ScipDocument, ScipIndex, ScipRange } from '../formats/scip.ts';
import { dialectOf } from '../languages/all.ts';
import type { Dialect } from '../languages/dialect.ts';
import { withoutMark } from '../text.ts';
import { isLocal } from './symbol.ts';

export const DEFINITION = 1;
export const IMPORT = 2;
export const WRITE = 4;

export type Encoding = NonNullable<ScipDocument['encoding']>;

/** One file of an index: its documents merged, its occurrences in order, and its positions in the graph's units. */
export class Document {
  readonly occurrences: Occurrence[];
  readonly dialect: Dialect;
  readonly text: string | undefined;
  private readonly lines: string[] | undefined;
  private readonly encoding: Encoding;
  private readonly tables = new Map<number, number[] | undefined>();

  constructor(
    readonly path: string,
    parts: readonly ScipDocument[],
    gaps: Gap[],
  ) {
    this.occurrences = parts.flatMap(({ occurrences }) =>
      occurrences.filter(({ symbol }) => symbol !== '' && !isLocal(symbol)),
    );
    this.occurrences.sort(
      (a, b) =>
        compareStarts(a.range, b.range) ||
        (b.roles & DEFINITION) - (a.roles & DEFINITION) ||
        compareText(a.symbol, b.symbol),
    );
    this.dialect = dialectOf(this.occurrences[0]?.symbol);
    this.encoding = parts.find(({ encoding }) => encoding)?.encoding ?? this.dialect.encoding;
    const text = parts.find((part) => part.text !== undefined)?.text;
    this.lines = text?.split(/\r\n?|\n/);
    if (text !== undefined && !this.matchesText()) {
      gaps.push({
        code: 'source_mismatch',
        file: path,
        message: `${path} has changed since the index was made, so its text is not stored.`,
      });
      this.lines = undefined;
    }
    this.text = this.lines && text && withoutMark(text);
  }

  range([line, column, endLine, endColumn]: ScipRange): Range {
    return [line + 1, this.column(line, column), endLine + 1, this.column(endLine, endColumn)];
  }

  /** From 1, in UTF-16 units. Without the text, the index's own count is the best there is. */
  column(line: number, column: number): number {
    const text = this.lines?.[line];
    if (text === undefined) return column + 1;
    const units = this.unitsBefore(line, text, column);
    // Editors do not count a byte-order mark.
    return (line === 0 && text.startsWith('\uFEFF') ? Math.max(0, units - 1) : units) + 1;
  }

  /** A range's text, and that of its line before and after it. */
  around([line, column, , endColumn]: ScipRange): { before: string; name: string; after: string } | undefined {
    const text = this.lines?.[line];
    if (text === undefined) return undefined;
    const [start, end] = [this.unitsBefore(line, text, column), this.unitsBefore(line, text, endColumn)];
    return {
      before: text.slice(Math.max(0, start - 200), start),
      name: text.slice(start, end),
      after: text.slice(end, end + 200),
    };
  }

  /** A column of the index, from 0, in UTF-16 units. One past the end of its line stays as far past it. */
  private unitsBefore(line: number, text: string, column: number): number {
    const table = remembered(this.tables, line, () => columnsOf(text, this.encoding));
    if (!table) return column;
    const width = table.at(-1) as number;
    return column > width ? text.length + column - width : countLeading(table, (each) => each < column);
  }

  /** Whether the lines that define things still hold their names, and nearly all that call things do. A few are aliases. */
  private matchesText(): boolean {
    const lines = this.lines?.map((line) => line.toLowerCase());
    let [references, missing] = [0, 0];
    for (const { roles, range, symbol } of this.occurrences) {
      const name = /[ /#](\w+)(?:#|\(\)\.)$/.exec(symbol.slice(-300))?.[1];
      if (name === undefined || range[3] - range[1] !== name.length) continue;
      const [line = '', wanted] = [lines?.[range[0]], name.toLowerCase()];
      // From its column first, as a bundle is one long line.
      const isThere = line.lastIndexOf(wanted, range[1]) >= 0 || line.includes(wanted);
      if (roles & DEFINITION && !isThere) return false;
      // `self`, `parent` and `super` refer to a type too.
      if (!symbol.endsWith('#') || !/^.{4,6}$/.test(name))
        [references, missing] = [references + 1, missing + Number(!isThere)];
    }
    return missing <= references / 10;
  }
}

/** The files of an index in order of path, each with the documents that describe it. */
export function documentsOf(index: ScipIndex, gaps: Gap[]): { document: Document; parts: ScipDocument[] }[] {
  const byPath = new Map<string, ScipDocument[]>();
  let outside = 0;
  for (const document of index.documents) {
    const file = path.posix.normalize(document.path.replaceAll('\\', '/')).toWellFormed();
    if (/^(\/|\.\.?(\/|$)|[A-Za-z]:\/)|\/$/.test(file) || file.length > 4096) outside++;
    else append(byPath, file, document);
  }
  // Their paths are left out of the message, as they tell of the machine that made the index.
  if (outside > 0)
    gaps.push({
      code: 'outside_root',
      message: `${outside} of the index's files ${outside === 1 ? 'lies' : 'lie'} outside the project, and ${outside === 1 ? 'is' : 'are'} left out.`,
    });
  return [...byPath.keys()].sort().map((file) => {
    const parts = byPath.get(file) as ScipDocument[];
    return { document: new Document(file, parts, gaps), parts };
  });
}

export function compareStarts(a: readonly number[], b: readonly number[]): number {
  return (a[0] as number) - (b[0] as number) || (a[1] as number) - (b[1] as number);
}

/** An indexer's column for each UTF-16 unit of a line, and then for its end, unless they are the same. */
export function columnsOf(text: string, encoding: Encoding): number[] | undefined {
  if (encoding === 'utf16' || !/[^\0-\x7f]/.test(text)) return undefined;
  const table: number[] = [];
  let column = 0;
  for (const character of text) {
    table.push(column);
    if (character.length > 1) table.push(column);
    column += encoding === 'utf8' ? Buffer.byteLength(character) : 1;
  }
  table.push(column);
  return table;
}
