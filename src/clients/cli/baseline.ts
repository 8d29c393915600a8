import { createReadStream, existsSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { compareText } from '../../core/collections.ts';
import { LodeError, messageOf } from '../../core/errors.ts';
import { replaceFiles } from '../../core/host/replace-files.ts';
import type { AcceptedCycleFragment } from './generated/operations.ts';
import { readStream } from './input.ts';

const VERSION = 1;
/** About a million members. */
const MAX_MB = 64;

const BASELINE = z.object({
  version: z.literal(VERSION),
  level: z.enum(['file', 'directory', 'symbol']),
  runtime: z.boolean(),
  cycles: z.array(z.object({ typeOnly: z.boolean(), members: z.array(z.string()).min(2) })),
});

/** Which cycles a baseline is about. */
interface Subject {
  level: string;
  runtime: boolean;
}

/** What a baseline's file holds, or undefined if there is no such file. */
export async function readBaselineJson(file: string): Promise<{ version?: unknown } | null | undefined> {
  if (!existsSync(file)) return undefined;
  const text = await readStream(createReadStream(file), file, MAX_MB).catch((error) => {
    throw error instanceof LodeError ? error : refusal(file, `cannot be read: ${messageOf(error)}`);
  });
  // An entry that is taken out by hand can leave a comma behind.
  const errors: ParseError[] = [];
  const json = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return json;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw refusal(file, `cannot be read as JSON: ${printParseErrorCode(errors[0].error)} on line ${line}.`);
}

/** The cycles that a file accepts, or undefined if there is no such file. */
export async function readBaseline(file: string, asked: Subject): Promise<AcceptedCycleFragment[] | undefined> {
  const json = await readBaselineJson(file);
  if (json === undefined) return undefined;
  if (typeof json?.version === 'number' && json.version > VERSION)
    throw new LodeError('BAD_INPUT', `${file} has format ${json.version}, and this Lodegraph reads ${VERSION}.`);
  const { data, error } = BASELINE.safeParse(json);
  if (error) {
    const [{ path, message }] = error.issues as [z.core.$ZodIssue];
    throw refusal(file, `is not a baseline of cycles. At ${z.core.toDotPath(path) || 'its top'}: ${message}.`);
  }
  if (data.level !== asked.level || data.runtime !== asked.runtime) {
    throw new LodeError(
      'BAD_INPUT',
      `${file} was written with \`${flagsOf(data)}\`, and this is \`${flagsOf(asked)}\`. Give the same flags, or name another file.`,
    );
  }
  return data.cycles;
}

/** Returns whether the file changed. One that already says the same keeps its layout. */
export async function writeBaseline(file: string, subject: Subject, cycles: AcceptedCycleFragment[]): Promise<boolean> {
  const text = textOf(subject, cycles);
  const before = await readBaseline(file, subject);
  if (before && textOf(subject, before) === text) return false;
  replaceFiles(new Map([[file, text]]));
  return true;
}

/** By name and not by size, with a member a line, so that a change to one cycle is a small diff. */
function textOf({ level, runtime }: Subject, found: AcceptedCycleFragment[]): string {
  const cycles = found
    .map(({ typeOnly, members }) => ({ typeOnly, members: members.toSorted() }))
    .sort((a, b) => compareText(a.members.join('\0'), b.members.join('\0')));
  return `${JSON.stringify({ version: VERSION, level, runtime, cycles }, null, 2)}\n`;
}

function refusal(file: string, cause: string): LodeError {
  return new LodeError('BAD_INPUT', `${file} ${cause}\nMend it, or write a new file with --update-baseline.`);
}

function flagsOf({ level, runtime }: Subject): string {
  return `--level ${level}${runtime ? ' --runtime' : ''}`;
}
