import type { GraphQLResolveInfo } from 'graphql';
import { groupBy } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { Reach } from '../../query/across/projects.ts';
import type { Dataset } from '../../store/catalog.ts';
import { isHistoryOf, isWorktreeDataset, localDataset } from '../../workspace/scope/scope.ts';
import type { GraphOperation } from './operation.ts';
import { noteOrigin } from './origins.ts';
import { readFrom } from './readers.ts';

/** The projects that a question with `across` reads. */
export async function reachOf(operation: GraphOperation, info: GraphQLResolveInfo): Promise<Reach> {
  if (!operation.across)
    throw new LodeError('BAD_INPUT', 'A --sot file holds one project, so --across does not go with it.');
  const { scopes, gaps } = await operation.across(info);
  return {
    views: scopes.map(({ view }) => view),
    gaps,
    note(thing, { reader, project, snapshot }, versions) {
      readFrom(reader, thing);
      noteOrigin(thing, { project, snapshot, versions });
    },
  };
}

/** The dataset that stands for each project: that of its folder, or else its first which is no worktree or history. */
export function mainDatasets(all: readonly Dataset[]): Dataset[] {
  const rankOf = ({ name, head }: Dataset): number =>
    (head ? 0 : 4) + (name === localDataset() ? 0 : isWorktreeDataset(name) ? 3 : name.startsWith('crawl-') ? 2 : 1);
  const current = all.filter(({ name }) => !isHistoryOf(name));
  return [...groupBy(current, ({ project }) => project).values()].map(
    (own) => own.sort((a, b) => rankOf(a) - rankOf(b))[0] as Dataset,
  );
}
