import type { Gap } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';

/** What a client has to know of a dataset in order to send only what differs. */
export interface RemoteState {
  basis: string;
  /** The limits on a body as it is sent, and on a line of it. */
  maxBytes: number;
  maxLine: number;
  /** Null until it has a snapshot. */
  held: {
    root: string;
    sourceKey: string;
    file: string | null;
    address: string | null;
    policies: string | null;
    snapshot: number;
    invalidated: string | null;
    /** The commits that the snapshot is known by. */
    tips: string[];
    /** Those about its Markdown. */
    gaps: Gap[];
  } | null;
  digests: [file: string, digest: string][];
  inputs: [file: string, hash: string][];
  /** Those that are stored and linked. */
  commits: string[];
}

export interface Received {
  snapshot: number;
  changed: boolean;
  /** For the next upload. */
  basis: string;
  takenFrom: string | null;
  unfinished: string | null;
  example: string | null;
}

/** Names a dataset's state by what it holds, since one that is removed and made again has the same numbers. */
export function basisOf(head: number, digests: Iterable<[string, string]>, inputs: Iterable<[string, string]>): string {
  return head === 0 ? 'empty' : digest(JSON.stringify([head, [...digests], [...inputs]]));
}

export function ingestRoute({ project, dataset }: { project: string; dataset: string }): string {
  return `/projects/${encodeURIComponent(project)}/ingest/${encodeURIComponent(dataset)}`;
}
