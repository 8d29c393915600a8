import { errorCode, LodeError } from '../../../core/errors.ts';
import type { Meta, QueryObservationsArgs } from '../../../core/generated/answers.ts';
import { type Page, pageOf } from '../../../core/page.ts';
import { filesOf, mayConcern, OBSERVATION_TYPES, type Observation } from '../../../core/records/memory.ts';
import { checkNewObservation } from '../../../knowledge/memory/new-observation.ts';
import { forget, noSuchObservation, remember } from '../../../knowledge/memory/observations.ts';
import { concerns, type JudgedObservation, subjectsOf } from '../../../knowledge/memory/subjects.ts';
import { findSymbol } from '../../../query/lookup.ts';
import { isoTime } from '../../../query/moment.ts';
import { pathFilter } from '../../../query/path-filter.ts';
import { metaOf } from '../../../query/view.ts';
import { isLocal } from '../../../store/catalog.ts';
import { commitNamed } from '../../../workspace/git/compare.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { projectOf, type ScopeChoice } from '../../scope/dataset.ts';
import type { Operation } from '../operation.ts';
import { judgeObservation, judgeObservations, metaOfRecords, readRecords } from '../records.ts';

const MAX_IMPORTED = 1000;

export const observationResolvers = {
  Query: {
    async observations(_, args, { operation }, info) {
      const { type, about, outdated } = args;
      if (type && !OBSERVATION_TYPES.some((each) => each === type))
        throw new LodeError(
          'BAD_INPUT',
          `"${type}" is not a type of observation. Those are ${OBSERVATION_TYPES.join(', ')}.`,
        );
      const scope = await operation.scope(info).catch((error) => {
        if (errorCode(error) === 'NOT_INDEXED' && about === undefined && outdated === undefined)
          return error as LodeError;
        throw error;
      });
      if (scope instanceof LodeError) return unjudged(operation, operation.choice(info), args, scope);
      const { recall } = await readRecords(operation, scope, ['Observation']);
      const target = about === undefined ? undefined : await findSymbol(scope.view, about);
      const chosen = matching(recall.observations, args, scope.view.packages).filter(
        (each) => !target || mayConcern(each, target),
      );
      // Judging reads the graph, so it is left to the page where the filters allow that.
      const needsAll = target !== undefined || outdated !== undefined;
      const fits = (each: JudgedObservation): boolean =>
        (!target || concerns(each, target)) && (outdated ?? each.outdated) === each.outdated;
      const judgedPage = needsAll ? pageOf((await judgeObservations(scope, chosen)).filter(fits), args) : undefined;
      const page = judgedPage ?? pageOf(chosen, args);
      operation.countResults(page.items.length);
      const files = new Set(page.items.flatMap(filesOf));
      const meta = files.size > 0 ? await metaOf(scope.view, { files }) : await metaOfRecords(scope.view);
      return { ...page, items: judgedPage?.items ?? (await judgeObservations(scope, page.items)), meta };
    },
  },

  Mutation: {
    async remember(_, args, { operation }, info) {
      const { store, memory } = operation.services;
      const { text, type, tags, about, commit, project, session, fresh } = args;
      const choice = operation.choice(info, { project, dataset: args.dataset, session, fresh });
      const given = checkNewObservation({ text, type, tags, about, commit, session: choice.session });
      const scope = await operation.scopeToWrite(choice);
      const { dataset, snapshot, view } = scope;
      const named = given.commit && isLocal(dataset) ? await commitNamed(dataset.root, given.commit) : given.commit;
      // A run in a worktree that is not indexed yet says nothing of the dataset that stands in for it.
      const made = { snapshot: snapshot.number, scope: 'standsInFor' in dataset ? '' : dataset.scope };
      await readRecords(operation, scope, ['Observation']);
      const results = await remember(store, { dataset, view, made }, [{ ...given, commit: named ?? snapshot.commit }]);
      const { observation, isNew } = results[0] as (typeof results)[0];
      void memory.addVectors(dataset);
      const meta = await metaOf(view, { files: new Set(filesOf(observation)) });
      return { id: observation.id, isNew, observation: await judgeObservation(scope, observation), meta };
    },

    async importObservations(_, args, { operation }, info) {
      const { store, memory } = operation.services;
      if (args.observations.length > MAX_IMPORTED)
        throw new LodeError(
          'REFUSED',
          `One call imports at most ${MAX_IMPORTED.toLocaleString('en-US')} observations.`,
        );
      const given = args.observations.map(checkNewObservation);
      const { dataset, view } = await operation.scopeToWrite(
        operation.choice(info, { project: args.project, dataset: args.dataset }),
      );
      if (args.dryRun) return subjectsOf(view, given).then(() => ({ added: 0, known: 0 }));
      const added = (await remember(store, { dataset, view }, given)).filter(({ isNew }) => isNew).length;
      void memory.addVectors(dataset);
      return { added, known: given.length - added };
    },

    async forget(_, args, { operation }, info) {
      const { store, memory } = operation.services;
      const project = await projectOf(store, operation.choice(info, { project: args.project }));
      if (!(await memory.hasHeld(project, args.id))) throw noSuchObservation(args.id);
      await forget(store, project, args.id, args.erase);
      return args.id;
    },
  },

  Symbol: {
    async observations(node, _, { operation }, info) {
      const scope = await operation.scopeHolding(info, node);
      const { observations } = (await readRecords(operation, scope, ['Observation'])).recall;
      const [target] = observations.length > 0 ? await scope.view.reader.nodes([node.id]) : [];
      if (!target) return [];
      const found = await judgeObservations(
        scope,
        observations.filter((each) => mayConcern(each, target)),
      );
      operation.countResults(found.length);
      return found.filter((each) => concerns(each, target));
    },
  },
  Observation: { time: ({ time }) => isoTime(time) },
} satisfies Resolvers;

function matching(
  all: readonly Observation[],
  { id, type, tags = [], path, session }: QueryObservationsArgs,
  packages: Record<string, string>,
): Observation[] {
  const isInPath = pathFilter(path, packages);
  return all.filter(
    (each) =>
      (!id || each.id === id) &&
      (!type || each.type === type) &&
      (!session || each.sessions.includes(session)) &&
      tags.every((tag) => each.tags.includes(tag.trim().normalize())) &&
      (!path || filesOf(each).some(isInPath)),
  );
}

/** Observations outlast the snapshots that they are judged by. Without any observation, `notIndexed` stands. */
async function unjudged(
  operation: Operation,
  { project, dataset = 'local', at }: ScopeChoice,
  args: QueryObservationsArgs,
  notIndexed: LodeError,
): Promise<Page<JudgedObservation> & { meta: Meta }> {
  if (project === undefined || at !== undefined) throw notIndexed;
  const { observations } = await operation.services.memory.recall({
    dataset: { project, name: dataset, scope: '' },
    tips: [],
  });
  if (observations.length === 0) throw notIndexed;
  const page = pageOf(matching(observations, args, {}), args);
  operation.countResults(page.items.length);
  const message = `${dataset} has no snapshot, so none of these is marked outdated. Run \`lode index\` in its folder.`;
  return {
    ...page,
    items: page.items.map((each) => ({
      ...each,
      about: each.about.map((subject) => ({ ...subject, ...subject.moves?.at(-1), outdated: false })),
      outdated: false,
    })),
    meta: {
      project,
      dataset,
      snapshot: 0,
      freshness: 'STALE',
      complete: false,
      gaps: [{ code: 'no_snapshot', message }],
    },
  };
}
