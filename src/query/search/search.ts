import { LodeError } from '../../core/errors.ts';
import type { Meta, QuerySearchArgs, SearchResult } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { checkPaging, pageOf } from '../../core/page.ts';
import type { Corpus, RecordCorpus, Statistics } from '../../core/records/corpus.ts';
import { confinedFolder } from '../confined.ts';
import { findSymbol } from '../lookup.ts';
import { folderOf, noSuchPath } from '../path-filter.ts';
import { isTestPath } from '../test-files.ts';
import { metaOf, type View } from '../view.ts';
import { bm25 } from './bm25.ts';
import { scaled, votesOf } from './context.ts';
import { followedBy, type Ranked } from './fusion.ts';
import { hitsOf, type SearchHit } from './hits.ts';
import { neighbourhoodOf } from './near.ts';
import { type Found, Pool } from './pool.ts';
import { kindsOf, questionOf } from './question.ts';
import { rank } from './rank.ts';
import type { Fusion } from './settings.ts';
import { isGeneratedPath } from './weight.ts';

/** The length of each list, for the first that many hits and for those after. */
const SHORT_LIST = 100;
const LONG_LIST = 1000;
/** Weights reorder a list, so more is fetched than is kept. */
const OVERFETCH = 1.5;

export interface SearchAnswer extends Omit<SearchResult, 'items'> {
  items: SearchHit[];
}

/** One dataset's snapshot. */
export interface Searched {
  view: View;
  corpus: Corpus;
  records?: RecordCorpus;
}

/** What the background work has made of the snapshots so far. */
export interface Readiness {
  /** The query's vector among those of `space`, unless too few passages have one. */
  vector?: { space: string; values: Float32Array };
  gaps: Gap[];
}

/** Searches the datasets as one. The first is the one in scope. `ready` is given the text to embed, if any. */
export async function search(
  searched: readonly Searched[],
  query: QuerySearchArgs,
  fusion: Fusion,
  ready: (text: string | undefined) => Promise<Readiness>,
): Promise<SearchAnswer> {
  const question = questionOf(query.text);
  const kinds = kindsOf(query.kind, query.source);
  checkPaging(query);
  const { vector, gaps } = await ready(query.mode === 'TEXT' ? undefined : question.text);
  const mode = vector ? query.mode : 'TEXT';

  const hasAllTerms = !gaps.some(({ code }) => code === 'text_pending');
  const terms = mode === 'VECTOR' ? [] : question.terms;
  const [datasets, boosts, statistics, ofRecords] = await Promise.all([
    Promise.all(searched.map(({ view }) => metaOf(view, 'hits'))),
    boostsOf(searched, query.near),
    Promise.all(searched.map(({ corpus }) => corpus.statistics(terms, hasAllTerms))),
    Promise.all(searched.flatMap(({ records }) => records?.statistics(terms, true) ?? [])),
  ]);
  const scoreTerms = bm25([...statistics, ...ofRecords]);
  const pools = searched.flatMap(({ view, corpus, records }, at) => {
    const folder = folderOf(query.path ?? '', view.packages);
    const { generated, files = [] } = statistics[at] as Statistics;
    const isUnwanted = (file: string): boolean => generated.has(file) || isGeneratedPath(file) || isTestPath(file);
    const without = query.excludeTests ? new Set(files.filter(isUnwanted)) : undefined;
    const common = { project: view.project, question, boosts: boosts[at] ?? new Map(), generated, scoreTerms };
    const pool = (own: Corpus, folder: string): Pool =>
      new Pool(view.dataset, (datasets[at] as Meta).freshness, view.reader, own, {
        ...common,
        filter: { kinds, folder, without },
      });
    // A session has already narrowed the records, and leaves those that are about no code.
    return [pool(corpus, confinedFolder(view, folder)), ...(records ? [pool(records, folder)] : [])];
  });
  const votes = votesOf(await fromAll(pools, async (pool) => (mode === 'VECTOR' ? [] : pool.changes())));
  const rankBy = async (length: number): Promise<Ranked<Found>[]> => {
    const fetched = Math.ceil(OVERFETCH * length);
    const [named, byTerms, byVector] = await Promise.all([
      fromAll(pools, (pool) => pool.named()),
      fromAll(pools, async (pool) => (mode === 'VECTOR' ? [] : pool.byTerms(fetched))),
      fromAll(pools, async (pool) => (vector ? pool.byVector(vector.space, vector.values, fetched) : [])),
    ]);
    const exact = [...named, ...[...byTerms, ...byVector].map(([entry]) => entry).filter(({ exactness }) => exactness)];
    // Every passage is near to some degree, so a cosine counts by how far it exceeds those that were cut.
    const floor = byVector.map(([, cosine]) => cosine).sort((a, b) => b - a)[fetched - 1];
    const matches = { text: scaled(byTerms), vector: scaled(byVector, floor), votes, exact };
    return rank(pools, matches, fusion, length, mode === 'HYBRID');
  };
  const [first, counts] = await Promise.all([
    rankBy(SHORT_LIST),
    Promise.all(mode === 'TEXT' ? pools.map((pool) => pool.countByTerms()) : []),
  ]);
  const isQuoted = question.phrases.length > 0;
  const isDeep = first.length >= SHORT_LIST && (isQuoted || query.offset + query.limit >= SHORT_LIST);
  const all = isDeep ? followedBy(first.slice(0, SHORT_LIST), await rankBy(LONG_LIST)) : first;
  const ranked = isQuoted ? await withPhrases(pools, all) : all;
  if (ranked.length === 0) await checkPath(searched, query.path);

  const distinct = withoutRepeats(ranked);
  const page = pageOf(distinct, query);
  const matches = (isQuoted ? [] : counts).reduce((sum, count) => sum + count, 0);
  const total = Math.max(ranked.length, matches) - (ranked.length - distinct.length);
  return {
    total,
    truncated: query.offset + page.items.length < total,
    items: await hitsOf(page.items, question.snippetTerms),
    mode,
    meta: await metaOfAll(searched, [
      ...gaps,
      ...question.gaps,
      ...searched.flatMap(({ records }) => records?.gaps ?? []),
    ]),
    datasets,
  };
}

