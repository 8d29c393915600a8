import { LodeError } from '../../core/errors.ts';
import { localToken } from '../../server/process/token.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import {
  CreateTokenDocument,
  ProjectIdsDocument,
  RevokeTokenDocument,
  type TokenFragment,
  TokensDocument,
} from './generated/operations.ts';
import { localTime, print, safe, table, warn } from './output.ts';

interface CreateOptions extends GlobalOptions {
  /** Each `--project` that was given. */
  projects?: string[];
  allProjects?: boolean;
  write?: boolean;
  expires?: string;
}

export function local(options: GlobalOptions): void {
  const token = localToken();
  print(options, { token }, () => [token]);
}

export async function create(name: string | undefined, options: CreateOptions): Promise<void> {
  const { allProjects = false, write = false, expires } = options;
  if (options.dataset !== undefined)
    throw new LodeError('BAD_INPUT', 'A token is for whole projects, so leave out --dataset.');
  const projects = options.projects ?? (allProjects ? undefined : [currentScope(options).project]);
  const api = await openApi();
  const { made } = await api.ask(CreateTokenDocument, {
    name: name ?? 'unnamed',
    projects,
    allProjects,
    write,
    expires,
  });
  const indexed = (await api.askOptional(ProjectIdsDocument, {}))?.projects;
  // That is right before a first upload, and otherwise a slip that would show only as a refusal on another machine.
  for (const project of made.projects ?? [])
    if (indexed && !indexed.some(({ id }) => id === project)) warn(`No project has the id "${project}" yet.`);
  // Standard output has the token alone, for `$(…)`.
  if (!options.json) process.stderr.write(`Token ${made.id} may ${safe(rightsOf(made))}. It is shown only now:\n`);
  print(options, made, () => [made.token ?? '']);
}

export async function list(options: GlobalOptions): Promise<void> {
  const { tokens } = await (await openApi()).ask(TokensDocument, {});
  print(options, { total: tokens.length, truncated: false, items: tokens }, () =>
    tokens.length === 0
      ? ['There is only the local token. `lode token create` makes one for someone else.']
      : table(tokens.map((each) => [each.id, safe(each.name), each.createdAt.slice(0, 10), safe(rightsOf(each))])),
  );
}

/** Takes an id, or a whole token, as that is what someone who finds a leaked one has. */
export async function revoke(given: string, options: GlobalOptions): Promise<void> {
  const id = /^lode_(\w{8})_/.exec(given.trim())?.[1] ?? given.trim();
  await (await openApi()).ask(RevokeTokenDocument, { id });
  print(options, { id, revoked: true }, () => [`Revoked ${id}.`]);
}

function rightsOf({ write, projects, expiresAt }: TokenFragment): string {
  const until = expiresAt
    ? ` until ${localTime(expiresAt)}${Date.parse(expiresAt) > Date.now() ? '' : ' (expired)'}`
    : '';
  return `${write ? 'read and write' : 'read'} ${projects?.join(', ') ?? 'all projects'}${until}`;
}
