import { LodeError } from '../../core/errors.ts';
import { git, isGitFailure } from './git.ts';

/** Whether a repository was cloned with `--filter`, so that git expects objects to be missing. */
async function isPartialClone(root: string): Promise<boolean> {
  return (
    (await git(root, 'config', '--get-regexp', '^(extensions\\.partialclone|remote\\..*\\.promisor)$')) !== undefined
  );
}

/** Throws a failure to read a repository's past, for a partial clone with the fetch that mends it. */
export async function failWithFetch(root: string, error: unknown): Promise<never> {
  if (!(isGitFailure(error) && (await isPartialClone(root)))) throw error;
  const fix = `${root} is a partial clone, and Lodegraph fetches nothing into it. To fetch its past files, run there: git fetch --refetch --no-filter`;
  throw new LodeError(error.code, `${error.message}\n${fix}`, { ...error.details, partialClone: true });
}

/** Whether `failWithFetch` put a failure down to a partial clone. */
export function lacksObjects(error: unknown): boolean {
  return error instanceof LodeError && error.details.partialClone === true;
}
