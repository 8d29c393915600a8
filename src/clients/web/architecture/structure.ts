import { META, type Meta } from '../api/shapes.ts';
import { type Answer, useAnswer } from '../api/use-answer.ts';

const ARCHITECTURE = `query ($folder: String, $runtime: Boolean!, $limit: Int!) {
  architecture(path: $folder, runtime: $runtime, limit: $limit) {
    path total truncated ${META}
    parts { path name kind files cycle usesOutside usedOutside }
    links { from to weight typeOnly inCycle closes }
  }
}`;

/** What lies directly in a folder, most connected first, and how those parts depend on each other. */
export interface Structure {
  path: string;
  total: number;
  truncated: boolean;
  parts: Part[];
  links: PartLink[];
  meta: Meta;
}

export interface Part {
  path: string;
  name: string;
  kind: 'folder' | 'file';
  files: number;
  cycle: number | null;
  usesOutside: number;
  usedOutside: number;
}

export interface PartLink {
  from: string;
  to: string;
  weight: number;
  typeOnly: boolean;
  inCycle: boolean;
  closes: boolean;
}

export function useStructure(
  folder: string | null,
  runtime: boolean,
  limit: number,
): Answer<{ architecture: Structure }> {
  return useAnswer(ARCHITECTURE, { folder, runtime, limit });
}

export function toneOf({ closes, inCycle }: PartLink): 'closing' | 'cycle' | 'plain' {
  return closes ? 'closing' : inCycle ? 'cycle' : 'plain';
}

/** A path as seen from a folder. */
export function within(folder: string, path: string): string {
  return folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
}
