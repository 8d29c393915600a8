import { groupBy, remembered } from '../../core/collections.ts';
import { type GraphNode, isImport, isTypeOnly, type NodeId, type Role } from '../../core/graph/model.ts';
import { isOfTests, isTestPath } from '../test-files.ts';
import type { AffectedNode, ImpactStep } from './affected.ts';
import type { TestReason } from './test-reasons.ts';

/** What this share of the test files use directly, and at least this many, says nothing about any one of them. */
const COMMON_SHARE = 0.3;
const COMMON_LEAST = 3;
/** How much of what a symbol has is passed on at each step, and for how many steps. */
const DAMPING = 0.8;
const ROUNDS = 12;
/** What a guess, a type or the loading of a file counts for, beside a call. */
const WEAK = 0.1;

const NAMING: readonly string[] = ['read', 'write', 'qualifier', 'import', 'type', 'import_type'] satisfies Role[];

/** How a symbol in a test file depends on the change. */
export interface Tie {
  symbol: GraphNode;
  reason: TestReason;
  via?: GraphNode;
  depth: number;
  /** The step by which it does. What was changed has none. */
  step?: ImpactStep;
}

/** One symbol's dependency on another. */
interface Link {
  used: GraphNode;
  user: GraphNode;
  step: ImpactStep;
  spreads: boolean;
  isGuess: boolean;
  /** Whether it loads a file or registers a handler, which runs nothing that a test is about. */
  isStart: boolean;
}

/** All the chains between a change and the tests. A shortest one will not do, as it often goes through the application's start. */
export class TestTies {
  private readonly links: Map<NodeId, Link[]>;
  private readonly starts: GraphNode[];

  constructor(
    changes: readonly AffectedNode[],
    found: readonly AffectedNode[],
    private readonly files: ReadonlySet<string | null>,
  ) {
    const distinct = new Map(linksOf(found).map((link) => [`${link.used.id} ${link.user.id} ${link.step.type}`, link]));
    this.links = groupBy([...distinct.values()], ({ used }) => used.id);
    // What a diff took away is the cause of its former users, and is not among the changes.
    const causes = found.flatMap(({ cause }) => (cause?.depth === 0 ? cause.symbol : []));
    this.starts = [
      ...new Map([...changes.map(({ symbol }) => symbol), ...causes].map((node) => [node.id, node])).values(),
    ];
  }

  /** For each test file, how its symbols depend on the change, the closest first. `total` counts the project's test files. */
  byFile(total: number): Map<string | null, Tie[]> {
    const least = Math.max(COMMON_LEAST, COMMON_SHARE * total);
    const changed = new Set(this.starts.map(({ id }) => id));
    const isCommon = (id: NodeId, links: Link[]): boolean =>
      !changed.has(id) &&
      new Set(links.flatMap(({ user, isStart }) => (!isStart && this.isTest(user) ? user.file : []))).size >= least;
    const common = new Set([...this.links].flatMap(([id, links]) => (isCommon(id, links) ? id : [])));
    const ties = [
      ...this.starts.map((symbol): Tie => ({ symbol, reason: 'changed', depth: 0 })),
      ...this.along('reaches', ({ used, isGuess, isStart }) => !isGuess && !isStart && !common.has(used.id)),
      ...this.starts.flatMap((via) =>
        (this.links.get(via.id) ?? []).flatMap(({ user: symbol, step }): Tie[] =>
          step.type === 'imports' && via.kind !== 'File' ? [{ symbol, reason: 'names', via, depth: 1, step }] : [],
        ),
      ),
      ...this.along('common', ({ isGuess, isStart }) => !isGuess && !isStart),
      ...this.along('may_reach', ({ isStart }) => !isStart),
      ...this.along('starts', () => true),
    ];
    return groupBy(
      ties.filter(({ symbol }) => this.isTest(symbol)),
      ({ symbol }) => symbol.file,
    );
  }

