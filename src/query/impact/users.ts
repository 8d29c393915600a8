import type { NodeId } from '../../core/graph/model.ts';
import { type GraphNode, isCall, isImport, isTypeOnly, type Site } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import type { Dispatch } from '../dispatch.ts';
import { HIERARCHY } from '../read-ahead.ts';
import { type AffectedNode, affected, type DependencyKind, step } from './affected.ts';
import { holdersOf } from './holders.ts';

/**
 * All that depends directly on the symbols of one level. A symbol comes once for each way in which it does.
 * `dispatching` gives the uses that may run them in place of what they name.
 */
export async function usersOf(
  reader: GraphReader,
  level: readonly AffectedNode[],
  dispatching: Promise<Dispatch[]>,
): Promise<{ users: AffectedNode[]; links: Link[] }> {
  const causes = new Map(level.map((entry) => [entry.symbol.id, entry]));
  const causeOf = (id: NodeId): AffectedNode => causes.get(id) as AffectedNode;
  const [references, heirs, dispatches] = await Promise.all([
    reader.links([...causes.keys()], ['uses'], 'in'),
    reader.links([...causes.keys()], HIERARCHY, 'in'),
    dispatching,
  ]);
  const uses = new Map(references.map((use) => [use.source + use.target, use]));

  const direct = [...references, ...heirs].flatMap(({ type, source, target, node }) => {
    const cause = causeOf(target);
    // An override is bound by what its parent declares, and not by what the parent's body calls.
    if (type === 'overrides' && cause.depth > 0 && cause.steps[0]?.type !== 'overrides') return [];
    const sites = uses.get(source + target)?.sites ?? [];
    // An import that is erased loads nothing.
    if (cause.depth > 0 && cause.symbol.kind === 'File' && sites.every(([, , role]) => isTypeOnly(role))) return [];
    const kind = type === 'uses' ? dependencyKindOf(sites) : (type as DependencyKind);
    return affected(cause, [step(kind, node, cause.symbol, sites)], passesOn(node, cause.symbol, sites));
  });
  const dispatched = dispatches.map(({ member, named, use: { node, sites = [] } }) =>
    affected(causeOf(member.id), [step(dependencyKindOf(sites), node, named, sites), step('dispatch', named, member)]),
  );

  const used = new Set(
    [...uses.values()].filter(({ source, target }) => source !== target).map(({ target }) => target),
  );
  return { users: [...direct, ...dispatched, ...(await holdersOf(reader, level, used))], links: references };
}

export function dependencyKindOf(sites: readonly Site[]): DependencyKind {
  if (sites.some(([, , role]) => isCall(role))) return 'calls';
  return sites.length > 0 && sites.every((site) => isImport(site[2])) ? 'imports' : 'uses';
}

/** A File passes a change on only if loading it runs what was changed. */
export function passesOn(user: GraphNode, used: GraphNode, sites: readonly Site[]): boolean {
  return (
    user.kind !== 'File' || sites.some((site) => !isTypeOnly(site[2]) && (used.kind === 'File' || !isImport(site[2])))
  );
}
