import type { Section } from '../graph/document.ts';
import type { Gap } from '../graph/gaps.ts';
import type { Role } from '../graph/model.ts';
import type { MemoryRecord } from './memory.ts';
import type { Field, PassageKind } from './passage.ts';

/** The passages of one snapshot of one dataset. Filters and visibility apply before any limit. */
export interface Corpus {
  /** Those that have the most of these terms, with all their own. */
  byTerms(terms: readonly string[], filter: Filter, limit: number): Promise<Matched[]>;
  countByTerms(terms: readonly string[], filter: Filter): Promise<number>;
  /** What was found before is used again only if the snapshot `hasAllTerms`. */
  statistics(terms: readonly string[], hasAllTerms: boolean): Promise<Statistics>;
  /** The nearest, with their cosines. `space` names the vectors of one model. */
  byVector(space: string, vector: Float32Array, filter: Filter, limit: number): Promise<Scored[]>;
  /** For each of these symbols, its users and what it uses in the project. More than `most` on a side count as none. */
  neighbours(ids: readonly string[], roles: readonly Role[], most: number): Promise<Map<string, Neighbours>>;
  sections(ids: readonly string[]): Promise<Map<string, Section>>;
  /** Whether any passage lies in this file or folder. */
  holds(folder: string): Promise<boolean>;
}

/** The commits, observations and tasks of one moment. `sections` gives each one's id as its anchor. */
export interface RecordCorpus extends Corpus {
  /** By their ids as candidates. */
  records: ReadonlyMap<string, MemoryRecord>;
  named(text: string, filter: Filter): Candidate[];
  /** What the search so far could not see. */
  gaps: readonly Gap[];
}

export interface Statistics {
  /** How many passages there are, and how many have each of the terms. */
  size: number;
  counts: ReadonlyMap<string, number>;
  /** The files that have passages. Records lie in none. */
  files?: readonly string[];
  /** The files whose header says that they are generated. */
  generated: ReadonlySet<string>;
}

export interface Filter {
  kinds: readonly PassageKind[];
  /** A file or folder. Empty for the root. */
  folder: string;
  /** Files to leave out. With them go the tests that stand among other code. */
  without?: ReadonlySet<string>;
  /** Narrows a search by terms to these passages. */
  ids?: readonly string[];
}

/** As much of a passage as ranking needs. */
export interface Candidate {
  id: string;
  kind: PassageKind;
  name: string;
  file: string;
  exported: boolean;
  /** A symbol's, which tells a test that stands among other code. */
  detail?: string;
  /** About how many terms its body has. */
  size?: number;
  /** A section's. */
  anchor?: string;
  /** The same for a worktree and its base while they share the passage. */
  stored?: string;
}

export interface Matched extends Candidate {
  terms: Record<Field, string[]>;
}

export interface Scored extends Candidate {
  score: number;
}

export interface Neighbours {
  users: Candidate[];
  used: Candidate[];
}
