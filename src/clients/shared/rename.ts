import { LodeError } from '../../core/errors.ts';
import type { GapCode } from '../../core/graph/gaps.ts';
import { counted } from '../../core/wording.ts';
import type { Api } from './api.ts';
import { editedFiles, writeFiles } from './edited-files.ts';
import type { RenameQuery } from './generated/operations.ts';
import type { Meta } from './words.ts';

export type Rename = Omit<RenameQuery['answer'], 'meta'> & { meta: Meta };

/** With one of these, some code was not read as it is now, so a write could leave it half renamed. */
const UNFIT = new Set<GapCode>([
  'stale',
  'indexing',
  'invalidated',
  'base_answered',
  'extraction_failed',
  'file_too_large',
  'not_checked_out',
  'unreadable_folder',
  'build_not_allowed',
  'indexer_missing',
  'indexer_failed',
]);

/** A service on another machine is not trusted with the files of this one. */
export async function refuseRemote(api: Api): Promise<void> {
  if (!(await api.sharesDisk()))
    throw new LodeError(
      'REFUSED',
      'A rename is not written through a service on another machine. Ask for its edits, check them and apply them.',
    );
}

/** Makes all of a rename's edits under a root, or none. */
export function writeRename(root: string, { files, edits, meta }: Rename): void {
  const gap = meta.gaps.find(({ code }) => UNFIT.has(code));
  if (gap || meta.freshness !== 'FRESH')
    throw new LodeError(
      'REFUSED',
      `Nothing was written, as edits may be missing. ${gap?.message ?? 'The snapshot is not that of the files.'}`,
    );
  writeFiles(root, editedFiles(root, files, edits));
}

/** What a rename does or did, in a few lines. */
export function renameSummary(
  { target, symbols, edits, files, mentions }: Rename,
  name: string,
  isWritten: boolean,
): string[] {
  const others = [...new Set(symbols.map(({ fqn }) => fqn))].filter((fqn) => fqn !== target.fqn);
  const shown = [...others.slice(0, 5), ...(others.length > 5 ? [`${others.length - 5} more`] : [])];
  const size = `${counted(edits.length, 'edit')} in ${counted(files.length, 'file')}`;
  return [
    isWritten ? `Renamed ${target.fqn} to ${name}: ${size}.` : `To rename ${target.fqn} to ${name}: ${size}.`,
    ...(others.length > 0 ? [`With it: ${shown.join(', ')}.`] : []),
    ...files.flatMap(({ file, movedTo }) =>
      movedTo ? `${file} ${isWritten ? 'has moved' : 'moves'} to ${movedTo}.` : [],
    ),
    ...(mentions > 0
      ? [`Comments, messages and documents are not edited. They have the old name on ${counted(mentions, 'line')}.`]
      : []),
  ];
}
