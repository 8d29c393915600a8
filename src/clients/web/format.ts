export { counted } from '../../core/wording.ts';

const TIME_FORMAT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export function formatNumber(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatTime(iso: string): string {
  return TIME_FORMAT.format(new Date(iso));
}

export function commitText({ commit, dirty }: { commit: string | null; dirty: boolean }): string {
  return commit ? `${commit.slice(0, 7)}${dirty ? ' + edits' : ''}` : '';
}

/** `Cache.save` of `src/cache.ts:Cache.save`. */
export function shortName({ fqn, file, name }: { fqn: string; file: string | null; name: string }): string {
  return file && fqn.startsWith(`${file}:`) ? fqn.slice(file.length + 1) : name;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folder's name, without the hashes that make a project's id unique. */
export function projectName(id: string): string {
  return /^[1-9A-HJ-NP-Za-km-z]{8}-(.+)-[1-9A-HJ-NP-Za-km-z]{8}$/.exec(id)?.[1] ?? id;
}

/** Joins the details that are there. */
export function joinDetails(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
