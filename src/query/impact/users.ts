import type { NodeId } from '../../core/graph/model.ts';
import { type GraphNode, isImport, isTypeOnly, type Site } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { dispatchesTo } from '../dispatch.ts';
import { type AffectedNode, affected, type DependencyKind, step } from './affected.ts';
import { holdersOf } from './holders.ts';

/** All that depends directly on the symbols of one level. A symbol comes once for each way in which it does. */
export async function usersOf(
  reader: GraphReader,
  level: readonly AffectedNode[],
): Promise<{ users: AffectedNode[]; links: Link[] }> {
  const causes = new Map(level.map((entry) => [entry.symbol.id, entry]));
  const causeOf = (id: NodeId): AffectedNode => causes.get(id) as AffectedNode;
  const symbols = level.map(({ symbol }) => symbol);
  const [links, dispatches] = await Promise.all([
    reader.links([...causes.keys()], ['uses', 'extends', 'implements', 'uses_trait', 'overrides'], 'in'),
    dispatchesTo(reader, symbols),
  ]);
  const uses = new Map(links.filter(({ type }) => type === 'uses').map((use) => [use.source + use.target, use]));

  const direct = links.flatMap(({ type, source, target, node }) => {
    const cause = causeOf(target);
    // An override is bound by what its parent declares, and not by what the parent's body calls.
    if (type === 'overrides' && cause.depth > 0 && cause.steps[0]?.type !== 'overrides') return [];
    const sites = uses.get(source + target)?.sites ?? [];
    // An import that is erased loads nothing.
    if (cause.depth > 0 && cause.symbol.kind === 'File' && sites.every(([, , role]) => isTypeOnly(role))) return [];
    const kind = type === 'uses' ? dependencyKindOf(sites) : (type as DependencyKind);
    return affected(cause, [step(kind, node, cause.symbol, sites)], passesOn(node, cause.symbol, sites));
  });
  const dispatched = dispatches.flatMap(({ member, named, use: { node, sites = [] } }) => {
    const running = sites.filter(([, , role]) => !isTypeOnly(role));
    const steps = [step(dependencyKindOf(running), node, named, running), step('dispatch', named, member)];
    return running.length > 0 ? affected(causeOf(member.id), steps) : [];
  });

  const used = new Set(
    [...uses.values()].filter(({ source, target }) => source !== target).map(({ target }) => target),
  );
  return { users: [...direct, ...dispatched, ...(await holdersOf(reader, level, used))], links };
}

export function dependencyKindOf(sites: readonly Site[]): DependencyKind {
  if (sites.some(([, , role]) => role === 'call')) return 'calls';
  return sites.length > 0 && sites.every((site) => isImport(site[2])) ? 'imports' : 'uses';
}

/** A File passes a change on only if loading it runs what was changed. */
export function passesOn(user: GraphNode, used: GraphNode, sites: readonly Site[]): boolean {
  return (
    user.kind !== 'File' || sites.some((site) => !isTypeOnly(site[2]) && (used.kind === 'File' || !isImport(site[2])))
  );
}
