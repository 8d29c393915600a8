import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { textAsIndexed } from '../text.ts';
import { MAX_SOURCE_BYTES } from './limits.ts';
import type { ScipDocument } from './scip.ts';

/** Gives each document that has no text the file at its path under `folder`, where there is one. */
export function attachSources(documents: ScipDocument[], folder: string): void {
  const root = join(realpathSync.native(folder), sep);
  const texts = new Map<string, string>();
  for (const document of documents) {
    if (document.text !== undefined) continue;
    const text = sourceText(root, document.path, texts);
    if (text !== undefined) document.text = text;
  }
}

/** An index is outside data, so it must not be able to pull other files of this machine into the graph. */
function sourceText(root: string, path: string, texts: Map<string, string>): string | undefined {
  const named = resolve(root, path);
  if (!named.startsWith(root)) return undefined;
  try {
    const real = realpathSync.native(named);
    if (!real.startsWith(root)) return undefined;
    if (!texts.has(real)) {
      const stats = statSync(real);
      if (!stats.isFile() || stats.size > MAX_SOURCE_BYTES) return undefined;
      texts.set(real, textAsIndexed(readFileSync(real)));
    }
    return texts.get(real);
  } catch {
    // Indexes often travel without their sources.
    return undefined;
  }
}
