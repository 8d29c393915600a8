import type { ArchitectureQuery } from '../generated/operations.ts';

/** What lies directly in a folder, most connected first, and how those parts depend on each other. */
export type Structure = ArchitectureQuery['architecture'];
export type Part = Structure['parts'][number];
export type PartLink = Structure['links'][number];

export function toneOf({ closes, inCycle }: PartLink): 'closing' | 'cycle' | 'plain' {
  return closes ? 'closing' : inCycle ? 'cycle' : 'plain';
}

/** A path as seen from a folder. */
export function within(folder: string, path: string): string {
  return folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
}
