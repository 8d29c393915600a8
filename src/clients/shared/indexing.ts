import type { Claim } from '../../workspace/scope/scope.ts';
import type { Api } from './api.ts';
import { IndexDocument, type IndexMutation } from './generated/operations.ts';

export interface IndexRequest {
  /** An index file or a single file, in place of the claim's folder. */
  file?: string;
  calls?: string;
  /** With no source named, a dataset that came from an index file is not replaced by its folder's scripts. */
  keepSource: boolean;
  expect?: number;
  history?: number;
  watch?: boolean;
  wait?: boolean;
  allowBuild?: boolean;
  session?: string;
}

/** Has the service read a source or, if it cannot, extracts it here and uploads what changed. */
export async function indexThrough(api: Api, claim: Claim, request: IndexRequest): Promise<IndexResult> {
  if (!(await api.sharesDisk())) return (await import('../upload/uploader.ts')).upload(api, claim, request);
  const { project, dataset, root, pathHash, takeOver } = claim;
  const { file, keepSource, session, ...rest } = request;
  const variables = { ...rest, path: file ?? root, project, dataset, claim: { root, pathHash, takeOver, keepSource } };
  return (await api.ask(IndexDocument, variables, { project, dataset, session })).index;
}

export type IndexResult = IndexMutation['index'] & {
  /** How many bytes were sent to a remote service. */
  uploaded?: number;
};
