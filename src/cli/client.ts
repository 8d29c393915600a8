import type { IncomingMessage } from 'node:http';
import { type ErrorCode, EXIT_STATUS, LodeError } from '../base/errors.ts';
import { findScope, type Scope } from '../scope/scope.ts';
import { connect, type Service } from '../service/connect.ts';
import { open, readReply, request } from '../service/request.ts';
import { progress, warn } from './output.ts';

export interface GlobalOptions {
  json?: boolean;
  project?: string;
  dataset?: string;
}

export interface GraphQLReply<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string } & Record<string, unknown> }[];
}

export interface Target {
  project: string;
  dataset: string;
  at?: string;
  fresh?: boolean;
}

/** The CLI's way to the service, which it starts if need be. */
export class Client {
  static async open(): Promise<Client> {
    try {
      return new Client(await connect({ onProgress: progress.step }));
    } finally {
      progress.clear();
    }
  }

  private constructor(readonly service: Service) {}

  async ask<Data>(query: string, variables: object = {}, target?: Target): Promise<Data> {
    return dataOf(await this.post<Data>(query, variables, target));
  }

  async post<Data>(query: string, variables: object, target?: Target): Promise<GraphQLReply<Data>> {
    const { url, token } = this.service;
    return (
      await request<GraphQLReply<Data>>(`${url}/graphql`, {
        token,
        headers: headersOf(target),
        body: { query, variables },
      })
    ).body;
  }

  /** The answer of a route that streams. */
  async download(route: string, target: Target): Promise<IncomingMessage> {
    const url = this.service.url + route;
    const response = await open(url, { token: this.service.token, headers: headersOf(target) });
    return response.statusCode === 200 ? response : dataOf((await readReply<GraphQLReply<never>>(url, response)).body);
  }
}

/** The data of a reply. Its first error is thrown. */
export function dataOf<Data>({ data, errors: [error] = [] }: GraphQLReply<Data>): Data {
  if (error) throw errorOf(error);
  return data as Data;
}

export function checkFresh({ at, fresh }: Pick<Target, 'at' | 'fresh'>): void {
  if (fresh && at !== undefined)
    throw new LodeError('BAD_INPUT', '--fresh asks for the present and --at for the past. Give one of them.');
}

function headersOf(target: Target | undefined): Record<string, string> {
  const scope = Object.entries({
    project: target?.project,
    dataset: target?.dataset,
    at: target?.at,
    fresh: target?.fresh?.toString(),
  });
  return Object.fromEntries(
    scope.flatMap(([name, value]) => (value === undefined ? [] : [[`lode-${name}`, encodeURIComponent(value || ' ')]])),
  );
}

/** An error with a code that is not ours is GraphQL's own, about the query. */
export function errorOf({
  message,
  extensions: { code = '', ...details } = {},
}: NonNullable<GraphQLReply<unknown>['errors']>[number]): LodeError {
  return new LodeError(Object.hasOwn(EXIT_STATUS, code) ? (code as ErrorCode) : 'BAD_INPUT', message, details);
}

export function currentScope({ project, dataset }: GlobalOptions, path?: string): Scope {
  const scope = findScope({ path, project, dataset });
  scope.warnings.forEach(warn);
  return scope;
}