  /**
   * How much of the change arrives in each test file, if every symbol divides what it has among its users. So a short
   * chain of calls counts for much, and one through a symbol with many users for little.
   */
  shares(): Map<string | null, number> {
    const shares = new Map<string | null, number>();
    const totals = new Map<NodeId, number>();
    let level = new Map(this.starts.map(({ id }) => [id, 1 / this.starts.length]));
    for (let round = 0; round < ROUNDS; round++) {
      const next = new Map<NodeId, number>();
      for (const [id, amount] of level) {
        const links = this.links.get(id) ?? [];
        const total = remembered(totals, id, () =>
          Math.max(
            1,
            links.reduce((sum, link) => sum + weightOf(link), 0),
          ),
        );
        for (const link of links) {
          const { user, spreads } = link;
          const share = (DAMPING * amount * weightOf(link)) / total;
          if (this.isTest(user)) shares.set(user.file, (shares.get(user.file) ?? 0) + share);
          else if (spreads) next.set(user.id, (next.get(user.id) ?? 0) + share);
        }
      }
      level = next;
    }
    return shares;
  }

  /** A file may hold both code and its tests. */
  private isTest(symbol: GraphNode): boolean {
    return this.files.has(symbol.file) && isOfTests(symbol);
  }

  /** The ties that some of the links make, breadth first. */
  private along(reason: TestReason, isOpen: (link: Link) => boolean): Tie[] {
    const reached = new Map(this.starts.map((symbol): [NodeId, Tie] => [symbol.id, { symbol, reason, depth: 0 }]));
    const ties: Tie[] = [];
    for (const [id, from] of reached)
      for (const { used, user, step, spreads } of (this.links.get(id) ?? []).filter(isOpen)) {
        // A file's own helpers are part of its tests.
        const isInside = from.via !== undefined && used.file === user.file && this.isTest(used);
        const direct = runs(step) ? 'calls' : 'names';
        const own = from.depth === 0 && reason === 'reaches' ? direct : reason;
        const tie = {
          symbol: user,
          depth: from.depth + 1,
          step,
          reason: isInside ? from.reason : own,
          via: isInside ? from.via : used,
        };
        if (this.isTest(user)) ties.push(tie);
        if (spreads && !reached.has(user.id)) reached.set(user.id, tie);
      }
    return ties.sort((a, b) => a.depth - b.depth || Number(b.reason === 'calls') - Number(a.reason === 'calls'));
  }
}

/** The dependencies that a walk has met. */
export function linksOf(found: readonly AffectedNode[]): Link[] {
  const handlers = new Set(
    found.flatMap(({ cause, steps }) => (cause && hasRole(steps[0], 'request') ? cause.symbol.id : [])),
  );
  return found.flatMap(({ symbol: user, cause, steps: [step], spreads, structural }): Link[] => {
    if (!cause || !step || cause.symbol.id === user.id) return [];
    const used = cause.symbol;
    const registers = (used.detail === 'handler' || handlers.has(used.id)) && step.type === 'uses' && !runs(step);
    const loads = step.type === 'imports' || (user.kind === 'File' && !isTestPath(user.fqn));
    const isStart = loads || (registers && !isTestPath(used.file ?? ''));
    return [{ used, user, step, spreads, isGuess: structural || step.type === 'may_use', isStart }];
  });
}

function weightOf({ step: { sites }, isGuess, isStart }: Link): number {
  const isErased = sites.length > 0 && sites.every(({ role }) => isTypeOnly(role as Role) || isImport(role as Role));
  return isGuess || isStart || isErased ? WEAK : 1;
}

/** A request or an event runs its target as a call does. */
function runs({ sites }: ImpactStep): boolean {
  return sites.some(({ role }) => !NAMING.includes(role));
}

function hasRole(step: ImpactStep | undefined, role: string): boolean {
  return step?.sites.some((site) => site.role === role) ?? false;
}
