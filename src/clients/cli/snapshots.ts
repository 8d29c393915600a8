import { LodeError } from '../../core/errors.ts';
import type { Paging } from '../../core/page.ts';
import {
  InvalidateDocument,
  PinDocument,
  PruneDocument,
  type PruneMutation,
  SnapshotsDocument,
} from '../shared/generated/operations.ts';
import type { TypedDocument } from '../shared/typed-document.ts';
import { archive } from './archive.ts';
import { printableMeta } from './ask.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import type { SnapshotFragment } from './generated/operations.ts';
import {
  commitText,
  counted,
  gapLines,
  localTime,
  moreLine,
  print,
  programName,
  quoted,
  safe,
  table,
} from './output.ts';

interface ChangeOptions extends GlobalOptions {
  expect?: number;
}

export async function list(options: GlobalOptions & Paging & { from?: string; to?: string }): Promise<void> {
  const target = currentScope(options);
  const { from, to, session, limit, offset } = options;
  const api = await openApi();
  const { snapshots, meta } = await api.ask(SnapshotsDocument, { from, to, session, limit, offset }, target);
  print(options, { ...snapshots, meta: printableMeta(meta) }, () => [
    ...(snapshots.total === 0 ? ['No snapshot lies in that range.'] : snapshotTable(snapshots.items)),
    ...moreLine(snapshots, options),
    ...gapLines(meta.gaps.filter(({ code }) => code === 'base_answered')),
  ]);
}

export function pin(at: string | undefined, options: ChangeOptions): Promise<void> {
  return mark('Pinned', PinDocument, { pinned: true, expect: options.expect }, at, options);
}

export function unpin(at: string | undefined, options: ChangeOptions): Promise<void> {
  return mark('Unpinned', PinDocument, { pinned: false, expect: options.expect }, at, options);
}

export function invalidate(at: string | undefined, options: ChangeOptions & { reason: string }): Promise<void> {
  return mark('Invalidated', InvalidateDocument, { reason: options.reason, expect: options.expect }, at, options);
}

export async function prune(
  options: ChangeOptions & { olderThan?: string; archive?: string; dryRun?: boolean },
): Promise<void> {
  const { olderThan, archive: folder, dryRun = false, expect } = options;
  if (options.session !== undefined) throw new LodeError('BAD_INPUT', '--session does not go with `snapshots prune`.');
  if (folder === '') throw new LodeError('BAD_INPUT', '--archive needs the name of a folder.');
  const { project, dataset } = currentScope(options);
  const api = await openApi();
  const send = async (variables: { dryRun: boolean; only?: number[] }): Promise<PruneMutation['prune']> =>
    (await api.ask(PruneDocument, { olderThan, expect, ...variables }, { project, dataset })).prune;

  // More may fall due while the files are written, so only those that were archived are pruned.
  const due = folder === undefined || dryRun ? undefined : (await send({ dryRun: true })).pruned;
  const archived = due && folder ? await archive({ project, dataset }, due, folder) : [];
  const { pruned, kept, deleted } = await send({ dryRun, only: due?.map(({ snapshot }) => snapshot) });
  const what = safe(`${counted(pruned.length, 'snapshot')} of ${project}/${dataset}`);
  print(options, { project, dataset, dryRun, pruned, kept, deleted, archived }, () => [
    ...(dryRun && pruned.length > 0 ? [...snapshotTable(pruned), ''] : []),
    ...(archived.length > 0 ? [safe(`Archived ${counted(archived.length, 'snapshot')} in ${folder}`)] : []),
    dryRun ? `Would prune ${what}, and keep ${kept}` : `Pruned ${what} (${counted(deleted, 'fact')}), and kept ${kept}`,
    ...readBackLines(project, archived.at(-1), due?.at(-1)),
  ]);
}

/** Without --project, an index file goes to the project of the folder that holds it. */
function readBackLines(project: string, file: string | undefined, archived: SnapshotFragment | undefined): string[] {
  if (!file || !archived) return [];
  const flags = `--project ${quoted(project)} --dataset archive-${archived.snapshot}`;
  return [safe(`To read one again: ${programName()} index ${quoted(file)} ${flags}`)];
}

async function mark<Variables extends object>(
  done: string,
  document: TypedDocument<{ marked: SnapshotFragment }, Variables>,
  variables: NoInfer<Variables>,
  at: string | undefined,
  options: ChangeOptions,
): Promise<void> {
  const { project, dataset } = currentScope(options);
  const { marked } = await (await openApi()).ask(document, variables, { project, dataset, at });
  print(options, { project, dataset, ...marked }, () => [
    safe(`${done} snapshot ${marked.snapshot} of ${project}/${dataset}`),
  ]);
}

function snapshotTable(snapshots: SnapshotFragment[]): string[] {
  return table([
    ['SNAPSHOT', 'TIME', 'COMMIT', 'BRANCH', 'FILES', 'NODES', ''],
    ...snapshots.map((item) => [
      String(item.snapshot),
      localTime(item.time),
      // Edits that were committed afterwards are that commit's.
      commitText(item.commits[0] ? { commit: item.commits[0], dirty: false } : item),
      safe(item.branch ?? ''),
      String(item.files),
      String(item.nodes),
      safe(
        [
          item.session && `${item.session} in ${item.state}`,
          item.pinned && 'pinned',
          item.invalidated !== null && `invalidated: ${item.invalidated}`,
        ]
          .filter(Boolean)
          .join(', '),
      ),
    ]),
  ]);
}
