import { LodeError } from '../../core/errors.ts';
import type { Flow, FlowEntry, QueryFlowArgs, Way } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { isBodyId } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { checkDepth, checkPaging, pageOf } from '../../core/page.ts';
import { listFilter } from '../list-filter.ts';
import { findSymbol } from '../lookup.ts';
import { doubtsAbout } from '../possible/possible.ts';
import { isCallable, isContainer, lineOf } from '../symbols.ts';
import { metaOf, type View } from '../view.ts';
import { isAccess } from './calls.ts';
import { sinksOf } from './down.ts';
import type { End } from './ends.ts';
import { FlowGraph } from './graph.ts';
import { type Hop, keyOf, type NextHops, RETURNED, startAt } from './hop.ts';
import { readsOf, sourcesOf } from './up.ts';

const MAX_ENTRIES = 3000;
/** How many are followed at once. The limit is checked in between. */
const BATCH = 200;
const MAX_EXPRESSION = 120;

const CUT: Gap = {
  code: 'flow_cut',
  message: `Tracking stopped after ${MAX_ENTRIES} entries. Start from one of them.`,
};
const NO_TEXT: Gap = {
  code: 'no_sources',
  message:
    'Without the sources, expressions are not shown and the keys of objects are not told apart. `lode map` keeps them with --sources.',
};

interface TreeNode {
  hop: Hop;
  children: TreeNode[];
  end?: End;
}

/** Where a value comes from or goes, as a tree. It is read from the direct edges, and nothing of it is stored. */
export async function flow(view: View, query: QueryFlowArgs): Promise<Flow> {
  const { direction, depth } = query;
  checkDepth(depth, 0);
  checkPaging(query);
  const target = await findSymbol(view, query);
  const graph = new FlowGraph(view.reader);
  const root: TreeNode = { hop: await firstHop(graph, target, direction), children: [] };
  const follow = async (hop: Hop): Promise<NextHops> => {
    if (direction === 'DOWN') return sinksOf(graph, hop);
    const [onward, reads] = await Promise.all([sourcesOf(graph, hop), hop === root.hop ? readsOf(graph, hop) : []]);
    return reads.length > 0 ? { hops: [...onward.hops, ...reads] } : onward;
  };
  const isWhole = await grow(graph, root, follow, depth);

  const isListed = await listFilter(view, query);
  // A limit drops the farthest entries, and not the last branches.
  const nearestFirst = listed(root)
    .filter(({ hop }) => isListed(hop.via ?? hop.node))
    .sort((a, b) => a.level - b.level);
  const page = pageOf(nearestFirst, query);
  page.items.sort((a, b) => a.number - b.number);
  const hasText = target.file === null || (await graph.lines(target.file)) !== undefined;
  const doubts = await doubtsAbout(view, [...graph.askedForUsers.values()], undefined, { isTransitive: true });
  return {
    target,
    direction,
    maxDepth: depth,
    ...page,
    items: await Promise.all(page.items.map((entry) => describe(graph, entry))),
    end: root.end,
    meta: await metaOf(
      { ...view, gaps: [...(isWhole ? [] : [CUT]), ...(hasText ? [] : [NO_TEXT]), ...view.gaps] },
      'calls',
      { ...doubts, unresolved: [...doubts.unresolved, ...graph.unresolved()] },
    ),
  };
}

async function firstHop(graph: FlowGraph, target: GraphNode, direction: Way): Promise<Hop> {
  if (isContainer(target))
    throw new LodeError(
      'BAD_INPUT',
      `${target.fqn} holds no value. Name a parameter (Cache.save.key), a local, a property, a constant or a function.`,
    );
  const parameters = target.kind === 'Argument' ? await graph.parametersOf(await graph.ownerOf(target)) : [];
  const [node = target] =
    target.kind === 'Call'
      ? await graph.across(target, 'produces', 'out')
      : parameters.map(({ value }) => value).filter(({ position }) => position === target.position);
  return startAt(node, direction === 'UP' && isCallable(node) ? [RETURNED] : []);
}

