import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { groupBy } from '../../core/collections.ts';
import { FOREVER } from '../../core/records/memory.ts';
import { keyOf } from '../memory-records.ts';
import { packed } from '../properties.ts';
import type { RunStatement } from '../statements.ts';
import { int, type Store } from '../store.ts';

/** What a session or a test run has for a scope once its dataset is gone. The old one could be another project's here. */
export const NO_SCOPE = 'removed';

/** What no index can rebuild of a project: its observations, and its sessions with their logs. Each is a node's properties. */
export const notebook = z.object({
  observations: z.array(z.looseObject({ id: z.string(), since: z.int(), until: z.int(), text: z.string() })),
  sessions: z.array(z.looseObject({ id: z.string(), version: z.int(), state: z.string() })),
  moves: z.array(z.looseObject({ session: z.string(), version: z.int() })),
  events: z.array(z.looseObject({ session: z.string(), number: z.int(), time: z.int() })),
  /** The ids of the observations that were erased, in that order. */
  erased: z.array(z.string()),
});
export type Notebook = z.output<typeof notebook>;

/** How far a project's journal was when its notebook was read. */
export const mark = z.object({ journal: z.string(), epoch: z.string(), changes: z.int(), events: z.int() });
export type Mark = z.output<typeof mark>;

export interface NotebookSize {
  observations: number;
  sessions: number;
}

/** With `follows`, it has only what was written after the mark that was given. */
type Read = Notebook & { mark: Mark; follows: boolean };

export function readNotebook(store: Store, project: string, known?: Mark): Promise<Read> {
  return store.write((run) => lockAndRead(run, project, known));
}

/** By project, of those that have a notebook. */
export async function notebookSizes(store: Store): Promise<Map<string, NotebookSize>> {
  const rows = await store.read<NotebookSize & { project: string }>('store/notebook/sizes', {}, { fromLeader: true });
  return new Map(rows.map(({ project, ...size }) => [project, size]));
}

export function sizeOf({ observations, sessions }: Notebook): NotebookSize {
  return { observations: observations.filter(({ until }) => until === FOREVER).length, sessions: sessions.length };
}

export function isEmpty({ observations, sessions, events }: Notebook): boolean {
  return observations.length + sessions.length + events.length === 0;
}

/**
 * Adds to a project what another notebook has and it lacks, so a second time changes nothing. Events go on from
 * `lastEvent` at the least, so that whoever follows them by number misses none. With `keepsErasures`, what either has erased stays erased.
 */
export function mergeNotebook(
  store: Store,
  project: string,
  other: Notebook,
  { lastEvent = 0, keepsErasures = false } = {},
): Promise<void> {
  return store.write(async (run) => {
    let own = await lockAndRead(run, project);
    const erased = new Set(keepsErasures ? own.erased : []);
    const erasedSince = keepsErasures ? other.erased.slice(own.erased.length) : [];
    for (const id of erasedSince)
      await run('knowledge/memory/erase', {
        project,
        key: keyOf({ project, kind: 'Observation' }, id),
        observations: [id],
      });
    if (erasedSince.length > 0) own = await lockAndRead(run, project);
    const observations = other.observations.filter(({ id }) => !erased.has(id));
    const versions = new Map(own.sessions.map(({ id, version }) => [id, version]));
    const sessions = other.sessions
      .filter(({ id, version }) => version > (versions.get(id) ?? 0))
      .map((session) => ({ ...session, project, scope: NO_SCOPE, worksIn: undefined }));
    const logged = new Set(own.moves.map(moveKey));
    const moves = other.moves.filter((move) => !logged.has(moveKey(move)));

    const told = new Set(own.events.map(eventKey));
    let last = own.mark.events;
    const events = other.events
      .filter((event) => !told.has(eventKey(event)))
      .map((event) => {
        last = Math.max(last + 1, event.number);
        return { ...event, project, number: last };
      });

    const rows = {
      observations: mergedVersions(project, own.observations, observations),
      sessions,
      moves,
      events,
    };
    if (Object.values(rows).every(({ length }) => length === 0) && lastEvent <= last) return;
    await run('store/notebook/write', {
      ...Object.fromEntries(Object.entries(rows).map(([name, all]) => [name, all.map((row) => packed(row, []))])),
      project,
      lastEvent: int(Math.max(last, lastEvent)),
    });
  });
}

/** Later parts replace what earlier ones say of the same version, session or move. */
export function joined(parts: readonly Notebook[]): Notebook {
  const latest = <Item>(items: Item[], key: (item: Item) => string): Item[] => [
    ...new Map(items.map((item) => [key(item), item])).values(),
  ];
  return {
    observations: latest(
      parts.flatMap(({ observations }) => observations),
      versionKey,
    ),
    sessions: latest(
      parts.flatMap(({ sessions }) => sessions),
      ({ id }) => id,
    ),
    moves: latest(
      parts.flatMap(({ moves }) => moves),
      moveKey,
    ),
    events: latest(
      parts.flatMap(({ events }) => events),
      ({ number }) => String(number),
    ),
    erased: parts.flatMap(({ erased }) => erased),
  };
}

type Version = Notebook['observations'][0];

/** The versions to write. One that either side has ended stays ended, and no two of an observation overlap. */
function mergedVersions(project: string, own: readonly Version[], other: readonly Version[]): Version[] {
  const stored = new Map(own.map((version) => [versionKey(version), version]));
  const all = new Map(stored);
  for (const version of other) {
    const key = keyOf({ project, kind: 'Observation' }, version.id);
    // Its test runs were made on snapshots that are not here.
    const known = stored.get(versionKey(version)) ?? { ...version, kind: 'Observation', project, key, runs: '[]' };
    all.set(versionKey(version), { ...known, until: Math.min(known.until, version.until) });
  }
  return [...groupBy([...all.values()], ({ id }) => id).values()]
    .flatMap((versions) =>
      versions
        .sort((a, b) => a.since - b.since)
        .map((version, at) => ({ ...version, until: Math.min(version.until, versions[at + 1]?.since ?? FOREVER) })),
    )
    .filter((version) => !isDeepStrictEqual(version, stored.get(versionKey(version))));
}

async function lockAndRead(run: RunStatement, project: string, known?: Mark): Promise<Read> {
  const from = packed(known ?? { journal: '', epoch: '', changes: 0, events: 0 }, []);
  return (await run<Read>('store/notebook/read', { project, known: from }))[0] as Read;
}

function versionKey({ id, since }: Version): string {
  return `${id} ${since}`;
}

function moveKey({ session, version }: Notebook['moves'][0]): string {
  return `${session} ${version}`;
}

/** Not its number, which a merge may have changed. */
function eventKey({ session, time, type, message }: Notebook['events'][0]): string {
  return JSON.stringify([session, time, type, message]);
}
