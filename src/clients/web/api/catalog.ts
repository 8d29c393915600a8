import { SNAPSHOT, type Snapshot } from './shapes.ts';
import { type Answer, useAnswer } from './use-answer.ts';

const POLL_MS = 2000;
const CATALOG = `{
  projects { id datasets { name watching clients base { dataset } head { ${SNAPSHOT} } } }
  ingests { project dataset phase step files extracted loaded commit commits }
  embeddings { project dataset left }
}`;

export interface Catalog {
  projects: Project[];
  ingests: Ingest[];
  embeddings: { project: string; dataset: string; left: number | null }[];
}

export interface Project {
  id: string;
  datasets: Dataset[];
}

export interface Dataset {
  name: string;
  watching: boolean;
  clients: number;
  base: { dataset: string } | null;
  head: Snapshot | null;
}

export interface Ingest {
  project: string;
  dataset: string;
  phase: string;
  step: string | null;
  files: number;
  extracted: number;
  loaded: number;
  commit: number;
  commits: number;
}

/** What the service holds and is working on. Asking it over and over is how the views learn of a new snapshot. */
export function useCatalog(): Answer<Catalog> {
  return useAnswer(CATALOG, {}, { every: POLL_MS });
}
