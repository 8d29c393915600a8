import { LodeError } from '../../../core/errors.ts';
import { type Paging, pageOf } from '../../../core/page.ts';
import { blocks, type Plan, type Session } from '../../../core/records/session.ts';
import { EXITS, hasEnded, parseTrigger, triggersFrom } from '../../../core/records/session-states.ts';
import type { IndexedDataset } from '../../../knowledge/sessions/evidence.ts';
import type { SessionRequest } from '../../../knowledge/sessions/new-session.ts';
import type { MoveRequest } from '../../../knowledge/sessions/session-manager.ts';
import { listMoves } from '../../../store/sessions.ts';
import { refresh } from '../fresh.ts';
import type { Operation } from '../operation.ts';
import { projectOf, type ScopeChoice, selectAnswering } from '../select.ts';
import type { Resolver } from './graph.ts';
import { isoTime } from './iso-time.ts';

type Asking = ScopeChoice & Omit<MoveRequest, 'trigger'> & { id: string; trigger?: string | null };

export const sessionQueries: Record<string, Resolver<unknown, Operation>> = {
  async session(_, { id }: { id: string }, { lode }, info) {
    return lode.services.sessionManager.find(await projectOf(lode.services.store, lode.choice(info)), id);
  },

  async sessions(_, args: Paging & { open?: boolean | null }, { lode }, info) {
    const all = await lode.sessionsOf(await projectOf(lode.services.store, lode.choice(info)));
    const page = pageOf(
      all.filter(({ state }) => typeof args.open !== 'boolean' || args.open !== hasEnded(state)),
      args,
    );
    lode.spend(page.items.length);
    return page;
  },

  async validate(_, args: Asking, { lode }, info) {
    const { store, sessionManager } = lode.services;
    const trigger = typeof args.trigger === 'string' ? parseTrigger(args.trigger) : undefined;
    const choice = lode.choice(info);
    const session = await sessionManager.use(await projectOf(store, choice), args.id);
    checkPlace(session, choice);
    const verdict = await lode.untimed(
      sessionManager.validate(session, { ...args, trigger, refresh: args.refresh || choice.fresh }),
    );
    return { ...verdict, session, passed: !verdict.violations.some(blocks) };
  },
};

export const sessionMutations: Record<string, Resolver<unknown, Operation>> = {
  async startSession(_, args: ScopeChoice & Omit<SessionRequest, 'plan'> & { compensation: string }, { lode }, info) {
    const { store, sessionManager } = lode.services;
    const choice = { ...lode.choice(info, args), session: null };
    const asked = await selectAnswering(store, choice);
    // A session's snapshots are its own dataset's, so a worktree gets one first.
    const dataset = asked.standsInFor ? await lode.untimed(refresh(lode.services, choice)) : asked;
    if (!dataset.head)
      throw new LodeError(
        'NOT_INDEXED',
        `${dataset.project} has no snapshot of ${dataset.name} yet. Run \`lode index\` in its folder.`,
      );
    return sessionManager.start(dataset as IndexedDataset, { ...args, plan: args.compensation.toLowerCase() as Plan });
  },

  async trigger(_, args: Asking & { trigger: string }, { lode }, info) {
    const { store, sessionManager } = lode.services;
    const trigger = parseTrigger(args.trigger);
    const choice = lode.choice(info, args);
    const session = await sessionManager.find(await projectOf(store, choice), args.id);
    if (trigger === 'Error' || !EXITS.includes(trigger)) checkPlace(session, choice);
    return lode.untimed(sessionManager.trigger(session, { ...args, trigger, refresh: args.refresh || choice.fresh }));
  },
};

export const sessionTypes = {
  Session: {
    scope: ({ filter }) => filter,
    compensation: ({ plan }) => plan,
    triggers: (session) => triggersFrom(session),
    startedAt: isoTime,
    activeAt: isoTime,
    async moves(session, _, { lode }) {
      // Another move may have come since the session was read.
      const moves = (await listMoves(lode.services.store, session)).filter(({ version }) => version <= session.version);
      lode.spend(moves.length);
      return moves;
    },
  } satisfies Record<string, Resolver<Session, Operation>>,
  Move: { time: isoTime },
};

/** From another worktree, it would judge and revert files that its caller is not looking at. */
function checkPlace({ id, dataset: own, state, version }: Session, { dataset }: ScopeChoice): void {
  if (typeof dataset !== 'string' || dataset === own) return;
  const message = `Session ${id} works in ${own}, and this is ${dataset}. Go to its folder or name its dataset, or start a session here.`;
  throw new LodeError('REFUSED', message, { id, state, version, violations: [] });
}
