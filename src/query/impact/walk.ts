import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { Dispatches } from '../dispatch.ts';
import { Memo } from '../memo.ts';
import { doubtsAbout, type UserDoubts } from '../possible/possible.ts';
import { placesAt } from '../possible/subject.ts';
import { ReadAhead } from '../read-ahead.ts';
import { byPlace } from '../symbols.ts';
import { isTitled } from '../test-files.ts';
import type { View } from '../view.ts';
import { type AffectedNode, affected, DEPENDENCY_KINDS, step } from './affected.ts';
import { declarersOf } from './holders.ts';
import { usersOf } from './users.ts';

/** Guess upon guess soon reaches most of a project, and then the imports between files say as much. */
const MAX_GUESSES = 300;

/**
 * Follows a change through a graph, breadth first, so that each symbol is found by a shortest chain. It follows the
 * references first, and then the possible uses, so that a guess never stands in for a chain that is sure.
 */
export class ImpactWalk {
  /** What may use the symbols of each level that has been followed. */
  readonly doubts: (UserDoubts & { isSure: boolean })[] = [];
  /** The possible users at which a walk to the end gave up. They are in languages whose files run only once they are imported. */
  readonly unfollowed: AffectedNode[] = [];
  /** What a framework runs once its file is loaded. A test that loads the file may ask for it in a way that is not known. */
  readonly registered: AffectedNode[] = [];
  /** Every dependency that it has met, and not only those of the shortest chains. */
  readonly links: AffectedNode[] = [];
  private guessed = 0;
  /** Each symbol once. */
  private readonly found = new Map<NodeId, AffectedNode>();
  private readonly changed = new Set<NodeId>();
  /** Whether a sure chain leads to each symbol that passes the change on. */
  private readonly spreading = new Map<NodeId, boolean>();
  private readonly files = new Set<string | null>();
  private readonly memo: Memo;
  private readonly ahead: ReadAhead;
  /** What a guess has led to is found again when a sure chain leads there. */
  private readonly dispatches: Record<'sure' | 'possible', Dispatches>;
  /** What is still to be followed. */
  private sure: AffectedNode[];
  private possible: AffectedNode[] = [];

  /** `known` are affected at depth 1 by dependencies that the graph does not hold. They may be among the `changes`. */
  constructor(
    private readonly view: View,
    changes: readonly AffectedNode[],
    private known: readonly AffectedNode[],
  ) {
    this.memo = new Memo(view.reader);
    this.ahead = new ReadAhead(view.reader);
    this.dispatches = { sure: new Dispatches(this.memo), possible: new Dispatches(this.memo) };
    for (const { symbol } of changes) this.changed.add(symbol.id);
    for (const { symbol } of known) this.changed.delete(symbol.id);
    this.sure = this.toFollow(changes);
  }

  /** Goes on from where it stopped. */
  async to(depth: number): Promise<void> {
    const guesses: AffectedNode[][] = [];
    while (this.known.length > 0 || (this.sure[0] && this.sure[0].depth < depth)) {
      const [users, possible] = await this.follow(this.sure, true);
      this.sure = this.take([...users, ...this.known]);
      this.known = [];
      guesses.push(possible);
    }
    for (let waiting = guesses.flat(); ; ) {
      const next = [...waiting, ...this.possible].reduce((least, each) => Math.min(least, each.depth), Infinity);
      const level = [...this.possible, ...this.take(waiting.filter((each) => each.depth === next))];
      waiting = waiting.filter((each) => each.depth > next);
      this.possible = level.filter((each) => each.depth > next || next >= depth);
      if (next >= depth) return;
      const due = level.filter((each) => each.depth === next);
      // Nothing uses a test, so it leads to no further guess.
      this.guessed += depth === Infinity ? due.filter(({ symbol }) => !isTitled(symbol)).length : 0;
      const isLeft = ({ symbol }: AffectedNode): boolean =>
        this.guessed > MAX_GUESSES && rulesOf(symbol.file).indirection.barrel !== undefined;
      for (const entry of due.filter(isLeft)) this.unfollowed.push(entry);
      waiting = waiting.concat(
        ...(await this.follow(
          due.filter((each) => !isLeft(each)),
          false,
        )),
      );
    }
  }

