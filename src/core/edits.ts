import { hash } from 'node:crypto';
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import type { Edit } from './generated/answers.ts';
import { Lines } from './graph/lines.ts';

/** A file before and after its edits. */
export interface FileChange {
  file: string;
  movedTo?: string | null;
  before: string;
  after: string;
}

/** By which a client knows that a file has the text that some edits are for. */
export function hashOf(text: string): string {
  return hash('sha256', text);
}

/** A text with its edits, which are in order and do not overlap. */
export function withEdits(text: string, edits: readonly Edit[]): string {
  const lines = new Lines(text);
  let done = 0;
  const parts = edits.flatMap((edit) => {
    const start = lines.offset(edit.line, edit.column);
    const kept = text.slice(done, start);
    done = start + edit.length;
    return [kept, edit.text];
  });
  return parts.join('') + text.slice(done);
}

/** A unified diff for `git apply` and `patch -p1`. Only a move has git's header, as git reads such paths from its own root. */
export function patchOf(changes: readonly FileChange[]): string {
  return changes
    .map(({ file, movedTo, before, after }) => {
      // A tab ends a name that has a space.
      const ending = file.includes(' ') ? '\t' : undefined;
      const patch = structuredPatch(`a/${file}`, `b/${movedTo ?? file}`, before, after, ending, ending, { context: 3 });
      return formatPatch({ ...patch, isGit: Boolean(movedTo), isRename: Boolean(movedTo) }, FILE_HEADERS_ONLY);
    })
    .join('');
}
