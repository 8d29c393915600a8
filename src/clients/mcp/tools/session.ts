import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import { EXITS, hasEnded, parseTrigger } from '../../../core/records/session-states.ts';
import { detailsOf } from '../../shared/api.ts';
import {
  EventsDocument,
  SessionLogDocument,
  type SessionLogQuery,
  SessionsDocument,
  StartSessionDocument,
  TriggerDocument,
  UndoRevertDocument,
  ValidateDocument,
} from '../../shared/generated/operations.ts';
import {
  eventLine,
  movedLines,
  moveLine,
  nextLines,
  sessionLine,
  undoneLines,
  validationLines,
  violationLines,
} from '../../shared/sessions.ts';
import { enumValue, type TypedDocument } from '../../shared/typed-document.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import type { SessionFragment } from '../generated/operations.ts';
import { plainList } from '../rows.ts';
import { needed, READING, text, tool } from '../tool.ts';
import { forTools } from '../wording.ts';

const ENTRY_CHARS = 50;
const { maxTokens, list, offset } = READING;

export const session = tool({
  name: 'session',
  description:
    'Optional. Tracks a piece of work and holds it to policies. After start, trigger ContextDiscovered, StartExecution, StartVerification, VerificationPassed or VerificationFailed, CompletePhase. undo takes back a revert.',
  annotations: { destructiveHint: true, openWorldHint: false },
  input: {
    action: z.enum(['start', 'trigger', 'validate', 'show', 'list', 'events', 'undo']),
    id: text('Default: the last one used'),
    trigger: text(),
    task: text(),
    title: text(),
    scope: text('For start: the only folder to read and change'),
    compensation: z
      .enum(['review', 'revert'])
      .describe('For start. revert restores the files after a failure')
      .optional(),
    refresh: z.boolean().describe('Index changes first').optional(),
    version: z.int().describe('Refuse if it has another').optional(),
    reason: text(),
    override: text('Why to move in spite of policies'),
    saved: text('For undo'),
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
    const ask = async <Data, Variables extends object>(
      document: TypedDocument<Data, Variables>,
      variables: NoInfer<Variables>,
    ): Promise<Data> => (await call.api()).ask(document, variables, { project, dataset });
    const limit = call.limit(ENTRY_CHARS);
    if (action === 'start') {
      const variables = {
        ...rest,
        scope: scope && (await call.local(scope, true)),
        compensation: compensation && enumValue(compensation),
      };
      const started = enter(call, (await call.write(StartSessionDocument, variables, { isRepeatable: false })).session);
      return { head: [sessionLine(started), ...nextLines(started)] };
    }
    if (action === 'list') {
      const { total, items } = (await ask(SessionsDocument, { limit })).sessions;
      return listReply('sessions', 'newest', items.map(sessionLine), total);
    }
    if (action === 'events') {
      const { total, items } = (await ask(EventsDocument, { after: rest.after, session: named, limit })).events;
      return listReply('events', 'oldest', items.map(eventLine), total);
    }
    const id = needed(current, 'id', action);
    if (action === 'show') return show((await ask(SessionLogDocument, { id })).session);
    if (action === 'undo') return told(undoneLines((await ask(UndoRevertDocument, { id, saved: rest.saved })).undone));

    const isExit = trigger !== undefined && EXITS.includes(parseTrigger(trigger));
    const variables = {
      ...rest,
      id,
      trigger,
      expect: version,
      refresh: rest.refresh || (!isExit && (await call.watch())),
    };
    if (action === 'validate') return told(validationLines((await ask(ValidateDocument, variables)).validate));
    const moved = await ask(TriggerDocument, { ...variables, trigger: needed(trigger, 'trigger', action) }).catch(
      withViolations,
    );
    return told(movedLines(enter(call, moved.trigger.session), moved.trigger.move));
  },
});

function enter({ connection }: Call, moved: SessionFragment): SessionFragment {
  const { project, id, state } = moved;
  if (!hasEnded(state)) connection.session = { project, id };
  else if (connection.session?.id === id) connection.session = undefined;
  return moved;
}

function show(shown: SessionLogQuery['session']): Reply {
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
  const lines = violationLines(detailsOf(error).violations ?? []);
  throw new LodeError('REFUSED', [error.message, ...lines.map(forTools)].join('\n'));
}
