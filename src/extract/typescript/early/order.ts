import { once } from '../../../core/collections.ts';
import { attempt } from '../../../core/errors.ts';
import type { NodeFact } from '../../../core/graph/model.ts';
import type { Grant, Wish } from '../../wishes.ts';
import type { Programs } from '../programs.ts';
import { Reach } from './reach.ts';

/** What the thread gives the compiler, so that questions can choose the order. */
export interface WishSource {
  /** With `waits`, it gives an open question a moment to send one. */
  next(waits: boolean): { id: number; wish: Wish } | undefined;
  grant(grant: Grant): void;
}

/** Gives the scripts that a question wishes for, and otherwise the next in line. The caller takes each out of those `left`. */
export function* inWishedOrder(
  programs: Programs,
  left: ReadonlySet<string>,
  inLine: Iterator<string>,
  wishes: WishSource,
): Generator<string> {
  const { sources, layout } = programs;
  const reach = once(() => new Reach(programs, (name) => !left.has(name)));
  const packages = layout.workspace.folders();
  // Programs are opened and closed, so each one's files stay together.
  const byProgram = (files: Iterable<string>): string[] =>
    [...new Set(files)]
      .map((file) => sources.absolute(file))
      .filter((name) => left.has(name))
      .sort((a, b) => layout.groupOf(a).index - layout.groupOf(b).index);
  const outlineOf = (name: string): [string, NodeFact[]][] => {
    const outline = attempt(() => programs.programOf(name).outline(name));
    programs.trim();
    return outline ? [[sources.relative(name), outline.nodes]] : [];
  };
  const graphsFor = (wish: Wish): string[] => {
    if (!('pointingAt' in wish)) return 'graphs' in wish ? byProgram(wish.graphs) : [];
    const found = attempt(() => wish.pointingAt.flatMap((node) => [...reach().scriptsPointingAt(node, wish)]));
    return found ? byProgram(found) : [...left];
  };

  // A wish for much must not hold up a later one for little, so the shortest goes first.
  const open: { id: number; names: string[] }[] = [];
  for (let mayWait = true; left.size > 0; ) {
    const next = wishes.next(mayWait && open.length === 0);
    mayWait = next !== undefined || open.length > 0;
    if (next && 'outlines' in next.wish)
      wishes.grant({ id: next.id, outlines: byProgram(next.wish.outlines).flatMap(outlineOf), packages });
    else if (next) open.push({ id: next.id, names: graphsFor(next.wish) });
    else yield open[0]?.names[0] ?? inLine.next().value;
    for (const each of open) each.names = each.names.filter((name) => left.has(name));
    open.sort((a, b) => a.names.length - b.names.length);
    while (open[0]?.names.length === 0) wishes.grant({ id: open.shift()?.id as number, outlines: [], packages });
  }
}
