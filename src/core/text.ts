import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { z } from 'zod';
import { LodeError, reasonOf } from './errors.ts';
import { MB } from './host/disk.ts';

/** A file that a user saved: UTF-8, or what its byte order mark says. */
export function readText(file: string, maxMb: number): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > maxMb * MB) throw new Error(`it is over ${maxMb} MB`);
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new LodeError('BAD_INPUT', `Cannot read ${file}: ${reasonOf(error)}.`);
  }
}

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The values in a text of JSON Lines, and for each line that does not fit the schema, why. Blank lines are skipped. */
export function parseLines<Value>(text: string, schema: z.ZodType<Value>): { values: Value[]; problems: string[] } {
  const result = { values: [] as Value[], problems: [] as string[] };
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === '') continue;
    try {
      const { data, error } = schema.safeParse(JSON.parse(line.trim()));
      if (error) result.problems.push(`line ${at + 1}: ${problemOf(error)}`);
      else result.values.push(data);
    } catch {
      const hint = line.includes('\0')
        ? ', or is UTF-16 without a byte order mark'
        : /^[<=>]{7}/.test(line)
          ? ' but a merge conflict'
          : '';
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
