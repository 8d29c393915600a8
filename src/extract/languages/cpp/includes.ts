import path from 'node:path';
import { append, groupBy, remembered } from '../../../core/collections.ts';
import type { Mention } from '../../../core/graph/mentions.ts';
import { folderOf, liesIn } from '../../../core/paths.ts';
import type { ProjectFiles } from '../syntax.ts';

/** A build hands these to the compiler for every file. */
const FORCED = /(^|\/|[-_])(pch|stdafx|precomp\w*|prefix)\.\w+$/i;

export function isHeader(file: string | null): boolean {
  return !/\.(c|cc|cpp|cxx|c\+\+|cu)$/.test(file ?? '');
}

/** The files that an `#include` may mean. `written` is its path with the quotes or brackets. */
function candidatesFor(written: string, from: string, files: ProjectFiles): string[] {
  const named = written.slice(1, -1).replaceAll('\\', '/');
  const beside = path.posix.join(folderOf(from), named);
  if (written.startsWith('"') && files.has(beside)) return [beside];
  return /^["<]/.test(written) ? files.endingWith(path.posix.normalize(named).replace(/^(\.\.\/)+/, '')) : [];
}

/** The file that it is sure to mean: the one beside it, or the only one of that path, in a folder that builds search. */
export function includedFile(written: string, from: string, files: ProjectFiles): string | undefined {
  const [only, other] = candidatesFor(written, from, files);
  const named = written.slice(1, -1).replaceAll('\\', '/');
  if (only === undefined || other !== undefined) return undefined;
  if (written.startsWith('"') && only === path.posix.join(folderOf(from), named)) return only;
  const base = folderOf(`${only.slice(0, -named.length)}x`);
  // `<time.h>` is the system's, though the project has one for some platform.
  const isSearched =
    /(^|\/)inc(lude)?$/.test(base) ||
    (written.startsWith('"') && (liesIn(from, base) || /(^|\/)(src|lib)$/.test(base)));
  return only.endsWith(named) && (isSearched || (base === '' && named.includes('/'))) ? only : undefined;
}

/** Which files can be compiled together. An include that may mean several files counts for each. */
export class Includes {
  private readonly includers = new Map<string, Mention[]>();
  /** The files with an include that was not found, behind which any header may be. */
  private readonly open: ReadonlySet<string>;
  private readonly units = new Map<string, ReadonlySet<string>>();
  private readonly together = new Map<string, boolean>();
  private readonly forced: ReadonlySet<string>;

  constructor(all: readonly string[], includes: readonly Mention[]) {
    const byName = groupBy(all, (file) => path.posix.basename(file).toLowerCase());
    // Some file systems ignore case.
    const endingWith = (end: string): string[] =>
      byName
        .get(path.posix.basename(end).toLowerCase())
        ?.filter((file) => `/${file}`.toLowerCase().endsWith(`/${end.toLowerCase()}`)) ?? [];
    const files: ProjectFiles = { has: (file) => endingWith(file).includes(file), endingWith };
    const [open, included] = [new Set<string>(), new Map<string, string[]>()];
    for (const include of includes) {
      const { file, qualifier: written = '' } = include;
      const found = candidatesFor(written, file, files);
      if (found.length === 0 && !written.startsWith('<')) open.add(file);
      for (const each of found) append(this.includers, each, include);
      for (const each of found) append(included, file, each);
    }
    this.open = this.withIncluders(open);
    const forced = new Set(all.filter((file) => isHeader(file) && FORCED.test(file)));
    for (const file of forced) for (const each of included.get(file) ?? []) forced.add(each);
    this.forced = forced;
  }

  of(file: string): Mention[] {
    return this.includers.get(file) ?? [];
  }

  /** Whether some file includes both, or is one and includes the other. A header sees what was included before it. */
  shareUnit(user: string, declarer: string): boolean {
    return remembered(this.together, `${user}\0${declarer}`, () => {
      const declarers = this.unitsOf(declarer);
      return this.forced.has(declarer) || [...this.unitsOf(user)].some((unit) => declarers.has(unit));
    });
  }

  /** Whether a file is compiled with one that was not found. */
  isOpen(user: string): boolean {
    return remembered(this.together, user, () => [...this.unitsOf(user)].some((unit) => this.open.has(unit)));
  }

  private unitsOf(file: string): ReadonlySet<string> {
    return remembered(this.units, file, () => this.withIncluders([file]));
  }

  private withIncluders(files: Iterable<string>): Set<string> {
    const found = new Set(files);
    for (const each of found) for (const { file } of this.of(each)) found.add(file);
    return found;
  }
}
