import { LRUCache } from 'lru-cache';
import type { Section } from '../core/graph/document.ts';
import { digest } from '../core/graph/ids.ts';
import type { Role } from '../core/graph/model.ts';
import type { Candidate, Corpus, Filter, Matched, Neighbours, Scored, Statistics } from '../core/records/corpus.ts';
import { FIELD_WEIGHTS, FIELDS, type PassageKind } from '../core/records/passage.ts';
import { type DatasetKey, type Layer, layersOf, visibility } from './catalog.ts';
import { int, type Parameters, type Store } from './store.ts';

/** What `cypher/store/parts/candidate.cypher` gives. */
type CandidateRow = [
  id: string,
  kind: PassageKind,
  name: string,
  path: string,
  exported: boolean | null,
  anchor: string | null,
  element: string,
  detail: string | null,
  bodyCharacters: number | null,
];

const MARK_LENGTH = 3;
/** Of a stored term, with its mark and a space. Counting a body's terms would cost more than it tells. */
const USUAL_TERM_LENGTH = 9;
const KEPT_COUNTS = 5000;

/** What the searches of one snapshot share. */
export interface CorpusCache {
  survey?: Omit<Statistics, 'counts'>;
  counts?: LRUCache<string, number>;
}

/** Searches one snapshot in Neo4j's full-text and vector indexes. It lives for one request. */
export class StoreCorpus implements Corpus {
  constructor(
    private readonly store: Store,
    private readonly dataset: DatasetKey,
    private readonly snapshot: number,
    /** In milliseconds since the epoch. */
    private readonly deadline: number,
    private readonly cache: CorpusCache,
  ) {}

  async byTerms(terms: readonly string[], filter: Filter, limit: number): Promise<Matched[]> {
    if (terms.length === 0) return [];
    const parameters = { ...this.matching(terms, filter), limit: int(limit), fields: FIELDS.map(propertyOf) };
    const rows = await this.list<[CandidateRow, (string | null)[]]>('by-terms', parameters);
    return rows.map(([row, texts]) => {
      const fields = FIELDS.map((field, at) => [
        field,
        texts[at]?.split(' ').map((term) => term.slice(MARK_LENGTH)) ?? [],
      ]);
      return { ...candidateOf(row), terms: Object.fromEntries(fields) };
    });
  }

  async countByTerms(terms: readonly string[], filter: Filter): Promise<number> {
    if (terms.length === 0) return 0;
    return (await this.read<{ count: number }>('count-by-terms', this.matching(terms, filter)))[0]?.count ?? 0;
  }

  async statistics(terms: readonly string[], hasAllTerms: boolean): Promise<Statistics> {
    const cache = hasAllTerms ? this.cache : {};
    cache.counts ??= new LRUCache({ maxSize: KEPT_COUNTS, sizeCalculation: () => 1 });
    const counts = new Map(terms.map((term) => [term, cache.counts?.get(term) ?? -1]));
    const unknown = terms.filter((term) => counts.get(term) === -1);
    const queries = unknown.map((term) => this.queryOf([term]));
    const [survey, found] = await Promise.all([
      cache.survey ?? this.survey(),
      queries.length > 0 ? this.list<number>('term-counts', { queries }) : [],
    ]);
    cache.survey = survey;
    for (const [at, term] of unknown.entries())
      for (const kept of [counts, cache.counts]) kept.set(term, found[at] ?? 0);
    return { ...survey, counts };
  }

