import { append, groupBy, remembered } from '../../core/collections.ts';
import type { ImpactTarget } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { PACKAGINGS } from '../../extract/languages/packagings.ts';
import { overriddenBy } from '../dispatch.ts';
import { type AffectedNode, affected, changed, type DependencyKind, step } from '../impact/affected.ts';
import { withMembers } from '../impact/starts.ts';
import { dependencyKindOf, passesOn } from '../impact/users.ts';
import { ImpactWalk } from '../impact/walk.ts';
import { Memo } from '../memo.ts';
import type { Place } from '../possible/subject.ts';
import { isOfTests } from '../test-files.ts';
import type { View } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { placesOf, sitesOf, versionsOf } from './answers.ts';
import type { Tie } from './package-uses.ts';
import type { Projects } from './projects.ts';

/** What a change reaches in one project. */
export interface Part {
  found: Map<NodeId, AffectedNode>;
  /** Those that started at what uses another project. The `seeds` of one have the same depth, and are all sure or all possible. */
  walks: { walk: ImpactWalk; seeds: AffectedNode[]; wiredView: View }[];
  /** What may use a symbol of another project that the change surely reaches. */
  places: Place[];
  /** The best chain to each symbol that passes the change on, and those whose users in other projects are still to be found. */
  spreading: Map<NodeId, AffectedNode>;
  waiting: Map<NodeId, AffectedNode>;
  seeds: AffectedNode[];
}

/** Follows a change from project to project, up to a depth. Inside each, an `ImpactWalk` does. */
export class Spread {
  readonly parts = new Map<View, Part>();
  /** The entries whose cause lies in another project. */
  private readonly bridges = new Map<AffectedNode, { provider: View; versions?: string }>();

  constructor(
    private readonly projects: Projects,
    private readonly depth: number,
  ) {}

  /** Takes in a walk: all the dependencies that it has met, and the entries that it lists. */
  start(view: View, met: readonly AffectedNode[], listed: readonly AffectedNode[]): void {
    const { found, spreading, waiting } = this.partOf(view);
    for (const entry of met) {
      const { id } = entry.symbol;
      if (!entry.spreads || !isBetter(entry, spreading.get(id))) continue;
      spreading.set(id, entry);
      if (entry.depth < this.depth && !isOfTests(entry.symbol)) waiting.set(id, entry);
    }
    for (const entry of listed)
      if (
        isBetter(entry, found.get(entry.symbol.id)) &&
        (spreading.get(entry.symbol.id)?.depth !== 0 || !this.bridges.size)
      )
        found.set(entry.symbol.id, entry);
  }

  /** Adds the users of what a diff removed, and of the names under which it no longer exports something. */
  async addLost(before: View, after: View, edits: readonly ImpactTarget[]): Promise<void> {
    const { projects } = this;
    const removed = edits.flatMap(({ change, symbol }) => (change === 'removed' ? symbol : []));
    await this.join(before, await withMembers(before.reader, removed));
    const keyOf = ({ user, site, isByPath }: Tie): string => `${user.id} ${site} ${isByPath}`;
    for (const view of projects.othersThan(after))
      for (const language of Object.keys(PACKAGINGS)) {
        const [old, current] = await Promise.all([before, after].map((each) => projects.usesOf(view, each, language)));
        const kept = new Set(current?.ties.map(keyOf));
        const gone = new Set(removed.map(({ id }) => id));
        const lost = old?.ties.filter((tie) => !kept.has(keyOf(tie)) && !gone.has(tie.target.id)) ?? [];
        if (old) projects.involve(view, old.offer.names.files[0] ?? null, current?.gaps);
        for (const ties of groupBy(lost, ({ user, target }) => user.id + target.id).values())
          this.seed(view, before, ties, changed((ties[0] as Tie).target), ties[0]?.isGuess ? 'may_use' : 'used');
      }
  }

  async run(): Promise<void> {
    for (let isOpen = true; isOpen; ) {
      for (const [view, { waiting }] of [...this.parts]) {
        const entries = [...waiting.values()];
        waiting.clear();
        await this.join(view, entries);
      }
      const open = [...this.parts].filter(([, { seeds }]) => seeds.length > 0);
      for (const [view, part] of open) await this.walk(view, part);
      isOpen = open.length > 0;
    }
  }

