import { groupBy } from '../../core/collections.ts';

/** Where an entry comes from. Only an answer across projects says. */
export interface Origin {
  project?: string | null;
  snapshot?: number | null;
  versions?: string | null;
}

/** A project's id is its folder's name between two hashes, unless a user chose it. */
const GENERATED_ID = /^[1-9A-HJ-NP-Za-km-z]{8}-(.+)-[1-9A-HJ-NP-Za-km-z]{8}$/;

export function projectName(id: string): string {
  return (/[A-Z\d]/.test(id) && GENERATED_ID.exec(id)?.[1]) || id;
}

/** The heading of one project's entries. Undefined if they name none. */
function originHeading(entries: readonly Origin[]): string | undefined {
  const { project, snapshot } = entries[0] ?? {};
  if (!project) return undefined;
  const name = projectName(project);
  const versions = [...new Set(entries.flatMap(({ versions }) => versions ?? []))];
  return `In ${name}${name === project ? '' : ` (${project})`}, snapshot ${snapshot}${versions.length > 0 ? `: ${versions.join('; ')}` : ''}`;
}

/** Each project's entries under its heading, in the order of their first. Without `across` there is one group, with no heading. */
export function byProject<Entry extends Origin>(entries: readonly Entry[]): [heading: string | undefined, Entry[]][] {
  return [...groupBy(entries, ({ project }) => project).values()].map((own) => [originHeading(own), own]);
}
