import fs from 'node:fs/promises';
import { z } from 'zod';
import { slices } from '../../core/collections.ts';
import { attempt, errorCode } from '../../core/errors.ts';
import { parseLines } from '../../core/text.ts';
import { FORMAT_VERSION } from '../migrations.ts';
import { joined, type Mark, mark, type Notebook, notebook } from './notebook.ts';

/*
 * A notebook as JSON Lines: a header, and then parts. Each write ends with a mark, which says how far the
 * file is. Gzipped, the same lines are a backup that `lode restore` reads.
 */

const PER_LINE = 200;
/** More than a header or a mark takes. */
const END_BYTES = 4096;

export const notebookHeader = z.object({ lodegraph: z.literal('notebook'), format: z.int(), project: z.string() });
const line = z.union([notebookHeader, notebook, mark]);

export function linesOfNotebook(project: string, read: Notebook & { mark: Mark }): string[] {
  const header: z.output<typeof notebookHeader> = { lodegraph: 'notebook', format: FORMAT_VERSION, project };
  return [`${JSON.stringify(header)}\n`, ...linesToAppend(read)];
}

export function linesToAppend(read: Notebook & { mark: Mark }): string[] {
  return [...partsOf(read), read.mark].map((value) => `${JSON.stringify(value)}\n`);
}

function partsOf(whole: Notebook): Notebook[] {
  const empty: Notebook = { observations: [], sessions: [], moves: [], events: [], erased: [] };
  return (Object.keys(empty) as (keyof Notebook)[]).flatMap((name) =>
    [...slices<unknown>(whole[name], PER_LINE)].map((slice) => ({ ...empty, [name]: slice })),
  );
}

/** Whose copy a file is and how far it is, from its two ends alone. Without a mark there, its last write was cut short. */
export async function peek(file: string): Promise<{ project?: string; mark?: Mark } | undefined> {
  const handle = await fs
    .open(file)
    .catch((error) => (errorCode(error) === 'ENOENT' ? undefined : Promise.reject(error)));
  if (!handle) return undefined;
  try {
    const linesAt = async (position: number): Promise<string[]> => {
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(END_BYTES), 0, END_BYTES, position);
      return buffer.toString('utf8', 0, bytesRead).split('\n');
    };
    const [first = ''] = await linesAt(0);
    const [last = '', rest] = (await linesAt(Math.max(0, (await handle.stat()).size - END_BYTES))).slice(-2);
    return {
      project: attempt(() => notebookHeader.parse(JSON.parse(first)).project),
      mark: rest === '' ? attempt(() => mark.parse(JSON.parse(last))) : undefined,
    };
  } finally {
    await handle.close();
  }
}

/** All that can be read of a copy. It is damaged if any line but the last cannot be. */
export async function readCopy(file: string): Promise<{ notebook: Notebook; mark?: Mark; isDamaged: boolean }> {
  const text = await fs.readFile(file, 'utf8');
  const { values, problems } = parseLines(text.slice(0, text.lastIndexOf('\n') + 1), line);
  return {
    notebook: joined(values.filter((value) => 'observations' in value)),
    mark: values.findLast((value) => 'journal' in value),
    isDamaged: problems.length > 0,
  };
}
