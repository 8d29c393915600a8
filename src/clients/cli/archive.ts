import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { LodeError, reasonOf } from '../../core/errors.ts';
import type { RequestScope } from '../shared/api.ts';
import { saveSnapshot } from './files.ts';
import type { SnapshotFragment } from './generated/operations.ts';
import { progress } from './output.ts';

/** Two such names and the rest must fit in the 255 bytes of a file's name. */
const MAX_NAME_BYTES = 85;

/** Writes each snapshot with its sources to a file in `folder`, and gives their paths once they are on the disk. */
export async function archive(
  { project, dataset }: RequestScope,
  snapshots: SnapshotFragment[],
  folder: string,
): Promise<string[]> {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new LodeError('BAD_INPUT', `Cannot archive to ${folder}: ${reasonOf(error)}.`);
  }
  const files: string[] = [];
  for (const { snapshot, time, commit } of snapshots) {
    progress.update(`Archiving: ${files.length + 1} of ${snapshots.length} snapshots`);
    const parts = [
      fileSafe(project),
      fileSafe(dataset),
      snapshot,
      time.replace(/[-:]|\.\d+/g, ''),
      commit?.slice(0, 12),
    ];
    const output = path.join(folder, `${parts.filter(Boolean).join('-')}.sot.json.gz`);
    await saveSnapshot({ project, dataset, at: String(snapshot) }, { output, sources: true, durable: true });
    files.push(output);
  }
  progress.clear();
  return files;
}

function fileSafe(name: string): string {
  const characters = [...name.replace(/[^\p{L}\p{N}_-]+/gu, '_')];
  while (Buffer.byteLength(characters.join('')) > MAX_NAME_BYTES) characters.pop();
  return characters.join('');
}
