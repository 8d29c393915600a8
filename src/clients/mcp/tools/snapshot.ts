import { z } from 'zod';
import { counted } from '../../../core/wording.ts';
import {
  InvalidateDocument,
  PinDocument,
  PruneDocument,
  type PruneMutationVariables,
  SnapshotsDocument,
  type SnapshotsQueryVariables,
} from '../../shared/generated/operations.ts';
import type { TypedDocument } from '../../shared/typed-document.ts';
import { commitText, localTime } from '../../shared/words.ts';
import type { Call } from '../call.ts';
import { clip, type List, type Reply } from '../fit.ts';
import {
  DiffDocument,
  type DiffQueryVariables,
  HistoryDocument,
  type HistoryEntryFragment,
  type HistoryQueryVariables,
  type SnapshotFragment,
  SnapshotInScopeDocument,
  type VersionFragment,
} from '../generated/operations.ts';
import {
  amount,
  declarationRow,
  declarationsList,
  headingOf,
  labelOf,
  numbered,
  oneLine,
  placeOf,
  plainList,
  useRow,
  usesList,
} from '../rows.ts';
import { needed, READING, text, tool } from '../tool.ts';
import { commitsList } from './memory.ts';

/** The service lists oldest first, and the newest are wanted first. */
const ALL = 20_000;

export const snapshot = tool({
  name: 'snapshot',
  description: 'pin, unpin, invalidate: mark the snapshot at (default: the newest). prune: delete old ones.',
  annotations: { destructiveHint: true, openWorldHint: false },
  input: {
    action: z.enum(['list', 'diff', 'history', 'pin', 'unpin', 'invalidate', 'prune']),
    from: text('Like at'),
    to: text('Default: now'),
    symbol: text(),
    kind: text(),
    session: text('For list'),
    reason: text('For invalidate'),
    olderThan: text('For prune, such as 7d'),
    dryRun: z.boolean().optional(),
    ...READING,
  },
  async run({ action, from, to, symbol, kind, path, session, reason, olderThan, dryRun, at }, call) {
    switch (action) {
      case 'list':
        return list({ from, to, session, limit: ALL }, call);
      case 'diff':
        return diff(
          {
            from: needed(from, 'from: a snapshot number, a time or a git ref', action),
            to,
            kind,
            path,
            limit: call.limit(),
          },
          call,
        );
      case 'history':
        return history({ symbol: needed(symbol, 'symbol', action), kind, path, limit: ALL }, call);
      case 'prune':
        return prune({ olderThan, dryRun }, call);
      case 'invalidate':
        return mark('Invalidated', InvalidateDocument, { reason: needed(reason, 'reason', action) }, at, call);
      default:
        return mark(action === 'pin' ? 'Pinned' : 'Unpinned', PinDocument, { pinned: action === 'pin' }, at, call);
    }
  },
});

async function list(variables: SnapshotsQueryVariables, call: Call): Promise<Reply> {
  const { snapshots, meta } = await call.read(SnapshotsDocument, variables);
  const { total, items } = snapshots;
  return {
    head: total === 0 ? ['No snapshot lies in that range.'] : [],
    lists: [plainList('snapshots', `${counted(total, 'snapshot')}, newest first`, items.map(snapshotLine).reverse())],
    notes: items.length < total ? [`These are the oldest ${ALL}. Narrow with from.`] : [],
    closing: call.closing(meta),
  };
}

async function diff(variables: DiffQueryVariables, call: Call): Promise<Reply> {
  const { answer } = await call.read(DiffDocument, variables);
  const { total, files, dependencies } = answer;
  const changes = answer.items.map((item) => declarationRow(item.symbol, changeText(item)));
  const uses = dependencies.items.map(({ change, from, to, sites }) => ({
    ...useRow(from, sites, `uses ${labelOf(to)}`),
    heading: change,
  }));
  return {
    head: [
      `From snapshot ${versionText(answer.from)} to ${versionText(answer.to)}`,
      ...(total + files.total + dependencies.total === 0 ? ['No declaration, file or dependency differs.'] : []),
    ],
    lists: [
      declarationsList('declarations', `Declarations (${amount(changes, total)})`, changes, total),
      plainList(
        'files',
        `Files (${files.total})`,
        files.items.map(({ change, file }) => `${change} ${file}`),
        files.total,
      ),
      usesList('dependencies', `Dependencies (${dependencies.total})`, uses, dependencies.total),
    ],
    notes: total > 0 ? ['action: "history" shows the text of a declaration at each change.'] : [],
    closing: call.closing(answer.meta),
  };
}

