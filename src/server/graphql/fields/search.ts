import type { GraphQLResolveInfo } from 'graphql';
import { LodeError } from '../../../core/errors.ts';
import type { QuerySearchArgs } from '../../../core/generated/answers.ts';
import type { Versioned } from '../../../core/records/memory.ts';
import { RECORD_KINDS } from '../../../core/records/passage.ts';
import { RecalledCorpus } from '../../../knowledge/memory/recalled-corpus.ts';
import { readinessOf } from '../../../query/search/background/readiness.ts';
import type { SearchHit } from '../../../query/search/hits.ts';
import { kindsOf } from '../../../query/search/question.ts';
import { search } from '../../../query/search/search.ts';
import { StoreCorpus } from '../../../store/search-corpus.ts';
import { pageOfFile } from '../../../workspace/remote/crawl/names.ts';
import type { Resolvers, ResolversTypes } from '../../generated/resolvers.ts';
import { datasetsOf } from '../../scope/dataset.ts';
import type { Operation, StoredScope } from '../operation.ts';
import { readFrom } from '../readers.ts';
import { cutGaps, judgeObservation, type RecordView, readRecords, withGaps } from '../records.ts';

/** A search of more would make too many reads for one operation. */
const MAX_DATASETS = 50;

export const searchResolvers = {
  Query: {
    async search(_, args, { operation }, info) {
      const { store, scopeCache, backlog, fusion } = operation.services;
      const own = args.datasets ? await scopesOf(operation, info, args.datasets) : [await operation.scope(info)];
      const across = args.across ? await operation.across(info) : undefined;
      const scopes = [...own, ...(across?.scopes.slice(1) ?? [])];
      const records = await recordsOf(operation, scopes, args);
      const searched = scopes.map((scope, at) => ({
        view: scope.view,
        corpus: new StoreCorpus(
          store,
          scope.dataset,
          scope.snapshot.number,
          operation.deadline,
          scopeCache.cacheOf(scope),
        ),
        records: records[at]?.corpus,
      }));
      const snapshots = scopes.map(({ dataset, snapshot }) => ({ dataset, at: snapshot.number }));
      const answer = await search(searched, args, fusion, (text) => readinessOf(backlog, snapshots, text));
      for (const { symbol, reader } of answer.items) if (symbol) readFrom(reader, symbol);
      operation.countResults(answer.items.length);
      const items = answer.items.map(async (hit) => {
        const scope = scopes.find(({ view }) => view.reader === hit.reader) as StoredScope;
        const { project, snapshot } = scope.view;
        return {
          ...hit,
          url: urlOf(hit, scope),
          project: across && project,
          snapshot: across && snapshot,
          ...(await recordOf(
            hit,
            records.filter(({ view }) => view.dataset.project === project),
          )),
        };
      });
      return { ...answer, items: await Promise.all(items), meta: withGaps(answer.meta, across?.gaps ?? []) };
    },
  },
} satisfies Resolvers;

interface SearchedRecords {
  view: RecordView;
  corpus: RecalledCorpus;
}

/** For each dataset, the records that none before it has. Commits are always read, as they raise the files that they changed. */
async function recordsOf(
  operation: Operation,
  scopes: StoredScope[],
  { kind, source }: QuerySearchArgs,
): Promise<SearchedRecords[]> {
  const asked = kindsOf(kind, source);
  const kinds = RECORD_KINDS.filter((each) => each === 'Commit' || asked.includes(each));
  const seen = new Set<string>();
  const isFirst = (project: string, { kind, id }: Versioned): boolean =>
    seen.size < seen.add(`${project} ${kind} ${id}`).size;
  return (await Promise.all(scopes.map((scope) => readRecords(operation, scope, kinds)))).map((view) => {
    const { recall, dataset } = view;
    const records = [...recall.observations, ...recall.tasks, ...recall.commits].filter(
      (record) => kinds.includes(record.kind) && isFirst(dataset.project, record),
    );
    // In a search of all sources, a long history is no reason to doubt the answer.
    const gaps = [
      ...(RECORD_KINDS.some((each) => asked.includes(each)) ? recall.gaps : []),
      ...((kind || source) && asked.includes('Commit') ? cutGaps(recall) : []),
    ];
    return { view, corpus: new RecalledCorpus(records, gaps, operation.services.memory.vectorsOf(dataset)) };
  });
}

type RecordFields = Pick<ResolversTypes['Hit'], 'observation' | 'commit' | 'task'>;

async function recordOf({ key = '' }: SearchHit, searched: readonly SearchedRecords[]): Promise<RecordFields> {
  const none = { observation: null, commit: null, task: null };
  const { view: records, corpus } = searched.find((each) => each.corpus.records.has(key)) ?? {};
  const record = corpus?.records.get(key);
  if (!records || !record) return none;
  if (record.kind === 'Observation') return { ...none, observation: await judgeObservation(records.scope, record) };
  if (record.kind === 'Commit') return { ...none, commit: { ...record, records } };
  const task = records.recall.taskGraph.get(record.id);
  return { ...none, task: task && { ...task, records } };
}

function urlOf({ type, file }: SearchHit, { dataset }: StoredScope): string | null {
  if (type !== 'section') return null;
  const { address, fetchedBy } = dataset;
  return address && fetchedBy === 'crawl' ? pageOfFile(address, file) : null;
}

/** The named datasets, with the one in scope first if it is among them. */
async function scopesOf(operation: Operation, info: GraphQLResolveInfo, names: string[]): Promise<StoredScope[]> {
  const choice = operation.choice(info);
  const known = await datasetsOf(operation.services.store, choice.project);
  const isAll = (name: string): boolean => name === 'all' && !known.some((each) => each.name === name);
  const indexed = known.filter(({ head }) => head).map(({ name }) => name);
  const wanted = [...new Set(names.flatMap((name) => (isAll(name) ? indexed : name)))].sort(
    (a, b) => Number(b === choice.dataset) - Number(a === choice.dataset),
  );
  if (wanted.length === 0 || wanted.length > MAX_DATASETS || wanted.includes(''))
    throw new LodeError('BAD_INPUT', `A search takes the names of 1 to ${MAX_DATASETS} indexed datasets, or all.`);
  const scopes = await Promise.all(wanted.map((name) => operation.scopeOf(info, known[0]?.project as string, name)));
  // A base can answer for its worktree too.
  return [...new Map(scopes.map((each) => [`${each.dataset.scope} ${each.snapshot.number}`, each])).values()];
}