/** Follows what crosses the fewest calls first, so that a place is first reached at its least depth. False means that it was cut. */
async function grow(
  graph: FlowGraph,
  root: TreeNode,
  follow: (hop: Hop) => Promise<NextHops>,
  maxDepth: number,
): Promise<boolean> {
  const followed = new Set<string>();
  let [waiting, entries, isWhole] = [[root], 0, true];
  while (waiting.length > 0 && entries < MAX_ENTRIES) {
    const depth = waiting.reduce((least, { hop }) => Math.min(least, hop.depth), maxDepth);
    const level = new Set(waiting.filter(({ hop }) => hop.depth === depth).slice(0, BATCH));
    waiting = waiting.filter((branch) => !level.has(branch));
    for (const branch of level) {
      const key = keyOf(branch.hop);
      if (followed.has(key)) branch.end = 'repeated';
      followed.add(key);
    }
    const fresh = [...level].filter(({ end }) => !end);
    const onward = await followAll(
      graph,
      fresh.map(({ hop }) => hop),
      follow,
      maxDepth,
      MAX_ENTRIES - entries,
    );
    for (const [at, branch] of fresh.entries()) {
      const { hops, end } = onward[at] as NextHops;
      const near = hops.filter((hop) => hop.depth <= maxDepth);
      const kept = near.slice(0, Math.max(0, MAX_ENTRIES - entries));
      isWhole &&= kept.length === near.length;
      branch.children = kept.map((hop) => ({ hop, children: [], end: hop.end }));
      branch.end =
        kept.length < near.length ? 'limit' : near.length < hops.length ? 'depth' : (branch.hop.doubt ?? end);
      // A literal is said again wherever it is reached, as it leads nowhere.
      if (hops.length === 0) followed.delete(keyOf(branch.hop));
      entries += kept.length;
      for (const child of branch.children) if (!child.end) waiting.push(child);
    }
  }
  for (const branch of waiting) branch.end = 'limit';
  return isWhole && waiting.length === 0;
}

/**
 * Where some hops lead. The first of them get the `room` that the answer has left, and each may lead to thousands. So all
 * start with a share of it, and one that fills its share is followed again if there is room for more.
 */
async function followAll(
  graph: FlowGraph,
  hops: readonly Hop[],
  follow: (hop: Hop) => Promise<NextHops>,
  maxDepth: number,
  room: number,
): Promise<NextHops[]> {
  const followWith = (share: number, some: readonly Hop[]): Promise<NextHops[]> => {
    graph.roomAt = (depth) => (depth > maxDepth ? 0 : share);
    return Promise.all(some.map(follow));
  };
  const share = Math.ceil(room / hops.length);
  const onward = await followWith(share, hops);
  const countAt = (at: number): number => onward[at]?.hops.filter(({ depth }) => depth <= maxDepth).length ?? 0;
  let left = room;
  for (const [at, hop] of hops.entries()) {
    if (countAt(at) > share && countAt(at) <= left) onward.splice(at, 1, ...(await followWith(left, [hop])));
    left -= countAt(at);
  }
  return onward;
}

type Listed = TreeNode & Pick<FlowEntry, 'number' | 'parent'> & { level: number };

function listed(root: TreeNode): Listed[] {
  const entries: Listed[] = [];
  const pending = root.children.map((branch) => ({ branch, parent: null as number | null })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const level = (entries[(next.parent ?? 0) - 1]?.level ?? 0) + 1;
    const number = entries.push({ ...next.branch, parent: next.parent, number: entries.length + 1, level });
    for (const branch of next.branch.children.toReversed()) pending.push({ branch, parent: number });
  }
  return entries;
}

async function describe(graph: FlowGraph, { hop, number, parent, end }: Listed): Promise<FlowEntry> {
  const { node, step, depth, dynamic, field } = hop;
  // An argument says most where it is passed, and anything else where it is declared or written.
  const place = hop.via && step !== 'parameter' ? hop.via : node;
  const [owner, lines] = await Promise.all([
    isBodyId(place.id) ? graph.ownerOf(place) : place,
    graph.lines(place.file),
  ]);
  const spelled = (of: GraphNode): string | undefined => of.span && lines?.slice(field?.whole ?? of.span);
  const isWrite = place !== node && isAccess(place) && !(await graph.constructionOf(place));
  const written =
    isWrite && place.span && lines?.slice([place.span[0], place.span[1], place.span[2] + 1, 1]).split(/;\s/)[0];
  const text =
    hop.text || written || (isCallable(place) || isContainer(place) ? place.signature : spelled(place)) || place.name;
  return {
    symbol: node,
    owner,
    expression: onOneLine(text),
    file: place.file,
    line: field?.whole[0] ?? lineOf(place),
    depth,
    number,
    parent,
    step,
    dynamic,
    end,
  };
}

function onOneLine(text: string): string {
  const line = text
    .slice(0, 20 * MAX_EXPRESSION)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > MAX_EXPRESSION ? `${line.slice(0, MAX_EXPRESSION - 1).toWellFormed()}…` : line;
}
