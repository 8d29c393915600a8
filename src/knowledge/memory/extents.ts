import { diffArrays } from 'diff';
import { append, countLeading, remembered } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { Hunk } from '../../workspace/git/log.ts';

/** Texts that differ in more lines have too little in common to follow a declaration by. */
const MAX_EDITS = 2000;
const WORD = /[\p{L}\p{N}_]+/gu;

/** The lines of a declaration in one version of its file. */
export interface Extent {
  id: NodeId;
  name: string;
  /** That of its name. */
  line: number;
  start: number;
  end: number;
  column: number;
}

/** A hunk as it is met from one version, on the way to the other. */
interface Edit {
  here: Hunk['before'];
  there: Hunk['before'];
  /** How far it and those before it move the lines that follow. */
  shift: number;
}

export function extentsOf(nodes: readonly GraphNode[]): Extent[] {
  return nodes.flatMap(({ id, name, range, span }) =>
    span ? { id, name, line: (range ?? span)[0], start: span[0], end: span[2], column: span[1] } : [],
  );
}

/**
 * Follows declarations from one version of a file into the one `towards` which the hunks lead. It needs no compiler,
 * so it reaches commits that were never indexed. A declaration is `lost` if the other version does not have it.
 */
export function follow(
  extents: readonly Extent[],
  hunks: readonly Hunk[],
  towards: keyof Hunk,
): { extents: Extent[]; changed: NodeId[]; lost: NodeId[] } {
  const edits = new Edits(hunks, towards);
  const result = { extents: [] as Extent[], changed: [] as NodeId[], lost: [] as NodeId[] };
  for (const extent of extents) {
    const found = edits.counterpart(extent);
    if (found) result.extents.push(found);
    if (!found) result.lost.push(extent.id);
    else if (edits.touch(extent)) result.changed.push(extent.id);
  }
  return result;
}

/** Nothing, if they are too far apart. */
export function hunksBetween(before: string, after: string): Hunk[] | undefined {
  const [old, current] = [before, after].map((text) => text.replace(/^\uFEFF/, '').split(/\r?\n/)) as [
    string[],
    string[],
  ];
  const parts = diffArrays(old, current, { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  const at = { before: 1, after: 1 };
  for (const [place, { added, removed, value }] of parts.entries()) {
    const last = parts[place - 1];
    if ((added || removed) && !(last?.added || last?.removed))
      hunks.push({ before: { start: at.before, lines: [] }, after: { start: at.after, lines: [] } });
    if (added || removed) (hunks.at(-1) as Hunk)[added ? 'after' : 'before'].lines = value;
    if (!added) at.before += value.length;
    if (!removed) at.after += value.length;
  }
  return hunks;
}

/** The hunks of one file. A generated one may have thousands, and as many declarations, so nothing here scans them. */
class Edits {
  private readonly all: Edit[];
  private readonly finders = new Map<Edit | 'anywhere', LineFinder>();

  constructor(hunks: readonly Hunk[], towards: keyof Hunk) {
    let shift = 0;
    this.all = hunks.map((hunk) => {
      const [here, there] = [hunk[towards === 'before' ? 'after' : 'before'], hunk[towards]];
      shift += there.lines.length - here.lines.length;
      return { here, there, shift };
    });
  }

  counterpart(extent: Extent): Extent | undefined {
    const { name, line, start, end } = extent;
    const own = this.all[this.lastUpTo(line)];
    if (!own || !holds(own, line)) {
      const [first, last] = [this.across(start, 'start'), this.across(end, 'end')];
      return { ...extent, line: this.across(line, 'start'), start: first, end: last };
    }
    // The line with its name was rewritten, or it stands elsewhere in the other version.
    const text = own.here.lines[line - own.here.start] as string;
    const near = this.finderIn(own).same(text) ?? this.finderIn(own).naming(name);
    const found = near ?? this.finderIn('anywhere').same(text);
    if (found === undefined) return undefined;
    const last = near === undefined || holds(own, end) ? found + end - line : this.across(end, 'end');
    return { ...extent, line: found, start: found + start - line, end: Math.max(found, last) };
  }

  touch(extent: Extent): boolean {
    const last = this.lastUpTo(extent.end);
    return [this.all[last], this.all[last + 1]].some((edit) => edit && touches(edit, extent));
  }

  /** A line that was replaced goes to that edge of its replacement. */
  private across(line: number, edge: 'start' | 'end'): number {
    const edit = this.all[this.lastUpTo(line)];
    if (!edit || !holds(edit, line)) return line + (edit?.shift ?? 0);
    return edge === 'start' ? edit.there.start : edit.there.start + edit.there.lines.length - 1;
  }

  /** The index of the last one that starts on or before a line. */
  private lastUpTo(line: number): number {
    return countLeading(this.all, ({ here }) => here.start <= line) - 1;
  }

  private finderIn(where: Edit | 'anywhere'): LineFinder {
    return remembered(this.finders, where, () => new LineFinder(where === 'anywhere' ? this.all : [where]));
  }
}

/** Gives the first fitting line among those that some edits have in the other version. */
class LineFinder {
  private readonly lines: { line: number; text: string }[];
  private readonly byText: Map<string, number>;
  private byWord: Map<string, LineFinder['lines']> | undefined;

  constructor(edits: readonly Edit[]) {
    this.lines = edits.flatMap(({ there }) => there.lines.map((text, at) => ({ line: there.start + at, text })));
    this.byText = new Map(this.lines.toReversed().map(({ line, text }) => [text.trim(), line]));
  }

  same(text: string): number | undefined {
    return this.byText.get(text.trim());
  }

  naming(name: string): number | undefined {
    const [longest] = name.match(WORD)?.sort((a, b) => b.length - a.length) ?? [];
    const candidates = longest === undefined ? this.lines : this.withWord(longest);
    const pattern = new RegExp(`(?<![\\w$.])${name.replace(/[^\p{L}\p{N}_]/gu, '.')}(?![\\w$])`, 'u');
    return candidates.find(({ text }) => pattern.test(text))?.line;
  }

  private withWord(word: string): LineFinder['lines'] {
    if (!this.byWord) {
      this.byWord = new Map();
      for (const line of this.lines) for (const each of new Set(line.text.match(WORD))) append(this.byWord, each, line);
    }
    return this.byWord.get(word) ?? [];
  }
}

function holds({ here }: Edit, line: number): boolean {
  return line >= here.start && line < here.start + here.lines.length;
}

function touches({ here, there }: Edit, { start, end, column }: Extent): boolean {
  // Where no brace ends a body, deeper lines right after it were its last.
  const isTail = here.start === end + 1 && (there.lines[0]?.search(/\S/) ?? 0) >= column;
  return isTail || (here.start <= end && here.start + here.lines.length > start);
}
