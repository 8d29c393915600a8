import type { NodeKind } from '../graph/model.ts';

export const RECORD_KINDS = ['Commit', 'Observation', 'Task'] as const;
export type PassageKind = NodeKind | 'Section' | (typeof RECORD_KINDS)[number];

export function isRecord(kind: PassageKind): boolean {
  return RECORD_KINDS.some((each) => each === kind);
}

/** Whether it is text with no place in the graph. */
export function isProse(kind: PassageKind): boolean {
  return kind === 'Section' || isRecord(kind);
}

export const FIELDS = ['name', 'place', 'signature', 'doc', 'body', 'compound'] as const;
export type Field = (typeof FIELDS)[number];

/** How much a match in each field counts, both when Lucene picks the candidates and when they are scored. */
export const FIELD_WEIGHTS: Record<Field, number> = {
  name: 1.5,
  place: 1.25,
  signature: 0.5,
  doc: 1,
  body: 1,
  compound: 1,
};

/** What search knows of a File, declaration or section. It depends only on its revision, so it is stored there. */
export interface Passage {
  id: string;
  kind: PassageKind;
  name: string;
  file: string;
  /** Whether it has the header that marks its file as generated. */
  generated: boolean;
  terms: Record<Field, string[]>;
  /** The text that its vector is made from. */
  embeddingText: string;
}
