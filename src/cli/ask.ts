import { existsSync, realpathSync } from 'node:fs';
import nodePath from 'node:path';
import { LodeError } from '../base/errors.ts';
import type { Paging } from '../query/page.ts';
import type { Meta } from '../query/view.ts';
import type { Scope } from '../scope/scope.ts';
import { Client, currentScope, dataOf, type GlobalOptions, type GraphQLReply } from './client.ts';
import { lastSource, runIndex } from './indexing.ts';
import { cleanMeta, META } from './shapes.ts';

const PATH_LIKE = new Set(['symbol', 'from', 'to', 'path']);

export interface QueryOptions extends GlobalOptions, Paging {
  at?: string;
  kind?: string;
  path?: string;
  fresh?: boolean;
  sot?: string;
}

export type Argument = [type: string, value: unknown];

/** Runs one query field in the current scope. The user's words travel as variables. */
export async function ask<Answer>(
  field: string,
  given: Record<string, Argument>,
  selection: string,
  options: QueryOptions,
): Promise<Answer & { meta: Meta }> {
  if (options.fresh && options.at !== undefined)
    throw new LodeError('BAD_INPUT', '--fresh asks for the present and --at for the past. Give one of them.');
  const scope = options.sot === undefined ? currentScope(options) : undefined;
  const args = Object.entries({ ...given, kind: ['String', options.kind] as Argument });
  const query = `query (${args.map(([name, [type]]) => `$${name}: ${type}`).join(', ')}) {
    answer: ${field}(${args.map(([name]) => `${name}: $${name}`).join(', ')}) { ${selection} meta { ${META} } }
  }`;
  const variables = Object.fromEntries(
    args.map(([name, [, value]]) => [
      name,
      scope && PATH_LIKE.has(name) && typeof value === 'string' ? fromRoot(value, scope.root, name === 'path') : value,
    ]),
  );
  const { answer } = dataOf(await post<{ answer: Answer & { meta: Meta } }>(query, variables, scope, options));
  return { ...answer, meta: cleanMeta(answer.meta) };
}

/** Runs an operation on the service, or without a scope, on the `--sot` file. */
export async function post<Data>(
  query: string,
  variables: Record<string, unknown>,
  scope: Scope | undefined,
  { sot, at, fresh }: Pick<QueryOptions, 'sot' | 'at' | 'fresh'>,
): Promise<GraphQLReply<Data>> {
  if (!scope) {
    if (at !== undefined || fresh)
      throw new LodeError('BAD_INPUT', 'A --sot file holds one snapshot, so --at and --fresh do not go with it.');
    return (await (await import('../api/sot.ts')).askSot(sot as string, query, variables)) as GraphQLReply<Data>;
  }
  const client = await Client.open();
  if (fresh) await refresh(client, scope);
  return client.post(query, variables, { ...scope, at });
}

async function refresh(client: Client, scope: Scope): Promise<void> {
  const { meta } = await client.ask<{ meta: Pick<Meta, 'freshness'> }>('{ meta { freshness } }', {}, scope);
  const last = meta.freshness === 'STALE_WITH_RISK' ? await lastSource(client, scope) : undefined;
  if (last) await runIndex(client, { ...scope, root: last.root, pathHash: null, takeOver: false }, last.index);
}

/** A path as a shell completes it, absolute or from the working directory, becomes one from the root. */
function fromRoot(text: string, root: string, mayBeFolder: boolean): string {
  const [, file = '', rest = ''] = /^((?:[A-Za-z]:[\\/])?[^:]*)(.*)$/s.exec(text) ?? [];
  if ((!mayBeFolder && nodePath.extname(file) === '') || !existsSync(file)) return text;
  const relative = nodePath.relative(root, realpathSync.native(file));
  return relative.startsWith('..') || nodePath.isAbsolute(relative)
    ? text
    : (relative.split(nodePath.sep).join('/') || '.') + rest;
}

export function named(symbol: string, path?: string): { symbol: Argument; path: Argument } {
  return { symbol: ['String!', symbol], path: ['String', path] };
}

export function paging({ limit, offset }: Paging): Record<string, Argument> {
  return { limit: ['Int!', limit], offset: ['Int!', offset] };
}
