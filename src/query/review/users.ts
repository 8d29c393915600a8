import { groupBy } from '../../core/collections.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { overriddenBy } from '../dispatch.ts';
import { Memo } from '../memo.ts';
import { HIERARCHY } from '../read-ahead.ts';
import type { CodeChange } from './changes.ts';

/**
 * The Files and declarations outside each change that use it, override it, or call it through what it overrides. To import
 * a name is not to use it. The members of a class count only where it has come or gone whole.
 */
export async function usersOfChanges(
  reader: GraphReader,
  changes: readonly CodeChange[],
): Promise<Map<CodeChange, NodeId[]>> {
  const usedOf = ({ previous, symbol, parts }: CodeChange): GraphNode[] => (previous ? [symbol] : parts);
  const nodes = changes.flatMap(usedOf);
  const ids = nodes.map(({ id }) => id);
  const [uses, heirs, dispatched] = await Promise.all([
    reader.links(ids, ['uses'], 'in'),
    reader.links(ids, HIERARCHY, 'in'),
    dispatchedUses(reader, nodes),
  ]);
  const files = new Set(nodes.flatMap(({ id, kind }) => (kind === 'File' ? id : [])));
  const real = uses.filter(({ target, sites }) => files.has(target) || !sites?.every(([, , role]) => isImport(role)));
  const byTarget = groupBy([...real, ...heirs], ({ target }) => target);
  return new Map(
    changes.map((change) => {
      const own = new Set(change.parts.map(({ id }) => id));
      const links = usedOf(change).flatMap(({ id }) => [
        ...(byTarget.get(id) ?? []),
        // Those that call what it implemented still find that.
        ...(change.change === 'removed'
          ? []
          : (dispatched.above.get(id) ?? []).flatMap((named) => dispatched.uses.get(named.id) ?? [])),
      ]);
      return [change, [...new Set(links.map(({ source }) => source))].filter((id) => !own.has(id))];
    }),
  );
}

/** What each of some members overrides or implements, and the uses of those that may run it. */
export async function dispatchedUses(
  reader: GraphReader,
  nodes: readonly GraphNode[],
): Promise<{ above: ReadonlyMap<NodeId, GraphNode[]>; uses: Map<NodeId, Link[]> }> {
  const above = await overriddenBy(new Memo(reader), nodes);
  const names = new Map([...above.values()].flat().map(({ id, name }) => [id, name]));
  const links = await reader.links([...names.keys()], ['uses'], 'in');
  // An override that names its parent's member runs that one, and no other.
  const running = links.filter(
    ({ node, target, sites }) =>
      node.name !== names.get(target) && sites?.some(([, , role]) => role === 'call' || role === 'read'),
  );
  return { above, uses: groupBy(running, ({ target }) => target) };
}
