import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { type Caller, checkProject } from '../../core/caller.ts';
import { LodeError } from '../../core/errors.ts';
import { listed } from '../../core/wording.ts';
import { type Dataset, isFolderGone, listDatasets } from '../../store/catalog.ts';
import type { Store } from '../../store/store.ts';
import { worktreesOf } from '../../workspace/git/worktree.ts';
import {
  type Claim,
  hasWorktreeLeft,
  isHere,
  isHistoryOf,
  isWorktreeOf,
  localDataset,
  sourceKey,
  worktreeDataset,
} from '../../workspace/scope/scope.ts';
import { choiceOfHeaders, type RequestScope } from '../headers.ts';

const MAX_NAMED = 10;

/** What a request names. The rest is left to the defaults. */
export type ScopeChoice = Partial<RequestScope>;

/** The dataset that a read goes to. */
export interface AnsweringDataset extends Dataset {
  /** The dataset of a worktree that is not indexed yet. `root` and `sourceKey` are then the worktree's. */
  standsInFor?: string;
}

/** What the headers of a request to a route other than GraphQL's choose. */
export function choiceOfRequest({ headers }: IncomingMessage, caller: Caller): ScopeChoice {
  const choice = choiceOfHeaders((name) => headers[name] as string | undefined);
  checkProject(caller, choice.project);
  return choice;
}

/** The dataset that a write names. */
export async function selectDataset(store: Store, choice: ScopeChoice): Promise<Dataset> {
  return pick(await datasetsOf(store, choice.project), choice);
}

/** The dataset whose snapshots a write changes. A stand-in will not do for that. */
export async function selectIndexed(store: Store, choice: ScopeChoice): Promise<Dataset> {
  const dataset = await selectAnswering(store, choice);
  if (!dataset.standsInFor) return dataset;
  throw new LodeError(
    'NOT_INDEXED',
    `${dataset.standsInFor} is not indexed yet, so it has no snapshots. Run \`lode index\` in the worktree, or run this in the main checkout.`,
  );
}

/** The dataset that a read names. Until a worktree has a snapshot from where it is now, the main checkout's dataset answers for it. */
export async function selectAnswering(store: Store, choice: ScopeChoice): Promise<AnsweringDataset> {
  const { project, dataset } = choice;
  // A project may have dozens of worktrees, and the usual read names one dataset.
  const [named] = project && dataset ? await listDatasets(store, project, dataset) : [];
  if (named?.head && !hasWorktreeLeft(named)) return named;
  const datasets = await datasetsOf(store, project);
  const isIndexed = datasets.some((each) => each.name === dataset && each.head && !hasWorktreeLeft(each));
  return (dataset && !isIndexed && standIn(datasets, dataset)) || pick(datasets, choice);
}

function standIn(datasets: Dataset[], name: string): AnsweringDataset | undefined {
  const checkouts = datasets
    .filter((each) => each.head && !each.base && !each.file && isHere(each) && !isHistoryOf(each.name))
    .sort((a, b) => Number(b.name === localDataset()) - Number(a.name === localDataset()));
  for (const base of checkouts) {
    const worktree = worktreesOf(base.root).find((each) => worktreeDataset(each.name) === name);
    if (!worktree) continue;
    const root = path.join(worktree.root, path.relative(worktree.main, base.root));
    return { ...base, root, sourceKey: sourceKey(root), standsInFor: name };
  }
  return undefined;
}

function pick(datasets: Dataset[], { dataset }: ScopeChoice): Dataset {
  const [first, second] = datasets.filter(({ name }) => !isHistoryOf(name));
  const only = dataset || second ? undefined : first;
  const found = only ?? datasets.find(({ name }) => name === (dataset ?? localDataset()));
  if (found) return found;
  const problem = dataset ? `has no dataset ${dataset}` : 'has several datasets, so name one';
  throw new LodeError(
    dataset ? 'NOT_INDEXED' : 'AMBIGUOUS',
    `${datasets[0]?.project} ${problem}. It has: ${listed(
      datasets.map(({ name }) => name),
      MAX_NAMED,
    )}.`,
  );
}

/** For what a project keeps beside its datasets, which may outlast them. */
export async function projectOf(store: Store, { project }: ScopeChoice): Promise<string> {
  return project ?? ((await datasetsOf(store, undefined))[0] as Dataset).project;
}

/** The datasets of a project, or of the only project there is. There is at least one. */
export async function datasetsOf(store: Store, project: string | undefined): Promise<Dataset[]> {
  const datasets = await listDatasets(store, project);
  const projects = (all: Dataset[]): string[] => [...new Set(all.map((each) => each.project))];
  if (projects(datasets).length > 1) {
    throw new LodeError(
      'AMBIGUOUS',
      `There are several projects, so name one with @scope(project: "…") or the header Lode-Project: ${listed(projects(datasets), MAX_NAMED)}.`,
    );
  }
  if (datasets.length > 0) return datasets;
  const all = project === undefined ? [] : await listDatasets(store);
  const others = all.length > 0 ? ` Indexed projects: ${listed(projects(all), MAX_NAMED)}.` : '';
  const gone = all.filter((each) => each.name === localDataset() && isFolderGone(each));
  const moved =
    gone.length > 0
      ? ` The folder of ${listed(projects(gone), MAX_NAMED)} is gone. If it was moved here, add \`--project <its id> --dataset local\` to keep its snapshots and observations.`
      : '';
  throw new LodeError(
    'NOT_INDEXED',
    `${project ?? 'No project'} is ${project === undefined ? '' : 'not '}indexed. Run \`lode index\` in its folder.${others}${moved}`,
  );
}

/**
 * Settles a claim on a dataset that another source made. A worktree inherits the one that was left under its name.
 * `held` is the dataset as it stands, and `takenFrom` the root that loses its dataset because the user named it.
 */
export async function settleClaim(
  store: Store,
  claim: Claim,
): Promise<{ claim: Claim; held?: Dataset; takenFrom?: string }> {
  const [held] = await listDatasets(store, claim.project, claim.dataset);
  if (!held || held.sourceKey === claim.sourceKey) return { claim, held };
  if (isWorktreeOf(claim.dataset, claim.root) && hasWorktreeLeft(held))
    return { claim: { ...claim, takeOver: true }, held };
  return { claim, held, takenFrom: claim.takeOver ? held.root : undefined };
}
