import { liesIn } from '../../core/paths.ts';
import type { FolderRedirect } from './libraries.ts';

/** What a project's settings have a file load for a name that it imports. */
export function redirected(redirects: readonly FolderRedirect[], file: string, written: string): string[] {
  const fitting = redirects.flatMap(({ from, to, folder }) => {
    const [before = '', after] = from.split('*');
    const fits = after === undefined ? written === from : written.startsWith(before) && written.endsWith(after);
    const star = written.slice(before.length, written.length - (after?.length ?? 0));
    // The nearest settings win, and those of another folder may be ones that the file's own extend.
    const nearness = liesIn(file, folder) ? folder.length : -1;
    return fits
      ? { to: to.split('*').join(star), nearness, exactness: before.length + Number(after === undefined) }
      : [];
  });
  const [best] = fitting.toSorted((a, b) => b.nearness - a.nearness || b.exactness - a.exactness);
  const chosen = fitting.filter(
    ({ nearness, exactness }) => nearness === best?.nearness && exactness === best.exactness,
  );
  return [...new Set(chosen.map(({ to }) => to))];
}

/** The texts that an import holds in place of one of some hints, if it is redirected. */
export function redirectedHints(redirects: readonly FolderRedirect[], hints: readonly string[]): string[] {
  return redirects.flatMap(({ from, to }) => {
    const [[written = ''], [real = '', after]] = [from.split('*'), to.split('*')];
    const fits = hints.some((hint) => real.startsWith(hint) || (after !== undefined && hint.startsWith(real)));
    return fits && written !== '' ? written : [];
  });
}
