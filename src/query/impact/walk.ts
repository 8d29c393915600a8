import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { byPlace } from '../symbols.ts';
import { type AffectedNode, DEPENDENCY_KINDS } from './affected.ts';
import { usersOf } from './users.ts';

/** Follows a change through a graph, breadth first, so that each symbol is found by a shortest chain. */
export class ImpactWalk {
  /** Nearest first, and each symbol once. */
  private readonly found: AffectedNode[] = [];
  /** The symbols whose users have been read. */
  readonly followed: GraphNode[] = [];
  private readonly listed = new Set<NodeId>();
  private readonly spreading = new Set<NodeId>();
  private readonly files = new Set<string | null>();
  private level: AffectedNode[];
  private depth = 0;

  /** `known` are affected at depth 1 by dependencies that the graph does not hold. They may be among the `changes`. */
  constructor(
    private readonly reader: GraphReader,
    changes: readonly AffectedNode[],
    private known: readonly AffectedNode[],
  ) {
    for (const { symbol } of changes) this.listed.add(symbol.id);
    for (const { symbol } of known) this.listed.delete(symbol.id);
    this.level = this.toFollow(changes);
  }

  /** Goes on from where it stopped. */
  async to(depth: number): Promise<void> {
    while (this.depth < depth && this.level.length + this.known.length > 0) {
      for (const { symbol } of this.level) this.followed.push(symbol);
      const users = [...(await usersOf(this.reader, this.level)), ...this.known].sort(bySureness);
      this.list(users);
      this.level = this.toFollow(users);
      this.known = [];
      this.depth++;
    }
  }

  /** What has been found, with those of some guesses that no chain of references explains. */
  with(guesses: readonly AffectedNode[]): AffectedNode[] {
    const taken = new Set(this.listed);
    const rest = guesses.toSorted(bySureness).filter(({ symbol }) => !taken.has(symbol.id) && taken.add(symbol.id));
    return [...this.found, ...rest].sort((a, b) => a.depth - b.depth);
  }

  private list(users: readonly AffectedNode[]): void {
    const { listed, files, found } = this;
    for (const { symbol, spreads } of users) if (spreads && symbol.kind !== 'File') files.add(symbol.file);
    for (const user of users) {
      const { id, kind, file } = user.symbol;
      // That a file imports a name goes without saying beside its declarations that use it.
      const isImplied = kind === 'File' && !user.spreads && files.has(file);
      if (listed.has(id) || isImplied) continue;
      listed.add(id);
      found.push(user);
    }
  }

  private toFollow(entries: readonly AffectedNode[]): AffectedNode[] {
    const { spreading } = this;
    return entries.filter(({ symbol: { id }, spreads }) => spreads && !spreading.has(id) && spreading.add(id));
  }
}

function bySureness(a: AffectedNode, b: AffectedNode): number {
  const kindOf = ({ steps }: AffectedNode): number => DEPENDENCY_KINDS.indexOf(steps[0]?.type ?? 'uses');
  const next = ({ steps, symbol }: AffectedNode): GraphNode => steps[0]?.to ?? symbol;
  return (
    Number(a.dynamic) - Number(b.dynamic) ||
    byPlace(a.symbol, b.symbol) ||
    kindOf(a) - kindOf(b) ||
    byPlace(next(a), next(b)) ||
    byPlace((a.cause ?? a).symbol, (b.cause ?? b).symbol)
  );
}
