import { groupBy } from '../core/collections.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import type { Revision, Timeline } from '../core/graph/reader.ts';
import { pairUp } from './pairing.ts';

/** The revisions of one symbol, oldest first, through its moves, its changes of kind and the times that it was gone. */
export async function lineageOf(timeline: Timeline, symbol: GraphNode): Promise<Revision[]> {
  const chains = new RevisionChains(await revisionsAround(timeline, symbol));
  const last = chains.revisionsOf(symbol.id).at(-1);
  const [earlier, later]: [Revision[], Revision[]] = [[], []];
  for (let at = last; at; at = chains.before(at)) earlier.push(at);
  for (let at = last && chains.after(last); at; at = chains.after(at)) later.push(at);
  return [...earlier.reverse(), ...later];
}

/** A symbol pairs only with its namesakes, and as their owners do, so those are all that a pairing needs to see. */
async function revisionsAround(
  timeline: Timeline,
  { id, name }: Pick<GraphNode, 'id' | 'name'>,
  byName = new Map<string, Revision[]>(),
): Promise<Revision[]> {
  const namesakes = byName.get(name) ?? (await timeline.revisions({ names: [name] }));
  byName.set(name, namesakes);
  const owner = namesakes.find(({ node }) => node.id === id)?.owner;
  return owner && owner.kind !== 'File' ? revisionsAround(timeline, owner, byName) : [...byName.values()].flat();
}

/** Tells which revision continues which. */
class RevisionChains {
  private readonly byId: Map<NodeId, Revision[]>;
  private readonly starting: Map<number, Revision[]>;
  private readonly ending: Map<number, Revision[]>;

  constructor(revisions: Revision[]) {
    this.byId = groupBy(
      revisions.toSorted((a, b) => a.start - b.start),
      ({ node }) => node.id,
    );
    this.starting = groupBy(revisions, ({ start }) => start);
    this.ending = groupBy(revisions, ({ end }) => end);
  }

  revisionsOf(id: NodeId): Revision[] {
    return this.byId.get(id) ?? [];
  }

  /** An id that comes back is the same symbol, unless that had moved away. */
  before(revision: Revision): Revision | undefined {
    const earlier = this.revisionsOf(revision.node.id).findLast(({ end }) => end <= revision.start);
    return this.predecessor(revision) ?? (earlier && !this.successor(earlier) ? earlier : undefined);
  }

  after(revision: Revision): Revision | undefined {
    const later = this.revisionsOf(revision.node.id).find(({ start }) => start >= revision.end);
    return this.successor(revision) ?? (later && !this.predecessor(later) ? later : undefined);
  }

  private predecessor(revision: Revision): Revision | undefined {
    return this.replacements(revision.start).find(([, next]) => next === revision)?.[0];
  }

  private successor(revision: Revision): Revision | undefined {
    return this.replacements(revision.end).find(([previous]) => previous === revision)?.[1];
  }

  /** Each revision that ends at a step, with the one that takes its place. */
  private replacements(step: number): [Revision, Revision | undefined][] {
    const [ended, started] = [this.ending, this.starting].map(
      (group) => new Map(group.get(step)?.map((revision) => [revision.node.id, revision])),
    ) as [Map<NodeId, Revision>, Map<NodeId, Revision>];
    const onlyIn = (side: typeof ended, other: typeof ended): GraphNode[] =>
      [...side.values()].map(({ node }) => node).filter(({ id, kind }) => kind !== 'File' && !other.has(id));
    const successors = pairUp(onlyIn(ended, started), onlyIn(started, ended));
    return [...ended].map(([id, revision]) => [revision, started.get(successors.get(id)?.id ?? id)]);
  }
}
