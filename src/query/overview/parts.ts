import { compareText, groupBy } from '../../core/collections.ts';
import { joined, sharedFolder } from '../../core/paths.ts';

/** A folder that weighs more than this share of the whole is shown by its own parts. */
const MAX_SHARE = 0.2;
/** And one above this is, however many those are. */
const MOST = 0.7;
/** Otherwise, dividing a folder may push no more than this share out of view. */
const MAX_LOSS = 0.08;

export interface Group {
  path: string;
  files: string[];
  weight: number;
  isFolder: boolean;
}

/** Divides a folder's files into groups of which few hold much of it, the heaviest first. `shown` is how many will be listed. */
export function groupsOf(files: readonly string[], weightOf: (file: string) => number, shown: number): Group[] {
  const groupOf = (path: string, own: string[], isFolder: boolean): Group => ({
    path,
    files: own,
    weight: own.reduce((sum, file) => sum + weightOf(file), 0),
    isFolder,
  });
  /** A folder's own files are one group, unless `mayListFiles` and they are most of it. */
  const divided = ({ path, files }: Group, mayListFiles: boolean): Group[] => {
    const start = path === '' ? 0 : path.length + 1;
    const nameOf = (file: string): string =>
      file.includes('/', start) ? file.slice(start, file.indexOf('/', start)) : '*';
    return [...groupBy(files, nameOf)].flatMap(([name, own]) =>
      own.length === 1 || (name === '*' && mayListFiles && 2 * own.length > files.length)
        ? own.map((file) => groupOf(file, [file], false))
        : groupOf(name === '*' ? joined(path, name) : sharedFolder(own), own, name !== '*'),
    );
  };
  const inView = (groups: readonly Group[]): number =>
    groups.slice(0, shown).reduce((sum, { weight }) => sum + weight, 0);

  const whole = groupOf(sharedFolder(files), [...files], true);
  let groups = divided(whole, true).sort(byWeight);
  for (const kept = new Set<Group>(); ; ) {
    const next = groups.find((group) => group.isFolder && !kept.has(group));
    if (!next || next.weight <= MAX_SHARE * whole.weight) return groups;
    const isMost = next.weight > MOST * whole.weight;
    const finer = [...groups.filter((group) => group !== next), ...divided(next, isMost)].sort(byWeight);
    const isWorthIt =
      finer.length > groups.length && (isMost || inView(groups) - inView(finer) < MAX_LOSS * whole.weight);
    if (isWorthIt) groups = finer;
    else kept.add(next);
  }
}

function byWeight(a: Group, b: Group): number {
  return b.weight - a.weight || compareText(a.path, b.path);
}
