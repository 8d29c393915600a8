import { z } from 'zod';
import type { Page } from '../../../core/page.ts';
import { counted } from '../../../core/wording.ts';
import type { Meta } from '../../../query/view.ts';
import { COMMIT, type CommitJson } from '../../shared/memory.ts';
import { SNAPSHOT, type SnapshotJson } from '../../shared/selections.ts';
import { commitText, localTime } from '../../shared/words.ts';
import type { Call } from '../call.ts';
import { clip, type List, type Reply } from '../fit.ts';
import {
  amount,
  DECLARED,
  type Declared,
  declarationRow,
  declarationsList,
  headingOf,
  labelOf,
  NAMED,
  type Named,
  numbered,
  oneLine,
  placeOf,
  plainList,
  SITES_WITH_TEXT,
  type Site,
  useRow,
  usesList,
} from '../rows.ts';
import { needed, READING, text, tool } from '../tool.ts';
import { commitsList } from './memory.ts';
import { WITH_META } from './references.ts';

/** The service lists oldest first, and the newest are wanted first. */
const ALL = 20_000;
const VERSION = 'snapshot time commit dirty';

type Version = Pick<SnapshotJson, 'snapshot' | 'time' | 'commit' | 'dirty'>;

interface Change {
  change: string;
  movedFrom: string | null;
  edited: boolean;
}

export const snapshot = tool({
  name: 'snapshot',
  description:
    'The code over time. list: the snapshots. diff: the declarations changed since from. history: each version of a symbol, and its commits. pin, unpin, invalidate: mark the snapshot at (default: the newest). prune: delete old ones.',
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
  async run({ action, from, symbol, reason, olderThan, dryRun, at }, call) {
    switch (action) {
      case 'list':
        return list(from, call);
      case 'diff':
        return diff(needed(from, 'from: a snapshot number, a time or a git ref', action), call);
      case 'history':
        return history(needed(symbol, 'symbol', action), call);
      case 'prune':
        return prune({ olderThan, dryRun }, call);
      case 'invalidate':
        return mark('Invalidated', at, call, needed(reason, 'reason', action));
      default:
        return mark(action === 'pin' ? 'Pinned' : 'Unpinned', at, call);
    }
  },
});

async function list(from: string | undefined, call: Call): Promise<Reply> {
  const { snapshots, meta } = await call.read<{ snapshots: Page<SnapshotJson>; meta: Meta }>(
    `snapshots(${from === undefined ? '' : 'from: $from,'} to: $to, session: $session, limit: ${ALL}) { total items { ${SNAPSHOT} } } ${WITH_META}`,
  );
  const { total, items } = snapshots;
  return {
    head: total === 0 ? ['No snapshot lies in that range.'] : [],
    lists: [plainList('snapshots', `${counted(total, 'snapshot')}, newest first`, items.map(snapshotLine).reverse())],
    notes: items.length < total ? [`These are the oldest ${ALL}. Narrow with from.`] : [],
    closing: call.closing(meta),
  };
}

async function diff(from: string, call: Call): Promise<Reply> {
  type Answer = Page<Change & { symbol: Declared }> & {
    from: Version;
    to: Version;
    files: Page<{ change: string; file: string }>;
    dependencies: Page<{ change: string; from: Named; to: Named; sites: Site[] }>;
    meta: Meta;
  };
  const { diff: answer } = await call.read<{ diff: Answer }>(
    `diff(from: $from, to: $to, kind: $kind, path: $path, limit: $limit) {
      from { ${VERSION} } to { ${VERSION} }
      total items { change movedFrom edited symbol { ${DECLARED} } }
      files { total items { change file } }
      dependencies { total items { change from { ${NAMED} } to { ${NAMED} } ${SITES_WITH_TEXT} } }
      ${WITH_META}
    }`,
    { from },
  );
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

async function history(symbol: string, call: Call): Promise<Reply> {
  type Entry = Change & Version & { text: string | null; symbol: Named & { startLine: number | null } };
  const { history: answer } = await call.read<{
    history: Page<Entry> & { target: Named; commits: Page<CommitJson>; meta: Meta };
  }>(
    `history(symbol: $symbol, kind: $kind, path: $path, limit: ${ALL}) {
      target { ${NAMED} } total items { change movedFrom edited text ${VERSION} symbol { ${NAMED} startLine } }
      commits { total items { ${COMMIT} } } ${WITH_META}
    }`,
    { symbol },
  );
  const line = (entry: Entry): string =>
    `Snapshot ${versionText(entry)}: ${changeText(entry)}, ${placeOf(entry.symbol)}`;
  const withText = (entry: Entry): string[] => [
    line(entry),
    ...(entry.text === null ? [] : numbered(entry.text, entry.symbol.startLine ?? 1)),
  ];
  const changes: List<Entry> = {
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

async function mark(
  done: 'Pinned' | 'Unpinned' | 'Invalidated',
  at: string | undefined,
  call: Call,
  reason?: string,
): Promise<Reply> {
  // The read indexes what is pending, so that "the newest" is the code as it is now.
  const { meta } = await call.read<{ meta: Meta }>(WITH_META);
  const mutation =
    reason === undefined
      ? `mutation { marked: pin(pinned: ${done === 'Pinned'}) { ${SNAPSHOT} } }`
      : `mutation ($reason: String!) { marked: invalidate(reason: $reason) { ${SNAPSHOT} } }`;
  const { project, dataset } = await call.scope();
  // The read may have been answered by a snapshot near `at`, or by a worktree's base, which must not be marked for it.
  const target = { project, dataset, at: at ?? String(meta.snapshot) };
  const { marked } = await (await call.api()).ask<{ marked: SnapshotJson }>(mutation, { reason }, target);
  return { head: [`${done} snapshot ${snapshotLine(marked)}`] };
}

async function prune(variables: { olderThan?: string; dryRun?: boolean }, call: Call): Promise<Reply> {
  const mutation = `mutation ($olderThan: String, $dryRun: Boolean! = false) {
    prune(olderThan: $olderThan, dryRun: $dryRun) { kept pruned { snapshot } }
  }`;
  const [{ project, dataset }, api] = [await call.scope(), await call.api()];
  type Pruned = { prune: { kept: number; pruned: Version[] } };
  const { kept, pruned } = (await api.ask<Pruned>(mutation, variables, { project, dataset })).prune;
  const numbers = pruned.length === 0 ? '' : `: ${clip(pruned.map(({ snapshot }) => snapshot).join(', '), 400)}`;
  const verb = variables.dryRun ? 'Would prune' : 'Pruned';
  return { head: [`${verb} ${counted(pruned.length, 'snapshot')}${numbers}. That leaves ${kept}.`] };
}

function snapshotLine(snapshot: SnapshotJson): string {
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

function versionText(version: Version): string {
  return `${version.snapshot} (${[localTime(version.time), commitText(version)].filter(Boolean).join(', ')})`;
}

function changeText({ change, movedFrom, edited }: Change): string {
  return movedFrom === null ? change : `moved from ${movedFrom}${edited ? ' and changed' : ''}`;
}
