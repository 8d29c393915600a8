import { LodeError } from '../../core/errors.ts';
import { EVENT_TYPES } from '../../core/records/events.ts';
import { EventsDocument } from '../shared/generated/operations.ts';
import { eventLine } from '../shared/sessions.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { type EventKind, FollowEventsDocument } from './generated/operations.ts';
import { print, safe } from './output.ts';

export async function list(
  options: GlobalOptions & { after?: number; type?: string; limit: number; follow?: boolean },
): Promise<void> {
  const { project, dataset } = currentScope(options);
  const { after, session, limit } = options;
  const variables = { after, session, types: options.type?.split(',').map(typeNamed) };
  const api = await openApi();
  if (options.follow) {
    let last = after;
    for await (const { event } of api.subscribe(FollowEventsDocument, variables, { project, dataset })) {
      last = event.number;
      process.stdout.write(`${options.json ? JSON.stringify(event) : safe(eventLine(event))}\n`);
    }
    throw new LodeError(
      'UNAVAILABLE',
      `The service has stopped.${last === undefined ? '' : ` To go on from here, add --after ${last}.`}`,
    );
  }
  const { events } = await api.ask(EventsDocument, { ...variables, limit }, { project, dataset });
  const { total, truncated, items } = events;
  print(options, events, () => [
    ...(total === 0 ? ['No event matches.'] : items.map(eventLine).map(safe)),
    ...(truncated
      ? [
          `  … ${(total - items.length).toLocaleString('en-US')} more: add --after ${items.at(-1)?.number ?? after ?? 0}, or raise --limit`,
        ]
      : []),
  ]);
}

function typeNamed(name: string): EventKind {
  const type = EVENT_TYPES.find((known) => known.toLowerCase() === name.trim().toLowerCase());
  if (type) return type;
  throw new LodeError('BAD_INPUT', `"${name}" is not a type of event. Those are ${EVENT_TYPES.join(', ')}.`);
}
