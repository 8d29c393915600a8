import { LodeError } from '../../core/errors.ts';
import type { Undone } from '../../core/generated/answers.ts';
import { blocks, type Move, type Session, type Violation } from '../../core/records/session.ts';
import {
  EXITS,
  freshnessFor,
  hasEnded,
  nextState,
  type State,
  type Trigger,
  triggersFrom,
} from '../../core/records/session-states.ts';
import type { SourceCheck } from '../../query/view.ts';
import { type Dataset, isLocal, listDatasets } from '../../store/catalog.ts';
import {
  createSession,
  findSession,
  finishCompensation,
  listSessions,
  moveSession,
  touchSession,
} from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';
import { isWorktreeDataset, localDataset } from '../../workspace/scope/scope.ts';
import type { Memory } from '../memory/memory.ts';
import { dropCheckpoint, takeCheckpoint } from './checkpoint.ts';
import { compensate, compensationFor } from './compensation.ts';
import { evidenceOf, type IndexedDataset, plainView, policiesOf } from './evidence.ts';
import { inspect, type Verdict } from './gates.ts';
import { checkTask, newSession, optionalText, type SessionRequest } from './new-session.ts';
import { compensationEvents, moveEvents, refusalEvents, startEvents } from './session-events.ts';
import { undoRevert } from './undo.ts';

export const TIMEOUT_MS = 3_600_000;
/** Reads are noted as activity no more often than this. */
const NOTED_MS = 60_000;

/** What a session needs of indexing. */
export interface Indexing {
  check(dataset: IndexedDataset): Promise<SourceCheck>;
  /** Indexes what is pending in the session's dataset. */
  refresh(session: Session): Promise<unknown>;
}

export interface MoveRequest {
  trigger: Trigger;
  /** The version that the caller saw. */
  expect?: number | null;
  refresh?: boolean | null;
  task?: string | null;
  reason?: string | null;
  override?: string | null;
  /** For Error. */
  recoverable?: boolean | null;
}

/** Starts sessions and moves them through their states. */
export class SessionManager {
  /** The sessions whose files and snapshots a compensation is at. */
  private readonly compensating = new Map<string, Promise<unknown>>();

  constructor(
    private readonly store: Store,
    private readonly memory: Memory,
    private readonly indexing: Indexing,
  ) {}

  async start(dataset: IndexedDataset, request: SessionRequest): Promise<Session> {
    // A broken file is met now, and not in the middle of the work.
    policiesOf(dataset);
    const session = await newSession(
      dataset,
      plainView(this.store, dataset, dataset.head),
      () => this.memory.tasks(dataset),
      request,
    );
    return createSession(this.store, session, startEvents(session, dataset.head.number));
  }

  async find(project: string, id: string): Promise<Session> {
    const session = await findSession(this.store, project, id);
    if (session) return this.timedOut(session);
    throw new LodeError(
      'NOT_FOUND',
      `There is no session "${id.slice(0, 100)}" in ${project}. \`lode session list\` lists them.`,
      { session: id },
    );
  }

  /** The newest first. Like `find`, it first ends those that have been idle too long. */
  async list(project: string): Promise<Session[]> {
    const sessions: Session[] = [];
    for (const session of await listSessions(this.store, project)) sessions.push(await this.timedOut(session));
    return sessions;
  }

  /** Finds a session that something is done in, which keeps it alive. */
  async use(project: string, id: string): Promise<Session> {
    const session = await this.find(project, id);
    if (!hasEnded(session.state) && Date.now() - session.activeAt > NOTED_MS) await touchSession(this.store, session);
    return session;
  }

  /** The file or folder that a session's reads of a dataset are confined to, if any. */
  confinement(session: Session, dataset: Dataset): string | undefined {
    const isSameCode = session.scope === dataset.scope || [session.dataset, dataset.name].every(isCheckout);
    if (session.folder === undefined || !isSameCode || hasEnded(session.state)) return undefined;
    return policiesOf(dataset).some(({ name }) => name === 'scope') ? session.folder : undefined;
  }

  /** What a move would meet or, without a trigger, what all policies say. It logs nothing. */
  async validate(session: Session, request: Partial<MoveRequest>): Promise<Verdict> {
    const { trigger } = request;
    const to = trigger && nextState(session, trigger);
    if (trigger && !to) return { checks: [], violations: [illegal(session, trigger)], isStale: false };
    return (await this.judge(session, { ...request, task: taskOf(session, request) }, to)).verdict;
  }

