import { invalid, type Row, row } from './fields.ts';
import { headerOf, type SotSection, sectionNames, sectionStart } from './format.ts';

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;

/** The lists of a file that we wrote. JSON has no raw line break inside a string, so lines can be found unparsed. */
export function splitSections(bytes: Buffer): Record<SotSection, RowList> {
  // From the end, as the long lists come first.
  let end = bytes.lastIndexOf('\n],\n');
  const hasTexts = bytes.toString('utf8', 0, headerOf(true).length) === headerOf(true);
  const lists = sectionNames(hasTexts)
    .toReversed()
    .map((section) => {
      const opening = `\n${sectionStart(section)}\n`;
      const start = section === 'nodes' ? headerOf(hasTexts).length - 1 : bytes.lastIndexOf(opening, end);
      if (start < 0 || end < 0) throw invalid(`"${section}" is missing`);
      const list = new RowList(bytes.subarray(start + opening.length, end + 1));
      end = start - '\n],'.length;
      return [section, list];
    });
  return { texts: new RowList(Buffer.alloc(0)), ...Object.fromEntries(lists) };
}

/** Where each value of one key is, as a hash table in flat arrays. */
interface KeyIndex {
  offsets: number[];
  hashes: number[];
  /** The last entry of each bucket, and the one before each entry. -1 ends a chain. */
  buckets: Int32Array;
  previous: Int32Array;
}

/** JSON objects, one a line, which are parsed only when a look-up finds them. */
export class RowList {
  private readonly parsed = new Map<number, Row>();
  private readonly indexes = new Map<string, KeyIndex>();

  constructor(private readonly bytes: Buffer) {}

  all(): Row[] {
    const rows: Row[] = [];
    for (let start = 0; start < this.bytes.length; start = this.endOf(start) + 1) rows.push(this.rowAt(start));
    return rows;
  }

  /** The rows that open with these keys and values, by which the list must be sorted. */
  startingWith(fields: Record<string, string>): Row[] {
    const { bytes } = this;
    const prefix = Buffer.from(JSON.stringify(fields).slice(0, -1));
    const orderAt = (start: number): number =>
      bytes.compare(prefix, 0, prefix.length, start, Math.min(start + prefix.length, bytes.length));
    let [low, high] = [0, bytes.length];
    while (low < high) {
      const start = Math.max(low, this.startOf((low + high) >>> 1));
      if (orderAt(start) < 0) low = this.endOf(start) + 1;
      else high = start;
    }
    const rows: Row[] = [];
    for (; low < bytes.length && orderAt(low) === 0; low = this.endOf(low) + 1) rows.push(this.rowAt(low));
    return rows;
  }

  /** The rows in which a key has this value. The first look-up by a key passes over the whole list. */
  where(key: string, value: string): Row[] {
    const index = this.indexes.get(key) ?? this.indexBy(key);
    this.indexes.set(key, index);
    const { offsets, hashes, buckets, previous } = index;
    const hash = hashAt(Buffer.from(JSON.stringify(value)), 1);
    const rows: Row[] = [];
    for (let entry = buckets[hash % buckets.length] as number; entry >= 0; entry = previous[entry] as number) {
      if (hashes[entry] === hash) rows.push(this.rowAt(this.startOf(offsets[entry] as number)));
    }
    return rows.filter((found) => found[key] === value).reverse();
  }

  private indexBy(key: string): KeyIndex {
    const { bytes } = this;
    const label = Buffer.from(`"${key}":"`);
    const offsets: number[] = [];
    for (let at = bytes.indexOf(label); at >= 0; at = bytes.indexOf(label, at + label.length)) offsets.push(at);
    const hashes = offsets.map((at) => hashAt(bytes, at + label.length));
    const buckets = new Int32Array(offsets.length + 1).fill(-1);
    const previous = new Int32Array(offsets.length);
    hashes.forEach((hash, entry) => {
      previous[entry] = buckets[hash % buckets.length] as number;
      buckets[hash % buckets.length] = entry;
    });
    return { offsets, hashes, buckets, previous };
  }

  private rowAt(start: number): Row {
    let found = this.parsed.get(start);
    if (!found) {
      const end = this.endOf(start);
      found = row(parse(this.bytes.toString('utf8', start, this.bytes[end - 1] === COMMA ? end - 1 : end)), 'a line');
      this.parsed.set(start, found);
    }
    return found;
  }

  private startOf(offset: number): number {
    return offset === 0 ? 0 : this.bytes.lastIndexOf(NEWLINE, offset - 1) + 1;
  }

  private endOf(start: number): number {
    const end = this.bytes.indexOf(NEWLINE, start);
    return end < 0 ? this.bytes.length : end;
  }
}

/** FNV-1a of the bytes up to the next quote, cut to a small integer. */
function hashAt(bytes: Buffer, start: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < bytes.length && bytes[at] !== QUOTE; at++)
    hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return hash >>> 2;
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw invalid('a line is not JSON');
  }
}
