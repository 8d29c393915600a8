import { digest, isBodyId, ownerId } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader, Timeline } from '../../core/graph/reader.ts';
import type { Observation, Place, Subject } from '../../core/records/memory.ts';
import { lineageOf } from '../../query/lineage.ts';
import { Loaders } from '../../query/loaders.ts';
import { findSymbol } from '../../query/lookup.ts';
import { extentOf } from '../../query/source.ts';
import { isContainer } from '../../query/symbols.ts';
import type { View } from '../../query/view.ts';
import type { NewObservation } from './new-observation.ts';

/* The symbols that observations are about, and what has become of them. */

/** An observation, with how its code stands in one snapshot. */
export interface JudgedObservation extends Observation {
  about: (Subject & { symbol?: GraphNode; outdated: boolean })[];
  outdated: boolean;
}

/** For each statement, what it is about. A parameter or a local has no text of its own, so its function stands for it. */
export async function subjectsOf(view: View, newObservations: readonly NewObservation[]): Promise<Subject[][]> {
  const loaders = new Loaders(view.reader);
  const named = new Map<string, Subject>();
  for (const symbol of new Set(newObservations.flatMap(({ about }) => about ?? []))) {
    if (typeof symbol !== 'string') continue;
    const found = await findSymbol(view, symbol);
    const [owner = found] = isBodyId(found.id) ? await view.reader.nodes([ownerId(found.id)]) : [];
    const { id, kind, name, fqn, file } = owner;
    named.set(symbol, { id, kind, name, fqn, file, hash: await hashOf(loaders, owner) });
  }
  return newObservations.map(
    ({ about }) => about?.map((each) => (typeof each === 'string' ? (named.get(each) as Subject) : each)) ?? [],
  );
}

/** Those files that `isSeen` refuses may not be read, and their symbols are taken to be as they were. */
export async function judge(
  loaders: Loaders,
  observations: readonly Observation[],
  isSeen: (file: string | null) => boolean,
): Promise<JudgedObservation[]> {
  const ids = new Set(observations.flatMap(({ about }) => about.flatMap(idsOf)));
  const nodes = (await Promise.all([...ids].map((id) => loaders.nodes.load(id)))).flatMap((node) => node ?? []);
  const found = new Map(
    await Promise.all(nodes.map(async (node) => [node.id, { node, hash: await hashOf(loaders, node) }] as const)),
  );
  return observations.map((observation) => {
    const about = observation.about.map((subject) => {
      const now = idsOf(subject)
        .flatMap((id) => found.get(id) ?? [])
        .at(-1);
      const isGone = !now && isSeen((subject.moves?.at(-1) ?? subject).file);
      return { ...subject, symbol: now?.node, outdated: now ? now.hash !== subject.hash : isGone };
    });
    return { ...observation, about, outdated: about.some(({ outdated }) => outdated) };
  });
}

/** Where each of the subjects is that the newest snapshot has under no id of theirs, by its first id. */
export async function movesOf(
  reader: GraphReader,
  timeline: Timeline,
  lost: readonly Subject[],
): Promise<Map<NodeId, Place>> {
  const loaders = new Loaders(reader);
  const moves = new Map<NodeId, Place>();
  for (const subject of lost) {
    const revisions = await timeline.revisions({ ids: idsOf(subject) });
    const [seen] = revisions.sort((a, b) => b.end - a.end);
    const last = seen && (await lineageOf(timeline, seen.node)).at(-1);
    // A File has no lineage, nor has what was imported.
    const namesakes = seen && subject.kind !== 'File' ? [] : await reader.named([subject.name]);
    const hashes = await Promise.all(namesakes.map((node) => hashOf(loaders, node)));
    const same = namesakes.filter(
      ({ kind }, at) => kind === subject.kind && subject.hash && hashes[at] === subject.hash,
    );
    const node = last?.end === timeline.versions.length ? last.node : same.length === 1 ? same[0] : undefined;
    if (node) moves.set(subject.id, { id: node.id, fqn: node.fqn, file: node.file });
  }
  return moves;
}

/** All that it has had, the first one first. */
export function idsOf({ id, moves = [] }: Subject): NodeId[] {
  return [id, ...moves.map((place) => place.id)];
}

/** Whether it is about a symbol, or about a member of a File or type. */
export function concerns({ about }: JudgedObservation, target: GraphNode): boolean {
  const isMember = ({ file, fqn }: Place): boolean =>
    file === target.file &&
    (target.kind === 'File' || (fqn.startsWith(target.fqn) && /^[.:#]/.test(fqn.slice(target.fqn.length))));
  return about
    .map((each) => each.symbol ?? each.moves?.at(-1) ?? each)
    .some((place) => place.id === ownerId(target.id) || (isContainer(target) && isMember(place)));
}

/** Of its text with any line ends, so that a checkout on another system does not outdate it. */
async function hashOf(loaders: Loaders, node: GraphNode): Promise<string | undefined> {
  const lines = await loaders.lines(node.file);
  return lines ? digest(lines.slice(extentOf(node, lines)).replace(/\r\n?/g, '\n').trim()) : node.hash;
}