  async trigger(session: Session, request: MoveRequest): Promise<{ session: Session; move: Move }> {
    const { trigger, expect } = request;
    const [reason, override] = [
      optionalText(request.reason, 'reason'),
      optionalText(request.override, 'reason for an override'),
    ];
    if (typeof expect === 'number' && expect !== session.version)
      throw conflict(session, `is at version ${session.version}, and not ${expect}`);
    if (this.compensating.has(session.id)) throw conflict(session, `is in the middle of its ${session.plan}`);
    const to = nextState(session, trigger);
    if (!to)
      return this.refuse(session, (await this.datasetOf(session))?.head.number, trigger, [illegal(session, trigger)]);

    const task = taskOf(session, request);
    const { dataset, source, verdict } = await this.judge(session, { ...request, task }, to);
    const { checks, violations, isStale } = verdict;
    const snapshot = dataset?.head.number;
    const isBarred = violations.some(blocks);
    if (isStale || (isBarred && override === undefined)) return this.refuse(session, snapshot, trigger, violations);

    const version = session.version + 1;
    const isFailure = trigger === 'Error' || trigger === 'VerificationFailed';
    const entry: Omit<Move, 'time'> = {
      version,
      trigger,
      from: session.state,
      to,
      snapshot,
      freshness: source?.freshness,
      checks,
      violations,
      task: TASK_TRIGGERS.includes(trigger) ? task : undefined,
      reason,
      override: isBarred ? override : undefined,
      compensation: isFailure && dataset ? compensationFor(session, version) : undefined,
    };
    // Work that failed and is still there must not pass for how things were.
    const isNewStart = trigger === 'StartExecution' && (session.checkpoint?.isSettled ?? !session.checkpoint);
    const files = isNewStart && dataset && isLocal(dataset) ? await takeCheckpoint(dataset.root, session) : {};
    const changes = { violations, ...effectsOf(session, request, task) };
    if (isNewStart) changes.checkpoint = { snapshot: snapshot as number, ...files };
    const moved = await moveSession(this.store, session, changes, entry, moveEvents(session, entry));
    if (moved) return dataset && entry.compensation ? this.compensate(moved.session, moved.move, dataset) : moved;
    if (dataset) await dropCheckpoint(dataset.root, files);
    throw conflict(await this.find(session.project, session.id), 'was moved by another caller meanwhile');
  }

  async undo(session: Session, saved: string | undefined): Promise<Undone> {
    if (this.compensating.has(session.id)) throw conflict(session, `is in the middle of its ${session.plan}`);
    const work = undoRevert(this.store, session, saved);
    this.compensating.set(session.id, work);
    return work.finally(() => this.compensating.delete(session.id));
  }

  /** A revert that has begun is let finish. */
  async close(): Promise<void> {
    await Promise.allSettled(this.compensating.values());
  }

  private async judge(
    session: Session,
    { trigger, refresh, task }: Partial<MoveRequest>,
    to: State | undefined,
  ): Promise<{ dataset?: IndexedDataset; source?: SourceCheck; verdict: Verdict }> {
    const isExit = trigger !== undefined && EXITS.includes(trigger);
    let dataset = await this.datasetOf(session);
    if (!dataset && isExit) return { verdict: { checks: [], violations: [], isStale: false } };
    if (!dataset) throw removed(session);
    // A way out must not depend on an index that may fail.
    if (refresh && !isExit) dataset = await this.refreshed(session);
    const evidence = evidenceOf(this.store, this.memory, session, dataset, task ?? undefined);
    if (typeof task === 'string' && task !== session.task) checkTask(await evidence.tasks(), task);
    const policies = isExit ? [] : policiesOf(dataset).filter(({ on }) => !trigger || on.includes(trigger));
    const needs = to && freshnessFor(session.state, to);
    const source = await this.indexing.check(dataset);
    return { dataset, source, verdict: await inspect(evidence, source, needs && { state: to, needs }, policies) };
  }

  private async refuse(
    session: Session,
    snapshot: number | undefined,
    trigger: Trigger,
    violations: Violation[],
  ): Promise<never> {
    await touchSession(this.store, session, { violations }, refusalEvents(session, snapshot, trigger, violations));
    const { id, state, version } = session;
    throw new LodeError('REFUSED', `${trigger} was refused, so ${id} stays in ${state}.`, {
      id,
      state,
      version,
      violations,
    });
  }

