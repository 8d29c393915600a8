import type { EdgeType, GraphNode } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { isMember, isType } from './symbols.ts';

export const HIERARCHY: EdgeType[] = ['extends', 'implements', 'uses_trait', 'overrides'];

/** Longer than nearly any chain, as a name can have thousands of members that have nothing to do with one. */
const LONG_CHAIN = 16;

/**
 * A walk along a chain of overrides, or of their classes, waits for the store at each link. The overrides have one name,
 * so once a chain proves long, this reads the edges of all members of that name and of their classes together. The
 * store's reader remembers them.
 */
export class ReadAhead {
  /** How many levels have had a member of each name. Types count together. */
  private readonly levels = new Map<string | undefined, number>();

  constructor(private readonly reader: GraphReader) {}

  /** To be called at each level, with the nodes that a chain has led to. */
  async from(nodes: readonly GraphNode[]): Promise<void> {
    const { reader, levels } = this;
    const keyOf = (node: GraphNode): string | undefined => (isMember(node) ? node.name : undefined);
    for (const key of new Set(nodes.map(keyOf))) levels.set(key, (levels.get(key) ?? 0) + 1);
    const far = nodes.filter((node) => levels.get(keyOf(node)) === LONG_CHAIN);
    if (far.length === 0) return;
    const members = [...far, ...(await reader.declarationsIn(far.filter(isType).map(({ id }) => id)))];
    const names = members.filter((node) => isMember(node) && node.detail !== 'constructor').map(({ name }) => name);
    const namesakes = (await reader.named([...new Set(names)])).filter(isMember);
    const ids = namesakes.flatMap(({ id, parent }) => (parent ? [id, parent] : []));
    await Promise.all([
      reader.nodes(ids),
      reader.links(ids, ['uses'], 'in'),
      reader.links(ids, HIERARCHY, 'in'),
      reader.links(ids, HIERARCHY, 'out'),
    ]);
  }
}
