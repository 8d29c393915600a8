import path from 'node:path';
import { digest } from '../../core/graph/ids.ts';
import { lodeHome } from '../../core/host/home.ts';
import type { Database } from '../neo4j/database.ts';
import { fileNameOf } from './removed.ts';

/** Each database has its own, so that pointing NEO4J_URI at a team's server puts no private notes there. */
export function copiesFolder({ connection, disk }: Pick<Database, 'connection' | 'disk'>): string {
  return disk
    ? privateNotebooks()
    : path.join(lodeHome(), 'notebooks', digest(`${connection.uri} ${connection.database}`));
}

export function privateNotebooks(): string {
  return path.join(lodeHome(), 'notebooks', 'private');
}

export function notebookFile(folder: string, project: string): string {
  return path.join(folder, `${fileNameOf(project)}.jsonl`);
}
