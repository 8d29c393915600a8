import { groupBy, remembered } from '../../core/collections.ts';
import type { EntryPoint } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { entryPointsOf } from '../entry-points/entry-points.ts';
import { Loaders } from '../loaders.ts';
import type { View } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { Tokens } from './tokens.ts';

/** Nothing outside the project names these. */
const UNNAMED = new Set(['test', 'init', 'main']);

/** One of the two graphs of a review, with what has been read of it. */
export class Side {
  readonly wired: ReturnType<typeof wired>;
  readonly loaders: Loaders;
  private readonly tokens = new Map<string | null, Promise<Tokens | undefined>>();

  constructor(readonly view: View) {
    this.wired = wired(view);
    this.loaders = new Loaders(view.reader);
  }

  /** An index may have come without its sources. */
  tokensOf({ file }: GraphNode): Promise<Tokens | undefined> {
    return remembered(this.tokens, file, async () => {
      const lines = await this.loaders.lines(file);
      return lines && Tokens.of(file as string, lines);
    });
  }

  /** The declarations directly in some nodes and in all under those. */
  async childrenOf(nodes: readonly GraphNode[]): Promise<Map<NodeId | undefined, GraphNode[]>> {
    const inside = await this.view.reader.declarationsIn(nodes.map(({ id }) => id));
    return groupBy([...new Map(inside.map((node) => [node.id, node])).values()], ({ parent }) => parent);
  }

  /** How code outside the project can use each of some nodes. */
  async offers(nodes: readonly GraphNode[]): Promise<Map<NodeId, EntryPoint[]>> {
    if (nodes.length === 0) return new Map();
    const [found, wiring] = await Promise.all([entryPointsOf(this.view.reader, nodes), this.wired.wirings.served()]);
    return new Map(
      nodes.map(({ id }, at) => [
        id,
        [...wiring.entryPointsOf(id), ...(found[at] ?? [])].filter(({ kind }) => !UNNAMED.has(kind)),
      ]),
    );
  }
}

export type Sides = Record<'from' | 'to', Side>;
