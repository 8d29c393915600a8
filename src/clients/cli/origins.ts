import { byProject, type Origin } from '../shared/origins.ts';
import { bold, safe } from './output.ts';

/** The lines of some entries, with each project's under its name if they are of several. */
export function underProjects<Entry extends Origin>(
  entries: readonly Entry[],
  linesOf: (own: Entry[]) => string[],
): string[] {
  return byProject(entries).flatMap(([heading, own]) => [...(heading ? [bold(safe(heading))] : []), ...linesOf(own)]);
}
