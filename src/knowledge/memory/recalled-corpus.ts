import type { Section } from '../../core/graph/document.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { liesIn } from '../../core/paths.ts';
import type {
  Candidate,
  Filter,
  Matched,
  Neighbours,
  RecordCorpus,
  Scored,
  Statistics,
} from '../../core/records/corpus.ts';
import { filesOf, textOf, titleOf, type Versioned } from '../../core/records/memory.ts';
import { BEADS_FILE } from './beads.ts';
import { passageOf } from './record-passage.ts';

const SHORTEST_HASH = 7;

/** Gives the vector of each record that has one by now. */
export type VectorSource = (space: string, records: readonly Versioned[]) => Promise<Map<Versioned, Float32Array>>;

/** Searches the records of one moment. */
export class RecalledCorpus implements RecordCorpus {
  readonly gaps: Gap[];
  readonly records: ReadonlyMap<string, Versioned>;
  private vectors: ReturnType<VectorSource> | undefined;

  constructor(
    records: readonly Versioned[],
    gaps: readonly Gap[],
    private readonly vectorsOf: VectorSource,
  ) {
    this.records = new Map(records.map((record) => [record.key, record]));
    this.gaps = [...gaps];
  }

  /** An id names a record, and so does the start of a commit's. */
  named(text: string, filter: Filter): Candidate[] {
    const isHash = text.length >= SHORTEST_HASH;
    return this.fitting(filter)
      .filter(({ kind, id }) => id === text || (kind === 'Commit' && isHash && id.startsWith(text)))
      .map((record) => candidateOf(record, filter));
  }

  async byTerms(terms: readonly string[], filter: Filter): Promise<Matched[]> {
    return this.matching(terms, filter).map((record) => ({
      ...candidateOf(record, filter),
      terms: passageOf(record).terms,
    }));
  }

  async countByTerms(terms: readonly string[], filter: Filter): Promise<number> {
    return this.matching(terms, filter).length;
  }

  async statistics(terms: readonly string[]): Promise<Statistics> {
    const passages = [...this.records.values()].map(passageOf);
    const counts = new Map(terms.map((term) => [term, passages.filter(({ all }) => all.has(term)).length]));
    return { size: passages.length, counts, generated: new Set() };
  }

  async byVector(space: string, query: Float32Array, filter: Filter, limit: number): Promise<Scored[]> {
    this.vectors ??= this.load(space, this.fitting(filter));
    return [...(await this.vectors)]
      .map(([record, vector]) => ({
        record,
        score: vector.reduce((sum, value, at) => sum + value * (query[at] ?? 0), 0),
      }))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ record, score }) => ({ ...candidateOf(record, filter), score }));
  }

  async neighbours(): Promise<Map<string, Neighbours>> {
    return new Map();
  }

  async sections(keys: readonly string[]): Promise<Map<string, Section>> {
    const records = keys.flatMap((key) => this.records.get(key) ?? []);
    return new Map(
      records.map((record) => [
        record.key,
        { anchor: record.id, title: titleOf(record), text: textOf(record), line: 0 },
      ]),
    );
  }

  async holds(folder: string): Promise<boolean> {
    return [...this.records.values()].some((record) => filesOf(record).some((file) => liesIn(file, folder)));
  }

  private async load(space: string, records: readonly Versioned[]): ReturnType<VectorSource> {
    const vectors = await this.vectorsOf(space, records);
    const lacking = records.length - vectors.size;
    const message = `${lacking.toLocaleString('en-US')} of the commits, observations and tasks were searched by text only, as they are still to be embedded.`;
    if (lacking > 0) this.gaps.push({ code: 'vectors_pending', message });
    return vectors;
  }

  private matching(terms: readonly string[], filter: Filter): Versioned[] {
    return this.fitting(filter).filter((record) => terms.some((term) => passageOf(record).all.has(term)));
  }

  private fitting({ kinds, folder }: Filter): Versioned[] {
    return [...this.records.values()].filter(
      (record) =>
        kinds.includes(record.kind) && (folder === '' || filesOf(record).some((file) => liesIn(file, folder))),
    );
  }
}

function candidateOf(record: Versioned, { folder }: Filter): Candidate {
  const file = record.kind === 'Task' ? BEADS_FILE : (filesOf(record).find((each) => liesIn(each, folder)) ?? '');
  return { id: record.key, stored: record.key, kind: record.kind, name: titleOf(record), file, exported: true };
}
