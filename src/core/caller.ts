import { LodeError } from './errors.ts';

/** What a token allows. */
export interface Grant {
  /** Null for all, also those to come. */
  projects: readonly string[] | null;
  write: boolean;
}

/** Who a request is from. */
export interface Caller extends Grant {
  /** Its token's. */
  id: string;
  name: string;
  /** The home's own token, used on its machine. For no one else does the service read its disk or run a program. */
  isLocal: boolean;
}

export const OWNER: Caller = { id: 'local', name: 'local', projects: null, write: true, isLocal: true };
export const NOBODY: Caller = { id: 'nobody', name: 'nobody', projects: [], write: false, isLocal: false };

export function reaches({ projects }: Pick<Grant, 'projects'>, project: string): boolean {
  return projects === null || projects.includes(project);
}

/** The refusal is the same whether or not there is such a project. */
export function checkProject(caller: Caller, project: string | null | undefined): void {
  if (typeof project !== 'string' || reaches(caller, project)) return;
  throw new LodeError('FORBIDDEN', `This token is only for ${caller.projects?.join(', ')}. Name that with --project.`);
}

export function checkWriter({ write }: Caller): void {
  if (!write)
    throw new LodeError('FORBIDDEN', 'This token may only read. `lode token create --write` makes one that writes.');
}

/** `what` starts the sentence. */
export function checkAllProjects({ projects }: Caller, what: string): void {
  if (projects !== null) throw new LodeError('FORBIDDEN', `${what} needs a token for all projects.`);
}

export function checkLocal({ isLocal }: Caller, what: string, instead = ''): void {
  if (isLocal) return;
  throw new LodeError('FORBIDDEN', `${what} needs the local token, on the service's own machine. ${instead}`.trim());
}
