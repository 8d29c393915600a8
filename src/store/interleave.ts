/** A snapshot, as far as its place among commits goes. */
export interface OnCommit {
  /** What was checked out when it was made. */
  commit: string | null;
  /** The commits whose code is exactly its own. */
  cleanCommits: readonly string[];
}

/**
 * Puts the snapshots of past commits among those of a folder. Dates cannot order them, as a commit may be pulled long after it
 * was made, so each goes before the first of the folder's that was made on it or on a later one. The result ends with the
 * folder's last, and repeats one that held again after other commits. With `isNewest`, no commit can be later than that.
 * `isMadeLater` tells whether a snapshot was made after the commits were indexed.
 */
export function interleave<Item extends OnCommit>(
  own: readonly Item[],
  past: readonly Item[],
  { isNewest, isMadeLater }: { isNewest: boolean; isMadeLater: (item: Item) => boolean },
): Item[] {
  const ends = new Map(past.flatMap(({ cleanCommits }, at) => cleanCommits.map((id) => [id, at + 1])));
  const endOf = (id: string | null): number => ends.get(id ?? '') ?? 0;
  const all: Item[] = [];
  let taken = 0;
  const takeUpTo = (end: number): void => {
    while (taken < end) all.push(past[taken++] as Item);
  };
  for (const item of own) {
    // The snapshot that was made on the last of them may have been pruned.
    takeUpTo(endOf(item.commit) || (isMadeLater(item) ? past.length : 0));
    all.push(item);
    const last = isNewest && item === own.at(-1) ? past.length : Math.max(0, ...item.cleanCommits.map(endOf));
    if (last <= taken) continue;
    takeUpTo(last);
    all.push(item);
  }
  return all;
}
