import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { z } from 'zod';
import { attempt, LodeError, reasonOf } from './errors.ts';
import { MB } from './host/disk.ts';

const LINE_END = /\r\n?|\n/g;

/** Blanks a text's comments, and keeps its lines. */
type WithoutComments = (text: string) => string;

/** A file that a user saved. Anyone may have committed it, or a link to a device in its place. */
export function readText(file: string, maxMb: number, withoutComments?: WithoutComments): string {
  return textOf(file, () => readLimited(file, maxMb), withoutComments);
}

/** What a user saved or piped, with `\n` for each line's end. A refusal has `name` and the cause. */
export function textOf(name: string, read: () => Uint8Array, withoutComments?: WithoutComments): string {
  try {
    return decodeStrictly(read(), withoutComments).replace(LINE_END, '\n');
  } catch (error) {
    throw new LodeError('BAD_INPUT', `Cannot read ${name}: ${reasonOf(error)}.`);
  }
}

export function readLimited(file: string, maxMb: number): Buffer {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > maxMb * MB) throw new Error(`it is over ${maxMb} MB`);
  return readFileSync(file);
}

/** UTF-8, or what a byte order mark says. It throws for a line that is neither, unless only a comment is affected. */
export function decodeStrictly(bytes: Uint8Array, withoutComments: WithoutComments = (text) => text): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  const clean = attempt(() => new TextDecoder(encoding, { fatal: true }).decode(bytes));
  if (clean !== undefined && !clean.includes('\0')) return clean;
  const text = clean ?? decodeText(bytes);
  const lines = (text.includes('\0') ? text : withoutComments(text)).split(LINE_END);
  const [nul, invalid] = ['\0', '\uFFFD'].map((sign) => lines.findIndex((line) => line.includes(sign)) + 1);
  if (nul) throw new Error(`line ${nul} has a NUL byte (as in UTF-16 without a byte order mark). Save it as UTF-8`);
  if (invalid) throw new Error(`line ${invalid} is not valid ${encoding.toUpperCase()}. Save it as UTF-8`);
  return text;
}

/** For sources and pages, which are worth reading despite a bad byte. That becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The values in a text of JSON Lines, and for each line that does not fit the schema, why. Blank lines are skipped. */
export function parseLines<Value>(text: string, schema: z.ZodType<Value>): { values: Value[]; problems: string[] } {
  const result = { values: [] as Value[], problems: [] as string[] };
  for (const [at, line] of text.split(LINE_END).entries()) {
    if (line.trim() === '') continue;
    try {
      const { data, error } = schema.safeParse(JSON.parse(line.trim()));
      if (error) result.problems.push(`line ${at + 1}: ${problemOf(error)}`);
      else result.values.push(data);
    } catch {
      const hint = /^[<=>]{7}/.test(line) ? ' but a merge conflict' : '';
      result.problems.push(`line ${at + 1} is not JSON${hint}`);
    }
  }
  return result;
}

/** The first thing that a schema found wrong. */
export function problemOf({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}

/** Whether only blank lines are left, and they end cleanly. Gzip compares its checksum only after the last of them. */
export async function isExhausted(lines: AsyncIterator<string>): Promise<boolean> {
  try {
    for (let line = await lines.next(); !line.done; line = await lines.next()) if (line.value.trim()) return false;
    return true;
  } catch (error) {
    if (error instanceof LodeError) throw error;
    return false;
  }
}