  /** What has been found, with those of some guesses that no chain of references explains. What is only possible comes last. */
  with(guesses: readonly AffectedNode[]): AffectedNode[] {
    const all = new Map(this.found);
    for (const guess of guesses.toSorted(bySureness))
      if (!this.changed.has(guess.symbol.id) && (all.get(guess.symbol.id)?.possible ?? true)) {
        all.delete(guess.symbol.id);
        all.set(guess.symbol.id, guess);
      }
    return [...all.values()].sort((a, b) => Number(a.possible) - Number(b.possible) || a.depth - b.depth);
  }

  /** The Files that run the change when they are loaded, and all else that passes it on. */
  passesOn({ id }: GraphNode): boolean {
    return this.spreading.has(id);
  }

  /** The users of a level, and its possible users. */
  private async follow(all: readonly AffectedNode[], isSure: boolean): Promise<[AffectedNode[], AffectedNode[]]> {
    const level = all.filter(({ symbol }) => !isTitled(symbol));
    const declarers = await declarersOf(
      this.view.reader,
      all.filter(({ symbol }) => isTitled(symbol)),
    );
    await this.ahead.from(level.flatMap(({ symbol, cause }) => (symbol.name === cause?.symbol.name ? symbol : [])));
    const symbols = level.map(({ symbol }) => symbol);
    const isOpen = ({ id }: GraphNode): boolean => !this.spreading.get(id) || this.found.get(id)?.possible !== false;
    const dispatches = this.dispatches[isSure ? 'sure' : 'possible'].to(symbols, isOpen);
    const { users, links } = await usersOf(this.view.reader, level, dispatches);
    const doubts = await doubtsAbout(this.view, symbols, links, { isTransitive: true, memo: this.memo });
    for (const { symbol: target, steps } of level) {
      const site =
        target.kind === 'File' && rulesOf(target.file).indirection.expandsItems ? steps[0]?.sites[0] : undefined;
      if (site)
        doubts.possible.push({ target, file: site.file, line: site.line, column: site.column, reason: 'macro' });
    }
    this.doubts.push({ ...doubts, isSure });
    const causes = new Map(level.map((entry) => [entry.symbol.id, entry]));
    for (const { target } of doubts.explained ?? [])
      if (rulesOf(target.file).indirection.barrel) this.registered.push(causes.get(target.id) as AffectedNode);
    const unresolved = doubts.unresolved.flatMap(({ node, sites, first }) =>
      placesAt(first, node, sites, 'unresolved'),
    );
    const possible = [...doubts.possible, ...unresolved].flatMap(({ user, target, line, column }) =>
      user
        ? affected(causes.get(target.id) as AffectedNode, [step('may_use', user, target, [[line, column, 'read']])])
        : [],
    );
    return [[...users, ...declarers], possible];
  }

  /** Lists those that are new, and gives those that are to be followed. */
  private take(found: AffectedNode[]): AffectedNode[] {
    const users = found.sort(bySureness);
    const { files } = this;
    for (const { symbol, spreads } of users) if (spreads && symbol.kind !== 'File') files.add(symbol.file);
    for (const user of users) {
      const { id, kind, file } = user.symbol;
      // That a file imports a name or declares a test goes without saying beside its declarations that use it.
      const isImplied = kind === 'File' && (user.spreads ? user.steps[0]?.type === 'declares' : files.has(file));
      this.links.push(user);
      const earlier = this.found.get(id);
      if (!isImplied && !this.changed.has(id) && (!earlier || (earlier.possible && !user.possible)))
        this.found.set(id, user);
    }
    return this.toFollow(users);
  }

  private toFollow(entries: readonly AffectedNode[]): AffectedNode[] {
    const { spreading } = this;
    return entries.filter(({ symbol: { id }, spreads, possible }) => {
      const isNew = !spreading.has(id) || (!possible && !spreading.get(id));
      return spreads && isNew && spreading.set(id, !possible);
    });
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
