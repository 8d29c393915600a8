import { compareText, remembered } from '../../core/collections.ts';
import type { Site } from '../../core/generated/answers.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { fatesOfLines } from '../../core/line-fates.ts';
import type { Comparison } from '../diff.ts';
import type { AffectedNode } from '../impact/affected.ts';
import { doubtsAbout, type UserDoubts } from '../possible/possible.ts';
import type { Place } from '../possible/subject.ts';
import { unknownUses } from '../possible/unknown.ts';
import { isMember, sitesIn } from '../symbols.ts';
import type { Sides } from './side.ts';

type Spot = Pick<Site, 'file' | 'line' | 'column'>;

/** Finds what a change has left behind: the places that still name something that it took away. */
export class Leftovers {
  /** By file, the lines that stand for each old one. */
  private readonly successors = new Map<string, Promise<number[][]>>();

  constructor(
    private readonly sides: Sides,
    private readonly comparison: Comparison,
  ) {}

  /** The references that have no target any more, each with the one that it had. `former` are the walk's former users. */
  async broken(former: readonly AffectedNode[]): Promise<{ site: Site; target: GraphNode }[]> {
    const { to } = this.sides;
    const { dependencies, unresolved, declarations } = this.comparison;
    const gone = new Set(
      declarations.flatMap(({ change, symbol, previous }) =>
        change === 'removed' ? symbol.id : previous && previous.id !== symbol.id ? previous.id : [],
      ),
    );
    // A member that is still there was lost with the type of what holds it, and the reference may well hold.
    const isLost = (node: GraphNode): boolean => node.file !== null && (gone.has(node.id) || !isMember(node));
    const lost = new Map(
      dependencies.flatMap(({ change, from, to }) =>
        change === 'removed' && isLost(to) ? [[`${from.file} ${to.name}`, to]] : [],
      ),
    );
    const dangling = unresolved.flatMap(({ node, name, sites }) => {
      const target = lost.get(`${node.file} ${name}`);
      return target ? sitesIn(node.file, sites).map((site) => ({ site, target })) : [];
    });
    const unknown = new Set(unresolved.flatMap(({ node, sites }) => sitesIn(node.file, sites).map(keyOf)));
    const ofFormer = former.map(async ({ symbol, cause, steps: [step] }) => {
      const target = cause?.symbol;
      if (!step || !target || step.to.id !== target.id || !isLost(target)) return [];
      const [uses, lines] = await Promise.all([
        to.loaders.links(symbol.id, 'uses', 'out'),
        to.loaders.lines(symbol.file),
      ]);
      const resolved = new Set(uses.flatMap(({ sites }) => sitesIn(symbol.file, sites).map(keyOf)));
      // Some references, as to a fixture that every test gets, are written nowhere.
      const isWritten = ({ line, column }: Site): boolean =>
        target.kind === 'File' || lines?.text.startsWith(target.name, lines.offset(line, column)) === true;
      // After a dot, a name that is new to the file may be that of anything.
      const isMeant = ({ line, column }: Site): boolean =>
        step.type === 'used' ||
        target.kind === 'File' ||
        lost.has(`${symbol.file} ${target.name}`) ||
        (!isMember(target) && lines?.text[lines.offset(line, column) - 1] !== '.');
      return step.sites
        .filter(isMeant)
        .filter((site) => !resolved.has(keyOf(site)) && (unknown.has(keyOf(site)) || isWritten(site)))
        .map((site) => ({ site, target }));
    });
    const all = [...dangling, ...(await Promise.all(ofFormer)).flat()];
    return [...new Map(all.map((each) => [keyOf(each.site), each])).values()].sort((a, b) => bySpot(a.site, b.site));
  }

  /** The doubts about the users of removed declarations, with the possible uses that are still there. */
  async doubts(removed: readonly GraphNode[]): Promise<UserDoubts> {
    const { possible, gaps, harmless } = await doubtsAbout(this.sides.from.wired, removed);
    const unresolved = await unknownUses(this.sides.to.view.reader, removed, Promise.resolve(new Set()));
    const named = possible.filter(
      ({ target, file, line }) =>
        !(file === target.file && line >= (target.span?.[0] ?? 0) && line <= (target.span?.[2] ?? 0)),
    );
    const kept = await Promise.all(named.map((place) => this.follow<Place>(place, place.target.name)));
    return { possible: kept.flatMap((place) => place ?? []), unresolved, gaps, harmless };
  }

  /** Where an old place is now, if its line is as it was, or was rewritten and still has a word that it had. */
  async follow<Where extends Spot>(place: Where, word: string): Promise<Where | undefined> {
    const file = this.comparison.movedFiles.get(place.file) ?? place.file;
    const [before, after] = await Promise.all([
      this.sides.from.loaders.lines(place.file),
      this.sides.to.loaders.lines(file),
    ]);
    if (!before || !after) return undefined;
    const successors = await remembered(this.successors, place.file, async () => successorsOf(before.text, after.text));
    const old = before.slice([place.line, 1, place.line + 1, 1]);
    for (const at of successors[place.line - 1] ?? []) {
      const line = at + 1;
      const text = after.slice([line, 1, line + 1, 1]);
      const isKept = text.trim() === old.trim() || (word !== '' && old.includes(word) && text.includes(word));
      if (isKept)
        return { ...place, file, line, column: Math.max(1, place.column + text.search(/\S/) - old.search(/\S/)) };
    }
    return undefined;
  }
}

export function bySpot(a: Spot, b: Spot): number {
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column;
}

export function keyOf({ file, line, column }: Spot): string {
  return `${file}:${line}:${column}`;
}

/** For each line of a text, its place in the next, or those of the lines that replaced it. They count from 0. */
function successorsOf(before: string, after: string): number[][] {
  const [old, current] = [before, after].map((text) => text.split(/\r\n?|\n/)) as [string[], string[]];
  const fates = fatesOfLines(old, current);
  if (fates) return fates.map(({ successors }) => successors);
  return Array(old.length).fill([...current.keys()]);
}
