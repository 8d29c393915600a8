import { counted } from '../../core/wording.ts';
import type { Progress } from '../../ingest/progress.ts';
import type { Api, RequestScope } from './api.ts';

const WORK = `{
  ingests { project dataset phase step files extracted loaded commit commits }
  embeddings { project dataset left }
}`;

interface Work {
  ingests: Progress[];
  embeddings: (RequestScope & { left: number | null })[];
}

/**
 * How far the service is with indexing a dataset or, unless `embedding` is off, with its vectors. Undefined if it is not at
 * it or, with `stepsOnly`, if no indexer is.
 */
export async function workOn(
  api: Api,
  target: RequestScope,
  { embedding = true, stepsOnly = false } = {},
): Promise<string | undefined> {
  const { data } = await api.post<Work>(WORK, {}).catch(() => ({ data: null }));
  const isOurs = ({ project, dataset }: RequestScope): boolean =>
    project === target.project && dataset === target.dataset;
  const runs = data?.ingests.filter(isOurs) ?? [];
  const run = runs.find(({ phase }) => phase !== 'waiting') ?? runs[0];
  if (stepsOnly) return run?.step ?? undefined;
  if (run) return describe(run);
  const vectors = embedding ? data?.embeddings.find(isOurs) : undefined;
  return (
    vectors && (vectors.left === null ? 'Preparing search' : `Embedding: ${counted(vectors.left, 'passage')} left`)
  );
}

export function describe({ phase, step: own, files, extracted, loaded, commit, commits }: Progress): string {
  const step =
    own ??
    {
      waiting: 'Waiting to start',
      reading: files > 0 ? `Reading ${counted(files, 'file')}` : 'Reading',
      indexing: `Indexing: ${extracted} of ${files} files checked${loaded > 0 ? `, ${loaded} stored` : ''}`,
      publishing: 'Publishing',
    }[phase];
  return commit > 0 ? `Commit ${commit} of ${commits}. ${step}` : step;
}
