import { useAddress } from '../address.ts';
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

interface FolderLinks {
  folder(path: string): string;
  /** Null goes back to the folder as a whole. */
  part(path: string | null): string;
  imports(link: { from: string; to: string }): string;
}

/** The addresses within the architecture view. */
export function useFolderLinks(): FolderLinks {
  const address = useAddress();
  return {
    folder: (folder) =>
      address.of('architecture', { folder, runtime: address.get('runtime'), tab: address.get('tab') }),
    part: (part) => address.with({ part, from: null, to: null }),
    imports: ({ from, to }) => address.with({ from, to }),
  };
}
