import type { Freshness } from '../graph/gaps.ts';
import type { Position, State, Trigger } from './session-states.ts';

export type Plan = 'review' | 'revert';

/** One agent's piece of work in one dataset. */
export interface Session extends Position {
  id: string;
  project: string;
  dataset: string;
  /** The dataset's. One that is removed and indexed again has another. */
  scope: string;
  /** From 1, and raised by each move. */
  version: number;
  title?: string;
  /** The one that it works on now. */
  task?: string;
  /** All that it has started on or claimed, and those of them that it has completed. */
  claimed: string[];
  completed: string[];
  /** The package, folder or file as it was named, and the path which that stands for. */
  filter?: string;
  folder?: string;
  plan: Plan;
  checkpoint?: Checkpoint;
  /** What its last move, refusal or compensation found. */
  violations: Violation[];
  startedAt: number;
  activeAt: number;
}

/** How things stood when execution started. */
export interface Checkpoint {
  snapshot: number;
  /** What was checked out, and the hash of each file that differed from it. Without git there is neither. */
  commit?: string | null;
  dirty?: [file: string, hash: string][];
  /** For `revert`, the ref of a commit with all unignored files. */
  ref?: string;
  /** Whether the work since is answered for: verified, compensated after an Error, or abandoned. It is then not reverted. */
  isSettled?: boolean;
}

export interface Violation {
  /** A policy's name, or `freshness` or `transition`. */
  policy: string;
  severity: 'error' | 'warning';
  message: string;
  fix: string;
  file?: string;
}

export interface Check {
  policy: string;
  passed: boolean;
}

/** An entry in a session's log. */
export interface Move {
  /** The one that it gave the session. */
  version: number;
  trigger: Trigger;
  from: State;
  to: State;
  time: number;
  /** The newest then, unless its dataset had been removed. */
  snapshot?: number;
  freshness?: Freshness;
  checks: Check[];
  violations: Violation[];
  task?: string;
  reason?: string;
  /** Why it was made in spite of its violations. */
  override?: string;
  compensation?: Compensation;
}

export interface Compensation {
  plan: Plan;
  /** It stays `started` if the service was stopped meanwhile. */
  status: 'started' | 'succeeded' | 'failed';
  message: string;
  violations: Violation[];
  /** The newest afterwards. */
  snapshot?: number;
  /** The files that differed from the checkpoint's. A revert has put them back. */
  files: string[];
  /** The declarations that differed, for a review. */
  changes: { change: string; kind: string; fqn: string }[];
  /** Where a revert saved the files that it replaced. */
  savedRef?: string;
  /** Whether it has left nothing of the work to answer for: all was reverted, or nothing is violated. */
  isDone?: boolean;
  invalidated: number[];
}

export function blocks({ severity }: Violation): boolean {
  return severity === 'error';
}
