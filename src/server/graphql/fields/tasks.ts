import { pageOf } from '../../../core/page.ts';
import { findTask, tasksNamedBy } from '../../../knowledge/memory/task-graph.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { metaOfRecords, readRecords, withGaps } from '../records.ts';

export const taskResolvers = {
  Query: {
    async tasks(_, args, { operation }, info) {
      const { id, status, parent, ready } = args;
      const scope = await operation.scope(info);
      const records = await readRecords(operation, scope, ['Task']);
      const { taskGraph, gaps } = records.recall;
      const children = parent ? new Set(findTask(taskGraph, parent).children) : undefined;
      const chosen = (id ? [findTask(taskGraph, id)] : [...taskGraph.values()]).filter(
        (each) =>
          (!status || each.status === status) &&
          (ready ?? each.ready) === each.ready &&
          (!children || children.has(each.id)),
      );
      const page = pageOf(chosen, args);
      operation.countResults(page.items.length);
      return {
        ...page,
        items: page.items.map((each) => ({ ...each, records })),
        meta: withGaps(await metaOfRecords({ ...scope.view, gaps: scope.gaps }), gaps),
      };
    },
  },

  Task: {
    async commits({ id, records: { scope } }, _, { operation }) {
      const records = await readRecords(operation, scope, ['Commit', 'Task']);
      const { commits, taskGraph } = records.recall;
      const naming = commits.filter((each) => each.message.includes(id) && tasksNamedBy(each, taskGraph).includes(id));
      return operation.countItems(naming.map((each) => ({ ...each, records })));
    },
    async sessions({ id, records }, _, { operation }) {
      const { time = Number.POSITIVE_INFINITY } = records.recall.point;
      const all = await operation.sessionsOf(records.dataset.project);
      return operation.countItems(all.filter(({ claimed, startedAt }) => claimed.includes(id) && startedAt <= time));
    },
  },
} satisfies Resolvers;
