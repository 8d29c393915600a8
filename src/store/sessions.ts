import type { NewEvent } from '../core/records/events.ts';
import type { Compensation, Move, Session } from '../core/records/session.ts';
import { isWorking, nextState, STATES } from '../core/records/session-states.ts';
import { appendEvents } from './journal.ts';
import { packed, unpacked } from './properties.ts';
import type { RunStatement } from './statements.ts';
import { int, type Parameters, type Store } from './store.ts';

const NESTED = ['checkpoint', 'violations', 'checks', 'compensation'];

type Row = { session: Parameters };

export function createSession(
  store: Store,
  session: Omit<Session, 'startedAt' | 'activeAt'>,
  events: readonly NewEvent[],
): Promise<Session> {
  store.checkSpace();
  return log(store, session, async (run) => {
    const [[row]] = await Promise.all([
      run<Row>('knowledge/sessions/create', { session: packed(session, NESTED) }),
      appendEvents(run, session.project, events),
    ]);
    return sessionOf(row as Row);
  });
}

export async function findSession(store: Store, project: string, id: string): Promise<Session | undefined> {
  return (await store.read<Row>('knowledge/sessions/find', { project, id })).map(sessionOf)[0];
}

/** The newest first. */
export async function listSessions(store: Store, project: string): Promise<Session[]> {
  return (await store.read<Row>('knowledge/sessions/list', { project })).map(sessionOf);
}

/** A project's sessions, less those that another project has too. */
export async function listOwnSessions(store: Store, project: string): Promise<Session[]> {
  const sessions = await listSessions(store, project);
  const ids = sessions.map(({ id }) => id);
  const [shared] = await store.read<{ ids: string[] }>('knowledge/sessions/elsewhere', { project, ids });
  return sessions.filter(({ id }) => !shared?.ids.includes(id));
}

/** Those that could time out, and have been idle since a time. */
export function listIdle(store: Store, time: number): Promise<Pick<Session, 'project' | 'id'>[]> {
  const states = STATES.filter((state) => nextState({ state, recoverable: true }, 'TimeoutDetected'));
  return store.read('knowledge/sessions/idle', { states, time });
}

export async function listMoves(store: Store, { project, id }: Session): Promise<Move[]> {
  const rows = await store.read<{ move: Parameters }>('knowledge/sessions/moves', { project, id });
  return rows.map(({ move }) => unpacked(move, NESTED));
}

/** Makes a move with its log entry and its events, or nothing at all if another move came first. */
export function moveSession(
  store: Store,
  session: Session,
  changes: Partial<Session>,
  move: Omit<Move, 'time'>,
  events: readonly NewEvent[],
): Promise<{ session: Session; move: Move } | undefined> {
  const { project, id, scope } = session;
  const worksIn = isWorking(move.to) ? scope : undefined;
  const work = async (run: RunStatement): Promise<{ session: Session; move: Move } | undefined> => {
    const moved = await update(run, session, { ...changes, state: move.to, version: move.version, worksIn });
    if (!moved) return undefined;
    const pin = move.trigger === 'StartExecution' && changes.checkpoint !== undefined;
    const [[row]] = await Promise.all([
      run<{ move: Parameters }>('knowledge/sessions/log', { project, id, move: packed(move, NESTED), pin }),
      appendEvents(run, project, events),
    ]);
    return { session: moved, move: unpacked(row?.move as Parameters, NESTED) };
  };
  // A compensation must not wait for a copy that may fail. Its outcome is copied with the move.
  return move.compensation ? store.write(work) : log(store, session, work);
}

/** Notes activity that is no move. The changes are dropped if the session has moved since it was read. */
export function touchSession(
  store: Store,
  session: Session,
  changes: Partial<Session> = {},
  events: readonly NewEvent[] = [],
): Promise<Session | undefined> {
  if (events.length === 0) return store.write((run) => update(run, session, changes));
  return log(store, session, async (run) => {
    const touched = await update(run, session, changes);
    await appendEvents(run, session.project, events);
    return touched;
  });
}

/** Records the outcome of the compensation that the session's last move started. */
export function finishCompensation(
  store: Store,
  session: Session,
  compensation: Compensation,
  changes: Partial<Session>,
  events: readonly NewEvent[],
): Promise<Session | undefined> {
  const { project, id, version } = session;
  return log(store, session, async (run) => {
    const touched = await update(run, session, changes);
    await run('knowledge/sessions/set-compensation', {
      project,
      id,
      version,
      compensation: JSON.stringify(compensation),
    });
    await appendEvents(run, project, events);
    return touched;
  });
}

/** A transaction that adds to a session's log, which then is in the notebook's copy too. */
async function log<T>(
  store: Store,
  { project }: Pick<Session, 'project'>,
  work: (run: RunStatement) => Promise<T>,
): Promise<T> {
  const result = await store.write(work);
  await store.copies?.update(project);
  return result;
}

async function update(
  run: RunStatement,
  { project, id, version }: Session,
  changes: object,
): Promise<Session | undefined> {
  const parameters = { project, id, version: int(version), properties: packed(changes, NESTED) };
  return (await run<Row>('knowledge/sessions/update', parameters)).map(sessionOf)[0];
}

function sessionOf({ session }: Row): Session {
  return unpacked(session, NESTED);
}
