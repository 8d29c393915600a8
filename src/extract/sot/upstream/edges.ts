import type { FileGraphBuilder } from '../../../graph/builder.ts';
import type { NodeId } from '../../../graph/ids.ts';
import type { GraphNode, Role } from '../../../graph/model.ts';
import * as field from '../../../sot/fields.ts';
import { append } from '../../../sot/format.ts';
import { isCallable, isClassLike } from '../../scip/kinds.ts';
import { type Item, type ItemFile, isOwner, type Tie, targetsOf } from './items.ts';
import { nearestOverridden } from './overrides.ts';

/** Adds the edges that leave a file's nodes. The builder drops those that repeat. */
export function addEdges(graph: FileGraphBuilder, { root, items }: ItemFile): void {
  const constructions = new Map<Item | undefined, Item[]>();
  for (const item of items) if (item.detail === 'constructor') append(constructions, item.parent, item);
  for (const item of [root, ...items]) {
    const source = item.node?.id ?? item.bodyId;
    if (!source) continue;
    for (const tie of item.ties) link(graph, item, source, tie);
    for (const { node } of nearestOverridden(item)) if (node) graph.link('overrides', source, node);
    if (isOwner(item)) addUses(graph, item, constructions.get(item) ?? []);
  }
}

function link(graph: FileGraphBuilder, item: Item, source: NodeId, { type, target, row }: Tie): void {
  if (type === 'contains' || type === 'uses' || type === 'overrides') return;
  // Upstream folds the links of `a->b()->c()` into one Call, which then receives its own result.
  if ((type === 'receiver' || type === 'argument') && targetsOf(item, 'produces').includes(target)) return;
  const to = target.node ?? (target.path === item.path ? target.bodyId : undefined);
  const position = type === 'argument' ? field.count(row.position ?? 0, "an argument's position") : undefined;
  if (to) graph.link(type, source, to, position);
}

function addUses(graph: FileGraphBuilder, item: Item, constructions: readonly Item[]): void {
  const source = (item.node as GraphNode).id;
  const used = new Set<GraphNode>();
  for (const { type, target, row } of item.ties) {
    if (type !== 'uses' || !target.node || used.has(target.node)) continue;
    used.add(target.node);
    const [line, column] = field.isGiven(row.location) ? placeOf(row.location) : (item.range ?? [1, 1]);
    const isConstructed = constructions.some(({ range }) => range?.[0] === line && range[1] + NEW.length === column);
    graph.use(source, target.node, [line, column, isConstructed ? 'call' : roleOf(item, target)]);
  }
  // Upstream has `new` refer to the class alone, which leaves a constructor without usages.
  for (const call of constructions) {
    const runs = targetsOf(call, 'calls').find(({ kind }) => kind === 'Method')?.node;
    if (runs && call.range && !used.has(runs))
      graph.use(source, runs, [call.range[0], call.range[1] + NEW.length, 'call']);
  }
}

/** What stands between the start of a constructor's Call and the name of its class. */
const NEW = 'new ';

function placeOf(location: unknown): [line: number, column: number] {
  const { line, col } = field.row(location, "a use's location");
  return [field.count(line, "a location's line") + 1, field.count(col ?? 0, "a location's col") + 1];
}

/** Upstream records no role, so it follows from the two ends. Outside any declaration, PHP names a thing to import it. */
function roleOf(source: Item, { kind }: Item): Role {
  if (source.kind === 'File' && (isClassLike(kind) || kind === 'File')) return 'import';
  return isCallable(kind) ? 'call' : isClassLike(kind) ? 'type' : 'read';
}
