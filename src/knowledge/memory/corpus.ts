import type { Section } from '../../core/graph/document.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { liesIn } from '../../core/paths.ts';
import type {
  Candidate,
  Filter,
  Matched,
  MemoCorpus,
  Neighbours,
  Scored,
  Statistics,
} from '../../core/records/corpus.ts';
import { filesOf, type Kept, textOf, titleOf } from '../../core/records/memory.ts';
import { BEADS_FILE } from './beads.ts';
import { passageOf } from './passages.ts';

const SHORTEST_HASH = 7;

/** Gives the vector of each memo that has one by now. */
export type VectorSource = (space: string, memos: readonly Kept[]) => Promise<Map<Kept, Float32Array>>;

/** Searches the memos of one moment. */
export class RecalledCorpus implements MemoCorpus {
  readonly gaps: Gap[];
  readonly memos: ReadonlyMap<string, Kept>;
  private vectors: ReturnType<VectorSource> | undefined;

  constructor(
    memos: readonly Kept[],
    gaps: readonly Gap[],
    private readonly vectorsOf: VectorSource,
  ) {
    this.memos = new Map(memos.map((memo) => [memo.key, memo]));
    this.gaps = [...gaps];
  }

  /** An id names a memo, and so does the start of a commit's. */
  named(text: string, filter: Filter): Candidate[] {
    const isHash = text.length >= SHORTEST_HASH;
    return this.fitting(filter)
      .filter(({ kind, id }) => id === text || (kind === 'Commit' && isHash && id.startsWith(text)))
      .map((memo) => candidateOf(memo, filter));
  }

  async byTerms(terms: readonly string[], filter: Filter): Promise<Matched[]> {
    return this.matching(terms, filter).map((memo) => ({ ...candidateOf(memo, filter), terms: passageOf(memo).terms }));
  }

  async countByTerms(terms: readonly string[], filter: Filter): Promise<number> {
    return this.matching(terms, filter).length;
  }

  async statistics(terms: readonly string[]): Promise<Statistics> {
    const passages = [...this.memos.values()].map(passageOf);
    const counts = new Map(terms.map((term) => [term, passages.filter(({ all }) => all.has(term)).length]));
    return { size: passages.length, counts, generated: new Set() };
  }

  async byVector(space: string, query: Float32Array, filter: Filter, limit: number): Promise<Scored[]> {
    this.vectors ??= this.load(space, this.fitting(filter));
    return [...(await this.vectors)]
      .map(([memo, vector]) => ({ memo, score: vector.reduce((sum, value, at) => sum + value * (query[at] ?? 0), 0) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ memo, score }) => ({ ...candidateOf(memo, filter), score }));
  }

  async neighbours(): Promise<Map<string, Neighbours>> {
    return new Map();
  }

  async sections(keys: readonly string[]): Promise<Map<string, Section>> {
    const memos = keys.flatMap((key) => this.memos.get(key) ?? []);
    return new Map(
      memos.map((memo) => [memo.key, { anchor: memo.id, title: titleOf(memo), text: textOf(memo), line: 0 }]),
    );
  }

  async holds(folder: string): Promise<boolean> {
    return [...this.memos.values()].some((memo) => filesOf(memo).some((file) => liesIn(file, folder)));
  }

  private async load(space: string, memos: readonly Kept[]): ReturnType<VectorSource> {
    const vectors = await this.vectorsOf(space, memos);
    const lacking = memos.length - vectors.size;
    const message = `${lacking.toLocaleString('en-US')} of the commits, observations and tasks were searched by text only, as they are still to be embedded.`;
    if (lacking > 0) this.gaps.push({ code: 'vectors_pending', message });
    return vectors;
  }

  private matching(terms: readonly string[], filter: Filter): Kept[] {
    return this.fitting(filter).filter((memo) => terms.some((term) => passageOf(memo).all.has(term)));
  }

  private fitting({ kinds, folder }: Filter): Kept[] {
    return [...this.memos.values()].filter(
      (memo) => kinds.includes(memo.kind) && (folder === '' || filesOf(memo).some((file) => liesIn(file, folder))),
    );
  }
}

function candidateOf(memo: Kept, { folder }: Filter): Candidate {
  const file = memo.kind === 'Task' ? BEADS_FILE : (filesOf(memo).find((each) => liesIn(each, folder)) ?? '');
  return { id: memo.key, stored: memo.key, kind: memo.kind, name: titleOf(memo), file, exported: true };
}
