import { LodeError } from '../../../core/errors.ts';
import { isNodeId } from '../../../core/graph/ids.ts';
import type { Description, NodeId, Range } from '../../../core/graph/model.ts';
import { FENCE } from './format.ts';

/* Checks of single values. Each takes the value and what to call it, and returns it or throws. */

export type Row = Record<string, unknown>;

const MAX_NUMBER = 2 ** 31 - 2;
const MAX_SHOWN = 80;

export function invalid(cause: string): LodeError {
  return new LodeError('BAD_INPUT', `This sot.json is not valid: ${cause}. Write it again with \`lode map\`.`);
}

export function unexpected(value: unknown, what: string, expected: string): LodeError {
  return invalid(value === undefined ? `${what} is missing` : `${what} is ${shown(value)}, not ${expected}`);
}

export function shown(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  return JSON.stringify(typeof value === 'string' ? value.slice(0, MAX_SHOWN) : value);
}

export function row(value: unknown, what: string): Row {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw unexpected(value, what, 'an object');
  return value as Row;
}

export function list(value: unknown, what: string): unknown[] {
  if (!Array.isArray(value)) throw unexpected(value, what, 'a list');
  return value;
}

export function text(value: unknown, what: string): string {
  if (typeof value !== 'string') throw unexpected(value, what, 'a string');
  return value;
}

export function count(value: unknown, what: string): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < 0 || value > MAX_NUMBER)
    throw unexpected(value, what, 'a whole number from 0');
  return value;
}

export function oneOf<Word extends string>(words: readonly Word[], value: unknown, what: string): Word {
  const word = words[words.indexOf(value as Word)];
  if (word === undefined) throw unexpected(value, what, 'a known one');
  return word;
}

export function nodeId(value: unknown, what: string): NodeId {
  if (typeof value !== 'string' || !isNodeId(value)) throw unexpected(value, what, 'of the form of our ids');
  return value;
}

/** `firstLine` is what the file calls a text's first line. */
export function range(value: unknown, what: string, firstLine = 0): Range {
  const { start_line, start_col, end_line, end_col } = row(value, what);
  return [
    Math.max(count(start_line, "a range's start_line") + 1 - firstLine, 1),
    count(start_col, "a range's start_col") + 1,
    Math.max(count(end_line, "a range's end_line") + 1 - firstLine, 1),
    count(end_col, "a range's end_col") + 1,
  ];
}

/** A fenced signature, then the doc. Either can be missing. */
export function documentation(value: unknown): Pick<Description, 'signature' | 'doc'> {
  const [first, second] = list(value ?? [], "a node's documentation").map((part) =>
    text(part, 'a documentation entry'),
  );
  if (first === undefined) return {};
  const start = first.indexOf('\n') + 1;
  if (!first.startsWith(FENCE) || !first.endsWith(`\n${FENCE}`)) return { doc: second ?? first };
  const signature = first.slice(start, -FENCE.length - 1);
  return second === undefined ? { signature } : { signature, doc: second };
}

export function isInsideRoot(path: string): boolean {
  return path !== '' && !/^[/\\]|^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)|\0/.test(path);
}

/** Upstream writes null where we leave a key out. */
export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null;
}
