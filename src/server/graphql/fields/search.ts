import type { GraphQLResolveInfo } from 'graphql';
import { reaches } from '../../../core/caller.ts';
import { LodeError } from '../../../core/errors.ts';
import type { Versioned } from '../../../core/records/memory.ts';
import { RECORD_KINDS } from '../../../core/records/passage.ts';
import { RecalledCorpus } from '../../../knowledge/memory/recalled-corpus.ts';
import { readinessOf } from '../../../query/search/background/readiness.ts';
import type { Hit } from '../../../query/search/hits.ts';
import { kindsOf } from '../../../query/search/question.ts';
import { type SearchQuery, search } from '../../../query/search/search.ts';
import { StoreCorpus } from '../../../store/search-corpus.ts';
import { pageOfFile } from '../../../workspace/remote/crawl/names.ts';
import type { Operation, StoredScope } from '../operation.ts';
import { datasetsOf } from '../select.ts';
import type { Resolver } from './graph.ts';
import { readFrom } from './loaders.ts';
import { cutGaps, judged, type Recalled, recallOf } from './recalled.ts';

/** A search of more would make too many reads for one operation. */
const MAX_DATASETS = 50;

export const searchFields: Record<string, Resolver<unknown, Operation>> = {
  async search(_, args: SearchQuery & { datasets?: string[] | null }, { lode }, info) {
    const { store, heads, backlog, fusion } = lode.services;
    const scopes = args.datasets ? await scopesOf(lode, info, args.datasets) : [await lode.scope(info)];
    const records = await recordsOf(lode, scopes, args);
    const searched = scopes.map((scope, at) => ({
      view: scope.view,
      corpus: new StoreCorpus(store, scope.dataset, scope.snapshot.number, lode.deadline, heads.memoryOf(scope)),
      records: records[at]?.corpus,
    }));
    const snapshots = scopes.map(({ dataset, snapshot }) => ({ dataset, at: snapshot.number }));
    const answer = await search(searched, args, fusion, (text) => readinessOf(backlog, snapshots, text));
    for (const { symbol, reader } of answer.items) if (symbol) readFrom(reader, symbol);
    lode.spend(answer.items.length);
    const items = answer.items.map(async (hit) => ({
      ...hit,
      url: urlOf(hit, scopes),
      ...(await recordOf(hit, records)),
    }));
    return { ...answer, items: await Promise.all(items) };
  },

  embeddings: (_, __, { lode }) =>
    lode.services.backlog.embedding
      .filter(({ dataset }) => reaches(lode.services.caller, dataset.project))
      .map(({ dataset: { project, name }, left }) => ({ project, dataset: name, left })),
};

interface Records {
  from: Recalled;
  corpus: RecalledCorpus;
}

/** For each dataset, the records that none before it has. Nothing is read if the filters leave them all out. */
async function recordsOf(lode: Operation, scopes: StoredScope[], { kind, source }: SearchQuery): Promise<Records[]> {
  const asked = kindsOf(kind, source);
  const kinds = RECORD_KINDS.filter((each) => asked.includes(each));
  const seen = new Set<string>();
  const isFirst = ({ kind, id }: Versioned): boolean => !seen.has(kind + id) && Boolean(seen.add(kind + id));
  return (await Promise.all(kinds.length > 0 ? scopes.map((scope) => recallOf(lode, scope, kinds)) : [])).map(
    (from) => {
      const { recall, dataset } = from;
      const records = [...recall.observations, ...recall.tasks, ...recall.commits].filter(
        (record) => kinds.includes(record.kind) && isFirst(record),
      );
      // In a search of all sources, a long history is no reason to doubt the answer.
      const gaps = [...recall.gaps, ...((kind || source) && kinds.includes('Commit') ? cutGaps(recall) : [])];
      return { from, corpus: new RecalledCorpus(records, gaps, lode.services.memory.vectorsOf(dataset)) };
    },
  );
}

async function recordOf({ key = '' }: Hit, records: readonly Records[]): Promise<object> {
  const { from, corpus } = records.find((each) => each.corpus.records.has(key)) ?? {};
  const record = corpus?.records.get(key);
  if (!from || !record) return {};
  if (record.kind === 'Observation') return { observation: (await judged(from.scope, [record]))[0] };
  return record.kind === 'Commit'
    ? { commit: { ...record, from } }
    : { task: { ...from.recall.taskGraph.get(record.id), from } };
}

function urlOf({ type, dataset, file }: Hit, scopes: StoredScope[]): string | null {
  if (type !== 'section') return null;
  const { address, fetchedBy } = scopes.find((scope) => scope.dataset.name === dataset)?.dataset ?? {};
  return address && fetchedBy === 'crawl' ? pageOfFile(address, file) : null;
}

/** The named datasets, with the one in scope first if it is among them. */
async function scopesOf(lode: Operation, info: GraphQLResolveInfo, names: string[]): Promise<StoredScope[]> {
  const choice = lode.choice(info);
  const known = await datasetsOf(lode.services.store, choice.project ?? undefined);
  const isAll = (name: string): boolean => name === 'all' && !known.some((each) => each.name === name);
  const indexed = known.filter(({ head }) => head).map(({ name }) => name);
  const wanted = [...new Set(names.flatMap((name) => (isAll(name) ? indexed : name)))].sort(
    (a, b) => Number(b === choice.dataset) - Number(a === choice.dataset),
  );
  if (wanted.length === 0 || wanted.length > MAX_DATASETS || wanted.includes(''))
    throw new LodeError('BAD_INPUT', `A search takes the names of 1 to ${MAX_DATASETS} indexed datasets, or all.`);
  const scopes = await Promise.all(wanted.map((name) => lode.scopeOf(info, known[0]?.project as string, name)));
  // A base can answer for its worktree too.
  return [...new Map(scopes.map((each) => [`${each.dataset.scope} ${each.snapshot.number}`, each])).values()];
}
