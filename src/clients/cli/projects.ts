import { LodeError } from '../../core/errors.ts';
import { forgetScope, isManualDataset } from '../../workspace/scope/scope.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { ProjectsDocument, type ProjectsQuery, RemoveDocument } from './generated/operations.ts';
import { confirm } from './input.ts';
import { localTime, print, safe, table } from './output.ts';

export function scope(path: string | undefined, options: GlobalOptions): void {
  const { project, dataset, source, root } = currentScope(options, path);
  const json = { project, dataset, source, root };
  print(options, json, () => table(Object.entries(json).map(([name, value]) => [name, safe(value)])));
}

export async function list(options: GlobalOptions): Promise<void> {
  const items = (await listProjects()).flatMap(({ id, datasets }) =>
    datasets.map(({ name, head, ...rest }) => ({ project: id, dataset: name, ...rest, snapshot: null, ...head })),
  );
  print(options, { total: items.length, truncated: false, items }, () =>
    items.length === 0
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
              [item.base && `over ${item.base.dataset} ${item.base.snapshot}`, item.watching && 'watching']
                .filter(Boolean)
                .join(', '),
            ].map(safe),
          ),
        ]),
  );
}

export async function remove(named: string | undefined, options: GlobalOptions & { yes?: boolean }): Promise<void> {
  const { dataset } = options;
  const project = named ?? currentScope(options).project;
  const what = dataset === undefined ? `the project ${project}` : `the dataset ${dataset} of ${project}`;
  if (!options.yes && !(process.stdin.isTTY && (await confirm(await question(what, project, dataset)))))
    throw new LodeError('REFUSED', 'Nothing was removed. Add --yes to remove without being asked.');
  const { datasets } = await (await openApi()).ask(RemoveDocument, { project, dataset });
  for (const name of dataset === undefined ? [undefined] : datasets) forgetScope({ project, dataset: name });
  const overlays = dataset === undefined ? [] : datasets.filter((name) => name !== dataset);
  print(options, { project, datasets }, () => [safe(`Removed ${what}${withOverlays(overlays)}.`)]);
}

async function question(what: string, project: string, dataset: string | undefined): Promise<string> {
  const projects = dataset === undefined ? [] : await listProjects();
  const datasets = projects.find(({ id }) => id === project)?.datasets ?? [];
  const overlays = datasets.filter(({ base }) => base?.dataset === dataset).map(({ name }) => name);
  return safe(
    `Delete ${what}, with all its snapshots${dataset === undefined ? ', observations and sessions' : ''}${withOverlays(overlays)}? [y/N] `,
  );
}

function withOverlays(names: string[]): string {
  return names.length === 0 ? '' : `, and what is built on it: ${names.join(', ')}`;
}

async function listProjects(): Promise<ProjectsQuery['projects']> {
  return (await (await openApi()).ask(ProjectsDocument, {})).projects;
}
