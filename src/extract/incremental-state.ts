import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync, gzipSync } from 'node:zlib';
import { compareText } from '../core/collections.ts';
import type { Gap } from '../core/graph/gaps.ts';
import { digest } from '../core/graph/ids.ts';
import type { FileGraph, NodeId } from '../core/graph/model.ts';
import { packageFile } from '../core/host/package.ts';
import type { LanguageState } from './indexers/extract.ts';
import type { ScriptState } from './typescript/incremental/state.ts';

/** What a file adds to a snapshot's totals. */
export interface FileCounts {
  nodes: number;
  edges: number;
  externals: NodeId[];
  gaps: Gap[];
}

/** What a run leaves for the next, so that it need not extract every file. The store keeps it as bytes. */
export interface IncrementalState {
  /** The counts of each file. */
  tallies: [file: string, FileCounts][];
  /** The state of the scripts, if there are any. */
  memory?: ScriptState;
  languages: Record<string, LanguageState>;
}

export function countsOf({ nodes, edges, targets, gaps, kept }: FileGraph): FileCounts {
  const externals = targets.filter(({ file }) => file === null).map(({ id }) => id);
  const count = nodes.length + (kept?.nodes ?? 0);
  return {
    nodes: count,
    edges: edges.length + (kept?.edges ?? 0) + count - 1,
    externals: [...new Set([...externals, ...(kept?.externals ?? [])])],
    gaps,
  };
}

export function totalOf(byFile: ReadonlyMap<string, FileCounts>): {
  files: number;
  nodes: number;
  edges: number;
  gaps: Gap[];
} {
  const all = [...byFile].sort(([a], [b]) => compareText(a, b)).map(([, counts]) => counts);
  const externals = new Set(all.flatMap((counts) => counts.externals));
  return {
    files: all.length,
    nodes: all.reduce((sum, { nodes }) => sum + nodes, externals.size),
    edges: all.reduce((sum, { edges }) => sum + edges, 0),
    gaps: all.flatMap(({ gaps }) => gaps),
  };
}

/** No two are alike, so a compiler can tell whether the run that it last made is the one that was published. */
export function encodeState(incrementalState: IncrementalState): Uint8Array {
  return gzipSync(JSON.stringify([extractorVersion(), incrementalState, randomUUID()]), { level: 1 });
}

/** Nothing, if other code wrote it: that may have given any file another graph. */
export function decodeState(bytes: Uint8Array): IncrementalState | undefined {
  const [version, incrementalState] = JSON.parse(gunzipSync(bytes).toString());
  return version === extractorVersion() ? incrementalState : undefined;
}

let version: string | undefined;

/** Stands for all the code that makes a graph. */
export function extractorVersion(): string {
  version ??= digest(
    [
      createRequire(import.meta.url)('typescript/package.json').version,
      ...['core', 'workspace', 'extract']
        .map((name) => packageFile(`dist/${name}/`))
        .flatMap((folder) =>
          readdirSync(folder, { recursive: true, encoding: 'utf8' })
            .filter((file) => file.endsWith('.js'))
            .sort()
            .map((file) => readFileSync(new URL(file, folder))),
        ),
    ].join(),
  );
  return version;
}
