import { compareText } from '../../../core/collections.ts';
import { LodeError } from '../../../core/errors.ts';
import { isNotice } from '../../../core/graph/gaps.ts';
import { ownerId } from '../../../core/graph/ids.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import { type Paging, pageOf } from '../../../core/page.ts';
import { liesIn } from '../../../core/paths.ts';
import { filesOf, OBSERVATION_TYPES, titleOf } from '../../../core/records/memory.ts';
import { concerns, type JudgedObservation, mayConcern } from '../../../knowledge/memory/subjects.ts';
import { findTask, tasksNamedBy } from '../../../knowledge/memory/task-graph.ts';
import { findSymbol } from '../../../query/lookup.ts';
import { pathFilter } from '../../../query/path-filter.ts';
import { type Meta, metaOf } from '../../../query/view.ts';
import { readChangedBy } from '../../../store/memory-records.ts';
import type { Operation, StoredScope } from '../operation.ts';
import type { Resolver } from './graph.ts';
import { isoTime } from './iso-time.ts';
import {
  commitsChanging,
  cutGaps,
  judged,
  linksOf,
  type Recalled,
  recallOf,
  type ShownCommit,
  type ShownTask,
  withGaps,
} from './recalled.ts';

type Filter<Names extends string> = Paging & Partial<Record<Names, string | null>>;

/** The root fields that list observations, commits and tasks, as they were at the operation's moment. */
export const memoryQueries: Record<string, Resolver<unknown, Operation>> = {
  async observations(
    _,
    args: Filter<'id' | 'type' | 'about' | 'path' | 'session'> & { tags?: string[] | null; outdated?: boolean | null },
    { lode },
    info,
  ) {
    const { id, type, tags, about, path, session, outdated } = args;
    if (type && !OBSERVATION_TYPES.some((each) => each === type))
      throw new LodeError(
        'BAD_INPUT',
        `"${type}" is not a type of observation. Those are ${OBSERVATION_TYPES.join(', ')}.`,
      );
    const scope = await lode.scope(info);
    const { recall } = await recallOf(lode, scope, ['Observation']);
    const target = typeof about === 'string' ? await findSymbol(scope.view, { symbol: about }) : undefined;
    const isInPath = pathFilter(path, scope.view.packages);
    const chosen = recall.observations.filter(
      (each) =>
        (!id || each.id === id) &&
        (!type || each.type === type) &&
        (!session || each.sessions.includes(session)) &&
        (tags ?? []).every((tag) => each.tags.includes(tag.trim().normalize())) &&
        (!path || filesOf(each).some(isInPath)) &&
        (!target || mayConcern(each, target)),
    );
    // Judging reads the graph, so it is left to the page where the filters allow that.
    const needsAll = target !== undefined || typeof outdated === 'boolean';
    const fits = (each: JudgedObservation): boolean =>
      (!target || concerns(each, target)) && (outdated ?? each.outdated) === each.outdated;
    const judgedPage = needsAll ? pageOf((await judged(scope, chosen)).filter(fits), args) : undefined;
    const page = judgedPage ?? pageOf(chosen, args);
    lode.spend(page.items.length);
    const files = new Set(page.items.flatMap(filesOf));
    const meta = files.size > 0 ? await metaOf(scope.view, { files }) : await plainMeta(scope);
    return { ...page, items: judgedPage?.items ?? (await judged(scope, page.items)), meta };
  },

  async commits(_, args: Filter<'id' | 'about' | 'path' | 'task' | 'author'>, { lode }, info) {
    const { id, about, path, task, author } = args;
    const scope = await lode.scope(info);
    const from = await recallOf(lode, scope, ['Commit', 'Task']);
    const { recall } = from;
    const target = typeof about === 'string' ? await findSymbol(scope.view, { symbol: about }) : undefined;
    const { commits, gaps } = target
      ? await commitsChanging(from, [ownerId(target.id)])
      : { commits: recall.commits.map((each) => ({ ...each, from })), gaps: cutGaps(recall) };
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
    lode.spend(page.items.length);
    return {
      ...page,
      meta: withGaps(
        target ? await metaOf(scope.view, { files: new Set([target.file]) }) : await plainMeta(scope),
        gaps,
      ),
    };
  },

  async tasks(_, args: Filter<'id' | 'status' | 'parent'> & { ready?: boolean | null }, { lode }, info) {
    const { id, status, parent, ready } = args;
    const scope = await lode.scope(info);
    const from = await recallOf(lode, scope, ['Task']);
    const { taskGraph, gaps } = from.recall;
    const children = parent ? new Set(findTask(taskGraph, parent).children) : undefined;
    const chosen = (id ? [findTask(taskGraph, id)] : [...taskGraph.values()]).filter(
      (each) =>
        (!status || each.status === status) &&
        (ready ?? each.ready) === each.ready &&
        (!children || children.has(each.id)),
    );
    const page = pageOf(chosen, args);
    lode.spend(page.items.length);
    return {
      ...page,
      items: page.items.map((each) => ({ ...each, from })),
      meta: withGaps(await plainMeta({ view: { ...scope.view, gaps: scope.gaps } }), gaps),
    };
  },
};