  private async compensate(
    session: Session,
    move: Move,
    place: IndexedDataset,
  ): Promise<{ session: Session; move: Move }> {
    const { store, memory, indexing } = this;
    const work = compensate(session, move.compensation as NonNullable<Move['compensation']>, {
      store,
      root: isLocal(place) ? place.root : undefined,
      refresh: () => this.refreshed(session),
      async validate(dataset) {
        const evidence = evidenceOf(store, memory, session, dataset);
        const { violations } = await inspect(evidence, await indexing.check(dataset), undefined, policiesOf(dataset));
        return { evidence, violations };
      },
    }).then(async (compensation) => {
      const changes = {
        violations: compensation.violations,
        ...(move.trigger === 'Error' && compensation.isDone && settled(session)),
      };
      const after = await finishCompensation(
        store,
        session,
        compensation,
        changes,
        compensationEvents(session, compensation),
      );
      return { session: after ?? session, move: { ...move, compensation } };
    });
    this.compensating.set(session.id, work);
    return work.finally(() => this.compensating.delete(session.id));
  }

  private async timedOut(session: Session): Promise<Session> {
    const { state, version, activeAt } = session;
    if (Date.now() - activeAt < TIMEOUT_MS || !nextState(session, 'TimeoutDetected')) return session;
    const entry: Omit<Move, 'time'> = {
      version: version + 1,
      trigger: 'TimeoutDetected',
      from: state,
      to: 'Timeout',
      snapshot: (await this.datasetOf(session))?.head.number,
      checks: [],
      violations: [],
      reason: `Nothing was done in it after ${new Date(activeAt).toISOString()}.`,
    };
    const moved = await moveSession(this.store, session, {}, entry, moveEvents(session, entry));
    return moved?.session ?? this.find(session.project, session.id);
  }

  private async refreshed(session: Session): Promise<IndexedDataset> {
    await this.indexing.refresh(session);
    return (await this.datasetOf(session)) ?? Promise.reject(removed(session));
  }

  private async datasetOf({ project, dataset: name, scope }: Session): Promise<IndexedDataset | undefined> {
    const [dataset] = await listDatasets(this.store, project, name);
    return dataset?.head && dataset.scope === scope ? (dataset as IndexedDataset) : undefined;
  }
}

const TASK_TRIGGERS: readonly Trigger[] = ['StartExecution', 'ClaimTask', 'CompleteTask'];

function isCheckout(name: string): boolean {
  return name === localDataset() || isWorktreeDataset(name);
}

function taskOf(session: Session, { trigger, task: given }: Partial<MoveRequest>): string | undefined {
  const named = optionalText(given, 'task');
  if (named !== undefined && trigger && !TASK_TRIGGERS.includes(trigger))
    throw new LodeError('BAD_INPUT', `A task goes with ${TASK_TRIGGERS.join(', ')}, and not with ${trigger}.`);
  if (trigger === 'CompleteTask' && named !== undefined && !session.claimed.includes(named))
    throw new LodeError('BAD_INPUT', `Session ${session.id} has not claimed ${named}. Trigger ClaimTask first.`);
  return named ?? session.task;
}

/** What a move changes in a session besides its state. */
function effectsOf(
  session: Session,
  { trigger, recoverable }: MoveRequest,
  task: string | undefined,
): Partial<Session> {
  const { state, claimed, completed } = session;
  const adding = (ids: string[]): string[] => (task === undefined || ids.includes(task) ? ids : [...ids, task]);
  if (trigger === 'StartExecution' || trigger === 'ClaimTask') return { task, claimed: adding(claimed) };
  if (trigger === 'CompleteTask') return { completed: adding(completed) };
  if (trigger === 'Suspend') return { suspendedIn: state };
  if (trigger === 'Error') return { recoverable: recoverable ?? true };
  return trigger === 'VerificationPassed' || trigger === 'MarkAbandoned' ? settled(session) : {};
}

function settled({ checkpoint }: Session): Partial<Session> {
  return checkpoint ? { checkpoint: { ...checkpoint, isSettled: true } } : {};
}

function illegal(session: Session, trigger: Trigger): Violation {
  const allowed = triggersFrom(session);
  return {
    policy: 'transition',
    severity: 'error',
    message: `${trigger} does not apply in ${session.state}${session.state === 'Failed' && !session.recoverable ? ', after an error that is not recoverable' : ''}.`,
    fix: allowed.length > 0 ? `Trigger one of ${allowed.join(', ')}.` : 'Start a new session.',
  };
}

function conflict({ id, state, version, violations }: Session, why: string): LodeError {
  return new LodeError('CONFLICT', `Session ${id} ${why}, so nothing was changed. It is in ${state}.`, {
    id,
    state,
    version,
    violations,
  });
}

function removed({ id, dataset }: Session): LodeError {
  return new LodeError(
    'NOT_INDEXED',
    `The dataset ${dataset} was removed or lost, so session ${id} can only be ended.`,
  );
}
