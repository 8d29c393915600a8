import { setTimeout as sleep } from 'node:timers/promises';
import type { GraphQLResolveInfo } from 'graphql';
import { Repeater } from 'graphql-yoga';
import { LodeError } from '../../../core/errors.ts';
import type { SubscriptionEventsArgs } from '../../../core/generated/answers.ts';
import { checkPaging } from '../../../core/page.ts';
import type { Event } from '../../../core/records/events.ts';
import { isoTime } from '../../../query/moment.ts';
import { nextEvents, pageEvents, readCounts } from '../../../store/journal.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { datasetsOf, projectOf } from '../../scope/dataset.ts';
import type { Operation } from '../operation.ts';

/** The store is asked, since any service that shares it may have stored an event. */
const POLL_MS = 200;

export const eventResolvers = {
  Query: {
    async events(_, { after, limit, session, types, newest }, { operation }, info) {
      checkPaging({ limit, offset: 0 });
      const { project } = await journalOf(operation, info, session);
      const page = await pageEvents(operation.services.store, project, { after, limit, session, types, newest });
      operation.countResults(page.items.length);
      return page;
    },
  },
  Subscription: { events: { subscribe: (_, args, { operation }, info) => subscribe(operation, info, args) } },
  Event: { time: ({ time }) => isoTime(time) },
} satisfies Resolvers;

/** Streams a project's events in order, from those after a number or else from now on. */
async function subscribe(
  operation: Operation,
  info: GraphQLResolveInfo,
  { after: first, session, types }: SubscriptionEventsArgs,
): Promise<AsyncIterable<{ events: Event }>> {
  const { store, backlog } = operation.services;
  const { project, last } = await journalOf(operation, info, session);
  let after = first ?? last;
  // Its numbers start again if it is removed.
  if (after > last)
    throw new LodeError('BAD_INPUT', `The last event of ${project} is ${last}, so none follows ${after}.`);
  return new Repeater<{ events: Event }>(async (push, stop) => {
    let isOver = false;
    stop.then(() => {
      isOver = true;
    });
    while (!isOver && !backlog.signal.aborted) {
      const events = await nextEvents(store, project, after);
      for (const event of events) {
        after = event.number;
        if ((!session || event.session === session) && (!types || types.includes(event.type)))
          await push({ events: event });
      }
      if (events.length === 0) await sleep(POLL_MS);
    }
    stop();
  });
}

/** A mistyped project or session would look like one in which nothing happens. */
async function journalOf(
  operation: Operation,
  info: GraphQLResolveInfo,
  session: string | undefined,
): Promise<{ project: string; last: number }> {
  const { store, sessionManager } = operation.services;
  const project = await projectOf(store, operation.choice(info));
  const counts = await readCounts(store, project);
  if (!counts) await datasetsOf(store, project);
  if (session) await sessionManager.find(project, session);
  return { project, last: counts?.events ?? 0 };
}