export const symbolMemoryFields: Record<string, Resolver<GraphNode, Operation>> = {
  async observations({ id }, _, { lode }, info) {
    const scope = await lode.scope(info);
    const { observations } = (await recallOf(lode, scope, ['Observation'])).recall;
    const [target] = observations.length > 0 ? await scope.view.reader.nodes([id]) : [];
    if (!target) return [];
    const found = await judged(
      scope,
      observations.filter((each) => mayConcern(each, target)),
    );
    lode.spend(found.length);
    return found.filter((each) => concerns(each, target));
  },

  async commits({ id }, { limit }: Paging, { lode }, info) {
    const { commits } = await commitsChanging(await recallOf(lode, await lode.scope(info), ['Commit']), [ownerId(id)]);
    const { items } = pageOf(commits, { limit, offset: 0 });
    lode.spend(1 + items.length);
    return items;
  },
};

export const memoryTypes = {
  Observation: { time: isoTime },
  Commit: {
    time: isoTime,
    title: (commit) => titleOf(commit),
    files: ({ files, changes, from }) =>
      spent(
        from,
        files.map((file, at) => ({ file, change: changes[at] })).filter(({ file }) => isSeen(from, file)),
      ),
    async declarations({ id, from }, paging: Paging) {
      await linksOf(from);
      const all = (await readChangedBy(from.lode.services.store, from.dataset, id)).filter(({ file }) =>
        isSeen(from, file as string),
      );
      const page = pageOf(
        all.sort((a, b) => compareText(a.fqn, b.fqn)),
        paging,
      );
      return { ...page, items: spent(from, page.items) };
    },
    tasks: async (commit) =>
      tasksNamedBy(commit, (await recallOf(commit.from.lode, commit.from.scope, ['Task'])).recall.taskGraph),
  } satisfies Record<string, Resolver<ShownCommit>>,
  Task: {
    async commits({ id, from: { lode, scope } }) {
      const from = await recallOf(lode, scope, ['Commit', 'Task']);
      const { commits, taskGraph } = from.recall;
      const naming = commits.filter((each) => each.message.includes(id) && tasksNamedBy(each, taskGraph).includes(id));
      return spent(
        from,
        naming.map((each) => ({ ...each, from })),
      );
    },
    async sessions({ id, from }) {
      const { time = Number.POSITIVE_INFINITY } = from.recall.point;
      const all = await from.lode.sessionsOf(from.dataset.project);
      return spent(
        from,
        all.filter(({ claimed, startedAt }) => claimed.includes(id) && startedAt <= time),
      );
    },
  } satisfies Record<string, Resolver<ShownTask>>,
};

/** For an answer that no gap in the code's graph could change. */
async function plainMeta({ view }: Pick<StoredScope, 'view'>): Promise<Meta> {
  const meta = await metaOf(view, 'declarations');
  return {
    ...meta,
    complete: !view.gaps.some(({ code }) => code === 'confined'),
    gaps: meta.gaps.filter((gap) => isNotice(gap) || gap.code === 'confined'),
  };
}

function isSeen({ scope }: Recalled, file: string): boolean {
  return liesIn(file, scope.view.confinedTo ?? '');
}

function spent<Item>({ lode }: Recalled, items: Item[]): Item[] {
  lode.spend(items.length);
  return items;
}
