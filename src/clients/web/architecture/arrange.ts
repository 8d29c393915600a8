import { groupBy } from '../../../core/collections.ts';
import type { Part, PartLink } from './structure.ts';

const MAX_PARTS = 18;
const MAX_LINKS = 32;
/** The links of a crowded folder cross more, so it takes fewer of them to fill the picture. */
const HEAVIEST = 18;
const CLOSING = 4;

export interface Subgraph {
  parts: Part[];
  links: PartLink[];
}

/**
 * As much of a folder as a graph can show and still be read: all of it, or else the heaviest links and a few that
 * close cycles among their ends. Those of the `chosen` part are then the only ones.
 */
export function readableSubgraph({ parts, links }: Subgraph, chosen: string | null): Subgraph {
  if (parts.length <= MAX_PARTS && links.length <= MAX_LINKS) return { parts, links };
  const ranks = new Map(parts.map(({ path }, rank) => [path, rank]));
  const focus = chosen !== null && ranks.has(chosen) ? chosen : null;
  const rankOf = ({ from, to }: PartLink): number => (ranks.get(from) ?? 0) + (ranks.get(to) ?? 0);
  const candidates = links
    .filter(({ from, to }) => focus === null || from === focus || to === focus)
    .sort((a, b) => b.weight - a.weight || rankOf(a) - rankOf(b));
  const paths = new Set(focus === null ? [] : [focus]);
  const kept: PartLink[] = [];
  for (const link of candidates) {
    if (kept.length === (focus === null ? HEAVIEST : MAX_LINKS)) break;
    const added = [link.from, link.to].filter((path) => !paths.has(path));
    if (paths.size + added.length > MAX_PARTS) continue;
    for (const path of added) paths.add(path);
    kept.push(link);
  }
  const closing = candidates.filter(
    (link) => link.closes && !kept.includes(link) && paths.has(link.from) && paths.has(link.to),
  );
  kept.push(...closing.slice(0, CLOSING));
  // Parts without links have a place only if no link had to go.
  if (focus === null && kept.length === links.length)
    for (const { path } of parts) if (paths.size < MAX_PARTS) paths.add(path);
  return { parts: parts.filter(({ path }) => paths.has(path)), links: kept };
}

/** Each part before those that it uses, but for the links that close a cycle. */
export function inLayers({ parts, links }: Subgraph): Part[] {
  const users = groupBy(
    links.filter(({ closes }) => !closes),
    ({ to }) => to,
  );
  const depths = new Map<string, number>();
  function depthOf(path: string): number {
    if (!depths.has(path)) {
      depths.set(path, 0);
      depths.set(path, Math.max(0, ...(users.get(path) ?? []).map(({ from }) => depthOf(from) + 1)));
    }
    return depths.get(path) as number;
  }
  return parts.toSorted((a, b) => depthOf(a.path) - depthOf(b.path) || a.name.localeCompare(b.name));
}