  async byVector(space: string, vector: Float32Array, filter: Filter, limit: number): Promise<Scored[]> {
    const asked = { space, values: [...vector], ...bounds(filter) };
    const nearest = async ({ dataset, at }: Layer, count: number): Promise<Scored[]> => {
      const parameters = { ...asked, layer: dataset.scope, at: int(at), limit: int(count) };
      const [row] = await this.read<{ read: number; found: [CandidateRow, number][] }>('by-vector', parameters);
      const visible = row?.found ?? [];
      // An overlay hides a few of most lists, which is not worth a second search.
      if (row?.read === count && visible.length < 0.8 * limit) return nearest({ dataset, at }, 4 * count);
      // Neo4j maps a cosine onto 0 to 1.
      return visible.map(([row, score]) => ({ ...candidateOf(row), score: 2 * score - 1 }));
    };
    const found = await Promise.all(layersOf(this.dataset, this.snapshot).map((layer) => nearest(layer, limit)));
    return found
      .flat()
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  async neighbours(ids: readonly string[], roles: readonly Role[], most: number): Promise<Map<string, Neighbours>> {
    if (ids.length === 0) return new Map();
    const parameters = { ids, roles, limit: int(most + 1) };
    const rows = await this.list<[string, CandidateRow[], CandidateRow[]]>('neighbours', parameters);
    const side = (found: CandidateRow[]): Candidate[] => (found.length > most ? [] : found.map(candidateOf));
    return new Map(rows.map(([id, users, used]) => [id, { users: side(users), used: side(used) }]));
  }

  async sections(ids: readonly string[]): Promise<Map<string, Section>> {
    return new Map(ids.length === 0 ? [] : await this.list<[string, Section]>('sections', { ids }));
  }

  async holds(folder: string): Promise<boolean> {
    return (await this.read('holds', bounds({ folder, kinds: [] }))).length > 0;
  }

  private async survey(): Promise<Omit<Statistics, 'counts'>> {
    const [row] = await this.read<{ size: number; files: string[]; generated: string[] }>('survey', {});
    return { size: row?.size ?? 0, files: row?.files.map(fileOf), generated: new Set(row?.generated.map(fileOf)) };
  }

  private matching(terms: readonly string[], filter: Filter): Parameters {
    return { query: this.queryOf(terms), ...bounds(filter), ids: filter.ids ?? null };
  }

  /** A term holds only letters and digits, and starts with a mark, so Lucene finds no syntax in it. */
  private queryOf(terms: readonly string[]): string {
    const any = markedTerms(this.dataset, terms);
    return FIELDS.map((field) => `${propertyOf(field)}:(${any})^${FIELD_WEIGHTS[field]}`).join(' ');
  }

  private async list<Item>(name: string, parameters: Parameters): Promise<Item[]> {
    return (await this.read<{ found: Item[] }>(name, parameters))[0]?.found ?? [];
  }

  private read<Row>(name: string, parameters: Parameters): Promise<Row[]> {
    const all = { ...visibility(this.dataset, this.snapshot), ...parameters };
    return this.store.read<Row>(`query/search/${name}`, all, { timeoutMs: Math.max(1, this.deadline - Date.now()) });
  }
}

/**
 * Terms as the index holds them, each behind a mark of its project. All projects share the index, and so a search
 * reads no other project's matches, and a word counts as common only where it is.
 */
export function markedTerms({ project }: DatasetKey, terms: readonly string[]): string {
  const mark = digest(project).slice(0, MARK_LENGTH);
  return terms.map((term) => mark + term).join(' ');
}

/** A stored path ends in `/`, so that a file, and all in a folder, are each a range. `0` is the character after it. */
function bounds({ kinds, folder, without }: Filter): Parameters {
  const range = folder === '' ? { from: '', to: '\u{10FFFF}' } : { from: `${folder}/`, to: `${folder}0` };
  return { kinds, ...range, without: without ? [...without].map((file) => `${file}/`) : null };
}

export function propertyOf(field: string): string {
  return `${field}Terms`;
}

function candidateOf([id, kind, name, path, exported, anchor, stored, detail, body]: CandidateRow): Candidate {
  return {
    id,
    kind,
    name,
    file: fileOf(path),
    exported: exported === true,
    anchor: anchor ?? undefined,
    stored,
    detail: detail ?? undefined,
    size: (body ?? 0) / USUAL_TERM_LENGTH,
  };
}

function fileOf(path: string): string {
  return path.slice(0, -1);
}
