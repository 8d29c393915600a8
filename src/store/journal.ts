import type { Page } from '../core/page.ts';
import type { Event, EventFilter, NewEvent } from '../core/records/events.ts';
import type { DatasetKey } from './catalog.ts';
import { packed, unpacked } from './properties.ts';
import type { RunStatement } from './statements.ts';
import { int, type Parameters, type Store } from './store.ts';

/* A project's journal numbers its events and the changes to its memory. It outlasts the project's datasets. */

const NESTED = ['data'];
const BATCH = 500;
/** No commit takes this long to show whole. */
const SETTLED_MS = 5000;

export interface JournalCounts {
  /** Differs once any record has been deleted. */
  epoch: string;
  changes: number;
  events: number;
}

export async function readCounts(store: Store, project: string): Promise<JournalCounts | undefined> {
  return (await store.read<JournalCounts>('knowledge/journal/counts', { project }))[0];
}

/** Stores events in the transaction of what they tell of. */
export async function appendEvents(run: RunStatement, project: string, events: readonly NewEvent[]): Promise<void> {
  await run('knowledge/journal/append', { project, events: events.map((event) => packed(event, NESTED)) });
}

export async function pageEvents(
  store: Store,
  project: string,
  {
    after,
    limit,
    session = null,
    types = null,
    newest = false,
  }: EventFilter & { after: number; limit: number; newest?: boolean },
): Promise<Page<Event>> {
  const parameters = { project, after: int(after), limit: int(limit), session, types, newest };
  const [row] = await store.read<{ total: number; events: Parameters[] }>('knowledge/journal/events', parameters);
  const { total = 0, events = [] } = row ?? {};
  return { total, truncated: total > limit, items: events.map((event) => unpacked(event, NESTED)) };
}

/** The events that follow a number. It stops at a missing one that may be about to show, so a follower skips none. */
export async function nextEvents(store: Store, project: string, after: number): Promise<Event[]> {
  const parameters = { project, after: int(after), limit: int(BATCH) };
  const [row] = await store.read<{ events: Parameters[]; now: number }>('knowledge/journal/next-events', parameters);
  const events = row?.events.map((event) => unpacked<Event>(event, NESTED)) ?? [];
  const hole = events.findIndex(
    ({ number, time }, at) => number !== (events[at - 1]?.number ?? after) + 1 && (row?.now ?? 0) - time < SETTLED_MS,
  );
  return hole < 0 ? events : events.slice(0, hole);
}

/** Stores ContextStale, once for a snapshot. */
export function noteStale(store: Store, dataset: DatasetKey, number: number, files: readonly string[]): Promise<void> {
  const { project, name, scope } = dataset;
  return store.write(async (run) => {
    if ((await run('knowledge/journal/mark-stale', { scope, number })).length === 0) return;
    const message = `Snapshot ${number} of ${name} is behind its source.`;
    const data = { files: files.slice(0, BATCH) };
    await appendEvents(run, project, [{ type: 'ContextStale', message, dataset: name, snapshot: number, data }]);
  });
}

/** Deletes the events from before a time, but for those of sessions. */
export async function thinEvents(store: Store, project: string, time: number): Promise<void> {
  await deleteAll(store, 'knowledge/journal/thin', { project, time: int(time) });
}

/** Deletes the commits and tasks that were read from a dataset's source. */
export async function dropRecords(store: Store, { project, scope }: DatasetKey): Promise<void> {
  await deleteAll(store, 'knowledge/memory/drop-scope', { project, scope });
}

/** Deletes a project's memory, sessions and events. */
export async function dropJournal(store: Store, project: string): Promise<void> {
  await deleteAll(store, 'knowledge/journal/drop', { project });
}

async function deleteAll(store: Store, name: string, parameters: Parameters): Promise<void> {
  for (;;) {
    const [row] = await store.write((run) => run<{ deleted: number }>(name, { ...parameters, limit: int(BATCH) }));
    if (row?.deleted !== BATCH) return;
  }
}
