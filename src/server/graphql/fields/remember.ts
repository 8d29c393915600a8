import { LodeError } from '../../../core/errors.ts';
import { filesOf } from '../../../core/records/memory.ts';
import { checkNewObservation } from '../../../knowledge/memory/new-observation.ts';
import { forget, noSuchObservation, remember } from '../../../knowledge/memory/observations.ts';
import { subjectsOf } from '../../../knowledge/memory/subjects.ts';
import { metaOf } from '../../../query/view.ts';
import { isLocal } from '../../../store/catalog.ts';
import { commitNamed } from '../../../workspace/git/compare.ts';
import type { Operation } from '../operation.ts';
import { projectOf, type ScopeChoice } from '../select.ts';
import type { Resolver } from './graph.ts';
import { judged, recallOf } from './recalled.ts';

const MAX_IMPORTED = 1000;

/** The mutations that store and forget observations. */
export const memoryMutations: Record<string, Resolver<unknown, Operation>> = {
  async remember(_, args: ScopeChoice & { commit?: string | null }, { lode }, info) {
    const { store, memory } = lode.services;
    const choice = lode.choice(info, args);
    const given = checkNewObservation({ ...args, session: choice.session });
    const scope = await lode.scopeToWrite(choice);
    const { dataset, snapshot, view } = scope;
    const named = given.commit && isLocal(dataset) ? await commitNamed(dataset.root, given.commit) : given.commit;
    // A run in a worktree that is not indexed yet says nothing of the dataset that stands in for it.
    const made = { snapshot: snapshot.number, scope: 'standsInFor' in dataset ? '' : dataset.scope };
    await recallOf(lode, scope, ['Observation']);
    const results = await remember(store, { dataset, view, made }, [{ ...given, commit: named ?? snapshot.commit }]);
    const { observation, isNew } = results[0] as (typeof results)[0];
    void memory.addVectors(dataset);
    const meta = await metaOf(view, { files: new Set(filesOf(observation)) });
    return { id: observation.id, isNew, observation: (await judged(scope, [observation]))[0], meta };
  },

  async importObservations(_, args: ScopeChoice & { observations: unknown[]; dryRun: boolean }, { lode }, info) {
    const { store, memory } = lode.services;
    if (args.observations.length > MAX_IMPORTED)
      throw new LodeError('REFUSED', `One call imports at most ${MAX_IMPORTED.toLocaleString('en-US')} observations.`);
    const statements = args.observations.map(checkNewObservation);
    const { dataset, view } = await lode.scopeToWrite(lode.choice(info, args));
    if (args.dryRun) return subjectsOf(view, statements).then(() => ({ added: 0, known: 0 }));
    const added = (await remember(store, { dataset, view }, statements)).filter(({ isNew }) => isNew).length;
    void memory.addVectors(dataset);
    return { added, known: statements.length - added };
  },

  async forget(_, args: ScopeChoice & { id: string; erase: boolean }, { lode }, info) {
    const { store, memory } = lode.services;
    const project = await projectOf(store, lode.choice(info, args));
    if (!(await memory.hasHeld(project, args.id))) throw noSuchObservation(args.id);
    await forget(store, project, args.id, args.erase);
    return args.id;
  },
};