  /** Says which project each node and site of an entry's chain is of, and gives the first difference of versions on the way. */
  noteChain(start: View, entry: AffectedNode): string | undefined {
    const { note } = this.projects.reach;
    let [view, versions]: [View, string?] = [start];
    for (let each: AffectedNode | undefined = entry; each; each = each.cause) {
      const bridge = this.bridges.get(each);
      for (const { from, to, sites } of each.steps) {
        for (const thing of [from, ...sites]) note(thing, view);
        view = bridge?.provider ?? view;
        note(to, view);
      }
      versions ??= bridge?.versions;
    }
    return versions;
  }

  private partOf(view: View): Part {
    return remembered(this.parts, view, () => ({
      found: new Map(),
      walks: [],
      places: [],
      spreading: new Map(),
      waiting: new Map(),
      seeds: [],
    }));
  }

  /** Finds the users that other projects have of some entries, and of what those override. */
  private async join(provider: View, entries: readonly AffectedNode[]): Promise<void> {
    if (entries.length === 0) return;
    const causes = new Map(entries.map((entry) => [entry.symbol.id, entry]));
    const symbols = entries.map(({ symbol }) => symbol);
    const named = new Map<NodeId, GraphNode>();
    for (const [id, above] of await overriddenBy(new Memo(provider.reader), symbols))
      for (const node of above.filter((each) => each.file !== null && !causes.has(each.id))) {
        named.set(node.id, node);
        causes.set(node.id, causes.get(id) as AffectedNode);
      }
    for (const { view, ties, guesses, possible } of await this.projects.usersOf(provider, [
      ...symbols,
      ...named.values(),
    ])) {
      const causeOf = ({ id }: GraphNode): AffectedNode => causes.get(id) as AffectedNode;
      for (const own of groupBy(ties, ({ user, target }) => user.id + target.id).values()) {
        const { target } = own[0] as Tie;
        const heritage = own.find(({ type }) => type !== 'uses')?.type as DependencyKind | undefined;
        // An override is bound by what its parent declares, and not by what the parent's body calls.
        if (sitesOf(own).length === 0 && (causeOf(target).depth > 0 || named.has(target.id))) continue;
        this.seed(view, provider, own, causeOf(target), heritage ?? dependencyKindOf(sitesOf(own)));
      }
      const places = [...possible, ...placesOf(guesses)];
      for (const place of places) {
        const { user, target, line, column } = place;
        this.projects.reach.note(target, provider);
        if (!causeOf(target).possible) this.partOf(view).places.push(place);
        if (user)
          this.seed(
            view,
            provider,
            [{ user, target, type: 'uses', site: [line, column, 'read'] }],
            causeOf(target),
            'may_use',
          );
      }
    }
  }

  private seed(view: View, provider: View, ties: readonly Tie[], cause: AffectedNode, kind: DependencyKind): void {
    const [{ user, target }, sites] = [ties[0] as Tie, sitesOf(ties)];
    const dispatch = target.id === cause.symbol.id ? [] : [step('dispatch', target, cause.symbol)];
    const entry = affected(cause, [step(kind, user, target, sites), ...dispatch], passesOn(user, target, sites));
    this.bridges.set(entry, { provider, versions: versionsOf(ties) });
    this.partOf(view).seeds.push(entry);
  }

  private async walk(view: View, part: Part): Promise<void> {
    const wiredView = wired(view);
    const levels = new Map<number, AffectedNode[]>();
    // Past the depth that is listed, only whether a chain is sure matters.
    const rankOf = ({ possible, depth }: AffectedNode): number =>
      (possible ? 1e6 : 0) + (this.depth === Number.POSITIVE_INFINITY ? 0 : depth);
    for (const seed of part.seeds.splice(0).sort((a, b) => rankOf(a) - rankOf(b))) append(levels, rankOf(seed), seed);
    for (const level of levels.values()) {
      const seeds = level.filter((seed) => isBetter(seed, part.spreading.get(seed.symbol.id)));
      if (seeds.length === 0) continue;
      const walk = new ImpactWalk(wiredView, [], seeds);
      await walk.to(this.depth);
      part.walks.push({ walk, seeds, wiredView });
      this.start(view, walk.links, walk.with([]));
    }
  }
}

/** A sure chain beats a possible one, and then the shorter does. */
function isBetter(entry: AffectedNode, known: AffectedNode | undefined): boolean {
  return !known || (Number(entry.possible) - Number(known.possible) || entry.depth - known.depth) < 0;
}
