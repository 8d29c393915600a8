import type { Candidate } from '../../core/records/corpus.ts';
import type { PassageKind } from '../../core/records/passage.ts';

const GENERATED = /(^|\/)(__generated__|generated|gen)\/|[._](generated|gen|pb|pb2)\.[\w.]+$/;
const GENERATED_HEADER =
  /^\W{0,12}(@generated|code generated .{0,200}do not edit|(this (file|code) (is|was|has been) )?(auto-?|automatically )generated\b|this (file|code) (is|was|has been) generated\b)/im;
const HEADER_LENGTH = 1000;

/** A File or a field repeats the words of the code around it, and being short, would outscore that code. */
const OF_KIND: Partial<Record<PassageKind, number>> = {
  File: 0.7,
  Property: 0.7,
  EnumCase: 0.7,
  Interface: 0.9,
  Const: 0.9,
  // A message tells of code that is searched itself, and a history has many on each subject.
  Commit: 0.9,
  Task: 0.9,
};
const UNEXPORTED = 0.9;
const SECONDARY = 0.7;

/** What a passage's score is multiplied by before a list is put in order. */
export function weightOf({ kind, exported }: Candidate, isSecondary: boolean): number {
  const isInner = !exported && kind !== 'File' && kind !== 'Section';
  return (OF_KIND[kind] ?? 1) * (isInner ? UNEXPORTED : 1) * (isSecondary ? SECONDARY : 1);
}

export function isGeneratedPath(file: string): boolean {
  return GENERATED.test(file);
}

export function hasGeneratedHeader(text: string): boolean {
  return GENERATED_HEADER.test(text.slice(0, HEADER_LENGTH));
}
