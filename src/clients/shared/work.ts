import { counted } from '../../core/wording.ts';
import type { Api, RequestScope } from './api.ts';
import { type IngestFragment, ProgressDocument, type ProgressQuery } from './generated/operations.ts';

/**
 * How far the service is with indexing a dataset or, unless `embedding` is off, with what follows that. Undefined if it is not at
 * it or, with `stepsOnly`, if no indexer is.
 */
export async function workOn(
  api: Api,
  target: RequestScope,
  { embedding = true, stepsOnly = false } = {},
): Promise<string | undefined> {
  const data = await api.askOptional(ProgressDocument, {});
  const isOurs = ({ project, dataset }: RequestScope): boolean =>
    project === target.project && dataset === target.dataset;
  const runs = data?.ingests.filter(isOurs) ?? [];
  const run = runs.find(({ phase }) => phase !== 'waiting') ?? runs[0];
  if (stepsOnly) return run?.step ?? undefined;
  if (run) return describe(run);
  const [load, vectors] = embedding ? [data?.loads.find(isOurs), data?.embeddings.find(isOurs)] : [];
  return load ? describeLoad(load) : vectors && describeEmbedding(vectors);
}

/** A line for each piece of a service's work. */
export function workLines({ ingests, loads, embeddings }: ProgressQuery): string[] {
  const lines = <Work extends RequestScope>(all: Work[], words: (work: Work) => string): string[] =>
    all.map((work) => `${work.project}/${work.dataset}: ${words(work)}`);
  return [...lines(ingests, describe), ...lines(loads, describeLoad), ...lines(embeddings, describeEmbedding)];
}

function describeLoad({ files, left }: ProgressQuery['loads'][number]): string {
  return `Storing calls and values: ${files - left} of ${counted(files, 'file')}`;
}

function describeEmbedding({ left }: ProgressQuery['embeddings'][number]): string {
  return left === null ? 'Preparing search' : `Embedding: ${counted(left, 'passage')} left`;
}

export function describe({ phase, step: own, files, extracted, loaded, commit, commits }: IngestFragment): string {
  const phases: Record<string, string> = {
    waiting: 'Waiting to start',
    reading: files > 0 ? `Reading ${counted(files, 'file')}` : 'Reading',
    indexing: `Indexing: ${extracted} of ${files} files checked${loaded > 0 ? `, ${loaded} stored` : ''}`,
    publishing: 'Publishing',
  };
  const step = own ?? phases[phase] ?? phase;
  return commit > 0 ? `Commit ${commit} of ${commits}. ${step}` : step;
}
