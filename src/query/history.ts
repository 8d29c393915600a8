import { slices } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import type { Change, History, HistoryEntry, QueryHistoryArgs } from '../core/generated/answers.ts';
import type { Gap } from '../core/graph/gaps.ts';
import { isBodyId } from '../core/graph/ids.ts';
import { Lines } from '../core/graph/lines.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import type { GraphReader, Revision, Timeline, Version } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { liesIn } from '../core/paths.ts';
import { counted } from '../core/wording.ts';
import { excerptsOf } from './excerpts.ts';
import { lineageOf } from './lineage.ts';
import { ambiguity, findAmong, findSymbols, preferPath, type SymbolQuery } from './lookup.ts';
import { isoTime } from './moment.ts';
import { changeOf } from './pairing.ts';
import { extentOf } from './source.ts';
import { byPlace } from './symbols.ts';
import { metaOf, type View } from './view.ts';

const CONCURRENT_READS = 8;

/** A symbol, with the snapshot that it was read from. */
interface SymbolInSnapshot {
  symbol: GraphNode;
  reader: GraphReader;
}

export interface SymbolHistory extends History {
  items: (HistoryEntry & SymbolInSnapshot)[];
  /** Of the last snapshot that has the target. */
  reader: GraphReader;
  /** All that it has had. A move gives it another. */
  ids: NodeId[];
}

type ChangeAtStep = Change & { step: number };

/** The changes to a File or declaration along a timeline that ends at `view`, oldest first. */
export async function history(view: View, timeline: Timeline, query: QueryHistoryArgs): Promise<SymbolHistory> {
  const lineage = await findLineage(view, timeline, query);
  const page = pageOf(changesOf(lineage, timeline.versions.length), query);
  const items: SymbolHistory['items'] = [];
  for (const changes of slices(page.items, CONCURRENT_READS))
    items.push(...(await Promise.all(changes.map((change) => entryOf(timeline, change)))));
  const last = lineage.at(-1) as Revision;
  const files = new Set(lineage.map(({ node }) => node.file));
  const { symbol: target, reader } = await readAt(timeline, last.node, last.end - 1);
  return {
    ...page,
    items,
    ids: [...new Set(lineage.map(({ node }) => node.id))],
    target,
    reader,
    meta: await metaOf({ ...view, gaps: [...prunedGaps(timeline), ...view.gaps] }, { files }),
  };
}

/** A declaration that exists comes first, then one that did. */
async function findLineage(view: View, timeline: Timeline, query: SymbolQuery): Promise<Revision[]> {
  let notFound: LodeError | undefined;
  const found = await findSymbols(view, { ...query, path: undefined }).catch((error) => {
    if (!(error instanceof LodeError && error.code === 'NOT_FOUND')) throw error;
    notFound = error;
    return [];
  });
  const present = preferPath(
    view,
    query,
    found.filter(({ id, file }) => file !== null && !isBodyId(id)),
  );
  if (present.length > 1) throw ambiguity(query, present);
  const lineage = present[0] ? await lineageOf(timeline, present[0]) : await findGone(view, timeline, query);
  if (lineage.length > 0) return lineage;
  throw (
    notFound ??
    new LodeError(
      'BAD_INPUT',
      `Only the project's own files and declarations have a history, and ${found[0]?.fqn} is neither.`,
    )
  );
}

async function findGone(view: View, timeline: Timeline, query: SymbolQuery): Promise<Revision[]> {
  const matches = await findAmong(query, async (wanted) => {
    const revisions = (await timeline.revisions(wanted)).sort((a, b) => b.end - a.end);
    return [...new Map(revisions.map(({ node }) => [node.id, node])).values()];
  });
  // A session's scope hides the others. If all lie outside it, the caller refuses the one that is left.
  const inScope = matches.filter(({ file }) => liesIn(file as string, view.confinedTo ?? ''));
  const gone = preferPath(view, query, inScope.length > 0 ? inScope : matches.slice(0, 1));
  const lineage = gone[0] ? await lineageOf(timeline, gone[0]) : [];
  // One symbol that was moved before it was removed matches under each of its ids.
  const ids = new Set(lineage.map(({ node }) => node.id));
  if (gone.some(({ id }) => !ids.has(id))) throw ambiguity(query, gone.sort(byPlace));
  return lineage;
}

function changesOf(lineage: Revision[], steps: number): ChangeAtStep[] {
  return lineage.flatMap(({ node, start, end }, at) => {
    const previous = lineage[at - 1];
    const arrival = changeOf(previous?.end === start ? previous.node : undefined, node);
    const removal = end < steps && lineage[at + 1]?.start !== end ? changeOf(node, undefined) : undefined;
    return [...(arrival ? [{ ...arrival, step: start }] : []), ...(removal ? [{ ...removal, step: end }] : [])];
  });
}

async function entryOf(
  timeline: Timeline,
  { change, symbol, movedFrom, edited, step }: ChangeAtStep,
): Promise<HistoryEntry & SymbolInSnapshot> {
  const isRemoval = change === 'removed';
  const [read, whole] = await Promise.all([
    readAt(timeline, symbol, isRemoval ? step - 1 : step),
    isRemoval ? undefined : timeline.readerAt(step).text(symbol.file as string),
  ]);
  const lines = whole === undefined ? undefined : new Lines(whole);
  const text = lines?.slice(extentOf(read.symbol, lines));
  const excerpts = isRemoval ? [] : await excerptsOf(read.reader, read.symbol);
  const version = timeline.versions[step] as Version;
  return { change, movedFrom, edited, text, excerpts, ...read, ...version, time: isoTime(version.time) };
}

/** A revision does not say where in its file it stands, and the snapshot does. */
async function readAt(timeline: Timeline, node: GraphNode, step: number): Promise<SymbolInSnapshot> {
  const reader = timeline.readerAt(step);
  const [symbol = node] = await reader.nodes([node.id]);
  return { symbol, reader };
}

function prunedGaps({ pruned }: Timeline): Gap[] {
  const message = `${counted(pruned, 'snapshot was', 'snapshots were')} pruned. A change made in one shows at the next that is kept.`;
  return pruned > 0 ? [{ code: 'pruned', message }] : [];
}
