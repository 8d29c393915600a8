import { findMoved, isManualDataset } from '../../workspace/scope/scope.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { ProjectsDocument, type ProjectsQuery } from './generated/operations.ts';
import { counted, localTime, print, safe, table } from './output.ts';

export function scope(path: string | undefined, options: GlobalOptions): void {
  const { project, dataset, source, root } = currentScope(options, path);
  const json = { project, dataset, source, root };
  print(options, json, () => table(Object.entries(json).map(([name, value]) => [name, safe(value)])));
}

export async function list(options: GlobalOptions): Promise<void> {
  findMoved();
  const projects = await listProjects();
  const unindexed = projects
    .filter(({ datasets }) => datasets.length === 0)
    .map(({ id, observationCount, sessionCount }) => ({
      project: id,
      observations: observationCount,
      sessions: sessionCount,
    }));
  const items = projects.flatMap(({ id, datasets }) =>
    datasets.map(({ name, head, ...rest }) => ({ project: id, dataset: name, ...rest, snapshot: null, ...head })),
  );
  print(options, { total: items.length, truncated: false, items, unindexed }, () => [
    ...(items.length === 0
      ? ['Nothing is indexed yet. Run `lode index` in a repository.']
      : table([
          ['PROJECT', 'DATASET', 'SNAPSHOT', 'FILES', 'TIME', 'ROOT', ''],
          ...items.map((item) =>
            [
              item.project,
              item.dataset,
              String(item.snapshot ?? 'none'),
              String(item.files ?? ''),
              item.time ? localTime(item.time) : '',
              item.address ?? (isManualDataset(item.dataset) ? item.file : null) ?? item.root,
              [
                item.base && `over ${item.base.dataset} ${item.base.snapshot}`,
                item.missing ? 'folder is gone' : item.watching && 'watching',
              ]
                .filter(Boolean)
                .join(', '),
            ].map(safe),
          ),
        ])),
    ...unindexed.map(({ project, observations, sessions }) =>
      safe(
        `${project} has no dataset, and keeps ${counted(observations, 'observation')} and ${counted(sessions, 'session')}.`,
      ),
    ),
  ]);
}

export async function listProjects(): Promise<ProjectsQuery['projects']> {
  return (await (await openApi()).ask(ProjectsDocument, {})).projects;
}
