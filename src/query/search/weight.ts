import type { Candidate } from '../../core/records/corpus.ts';
import { isProse, type PassageKind } from '../../core/records/passage.ts';

const GENERATED = /(^|\/)(__generated__|generated|gen)\/|[._](generated|gen|pb|pb2)\.[\w.]+$/;
const GENERATED_HEADER =
  /^\W{0,12}(@generated|code generated .{0,200}do not edit|(this (file|code) (is|was|has been) )?(auto-?|automatically )generated\b|this (file|code) (is|was|has been) generated\b)/im;
const HEADER_LENGTH = 1000;

/** A File or a field repeats the words of the code around it, and being short, would outscore that code. */
const OF_KIND: Partial<Record<PassageKind, number>> = {
  File: 0.6,
  Property: 0.9,
  EnumCase: 0.9,
  Interface: 0.9,
  Const: 0.9,
  // These tell of code that is searched itself, in words that are nearer to a query's, and there are many on each subject.
  Section: 0.7,
  Commit: 0.5,
  Task: 0.9,
};
const UNEXPORTED = 0.9;
const SECONDARY = 0.5;
/** In terms: what counts for any declaration, the body that neither gains nor loses, and the longest that counts. */
const SIZES = { added: 20, usual: 30, most: 150 };
const SIZE_POWER = 0.18;

/** What a passage's score is multiplied by before a list is put in order. */
export function weightOf(candidate: Candidate, isSecondary: boolean): number {
  const { kind } = candidate;
  const own = kind === 'File' || isProse(kind) ? 1 : ofDeclaration(candidate);
  return (OF_KIND[kind] ?? 1) * own * (isSecondary ? SECONDARY : 1);
}

/** BM25 and a model both favour a short text, but most of what a program does is in its longer functions. */
function ofDeclaration({ exported, size = SIZES.usual }: Candidate): number {
  const share = (SIZES.added + Math.min(size, SIZES.most)) / (SIZES.added + SIZES.usual);
  return share ** SIZE_POWER * (exported ? 1 : UNEXPORTED);
}

export function isGeneratedPath(file: string): boolean {
  return GENERATED.test(file);
}

export function hasGeneratedHeader(text: string): boolean {
  return GENERATED_HEADER.test(text.slice(0, HEADER_LENGTH));
}
