import { compareText } from '../../../core/collections.ts';
import { ownerId } from '../../../core/graph/ids.ts';
import { pageOf } from '../../../core/page.ts';
import { liesIn } from '../../../core/paths.ts';
import { type Alteration, titleOf } from '../../../core/records/memory.ts';
import { findTask, tasksNamedBy } from '../../../knowledge/memory/task-graph.ts';
import { findSymbol } from '../../../query/lookup.ts';
import { isoTime } from '../../../query/moment.ts';
import { pathFilter } from '../../../query/path-filter.ts';
import { metaOf } from '../../../query/view.ts';
import { readChangedBy } from '../../../store/memory-records.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import {
  awaitDeclarations,
  commitsChanging,
  cutGaps,
  metaOfRecords,
  type RecordView,
  readRecords,
  withGaps,
} from '../records.ts';

export const commitResolvers = {
  Query: {
    async commits(_, args, { operation }, info) {
      const { id, about, path, task, author } = args;
      const scope = await operation.scope(info);
      const records = await readRecords(operation, scope, ['Commit', 'Task']);
      const { recall } = records;
      const target = about === undefined ? undefined : await findSymbol(scope.view, about);
      const { commits, gaps } = target
        ? await commitsChanging(records, [ownerId(target.id)])
        : { commits: recall.commits.map((each) => ({ ...each, records })), gaps: cutGaps(recall) };
      if (task) findTask(recall.taskGraph, task);
      const isInPath = pathFilter(path, scope.view.packages);
      const chosen = commits.filter(
        (each) =>
          each.id.startsWith(id ?? '') &&
          `${each.author} ${each.email}`.toLowerCase().includes(author?.toLowerCase() ?? '') &&
          (!path || each.files.some(isInPath)) &&
          (!task || tasksNamedBy(each, recall.taskGraph).includes(task)),
      );
      const page = pageOf(chosen, args);
      operation.countResults(page.items.length);
      return {
        ...page,
        meta: withGaps(
          target ? await metaOf(scope.view, { files: new Set([target.file]) }) : await metaOfRecords(scope.view),
          [...recall.gaps.filter(({ code }) => code === 'unread_commits'), ...gaps],
        ),
      };
    },
  },

  Symbol: {
    async commits(node, { limit }, { operation }, info) {
      const { commits } = await commitsChanging(
        await readRecords(operation, await operation.scopeHolding(info, node), ['Commit']),
        [ownerId(node.id)],
      );
      const { items } = pageOf(commits, { limit, offset: 0 });
      operation.countResults(1 + items.length);
      return items;
    },
  },

  Commit: {
    time: ({ time }) => isoTime(time),
    title: (commit) => titleOf(commit),
    files({ files, changes, records }, _, { operation }) {
      const all = files.map((file, at) => ({ file, change: changes[at] as Alteration }));
      return operation.countItems(all.filter(({ file }) => isVisible(records, file)));
    },
    async declarations({ id, records }, paging, { operation }) {
      await awaitDeclarations(records);
      const visible = (await readChangedBy(operation.services.store, records.dataset, id))
        .flatMap(({ file, ...declaration }) =>
          file !== null && isVisible(records, file) ? { ...declaration, file } : [],
        )
        .sort((a, b) => compareText(a.fqn, b.fqn));
      const page = pageOf(visible, paging);
      operation.countResults(page.items.length);
      return page;
    },
    tasks: async (commit, _, { operation }) =>
      tasksNamedBy(commit, (await readRecords(operation, commit.records.scope, ['Task'])).recall.taskGraph),
  },
} satisfies Resolvers;

function isVisible({ scope }: RecordView, file: string): boolean {
  return liesIn(file, scope.view.confinedTo ?? '');
}
