import { attempt, LodeError } from '../../core/errors.ts';
import { findScope, forgetScope } from '../../workspace/scope/scope.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { type ProjectsQuery, RemoveDocument, RemovedCopiesDocument } from './generated/operations.ts';
import { confirm } from './input.ts';
import { counted, print, programName, quoted, safe } from './output.ts';
import { sayingIfSlow } from './progress.ts';
import { listProjects } from './projects.ts';

type Project = ProjectsQuery['projects'][0];

export async function remove(named: string | undefined, options: GlobalOptions & { yes?: boolean }): Promise<void> {
  const { dataset } = options;
  const project = named ?? currentScope(options).project;
  const found = (await listProjects()).find(({ id }) => id === project);
  const { observationCount: observations = 0, sessionCount: sessions = 0 } = found ?? {};
  const doomed = (found?.datasets ?? []).filter(({ name, base }) => [undefined, name, base?.dataset].includes(dataset));
  const snapshots = doomed.reduce((sum, { snapshotCount }) => sum + snapshotCount, 0);
  const notes = `${counted(observations, 'observation')} and ${counted(sessions, 'session')}`;
  const what =
    dataset === undefined
      ? `the project ${project}, with ${counted(snapshots, 'snapshot')}, ${notes}${sessions > 0 ? ', and any git refs under which those saved files' : ''}`
      : `the dataset ${dataset} of ${project}${overlaysOf(doomed, dataset)}, with ${counted(snapshots, 'snapshot')}`;
  if (!options.yes && !(process.stdin.isTTY && (await confirm(safe(`Delete ${what}? [y/N] `)))))
    throw new LodeError('REFUSED', `Nothing was removed. Add --yes to delete ${what}.`);

  const api = await openApi();
  const earlier = (await api.ask(RemovedCopiesDocument, { project })).removedCopies;
  const { datasets } = await sayingIfSlow('Deleting the stored graph', api.ask(RemoveDocument, { project, dataset }));
  const later = (await api.askOptional(RemovedCopiesDocument, { project }))?.removedCopies;
  const kept = later?.filter((file) => !earlier.includes(file)) ?? [];
  const copy = kept.find((file) => file.endsWith('.lode.gz')) ?? null;
  const bundles = kept.filter((file) => file.endsWith('.bundle'));
  const hasNotes = observations + sessions > 0;
  const keepsWay = dataset !== undefined && (hasNotes || doomed.length < (found?.datasets.length ?? 0));
  for (const name of dataset === undefined ? [undefined] : datasets)
    attempt(() => forgetScope({ project, dataset: name }, { keepsWay }));

  // A folder that was moved had the id of its first path, and gets another from now on.
  const here = named === undefined ? attempt(() => findScope(options).project) : undefined;
  const as = here && here !== project ? ` --project ${quoted(here)}` : '';
  const counts = dataset === undefined ? { snapshots, observations, sessions } : { snapshots };
  print(options, { project, datasets, ...counts, copy, bundles }, () =>
    [
      `Removed ${what}.`,
      ...(dataset !== undefined && hasNotes ? [`The project keeps its ${notes}.`] : []),
      ...(copy
        ? [
            `A copy of its observations and sessions is kept${api.service.isOwn ? '' : " on the service's machine"}. To have them back:`,
            `  ${programName()} restore ${quoted(copy)}${as}`,
            ...bundles.map((file) => `  git fetch ${quoted(file)} 'refs/lodegraph/*:refs/lodegraph/*'`),
          ]
        : []),
    ].map(safe),
  );
}

function overlaysOf(doomed: Project['datasets'], dataset: string): string {
  const names = doomed.map(({ name }) => name).filter((name) => name !== dataset);
  return names.length === 0 ? '' : ` and what is built on it (${names.join(', ')})`;
}
