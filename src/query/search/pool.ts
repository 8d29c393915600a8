import { distinctById } from '../../core/collections.ts';
import type { Freshness } from '../../core/graph/gaps.ts';
import type { GraphNode, NodeId, Role } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { liesIn } from '../../core/paths.ts';
import type { Candidate, Corpus, Filter, Matched, RecordCorpus, Scored } from '../../core/records/corpus.ts';
import { filesOf, type MemoryRecord } from '../../core/records/memory.ts';
import { isProse, isRecord } from '../../core/records/passage.ts';
import { declarationsHolding } from '../grep.ts';
import { declarationsNamed } from '../lookup.ts';
import { isOfTests, isTestPath, isTitled } from '../test-files.ts';
import type { Change } from './context.ts';
import type { Entry } from './fusion.ts';
import { MOST_NEIGHBOURS } from './graph-list.ts';
import type { Question } from './question.ts';
import { isGeneratedPath, weightOf } from './weight.ts';

/** A type or an import says little about what code does. */
const RUN_TIME: readonly Role[] = ['call', 'write', 'read', 'qualifier'];
const MAX_NAME = 2000;

export interface Found extends Entry<Pool> {
  /** Whether it is generated, or a test that was not asked for. */
  isSecondary: boolean;
}

/** What a search asks of one dataset. */
export interface PoolQuery {
  project: string;
  question: Question;
  filter: Filter;
  /** How much `near` favours each symbol. */
  boosts: ReadonlyMap<string, number>;
  generated: ReadonlySet<string>;
  scoreTerms(terms: Matched['terms']): number;
}

/** What one search has found in one dataset. It gives each passage one entry, whichever list meets it. */
export class Pool {
  private readonly entries = new Map<string, Found>();

  constructor(
    readonly dataset: string,
    readonly freshness: Freshness,
    readonly reader: GraphReader,
    readonly corpus: Corpus | RecordCorpus,
    private readonly query: PoolQuery,
  ) {}

  async byTerms(limit: number): Promise<[Found, number][]> {
    const { question, filter, boosts, scoreTerms } = this.query;
    const found = await Promise.all([
      this.corpus.byTerms(question.terms, filter, limit),
      // A match in the neighbourhood may be far down the whole list.
      boosts.size > 0 ? this.corpus.byTerms(question.terms, { ...filter, ids: [...boosts.keys()] }, limit) : [],
    ]);
    const { keywords } = question;
    return this.scored(
      found.flat().map(({ terms, ...candidate }) => ({
        ...candidate,
        score: scoreTerms(terms),
        hasKeywords:
          keywords.length > 1 && keywords.every((term) => Object.values(terms).some((all) => all.includes(term))),
      })),
    );
  }

  /** The commits that match, each as the places that it changed. They count even where they cannot be hits. */
  async changes(): Promise<Change[]> {
    const { corpus, query } = this;
    if (!('named' in corpus)) return [];
    const filter: Filter = { kinds: ['Commit'], folder: query.filter.folder };
    const found = await corpus.byTerms(query.question.terms, filter, corpus.records.size);
    return found.map(({ id, terms }) => [
      filesOf(corpus.records.get(id) as MemoryRecord).map((file) => this.placeOf(file)),
      query.scoreTerms(terms),
    ]);
  }

  countByTerms(): Promise<number> {
    return this.corpus.countByTerms(this.query.question.terms, this.query.filter);
  }

  async byVector(space: string, vector: Float32Array, limit: number): Promise<[Found, number][]> {
    // A boost would lower a negative cosine.
    return this.scored(
      (await this.corpus.byVector(space, vector, this.query.filter, limit)).filter(({ score }) => score > 0),
    );
  }

  /** The declarations that the query names, in any form that `resolve` takes. */
  async named(): Promise<Found[]> {
    const { text } = this.query.question;
    if ('named' in this.corpus)
      return this.corpus
        .named(text, this.query.filter)
        .map((record) => Object.assign(this.entryOf(record), { exactness: 2 }));
    const nodes = text.length > MAX_NAME ? [] : await declarationsNamed(this.reader, text);
    // Many fields are called `fiber`, and they must not all come before the type `Fiber`.
    return this.fitting(nodes.map(asCandidate)).map((entry) =>
      Object.assign(entry, { exactness: entry.kind === 'Property' && text === text.toLowerCase() ? 1 : 2 }),
    );
  }

