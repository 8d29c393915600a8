import { append, compareText, countLeading } from '../../core/collections.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { Role } from '../../core/graph/model.ts';
import type { ScipDocument } from '../formats/scip.ts';
import { dialectOf } from '../languages/all.ts';
import type { Syntax, UnindexedName } from '../languages/syntax.ts';
import type { Tree } from '../languages/tree.ts';
import { DEFINITION } from '../scip/documents.ts';
import { isLocal } from '../scip/symbol.ts';
import { Columns } from './columns.ts';

const MAX_QUALIFIER = 100;

/** A resolver of ours puts this symbol beside a name's others, if the name may mean something else as well. */
export const UNSURE = 'unsure';

export interface Stretch {
  start: number;
  end: number;
}

/** An occurrence of a symbol, placed by offsets in the text. */
export interface Mention extends Stretch {
  /** Empty for a meaning that is unknown. */
  symbol: string;
  isDefinition: boolean;
  /** Of a name in a string, as nothing around it tells. */
  role?: Role;
}

/** What an index says of one file's text. */
export class Mentions {
  /** In order. */
  readonly all: Mention[];
  private readonly byStart = new Map<number, Mention[]>();

  /** `hasMark` says that the file has a byte order mark before the text. */
  constructor(parts: readonly ScipDocument[], lines: Lines, tree: Tree, hasMark: boolean, syntax: Syntax) {
    const occurrences = parts
      .flatMap((part) => part.occurrences)
      .filter(({ symbol }) => symbol !== '' && !syntax.keywords?.test(symbol));
    const dialect = dialectOf(occurrences.find(({ symbol }) => !isLocal(symbol))?.symbol);
    const encoding = parts.find((part) => part.encoding)?.encoding ?? dialect.encoding;
    const columns = new Columns(lines, encoding, syntax);
    if (hasMark) columns.allowForMark(occurrences.map(({ range }) => range));
    const indexed = occurrences
      .map(({ symbol, roles, range }) => ({
        symbol: symbol === UNSURE ? '' : symbol,
        isDefinition: (roles & DEFINITION) !== 0,
        start: columns.offsetOf(range[0], range[1]),
        end: columns.offsetOf(range[2], range[3]),
      }))
      .map((mention) => {
        const name = mention.isDefinition && syntax.misplacedName?.(tree, mention.start, mention.end);
        return name ? { ...mention, start: name.start, end: name.end } : mention;
      })
      .sort(byPlace);
    const uses = syntax.falseDefinitions?.(tree);
    if (uses?.size) for (const mention of indexed) mention.isDefinition &&= !uses.has(mention.start);
    this.all = [...indexed, ...inferredMentions(syntax.unindexedNames?.(tree) ?? [], indexed, lines.text)].sort(
      byPlace,
    );
    for (const mention of this.all) append(this.byStart, mention.start, mention);
  }

  /** Those of exactly one name. */
  of({ start, end }: Stretch): Mention[] {
    return this.byStart.get(start)?.filter((mention) => mention.end === end) ?? [];
  }

  /** Those that start in a stretch of the text. */
  within({ start, end }: Stretch): Mention[] {
    return this.all.slice(this.countBefore(start), this.countBefore(end));
  }

  /** Whether a name has a mention, or is part of one, as in a module's dotted name. */
  covers({ start, end }: Stretch): boolean {
    const last = this.all[this.countBefore(start + 1) - 1];
    return this.byStart.get(last?.start ?? -1)?.some((mention) => end <= mention.end) ?? false;
  }

  private countBefore(offset: number): number {
    return countLeading(this.all, ({ start }) => start < offset);
  }
}

function byPlace(a: Mention, b: Mention): number {
  return a.start - b.start || compareText(a.symbol, b.symbol);
}

/** Mentions for the names that an indexer passes over, from what the same spelling means elsewhere in the file. */
function inferredMentions(
  unindexedNames: readonly UnindexedName[],
  indexed: readonly Mention[],
  text: string,
): Mention[] {
  const names = new Set(unindexedNames.map(({ name }) => name.text));
  const meanings = new Map<string, string>();
  const taken = new Set<number>();
  for (const mention of unindexedNames.length > 0 ? indexed : []) {
    const name = text.slice(mention.start, mention.end);
    if (!names.has(name)) continue;
    taken.add(mention.start);
    const spelling = qualifierBefore(text, mention.start) + name;
    if (isInScope(mention) && !meanings.has(spelling)) meanings.set(spelling, mention.symbol);
  }
  return unindexedNames.flatMap(({ name, isBare, isUnsure, role }) => {
    const { start, end } = name;
    const symbol = isUnsure ? undefined : meanings.get((isBare ? '' : qualifierBefore(text, start)) + name.text);
    return taken.has(start) || !(symbol ?? role) ? [] : { symbol: symbol ?? '', isDefinition: false, start, end, role };
  });
}

/** A variable, or a member where it is declared, does not tell what its name means anywhere else. */
function isInScope({ symbol, isDefinition }: Mention): boolean {
  return !isLocal(symbol) && !symbol.endsWith(')') && !(isDefinition && /#.*[^#]$/.test(symbol));
}

function qualifierBefore(text: string, offset: number): string {
  let start = offset;
  while (offset - start < MAX_QUALIFIER && /[\w.:]/.test(text[start - 1] ?? '')) start--;
  const qualifier = text.slice(start, offset);
  return /(\.|::)$/.test(qualifier) ? qualifier : '';
}
