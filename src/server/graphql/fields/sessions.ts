import { LodeError } from '../../../core/errors.ts';
import { pageOf } from '../../../core/page.ts';
import { blocks, type Session } from '../../../core/records/session.ts';
import { EXITS, hasEnded, parseTrigger, triggersFrom } from '../../../core/records/session-states.ts';
import { undoCommand } from '../../../knowledge/sessions/undo.ts';
import { isoTime } from '../../../query/moment.ts';
import { listMoves } from '../../../store/sessions.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { projectOf, type ScopeChoice, selectAnswering } from '../../scope/dataset.ts';
import { refresh } from '../../scope/refresh.ts';
import { lowerCased } from '../arguments.ts';

export const sessionResolvers = {
  Query: {
    async session(_, { id }, { operation }, info) {
      return operation.services.sessionManager.find(
        await projectOf(operation.services.store, operation.choice(info)),
        id,
      );
    },

    async sessions(_, args, { operation }, info) {
      const all = await operation.sessionsOf(await projectOf(operation.services.store, operation.choice(info)));
      const page = pageOf(
        all.filter(({ state }) => args.open === undefined || args.open !== hasEnded(state)),
        args,
      );
      operation.countResults(page.items.length);
      return page;
    },

    async validate(_, args, { operation }, info) {
      const { store, sessionManager } = operation.services;
      const trigger = args.trigger === undefined ? undefined : parseTrigger(args.trigger);
      const choice = operation.choice(info);
      const session = await sessionManager.use(await projectOf(store, choice), args.id);
      checkPlace(session, choice);
      const verdict = await operation.withoutTimeLimit(
        sessionManager.validate(session, { trigger, task: args.task, refresh: args.refresh || choice.fresh }),
      );
      return { ...verdict, session, passed: !verdict.violations.some(blocks) };
    },
  },

  Mutation: {
    async startSession(_, args, { operation }, info) {
      const { store, sessionManager } = operation.services;
      const { title, task, scope, compensation, project } = args;
      const choice = { ...operation.choice(info, { project, dataset: args.dataset }), session: undefined };
      const asked = await selectAnswering(store, choice);
      // A session's snapshots are its own dataset's, so a worktree gets one first.
      const dataset = asked.standsInFor ? await operation.withoutTimeLimit(refresh(operation.services, choice)) : asked;
      const { head } = dataset;
      if (!head)
        throw new LodeError(
          'NOT_INDEXED',
          `${dataset.project} has no snapshot of ${dataset.name} yet. Run \`lode index\` in its folder.`,
        );
      return sessionManager.start({ ...dataset, head }, { title, task, scope, plan: lowerCased(compensation) });
    },

    async trigger(_, args, { operation }, info) {
      const { store, sessionManager } = operation.services;
      const trigger = parseTrigger(args.trigger);
      const { expect, task, reason, override, recoverable, project } = args;
      const choice = operation.choice(info, { project });
      const session = await sessionManager.find(await projectOf(store, choice), args.id);
      if (trigger === 'Error' || !EXITS.includes(trigger)) checkPlace(session, choice);
      const move = { trigger, expect, task, reason, override, recoverable, refresh: args.refresh || choice.fresh };
      return operation.withoutTimeLimit(sessionManager.trigger(session, move));
    },

    async undoRevert(_, { id, saved, project }, { operation }, info) {
      const { store, sessionManager } = operation.services;
      const choice = operation.choice(info, { project });
      const session = await sessionManager.find(await projectOf(store, choice), id);
      checkPlace(session, choice);
      return operation.withoutTimeLimit(sessionManager.undo(session, saved));
    },
  },

  Session: {
    scope: ({ filter }) => filter,
    compensation: ({ plan }) => plan,
    triggers: (session) => triggersFrom(session),
    startedAt: ({ startedAt }) => isoTime(startedAt),
    activeAt: ({ activeAt }) => isoTime(activeAt),
    async moves(session, _, { operation }) {
      // Another move may have come since the session was read.
      const moves = await listMoves(operation.services.store, session);
      return operation.countItems(moves.filter(({ version }) => version <= session.version));
    },
  },
  Compensation: {
    // One that was cut short has not listed its files.
    undo: ({ savedRef, files, isDone }) => (savedRef && (files.length > 0 || !isDone) ? undoCommand(savedRef) : null),
  },
  Move: { time: ({ time }) => isoTime(time) },
} satisfies Resolvers;

/** From another worktree, it would judge and revert files that its caller is not looking at. */
function checkPlace({ id, dataset: own, state, version }: Session, { dataset }: ScopeChoice): void {
  if (dataset === undefined || dataset === own) return;
  const message = `Session ${id} works in ${own}, and this is ${dataset}. Go to its folder or name its dataset, or start a session here.`;
  throw new LodeError('REFUSED', message, { id, state, version, violations: [] });
}