  /** The declarations whose own text holds all the phrases, and those of some ranked passages of prose that do. */
  async withPhrases(ranked: readonly Found[]): Promise<Found[]> {
    const { phrases } = this.query.question;
    const holdsAll = (text: string): boolean => phrases.every((phrase) => text.toLowerCase().includes(phrase));
    const prose = ranked.filter(({ source, kind }) => source === this && isProse(kind));
    const sections = await this.corpus.sections(prose.map(({ id }) => id));
    const held = prose.filter(({ id }) => holdsAll(`${sections.get(id)?.title}\n${sections.get(id)?.text}`));
    if ('named' in this.corpus) return held;
    const [first, ...others] = await Promise.all(phrases.map((phrase) => declarationsHolding(this.reader, phrase)));
    const nodes = [...(first?.values() ?? [])].filter(({ id }) => others.every((each) => each.has(id)));
    return [...held, ...this.fitting(nodes.map(asCandidate))];
  }

  async neighbours(seeds: readonly Found[]): Promise<[Found, { users: Found[]; used: Found[] }][]> {
    const own = seeds.filter(({ source, kind }) => source === this && !isProse(kind));
    // A file's passage holds its tests, so it uses what they do.
    const files = own.filter(({ kind, file }) => kind === 'File' && isTestPath(file)).map(({ id }) => id as NodeId);
    const tests = files.length > 0 ? (await this.reader.declarationsIn(files)).filter(isTitled) : [];
    const found = await this.corpus.neighbours(
      [...own, ...tests].map(({ id }) => id),
      RUN_TIME,
      MOST_NEIGHBOURS,
    );
    return own.map((seed) => {
      const { users = [] } = found.get(seed.id) ?? {};
      const parts = [seed, ...tests.filter(({ file }) => seed.kind === 'File' && file === seed.file)];
      const used = distinctById(parts.flatMap(({ id }) => found.get(id)?.used ?? []));
      const others = (all: Candidate[]): Found[] =>
        this.fitting(all.filter(({ id, kind }) => id !== seed.id && kind !== 'File'));
      return [seed, { users: others(users), used: used.length > MOST_NEIGHBOURS ? [] : others(used) }];
    });
  }

  private scored(found: readonly Scored[]): [Found, number][] {
    return [...new Map(found.map(({ score, ...candidate }) => [this.entryOf(candidate), score]))];
  }

  private fitting(candidates: readonly Candidate[]): Found[] {
    const { kinds, folder, without } = this.query.filter;
    return candidates
      .filter(({ kind, file }) => kinds.includes(kind) && liesIn(file, folder))
      .filter((candidate) => !without || !(without.has(candidate.file) || isOfTests(candidate)))
      .map((candidate) => this.entryOf(candidate));
  }

  private entryOf(candidate: Candidate): Found {
    const { id, kind, file } = candidate;
    const { question, boosts, generated } = this.query;
    const entry = this.entries.get(id) ?? {
      ...candidate,
      source: this,
      place: isRecord(kind) ? undefined : this.placeOf(file),
      isSecondary:
        !isRecord(kind) &&
        (generated.has(file) || isGeneratedPath(file) || (isOfTests(candidate) && !question.wantsTests)),
      weight: 1,
      exactness: exactnessOf(candidate, question.text),
    };
    this.entries.set(id, Object.assign(entry, candidate));
    // One that was first met by its name had no size.
    entry.weight = weightOf(entry, entry.isSecondary) * (boosts.get(id) ?? 1);
    return entry;
  }

  private placeOf(file: string): string {
    return `${this.query.project}\0${file}`;
  }
}

/** A section is named by its heading, with any of those above it, or by its id. Its file names it less well. */
function exactnessOf({ kind, name, file, anchor }: Candidate, text: string): number {
  if (isRecord(kind)) return 0;
  const names = (title: string, typed: string): boolean => title === typed || title.endsWith(` > ${typed}`);
  if (kind === 'Section' && (names(name, text) || text === `${file}#${anchor}`)) return 2;
  return Number(names(name.toLowerCase(), text.toLowerCase()) || (kind === 'Section' && text === file));
}

function asCandidate({ id, kind, name, file, detail, exported = false }: GraphNode): Candidate {
  return { id, kind, name, file: file as string, detail, exported };
}
