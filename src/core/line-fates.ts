import { diffArrays } from 'diff';

/** Texts that differ in more lines have too little in common to follow a line by. */
const MAX_EDITS = 2000;

/** The lines of the next text that stand for an old one, counted from 0. */
export interface LineFate {
  /** The same line, or all those that took the place of the stretch that it was in. */
  successors: number[];
  /** If it is gone, its place in that stretch. */
  goneAt?: number;
}

/** One for each line of a text. Nothing, if the next differs too much. */
export function fatesOfLines(before: string[], after: string[]): LineFate[] | undefined {
  let next = 0;
  return diffArrays(before, after, { maxEditLength: MAX_EDITS })?.flatMap(({ added, removed, value }, at, parts) => {
    const first = next;
    if (!removed) next += value.length;
    const replacing =
      removed && parts[at + 1]?.added ? (parts[at + 1]?.value ?? []).map((_, line) => first + line) : [];
    return added
      ? []
      : value.map(
          (_, line): LineFate => (removed ? { successors: replacing, goneAt: line } : { successors: [first + line] }),
        );
  });
}
