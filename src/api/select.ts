import { LodeError } from '../base/errors.ts';
import { parseMoment } from '../query/moment.ts';
import { localDataset, sourceKey } from '../scope/scope.ts';
import { commitOf } from '../source/git.ts';
import { type Dataset, findSnapshot, listDatasets, type Snapshot } from '../store/catalog.ts';
import type { Store } from '../store/store.ts';

const MAX_NAMED = 10;

export interface ScopeChoice {
  project?: string | null;
  dataset?: string | null;
  at?: string | null;
}

/** A header holds only ASCII, so other characters come percent-encoded. */
export function choiceOfHeaders(header: (name: string) => string | null | undefined): ScopeChoice {
  const [project, dataset, at] = ['lode-project', 'lode-dataset', 'lode-at'].map((name) => {
    const value = header(name);
    try {
      return value ? decodeURIComponent(value) : undefined;
    } catch {
      throw new LodeError('BAD_INPUT', `The header ${name} is not valid percent-encoding. Write % as %25.`);
    }
  });
  return { project, dataset, at };
}

export async function selectDataset(store: Store, { project, dataset }: ScopeChoice): Promise<Dataset> {
  const datasets = await datasetsOf(store, project ?? undefined);
  const only = dataset || datasets.length > 1 ? undefined : datasets[0];
  const found = only ?? datasets.find(({ name }) => name === (dataset ?? localDataset()));
  if (found) return found;
  const problem = dataset ? `has no dataset ${dataset}` : 'has several datasets, so name one';
  throw new LodeError(
    dataset ? 'NOT_INDEXED' : 'AMBIGUOUS',
    `${datasets[0]?.project} ${problem}. It has: ${listed(datasets.map(({ name }) => name))}.`,
  );
}

/** The datasets of a project, or of the only project there is. There is at least one. */
export async function datasetsOf(store: Store, project: string | undefined): Promise<Dataset[]> {
  const datasets = await listDatasets(store, project);
  const projects = (all: Dataset[]): string[] => [...new Set(all.map((each) => each.project))];
  if (projects(datasets).length > 1) {
    throw new LodeError(
      'AMBIGUOUS',
      `There are several projects, so name one with @scope(project: "…") or the header Lode-Project: ${listed(projects(datasets))}.`,
    );
  }
  if (datasets.length > 0) return datasets;
  const known = project === undefined ? [] : projects(await listDatasets(store));
  const others = known.length > 0 ? ` Indexed projects: ${listed(known)}.` : '';
  throw new LodeError(
    'NOT_INDEXED',
    `${project ?? 'No project'} is ${project === undefined ? '' : 'not '}indexed. Run \`lode index\` in its folder.${others}`,
  );
}

export async function selectSnapshot(store: Store, dataset: Dataset, at: string | null | undefined): Promise<Snapshot> {
  const { head, project, name, root } = dataset;
  if (!head)
    throw new LodeError(
      'NOT_INDEXED',
      `${project} has no snapshot of ${name} yet. Wait for \`lode index\` to finish, or run it.`,
    );
  if (at === null || at === undefined) return head;
  const moment = parseMoment(at);
  if (!('ref' in moment)) {
    const found = await findSnapshot(store, dataset, moment);
    if (found) return found;
    const problem =
      'number' in moment
        ? `There is no snapshot ${at}`
        : `No snapshot is as old as ${new Date(moment.time).toISOString()}`;
    throw new LodeError('NOT_FOUND', `${problem}. The newest is ${head.number}; \`lode snapshots\` lists them.`);
  }
  const resolved =
    dataset.sourceKey === sourceKey(root) && !moment.ref.includes('\0') ? await commitOf(root, moment.ref) : undefined;
  const commit = resolved ?? (/^[0-9a-f]{7,64}$/.test(moment.ref) ? moment.ref : undefined);
  if (!commit)
    throw new LodeError('BAD_INPUT', `"${at}" is not a snapshot number, a time such as 14:30 or 2h, or a git ref.`);
  const found = await findSnapshot(store, dataset, { commit });
  if (!found)
    throw new LodeError(
      'NOT_FOUND',
      `Commit ${commit.slice(0, 12)} was never indexed. \`lode snapshots\` lists those that were.`,
    );
  return found;
}

function listed(names: string[]): string {
  return (
    names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '')
  );
}
