import { append, remembered } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { QueryUnusedArgs, UnusedList } from '../../core/generated/answers.ts';
import { type Gap, isNotice } from '../../core/graph/gaps.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { pageOf } from '../../core/page.ts';
import { listFilter } from '../list-filter.ts';
import { parseKind } from '../lookup.ts';
import { byPlace } from '../symbols.ts';
import { metaOf, type View } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { markDoubted } from './doubts.ts';
import { headsOf, markEntries } from './entries.ts';
import { Liveness } from './liveness.ts';
import { markNeeded } from './needed.ts';
import { Sources } from './sources.ts';
import { canNameCode } from './spellings.ts';

/** It holds ids, as a node belongs to the reader of one request. */
interface Dead {
  id: NodeId;
  reason: 'no_users' | 'only_imported' | 'only_unused_users';
  usedBy: NodeId[];
}

const kept = new WeakMap<object, Promise<{ dead: Dead[]; gaps: Gap[] }>>();

/** The outermost Files and declarations that nothing uses, or only other unused ones do. */
export async function unused(view: View, query: QueryUnusedArgs): Promise<UnusedList> {
  // The service then waits for the snapshot.
  if (view.readerOfDoubts) throw new LodeError('UNAVAILABLE', 'What is unused is known only once all is indexed.');
  const { reader } = view;
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const key = reader.snapshotKey ?? reader;
  const [isListed, { dead, gaps }, { documents = [] }] = await Promise.all([
    listFilter(view, query),
    remembered(kept, key, () => sweep(view)).catch((error) => {
      kept.delete(key);
      throw error;
    }),
    view.check,
  ]);
  const nodes = new Map((await reader.nodes(dead.map(({ id }) => id))).map((node) => [node.id, node]));
  const nodeOf = (id: NodeId): GraphNode => nodes.get(id) as GraphNode;
  const items = dead
    .map(({ id, reason, usedBy }) => ({ symbol: nodeOf(id), reason, usedBy: usedBy.map(nodeOf).sort(byPlace) }))
    .filter(({ symbol }) => isListed(symbol) && symbol.kind === (kind ?? symbol.kind))
    .sort((a, b) => byPlace(a.symbol, b.symbol));
  const changed = documents.flatMap((gap): Gap | [] => (canNameCode(gap.file ?? '') ? { ...gap, code: 'stale' } : []));
  const meta = await metaOf(view, 'references', { gaps: [...gaps.filter((gap) => !isNotice(gap)), ...changed] });
  return { ...pageOf(items, query), meta: { ...meta, gaps: [...meta.gaps, ...gaps.filter(isNotice)] } };
}

async function sweep(plain: View): Promise<{ dead: Dead[]; gaps: Gap[] }> {
  // The result is kept, so it must not depend on what has changed since the snapshot.
  const check = Promise.resolve({ freshness: 'FRESH' as const, gaps: [] });
  const [graph, sources] = await Promise.all([Liveness.of(plain.reader), Sources.of(plain.reader)]);
  const survey = { view: { ...plain, check, wirings: wired(plain).wirings }, graph, sources };
  const heads = headsOf(survey);
  await markNeeded(survey);
  await markEntries(survey, new Set(heads));
  const { uses, gaps } = await markDoubted(survey, heads);
  return { dead: outermostDead(graph, uses), gaps };
}

function outermostDead(graph: Liveness, uses: readonly Link[]): Dead[] {
  const outermost = (node: GraphNode): GraphNode => {
    const parent = graph.parentOf(node);
    return parent && !graph.isLive(parent) ? outermost(parent) : node;
  };
  const [users, imported] = [new Map<GraphNode, NodeId[]>(), new Set<GraphNode>()];
  for (const { source, target, sites = [] } of uses) {
    const [user, used] = [source, target].map((id) => outermost(graph.nodes.get(id) as GraphNode)) as [
      GraphNode,
      GraphNode,
    ];
    if (user === used) continue;
    if (!graph.isLive(user) && (used.kind === 'File' || sites.some(([, , role]) => !isImport(role))))
      append(users, used, user.id);
    else if (user.file !== used.file) imported.add(used);
  }
  return [...graph.nodes.values()]
    .filter((node) => !graph.isLive(node) && outermost(node) === node)
    .map((node) => ({
      id: node.id,
      reason: users.has(node) ? 'only_unused_users' : imported.has(node) ? 'only_imported' : 'no_users',
      usedBy: [...new Set(users.get(node))],
    }));
}
