import { setTimeout as sleep } from 'node:timers/promises';
import type { GraphQLResolveInfo } from 'graphql';
import { Repeater } from 'graphql-yoga';
import { LodeError } from '../../../core/errors.ts';
import { checkPaging } from '../../../core/page.ts';
import type { Event, EventFilter } from '../../../core/records/events.ts';
import { nextEvents, pageEvents, readCounts } from '../../../store/journal.ts';
import type { Context, Operation } from '../operation.ts';
import { datasetsOf, projectOf } from '../select.ts';
import type { Resolver } from './graph.ts';

/** The store is asked, since any service that shares it may have stored an event. */
const POLL_MS = 200;

export const eventQueries: Record<string, Resolver<unknown, Operation>> = {
  async events(_, args: EventFilter & { after: number; limit: number }, { lode }, info) {
    checkPaging({ limit: args.limit, offset: 0 });
    const { project } = await journalOf(lode, info, args);
    const page = await pageEvents(lode.services.store, project, args);
    lode.spend(page.items.length);
    return page;
  },
};

/** Streams a project's events in order, from those after a number or else from now on. */
export async function subscribeToEvents(
  _: unknown,
  args: EventFilter & { after?: number | null },
  { lode }: Context,
  info: GraphQLResolveInfo,
): Promise<AsyncIterable<Event>> {
  const { store, backlog } = lode.services;
  const { project, last } = await journalOf(lode, info, args);
  const { session, types } = args;
  let after = args.after ?? last;
  // Its numbers start again if it is removed.
  if (after > last)
    throw new LodeError('BAD_INPUT', `The last event of ${project} is ${last}, so none follows ${after}.`);
  return new Repeater<Event>(async (push, stop) => {
    let isOver = false;
    stop.then(() => {
      isOver = true;
    });
    while (!isOver && !backlog.signal.aborted) {
      const events = await nextEvents(store, project, after);
      for (const event of events) {
        after = event.number;
        if ((!session || event.session === session) && (!types || types.includes(event.type))) await push(event);
      }
      if (events.length === 0) await sleep(POLL_MS);
    }
    stop();
  });
}

/** A mistyped project or session would look like one in which nothing happens. */
async function journalOf(
  lode: Operation,
  info: GraphQLResolveInfo,
  { session }: EventFilter,
): Promise<{ project: string; last: number }> {
  const { store, sessionManager } = lode.services;
  const project = await projectOf(store, lode.choice(info));
  const counts = await readCounts(store, project);
  if (!counts) await datasetsOf(store, project);
  if (session) await sessionManager.find(project, session);
  return { project, last: counts?.events ?? 0 };
}
