import type { Gap } from '../../core/graph/gaps.ts';
import type { Claim } from '../../workspace/scope/scope.ts';
import type { Api } from './api.ts';
import { SNAPSHOT, type SnapshotJson } from './selections.ts';

export const INDEXED_SNAPSHOT = `snapshot { ${SNAPSHOT} documents gaps { code message file } }`;

const INDEX = `mutation (
  $path: String!, $calls: String, $project: String, $dataset: String, $claim: Claim, $expect: Int, $history: Int, $watch: Boolean,
  $wait: Boolean, $allowBuild: Boolean
) {
  index(
    path: $path, calls: $calls, project: $project, dataset: $dataset, claim: $claim, expect: $expect, history: $history, watch: $watch,
    wait: $wait, allowBuild: $allowBuild
  ) {
    changed extracted commits watching file takenFrom unfinished ${INDEXED_SNAPSHOT}
  }
}`;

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
export async function indexThrough(api: Api, claim: Claim, request: IndexRequest): Promise<IndexJson> {
  if (!(await api.sharesDisk())) return (await import('../upload/uploader.ts')).upload(api, claim, request);
  const { project, dataset, root, pathHash, takeOver } = claim;
  const { file, keepSource, session, ...rest } = request;
  const variables = { ...rest, path: file ?? root, project, dataset, claim: { root, pathHash, takeOver, keepSource } };
  return (await api.ask<{ index: IndexJson }>(INDEX, variables, { project, dataset, session })).index;
}

export interface IndexJson {
  changed: boolean;
  extracted: number;
  commits: number;
  watching: boolean;
  file: string | null;
  takenFrom: string | null;
  unfinished: string | null;
  /** How many bytes were sent to a remote service. */
  uploaded?: number;
  snapshot: SnapshotJson & { documents: number; gaps: Gap[] };
}
