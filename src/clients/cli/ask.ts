import { LodeError } from '../../core/errors.ts';
import type { Paging } from '../../core/page.ts';
import type { Meta } from '../../query/view.ts';
import type { Scope } from '../../workspace/scope/scope.ts';
import { fromRoot } from '../shared/paths.ts';
import {
  Client,
  checkFresh,
  currentScope,
  dataOf,
  type GlobalOptions,
  type GraphQLReply,
  sessionOf,
} from './client.ts';
import { showingProgress } from './progress.ts';
import { cleanMeta, META } from './shapes.ts';

export interface QueryOptions extends GlobalOptions, Paging {
  at?: string;
  kind?: string;
  path?: string;
  fresh?: boolean;
  sot?: string;
}

export type Argument = [type: string, value: unknown, mayBePath?: boolean];

/** Runs one query field in the current scope. The user's words travel as variables. */
export async function ask<Answer>(
  field: string,
  given: Record<string, Argument>,
  selection: string,
  options: QueryOptions,
): Promise<Answer & { meta: Meta }> {
  const scope = options.sot === undefined ? currentScope(options) : undefined;
  const args = Object.entries(
    options.kind === undefined ? given : { ...given, kind: ['String', options.kind] as Argument },
  );
  const query = `query (${args.map(([name, [type]]) => `$${name}: ${type}`).join(', ')}) {
    answer: ${field}(${args.map(([name]) => `${name}: $${name}`).join(', ')}) { ${selection} meta { ${META} } }
  }`;
  const rooted = (value: unknown, name: string): unknown => {
    if (Array.isArray(value)) return value.map((each) => rooted(each, name));
    return scope && typeof value === 'string' ? fromRoot(value, scope.root, name === 'path') : value;
  };
  const variables = Object.fromEntries(
    args.map(([name, [, value, mayBePath]]) => [name, mayBePath ? rooted(value, name) : value]),
  );
  const { answer } = dataOf(await post<{ answer: Answer & { meta: Meta } }>(query, variables, scope, options));
  return { ...answer, meta: cleanMeta(answer.meta) };
}

/** Runs an operation on the service, or without a scope, on the `--sot` file. */
export async function post<Data>(
  query: string,
  variables: Record<string, unknown>,
  scope: Scope | undefined,
  { sot, at, fresh, session }: Pick<QueryOptions, 'sot' | 'at' | 'fresh' | 'session'>,
): Promise<GraphQLReply<Data>> {
  if (!scope) {
    if (at !== undefined || fresh)
      throw new LodeError('BAD_INPUT', 'A --sot file holds one snapshot, so --at and --fresh do not go with it.');
    return (await (
      await import('../../server/graphql/sot.ts')
    ).askSot(sot as string, query, variables)) as GraphQLReply<Data>;
  }
  checkFresh({ at, fresh });
  const client = await Client.open();
  const send = (): Promise<GraphQLReply<Data>> =>
    client.post(query, variables, { ...scope, at, fresh, session: sessionOf({ session }) });
  return fresh ? showingProgress(client, scope, send) : send();
}

export function named(symbol: string, path?: string): { symbol: Argument; path: Argument } {
  return { symbol: ['String!', symbol, true], path: within(path) };
}

export function within(path: string | undefined): Argument {
  return ['String', path, true];
}

export function paging({ limit, offset }: Paging): Record<string, Argument> {
  return { limit: ['Int!', limit], offset: ['Int!', offset] };
}
