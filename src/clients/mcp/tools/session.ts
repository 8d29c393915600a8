import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import type { Page } from '../../../core/page.ts';
import type { Violation } from '../../../core/records/session.ts';
import { EXITS, hasEnded, parseTrigger, type State } from '../../../core/records/session-states.ts';
import { dataOf } from '../../shared/api.ts';
import {
  EVENTS,
  type EventJson,
  eventLine,
  LIST,
  type MoveJson,
  movedLines,
  moveLine,
  nextLines,
  type SessionJson,
  SHOW,
  START,
  sessionLine,
  TRIGGER,
  VALIDATE,
  type ValidationJson,
  validationLines,
  violationLines,
} from '../../shared/sessions.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import { plainList } from '../rows.ts';
import { needed, READING, text, tool } from '../tool.ts';
import { forTools } from '../wording.ts';

const ENTRY_CHARS = 50;
const { maxTokens, list, offset } = READING;

export const session = tool({
  name: 'session',
  description:
    'Optional. Tracks a piece of work and holds it to policies. After start, trigger ContextDiscovered, StartExecution, StartVerification, VerificationPassed or VerificationFailed, CompletePhase. validate is a dry run. show gives its log.',
  annotations: { destructiveHint: true, openWorldHint: false },
  input: {
    action: z.enum(['start', 'trigger', 'validate', 'show', 'list', 'events']),
    id: text('Default: the one last started or moved'),
    trigger: text(),
    task: text(),
    title: text(),
    scope: text('For start: the only file, folder or package to read and change'),
    compensation: z
      .enum(['review', 'revert'])
      .describe('For start. revert restores the files after a failure')
      .optional(),
    refresh: z.boolean().describe('Index changes first').optional(),
    version: z.int().describe('Refuse if it has another').optional(),
    reason: text(),
    override: text('Why to move in spite of policies'),
    recoverable: z.boolean().optional(),
    after: z.int().min(0).describe('For events').optional(),
    maxTokens,
    list,
    offset,
  },
  async run({ action, id: named, trigger, scope, compensation, version, ...rest }, call) {
    const { project, dataset } = await call.scope();
    const current = named ?? call.sessionIn(project);
    // Unlike a read, it indexes nothing that it need not: a way out must work while the code cannot be indexed.
    const ask = async <Data>(query: string, variables: object): Promise<Data> =>
      (await call.api()).ask(query, variables, { project, dataset });
    const limit = call.limit(ENTRY_CHARS);
    if (action === 'start') {
      const variables = {
        ...rest,
        scope: scope && (await call.local(scope, true)),
        compensation: compensation?.toUpperCase(),
      };
      const started = enter(call, dataOf(await call.send<{ session: SessionJson }>(START, variables)).session);
      return { head: [sessionLine(started), ...nextLines(started)] };
    }
    if (action === 'list') {
      const { total, items } = (await ask<{ sessions: Page<SessionJson> }>(LIST, { limit })).sessions;
      return listReply('sessions', 'newest', items.map(sessionLine), total);
    }
    if (action === 'events') {
      const { total, items } = (
        await ask<{ events: Page<EventJson> }>(EVENTS, { after: rest.after, session: named, limit })
      ).events;
      return listReply('events', 'oldest', items.map(eventLine), total);
    }
    const id = needed(current, 'id', action);
    if (action === 'show')
      return show((await ask<{ session: SessionJson & { moves: MoveJson[] } }>(SHOW, { id })).session);

    const isExit = trigger !== undefined && EXITS.includes(parseTrigger(trigger));
    const variables = {
      ...rest,
      id,
      trigger,
      expect: version,
      refresh: rest.refresh || (!isExit && (await call.watch())),
    };
    if (action === 'validate')
      return told(validationLines((await ask<{ validate: ValidationJson }>(VALIDATE, variables)).validate));
    needed(trigger, 'trigger', action);
    const moved = await ask<{ trigger: { session: SessionJson; move: MoveJson } }>(TRIGGER, variables).catch(
      withViolations,
    );
    return told(movedLines(enter(call, moved.trigger.session), moved.trigger.move));
  },
});

function enter({ connection }: Call, moved: SessionJson): SessionJson {
  const { project, id, state } = moved;
  if (!hasEnded(state as State)) connection.session = { project, id };
  else if (connection.session?.id === id) connection.session = undefined;
  return moved;
}

function show(shown: SessionJson & { moves: MoveJson[] }): Reply {
  return {
    head: [sessionLine(shown)],
    lists: [
      plainList('moves', 'Moves. A time is an at for the other tools', shown.moves.map(moveLine)),
      plainList('violations', 'Last found', violationLines(shown.violations).map(forTools)),
    ],
    notes: nextLines(shown),
  };
}

function listReply(name: string, first: string, lines: string[], total: number): Reply {
  return {
    head: total === 0 ? [`There are no ${name}.`] : [],
    lists: [plainList(name, `${total} ${name}, ${first} first`, lines, total)],
  };
}

function told(lines: string[]): Reply {
  return { head: lines.map(forTools) };
}

function withViolations(error: unknown): never {
  if (!(error instanceof LodeError && error.code === 'REFUSED')) throw error;
  const lines = violationLines((error.details.violations as Violation[] | undefined) ?? []);
  throw new LodeError('REFUSED', [error.message, ...lines.map(forTools)].join('\n'));
}
