import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../../core/errors.ts';

export type Table = Record<string, unknown>;

/** A language of settings files. Both functions throw an error whose message is the cause. */
export interface Format {
  parse(text: string): unknown;
  /** Sets one value and leaves the rest of the text alone. Only the last key of the path can be missing. */
  set(text: string, path: string[], value: unknown, lineEnd: string): string;
}

/** The text with every value of `wanted` in it. Parsing it again proves that nothing else has changed. */
export function merge(format: Format, original: string, wanted: Table, lineEnd: string): string {
  const expected = structuredClone(format.parse(original));
  let text = original;
  const visit = (held: unknown, values: Table, at: string[]): void => {
    if (!isTable(held)) throw new Error(`${at.length > 0 ? `\`${at.join('.')}\`` : 'it'} is not a set of keys`);
    for (const [key, value] of Object.entries(values)) {
      if (isTable(value) && held[key] !== undefined) visit(held[key], value, [...at, key]);
      else if (!isDeepStrictEqual(held[key], value)) {
        text = format.set(text, [...at, key], value, lineEnd);
        held[key] = value;
      }
    }
  };
  visit(expected, wanted, []);
  const found = attempt(() => structuredClone(format.parse(text)));
  if (!isDeepStrictEqual(found, expected)) throw new Error('the entry does not fit in without changing other settings');
  return text;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function commentInTheWay(path: string[]): Error {
  return new Error(`\`${path.join('.')}\` has to change, and that would lose a comment inside it`);
}

/** The text with a block at its end, after an empty line. */
export function appended(text: string, block: string, lineEnd: string): string {
  const breaks = text === '' ? 2 : (/[\r\n]*$/.exec(text)?.[0].match(/\r\n?|\n/g)?.length ?? 0);
  return text + lineEnd.repeat(Math.max(0, 2 - breaks)) + `${block}\n`.replaceAll('\n', lineEnd);
}