async function history(variables: HistoryQueryVariables, call: Call): Promise<Reply> {
  const { answer } = await call.read(HistoryDocument, variables);
  const line = (entry: HistoryEntryFragment): string =>
    `Snapshot ${versionText(entry)}: ${changeText(entry)}, ${placeOf(entry.symbol)}`;
  const withText = (entry: HistoryEntryFragment): string[] => [
    line(entry),
    ...entry.excerpts.flatMap(({ text, startLine }) => numbered(text, startLine)),
  ];
  const changes: List<HistoryEntryFragment> = {
    name: 'changes',
    title: `${counted(answer.total, 'change')}, newest first`,
    total: answer.items.length,
    entries: answer.items.toReversed(),
    levels: [
      { lines: (entries) => entries.flatMap(withText) },
      {
        lacks: 'the older texts',
        lines: (entries) => entries.flatMap((entry, at) => (at < 2 ? withText(entry) : line(entry))),
      },
      { lacks: 'the newest', lines: (entries) => entries.map(line) },
    ],
  };
  return {
    head: [headingOf(answer.target)],
    lists: [changes, commitsList(answer.commits)],
    closing: call.closing(answer.meta),
  };
}

async function mark<Variables extends object>(
  done: string,
  document: TypedDocument<{ marked: SnapshotFragment }, Variables>,
  variables: NoInfer<Variables>,
  at: string | undefined,
  call: Call,
): Promise<Reply> {
  // The read indexes what is pending, so that "the newest" is the code as it is now.
  const { meta } = await call.read(SnapshotInScopeDocument, {});
  const { project, dataset } = await call.scope();
  // The read may have been answered by a snapshot near `at`, or by a worktree's base, which must not be marked for it.
  const target = { project, dataset, at: at ?? String(meta.snapshot) };
  const { marked } = await (await call.api()).ask(document, variables, target);
  return { head: [`${done} snapshot ${snapshotLine(marked)}`] };
}

async function prune(variables: PruneMutationVariables, call: Call): Promise<Reply> {
  const [{ project, dataset }, api] = [await call.scope(), await call.api()];
  const { kept, pruned } = (await api.ask(PruneDocument, variables, { project, dataset })).prune;
  const numbers = pruned.length === 0 ? '' : `: ${clip(pruned.map(({ snapshot }) => snapshot).join(', '), 400)}`;
  const verb = variables.dryRun ? 'Would prune' : 'Pruned';
  return { head: [`${verb} ${counted(pruned.length, 'snapshot')}${numbers}. That leaves ${kept}.`] };
}

function snapshotLine(snapshot: SnapshotFragment): string {
  const { branch, files, origin, session, state, pinned, invalidated } = snapshot;
  const reason = invalidated !== null && `invalidated: ${clip(oneLine(invalidated), 200)}`;
  const facts = [
    branch,
    counted(files, 'file'),
    `by ${origin}`,
    session && `${session} in ${state}`,
    pinned && 'pinned',
    reason,
  ];
  return `${versionText(snapshot)} ${facts.filter(Boolean).join(', ')}`;
}

function versionText(version: VersionFragment): string {
  return `${version.snapshot} (${[localTime(version.time), commitText(version)].filter(Boolean).join(', ')})`;
}

function changeText({
  change,
  movedFrom,
  edited,
}: Pick<HistoryEntryFragment, 'change' | 'movedFrom' | 'edited'>): string {
  return movedFrom === null ? change : `moved from ${movedFrom}${edited ? ' and changed' : ''}`;
}
