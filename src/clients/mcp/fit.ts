import { counted, safe } from '../../core/wording.ts';

/** Code runs at about this many characters a token. */
export const CHARS_PER_TOKEN = 2.5;

/** The most that the gaps take of a closing line. A small budget gives them less. */
export const GAP_CHARS = 250;

const CLIPPED = '\n… cut; raise maxTokens.';

/**
 * Words a reply within its budget. Every list falls to its last level of detail before any loses an entry, and what is
 * left out is named with the arguments that get it. Every line passes through here, where its control characters are escaped.
 */
export function fitted(reply: Reply, { maxTokens, list, offset = 0 }: Fitting): string {
  const budget = Math.floor(maxTokens * CHARS_PER_TOKEN);
  const all = (reply.lists ?? []).filter(({ total }) => total > 0);
  const chosen = list === undefined ? (offset > 0 ? all.slice(0, 1) : all) : all.filter(({ name }) => name === list);
  const head = reply.head.map(safe);
  if (list !== undefined && chosen.length === 0)
    head.push(
      `No list "${safe(clip(list, 40))}" is in this reply. It has: ${all.map(({ name }) => name).join(', ') || 'none'}.`,
    );
  const closing = reply.closing === undefined ? [] : [safe(reply.closing)];
  const foot = [...(reply.notes ?? []).map(safe), ...closing];
  const parts = chosen.map((each) => new Part(each, offset, all.length > 1, chosen.length === 1));

  const fixed = sizeOf([...head, ...foot]);
  const whole = fixed + sum(parts.map((part) => part.size(0)));
  const isPartial = parts.some((part) => part.isPartial);
  // How much a list would take is known only if all of it was fetched.
  const toSeeAll = isPartial
    ? `${parts.length > 1 ? 'ask for one list, ' : ''}narrow with path or raise maxTokens`
    : `repeat with maxTokens: ${Math.ceil((whole + GAP_CHARS) / CHARS_PER_TOKEN)}${parts.length > 1 ? ', or for one list' : ''}`;
  const detailNote = (reduced: Part[]): string[] =>
    reduced.length === 0
      ? []
      : [`Left out: ${reduced.map((part) => part.lacks).join('; ')}. To see that, ${toSeeAll}.`];
  if (whole > budget || isPartial) {
    for (const part of parts) part.level = part.last;
    share(parts, budget - fixed - sizeOf(detailNote(parts.filter(({ level }) => level > 0))));
  }

  const reduced = parts.filter(({ level, count }) => level > 0 && count > 0);
  const text = [...head, ...parts.flatMap((part) => part.lines()), ...detailNote(reduced), ...foot].join('\n');
  if (text.length <= budget) return text;
  // Not even the titles fit. The closing line says whether to trust the rest, so it goes last of all.
  const end = [CLIPPED, ...closing].join('\n');
  const ending = [end, CLIPPED].find(({ length }) => length <= budget) ?? '';
  return text.slice(0, budget - ending.length).toWellFormed() + ending;
}

export interface Reply {
  head: string[];
  /** The most important first. */
  lists?: List[];
  notes?: string[];
  closing?: string;
}

export interface List<Entry = unknown> {
  /** What the argument `list` calls it. */
  name: string;
  title: string;
  total: number;
  /** From the first on. There are fewer than `total` if the rest were not fetched. */
  entries: readonly Entry[];
  /** Falling in detail. */
  levels: Level<Entry>[];
  /** Whether only its best few are wanted, so that leaving out the rest is no reason to give less detail. */
  isRanked?: boolean;
}

export interface Level<Entry> {
  /** What it leaves out of the level before it. */
  lacks?: string;
  lines(entries: readonly Entry[]): string[];
}

export interface Fitting {
  maxTokens: number;
  /** The one list to show. */
  list?: string;
  /** How many entries of that list, or else of the first, to skip. */
  offset?: number;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, Math.max(0, length - 1)).toWellFormed()}…`;
}

/** A list, and how much of it is shown. */
class Part {
  readonly entries: readonly unknown[];
  readonly last: number;
  /** Whether entries are missing whatever the budget. */
  readonly isPartial: boolean;
  level = 0;
  count: number;

  constructor(
    readonly list: List,
    private readonly offset: number,
    private readonly needsName: boolean,
    private readonly isAlone: boolean,
  ) {
    this.entries = list.entries.slice(offset);
    this.count = this.entries.length;
    this.last = list.levels.length - 1;
    this.isPartial = !list.isRanked && list.entries.length < list.total;
  }

  get isWhole(): boolean {
    return !this.isPartial && this.count === this.entries.length;
  }

  get lacks(): string {
    const missing = this.list.levels.slice(1, this.level + 1).map(({ lacks }) => lacks);
    return `${missing.join(' and ')} of list "${this.list.name}"`;
  }

  size(level = this.level, count = this.count): number {
    return sizeOf(this.lines(level, count));
  }

  lines(level = this.level, count = this.count): string[] {
    const { list, offset } = this;
    const rest = list.total - offset - count;
    const skipped = offset === 0 ? '' : offset < list.total ? `, after the first ${offset}` : `, none after ${offset}`;
    const next = [
      ...(this.needsName ? [`list: "${list.name}"`] : []),
      ...(offset + count > 0 ? [`offset: ${offset + count}`] : []),
    ];
    const how = count === 0 && this.isAlone ? 'raise maxTokens' : `repeat with ${next.join(', ')}`;
    return [
      `${list.title}${skipped}:`,
      ...(count > 0 ? (list.levels[level] as Level<unknown>).lines(this.entries.slice(0, count)) : []),
      ...(rest > 0 ? [`… ${counted(rest, 'more', 'more')}: ${how}`] : []),
    ].map(safe);
  }

  /** Keeps the most entries that fit. */
  cutTo(room: number): void {
    if (this.size() <= room) return;
    let [low, high] = [0, this.count - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.size(this.level, middle) <= room) low = middle;
      else high = middle - 1;
    }
    this.count = low;
  }
}

/** Entries come first: short lists stay whole, and long ones share the rest equally. What then remains buys detail. */
function share(parts: Part[], room: number): void {
  const least = (part: Part): number => Math.min(part.size(), part.size(part.last, 0));
  const needs = parts.map((part) => ({ part, least: least(part), most: part.size() }));
  needs.sort((a, b) => a.most - a.least - (b.most - b.least));
  let spare = room - sum(needs.map(({ least }) => least));
  for (const [at, { part, least }] of needs.entries()) {
    part.cutTo(least + Math.max(0, spare) / (needs.length - at));
    spare -= part.size() - least;
  }
  for (let hasRisen = true; hasRisen; ) {
    hasRisen = false;
    for (const part of parts.filter(({ level, isWhole }) => level > 0 && isWhole)) {
      const cost = part.size(part.level - 1) - part.size();
      if (cost > spare) continue;
      spare -= cost;
      part.level--;
      hasRisen = true;
    }
  }
}

function sizeOf(lines: string[]): number {
  return sum(lines.map(({ length }) => length + 1));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
