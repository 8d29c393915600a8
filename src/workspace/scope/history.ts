import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readRegistry } from './registry.ts';
import { writeState } from './state-file.ts';

/**
 * Rewrites the history from the registry. There is no lock: a process may overwrite a newer history with an older one,
 * but it then sees that the registry has moved on and writes again, so the last write is always complete.
 */
export function updateHistory(home: string): void {
  let written: Use[] | undefined;
  for (let history = recentUses(home); !isDeepStrictEqual(history, written); history = recentUses(home)) {
    writeState(path.join(home, 'auto-scope.json'), { history });
    written = history;
  }
}

interface Use {
  path: string;
  projectId: string;
  lastUsed: string;
}

const MAX_HISTORY = 50;

function recentUses(home: string): Use[] {
  const uses = readRegistry(home)
    .flatMap(({ root, project, lastUsed }) => (lastUsed ? { path: root, projectId: project, lastUsed } : []))
    .sort((a, b) => Date.parse(b.lastUsed) - Date.parse(a.lastUsed));
  const newestByPath = new Map<string, Use>();
  for (const use of uses) {
    if (!newestByPath.has(use.path)) newestByPath.set(use.path, use);
  }
  return [...newestByPath.values()].slice(0, MAX_HISTORY);
}
