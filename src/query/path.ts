import type { Path, QueryPathArgs, Step } from '../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import { isCall } from '../core/graph/model.ts';
import { pageOf } from '../core/page.ts';
import { explore, reach } from './closure.ts';
import { findSymbol } from './lookup.ts';
import { doubtsAbout } from './possible/possible.ts';
import { byPlace, isContainer, sitesIn } from './symbols.ts';
import { type Doubts, metaOf, type View } from './view.ts';
import { wired } from './wiring/wired.ts';

/**
 * A chain with the fewest `uses` steps from one symbol to another, or to a member of it. It may step for free into the
 * members of `from`, and into what any function holds. Using a class is not using all its methods.
 */
export async function shortestPath(plain: View, query: QueryPathArgs): Promise<Path> {
  const view = wired(plain);
  const { reader } = view;
  const [from, to] = (await Promise.all(
    [query.from, query.to].map((symbol) => findSymbol(view, { ...query, symbol })),
  )) as [GraphNode, GraphNode];
  const goals = [to, ...(isContainer(to) ? await reader.declarationsIn([to.id]) : [])];
  const isGoal = new Set(goals.map(({ id }) => id));
  const reached = new Map<NodeId, { node: GraphNode; step?: Step }>([[from.id, { node: from }]]);
  const nodeOf = (id: NodeId): GraphNode => reached.get(id)?.node as GraphNode;

  let end: GraphNode | undefined = from.id === to.id ? from : undefined;
  for (let level = [from]; !end && level.length > 0; ) {
    const holders = level.filter((node) => node === from || !isContainer(node));
    const inner = new Map((await reader.declarationsIn(holders.map(({ id }) => id))).map((node) => [node.id, node]));
    const enter = (node: GraphNode): void => {
      if (reached.has(node.id)) return;
      const parent = node.parent as NodeId;
      if (!reached.has(parent)) enter(inner.get(parent) as GraphNode);
      reached.set(node.id, { node, step: { type: 'contains', from: nodeOf(parent), to: node, sites: [] } });
      level.push(node);
    };
    inner.forEach(enter);
    end = level.find(({ id }) => id === to.id);
    if (end) break;

    const links = await reader.links(
      level.map(({ id }) => id),
      ['uses'],
      'out',
    );
    // What runs explains more than an import does.
    const runs = ({ sites }: (typeof links)[number]): number => (sites?.some(([, , role]) => isCall(role)) ? 0 : 1);
    links.sort((a, b) => runs(a) - runs(b) || byPlace(nodeOf(a.source), nodeOf(b.source)) || byPlace(a.node, b.node));
    level = [];
    for (const { source, node, sites } of links) {
      if (reached.has(node.id)) continue;
      reached.set(node.id, {
        node,
        step: { type: 'uses', from: nodeOf(source), to: node, sites: sitesIn(nodeOf(source).file, sites) },
      });
      level.push(node);
    }
    end = level.find(({ id }) => isGoal.has(id));
  }

  const steps: Step[] = [];
  for (let step = end && reached.get(end.id)?.step; step; step = reached.get(step.from.id)?.step) steps.push(step);
  // A chain that was found stands, whatever is unknown. "No chain" is only as sure as the references on the way.
  const meta = end
    ? await metaOf(view, { files: new Set() })
    : await metaOf(view, 'references', await doubtsOnWay(view, reached, goals));
  return { from, to, found: end !== undefined, ...pageOf(steps.reverse(), query), meta };
}

/** What could lead on from the symbols that were reached: their unresolved names, or a possible use of what leads to a goal. */
async function doubtsOnWay(view: View, reached: ReadonlyMap<NodeId, unknown>, goals: GraphNode[]): Promise<Doubts> {
  const users = await explore(view.reader, goals, ['uses'], 'in');
  const [unresolved, { possible, gaps }] = await Promise.all([
    view.reader.unresolvedFrom([...reached.keys()]),
    doubtsAbout(view, [...goals, ...reach(users, goals)], undefined, { isTransitive: true }),
  ]);
  return { unresolved, gaps, possible: possible.filter(({ user }) => !user || reached.has(user.id)) };
}
