export interface Progress {
  project: string;
  dataset: string;
  phase: 'waiting' | 'reading' | 'indexing' | 'publishing';
  /** What an indexer or its installer is doing. */
  step: string | null;
  files: number;
  extracted: number;
  loaded: number;
  /** Which of how many past commits it is at. */
  commit: number;
  commits: number;
  /** The first that one of its runs has found. */
  example?: string | null;
}

export function notStarted(project: string, dataset: string): Progress {
  return { project, dataset, phase: 'waiting', step: null, files: 0, extracted: 0, loaded: 0, commit: 0, commits: 0 };
}
