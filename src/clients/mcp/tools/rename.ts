import { z } from 'zod';
import { groupBy } from '../../../core/collections.ts';
import { LodeError } from '../../../core/errors.ts';
import { RenameDocument } from '../../shared/generated/operations.ts';
import { type Rename, refuseRemote, renameSummary, writeRename } from '../../shared/rename.ts';
import type { List } from '../fit.ts';
import { READING, text, tool } from '../tool.ts';
import { possibleList } from './references.ts';

type FileEdits = [file: string, edits: Rename['edits']];

export const rename = tool({
  name: 'rename',
  description: 'Lists every edit that renames a symbol, and the places to check by hand. write makes them.',
  annotations: { destructiveHint: true, openWorldHint: false },
  input: {
    symbol: z.string(),
    name: z.string(),
    write: z.boolean().optional(),
    kind: text(),
    maxTokens: READING.maxTokens,
    list: READING.list,
    offset: READING.offset,
  },
  async run({ symbol, name, kind, write = false }, call) {
    if (write && !call.connection.setting.hasDisk)
      throw new LodeError('REFUSED', 'A remote client cannot have files written. Leave out write, and make the edits.');
    if (write) await refuseRemote(await call.api());
    // Edits for an older text would not apply.
    const { answer } = await call.read(RenameDocument, { symbol, name, kind, fresh: true });
    if (write) writeRename((await call.scope()).root, answer);
    const steps = [
      ...(write ? [] : ['repeat with write: true to make the edits']),
      ...(answer.possible.total > 0 ? ['check each possible place by hand'] : []),
      ...(answer.mentions > 0 ? ['search for the old name to mend the comments'] : []),
    ];
    return {
      head: renameSummary(answer, name, write),
      lists: [possibleList(answer.possible), editsList(answer, name, write)],
      notes: steps.length > 0 ? [`Next: ${steps.join(', then ')}.`] : [],
      closing: call.closing(answer.meta),
    };
  },
});

/** A line for each file. An edit that is more than the new name has its length and text. */
function editsList({ edits }: Rename, name: string, isWritten: boolean): List<FileEdits> {
  const files = [...groupBy(edits, ({ file }) => file)];
  const placeOf = ({ line, column, length, text }: Rename['edits'][number]): string =>
    `${line}:${column}${text === name ? '' : ` (${length} characters become \`${text}\`)`}`;
  const places = {
    lines: (entries: readonly FileEdits[]) => entries.map(([file, own]) => `${file} ${own.map(placeOf).join(', ')}`),
  };
  const counts = { lines: (entries: readonly FileEdits[]) => entries.map(([file, own]) => `${file} (${own.length})`) };
  return {
    name: 'edits',
    title: isWritten ? 'Edited' : 'Edits, at line:column',
    total: files.length,
    entries: files,
    levels: isWritten ? [counts] : [places, { ...counts, lacks: 'places' }],
  };
}
