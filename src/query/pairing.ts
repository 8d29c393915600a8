import { compareText, groupBy } from '../core/collections.ts';
import type { Change } from '../core/generated/answers.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';

export type ChangeKind = 'added' | 'removed' | 'changed' | 'moved';

/** What a declaration's own text decides. Whether it is exported can depend on its owner, or on another statement. */
const OWN_KEYS = ['kind', 'hash', 'signature', 'doc', 'detail'] as const;

/** Two declarations pair when they have one key. `owner` is the id that a declaration's owner has afterwards. */
interface Rule {
  key(node: GraphNode, owner: NodeId | undefined): unknown[] | undefined;
  /** Whether it holds only where no third declaration has the key. */
  needsUnique?: boolean;
}

/** From the surest to the least sure. */
const RULES: Rule[] = [
  // A member follows its owner, and a declaration that stays in place may change its kind.
  { key: ({ kind, name, hash }, owner) => [owner, name, kind, hash] },
  { key: ({ kind, name }, owner) => [owner, name, kind] },
  { key: ({ name }, owner) => [owner, name] },
  { key: (node) => (node.hash === undefined ? undefined : [node.kind, namePath(node), node.hash]) },
  { key: (node) => [node.kind, namePath(node), node.signature?.replace(/^export (default )?/, '')], needsUnique: true },
];

/**
 * Finds which of the declarations whose ids ended live on under a new id, because they moved to another file or changed
 * their kind. The result gives each one's successor.
 */
export function pairUp(removed: readonly GraphNode[], added: readonly GraphNode[]): Map<NodeId, GraphNode> {
  const successors = new Map<NodeId, GraphNode>();
  const free = new Set(added.toSorted(byIdentity));
  const removedIds = new Set<NodeId | undefined>(removed.map(({ id }) => id));
  const members = groupBy(removed.toSorted(byIdentity), ({ parent }) => (removedIds.has(parent) ? parent : undefined));
  const ownerOf = ({ parent }: GraphNode): NodeId | undefined => parent && (successors.get(parent)?.id ?? parent);

  for (
    let level = members.get(undefined) ?? [];
    level.length > 0;
    level = level.flatMap(({ id }) => members.get(id) ?? [])
  ) {
    for (const { key, needsUnique } of RULES) {
      const keyOf = (node: GraphNode): string | undefined => JSON.stringify(key(node, ownerOf(node)));
      const arrivals = groupBy([...free], keyOf);
      const unpaired = level.filter(({ id }) => !successors.has(id));
      for (const [shared, gone] of groupBy(unpaired, keyOf)) {
        const come = shared === undefined ? [] : (arrivals.get(shared) ?? []);
        if (needsUnique && (gone.length > 1 || come.length > 1)) continue;
        for (const [at, successor] of come.slice(0, gone.length).entries()) {
          successors.set((gone[at] as GraphNode).id, successor);
          free.delete(successor);
        }
      }
    }
  }
  return successors;
}

/** What happened to a symbol between two snapshots, given what it was in each. Other lines are no change. */
export function changeOf(previous: GraphNode | undefined, symbol: GraphNode | undefined): Change | undefined {
  if (!symbol) return previous && changeInPlace('removed', previous);
  if (!previous) return changeInPlace('added', symbol);
  const edited = OWN_KEYS.some((key) => previous[key] !== symbol[key]);
  if (previous.file !== symbol.file) return { change: 'moved', symbol, previous, movedFrom: previous.file, edited };
  // A member is exported with its owner, so that is the owner's change.
  const isMember = symbol.parent !== fileIdentity(symbol.file as string).id;
  return edited || (!isMember && previous.exported !== symbol.exported)
    ? changeInPlace('changed', symbol, previous)
    : undefined;
}

/** Any change but a move. */
export function changeInPlace(change: Change['change'], symbol: GraphNode, previous?: GraphNode): Change {
  return { change, symbol, previous, movedFrom: undefined, edited: false };
}

/** Its name, after those of its owners. A language's own fqn does not set them apart from the namespace. */
function namePath({ fqn, file, name, parent }: GraphNode): string {
  if (fqn.startsWith(`${file}:`)) return fqn.slice(`${file}:`.length);
  return parent === fileIdentity(file as string).id ? name : fqn;
}

/** Not by line, which a history does not know, so that it and a diff break ties alike. */
function byIdentity(a: GraphNode, b: GraphNode): number {
  return compareText(a.fqn, b.fqn) || compareText(a.id, b.id);
}