/** Keeps the hits that hold the quoted phrases, and adds the code that does and that no ranking found. */
async function withPhrases(pools: readonly Pool[], ranked: readonly Ranked<Found>[]): Promise<Ranked<Found>[]> {
  const entries = ranked.map(({ entry }) => entry);
  const holding = new Set(await fromAll(pools, (pool) => pool.withPhrases(entries)));
  const kept = ranked.filter(({ entry }) => holding.delete(entry));
  return [
    ...kept,
    ...[...holding].map((entry) => ({ entry, score: 0, ranks: { text: null, vector: null, graph: null } })),
  ];
}

/** A passage that a worktree shares with its base is listed once. */
function withoutRepeats(ranked: readonly Ranked<Found>[]): Ranked<Found>[] {
  const seen = new Set<unknown>();
  return ranked.filter(({ entry }) => !seen.has(entry.stored ?? entry) && seen.add(entry.stored ?? entry));
}

/** The symbol favours its neighbourhood in each dataset that has it. */
async function boostsOf(searched: readonly Searched[], near: string | undefined): Promise<Map<string, number>[]> {
  if (near === undefined) return [];
  const centre = await findIn(searched, near);
  return Promise.all(searched.map(({ view, corpus }) => neighbourhoodOf(centre, view.reader, corpus)));
}

async function findIn([first, ...others]: readonly Searched[], symbol: string): Promise<GraphNode> {
  return findSymbol((first as Searched).view, symbol).catch((error) => {
    if (others.length === 0 || !(error instanceof LodeError && error.code === 'NOT_FOUND')) throw error;
    return findIn(others, symbol);
  });
}

/** A mistyped path would look like an answer of "none". */
async function checkPath(searched: readonly Searched[], path: string | undefined): Promise<void> {
  if (path === undefined) return;
  const holding = searched.flatMap(({ view, corpus, records }) =>
    [corpus, records].map((each) => each?.holds(folderOf(path, view.packages))),
  );
  if (!(await Promise.all(holding)).includes(true)) throw noSuchPath(path);
}

/** The first dataset's, with the gaps of the search itself and then those of the others. */
async function metaOfAll([first, ...others]: readonly Searched[], own: readonly Gap[]): Promise<Meta> {
  const { view } = first as Searched;
  const theirs = await fromAll(others, async (other) =>
    (await metaOf(other.view, 'hits')).gaps.map((gap) => ({
      ...gap,
      message: `${other.view.project === view.project ? other.view.dataset : other.view.project}: ${gap.message}`,
    })),
  );
  const check = view.check.then((check) => ({ ...check, gaps: [...own, ...check.gaps] }));
  return metaOf({ ...view, check, gaps: [...view.gaps, ...theirs] }, 'hits');
}

async function fromAll<Source, Item>(
  sources: readonly Source[],
  read: (source: Source) => Promise<Item[]>,
): Promise<Item[]> {
  return (await Promise.all(sources.map(read))).flat() as Item[];
}
