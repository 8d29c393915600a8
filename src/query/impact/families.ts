import { remembered } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { ReadAhead } from '../read-ahead.ts';
import { byPlace } from '../symbols.ts';

/**
 * Gives the types that inherit from a changed one. An answer names only the first change, by place, that reaches a symbol.
 * So a type that an earlier change had for the same purpose is left out, or N changes in a chain would have N² heirs.
 */
export class Families {
  /** For each purpose and type, the last of the changes that it was given for. */
  private readonly given = new Map<string, Map<NodeId, GraphNode>>();

  constructor(private readonly reader: GraphReader) {}

  /** The types, then all that inherit from them. */
  async of(types: readonly GraphNode[], purpose: string, changes: readonly GraphNode[]): Promise<GraphNode[]> {
    const given = remembered(this.given, purpose, () => new Map());
    const sorted = changes.toSorted(byPlace);
    const [first, last] = [sorted[0], sorted.at(-1)] as [GraphNode, GraphNode];
    const found = new Map<NodeId, GraphNode>();
    const isNew = (type: GraphNode): boolean => {
      const earlier = given.get(type.id);
      if (found.has(type.id) || (earlier && byPlace(earlier, first) < 0)) return false;
      found.set(type.id, type);
      given.set(type.id, last);
      return true;
    };
    const ahead = new ReadAhead(this.reader);
    for (let level = types.filter(isNew); level.length > 0; level = (await this.heirsOf(level)).filter(isNew))
      await ahead.from(level);
    return [...found.values()];
  }

  async heirsOf(types: readonly GraphNode[]): Promise<GraphNode[]> {
    const ids = types.map(({ id }) => id);
    return (await this.reader.links(ids, ['extends', 'implements', 'uses_trait'], 'in')).map(({ node }) => node);
  }
}
