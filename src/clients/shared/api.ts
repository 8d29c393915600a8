import type { IncomingMessage } from 'node:http';
import { type ErrorCode, EXIT_STATUS, LodeError } from '../../core/errors.ts';
import { Liveness } from '../../core/liveness.ts';
import { type EarlyChoice, headersOf, type RequestScope } from '../../server/headers.ts';
import { sourceKey } from '../../workspace/scope/scope.ts';
import type { Service } from '../service/connect.ts';
import {
  CallerDocument,
  type CallerQuery,
  type SymbolFragment,
  type ViolationFragment,
} from './generated/operations.ts';
import { open, type RequestOptions, readReply, request } from './request.ts';
import type { TypedDocument } from './typed-document.ts';
import type { Meta } from './words.ts';

export type { RequestScope };

export interface GraphQLReply<Data = unknown> {
  data?: Data | null;
  errors?: readonly { message: string; extensions?: { code?: string } & Record<string, unknown> }[];
}

const SILENCE_SECONDS = 60;
/** As long as a query may take. A new Neo4j on a loaded machine needs over ten seconds to plan one. */
const OPTIONAL_MS = 30_000;

/** By address and token. */
const callers = new Map<string, CallerQuery['caller']>();

/** Asks a service over HTTP. */
export class Api {
  /** A request has no time limit, as indexing may take long. It ends if the service no longer answers anything. */
  private readonly liveness = new Liveness(
    SILENCE_SECONDS,
    (signal) => this.probe(signal),
    () => this.noAnswer(),
  );

  constructor(
    readonly service: Service,
    /** Hears how far an upload is. What `isPassing` is not worth a line in a log. */
    readonly onStep: (step: string, isPassing?: boolean) => void = () => {},
  ) {}

  /** What the service lets this client do. */
  async caller(): Promise<CallerQuery['caller']> {
    const { url, token, isOwn } = this.service;
    if (isOwn) return { write: true, machine: sourceKey('') };
    const key = `${url} ${token}`;
    const caller = callers.get(key) ?? (await this.ask(CallerDocument, {})).caller;
    callers.set(key, caller);
    return caller;
  }

  /** Whether the service reads this machine's folders itself. Any other has to be sent their graphs. */
  async sharesDisk(): Promise<boolean> {
    return this.service.isOwn ?? (await this.caller()).machine === sourceKey('');
  }

  /** The data of a route other than GraphQL's. */
  async call<Data>(route: string, options: RequestOptions = {}): Promise<Data> {
    return dataOf(await this.send<Data>(route, options));
  }

  /** The data of one of our own operations. Its first error is thrown. */
  async ask<Data, Variables extends object>(
    document: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
    target?: RequestScope,
  ): Promise<Data> {
    return dataOf(await this.post(document, variables, target)) as Data;
  }

  /** For what a command can do without, such as its progress. It is undefined if it fails or takes long. */
  async askOptional<Data, Variables extends object>(
    query: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
    target?: RequestScope,
  ): Promise<Data | undefined> {
    const options = { headers: headersOf(target), body: { query, variables }, timeoutMs: OPTIONAL_MS };
    return this.call<Data>('/graphql', options).catch(() => undefined);
  }

  /** The whole reply to any GraphQL, such as a user's own. */
  async post(query: string, variables: object, target?: RequestScope & EarlyChoice): Promise<GraphQLReply> {
    if (target && (target.fresh || ('refresh' in variables && variables.refresh))) await this.uploadChanges(target);
    return this.send('/graphql', { headers: headersOf(target), body: { query, variables } });
  }

  /** The reply to a question that the service can answer without its database. Undefined if it cannot, for whatever reason. */
  async postEarly(
    query: string,
    variables: object,
    target: RequestScope & EarlyChoice,
  ): Promise<GraphQLReply | undefined> {
    const options = { headers: headersOf({ ...target, isOnlyEarly: true }), body: { query, variables } };
    const reply = await this.send('/graphql', options).catch(() => undefined);
    return reply && 'data' in reply ? reply : undefined;
  }

  /** The results of a subscription, until the service goes away. */
  async *subscribe<Data, Variables>(
    query: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
    target: RequestScope,
  ): AsyncGenerator<Data> {
    const url = `${this.service.url}/graphql`;
    const headers = { ...headersOf(target), accept: 'text/event-stream' };
    const response = await this.liveness.guard((signal) =>
      open(url, this.signed({ headers, body: { query, variables }, signal })),
    );
    if (!response.headers['content-type']?.includes('event-stream'))
      dataOf((await readReply<GraphQLReply<never>>(url, response)).body);
    const { createInterface } = await import('node:readline');
    const lines = createInterface({ input: response });
    try {
      for await (const line of lines) if (line.startsWith('data: {')) yield dataOf<Data>(JSON.parse(line.slice(6)));
    } catch (error) {
      if (error instanceof LodeError) throw error;
    } finally {
      response.destroy();
    }
  }

  /** The answer of a route that streams. One with a `signal` is meant to stay open until that fires. */
  async download(route: string, target: RequestScope, signal?: AbortSignal): Promise<IncomingMessage> {
    const url = this.service.url + route;
    if (target.fresh) await this.uploadChanges(target);
    const response = await this.liveness.guard((silence) =>
      open(url, this.signed({ headers: headersOf(target), signal: signal ?? silence })),
    );
    if (!signal)
      response.on(
        'close',
        this.liveness.watch((error) => response.destroy(error)),
      );
    return response.statusCode === 200 ? response : dataOf((await readReply<GraphQLReply<never>>(url, response)).body);
  }

  private async send<Data>(route: string, options: RequestOptions): Promise<GraphQLReply<Data>> {
    const url = this.service.url + route;
    return (
      await this.liveness.guard((signal) => request<GraphQLReply<Data>>(url, this.signed({ signal, ...options })))
    ).body;
  }

  /** Any answer will do, as a proxy in front of the service need not pass this route on. */
  private async probe(signal: AbortSignal): Promise<void> {
    (await open(`${this.service.url}/health`, { headers: this.service.headers, signal })).destroy();
  }

  private noAnswer(): LodeError {
    const { url, isOwn } = this.service;
    return new LodeError(
      'UNAVAILABLE',
      `The service at ${new URL(url).origin} has not answered for ${SILENCE_SECONDS} s.${isOwn ? ' Run `lode stop`, and try again.' : ''}`,
    );
  }

  /** The service's own headers are what keeps a request that is made for a remote caller from counting as local. */
  private signed(options: RequestOptions): RequestOptions {
    const { token, headers } = this.service;
    return { token, ...options, headers: { ...headers, ...options.headers } };
  }

  private async uploadChanges(target: RequestScope): Promise<void> {
    if ((await this.sharesDisk()) || !(await this.caller()).write) return;
    await (await import('../upload/uploader.ts')).catchUp(this, target);
  }
}

/** The data of a reply. Its first error is thrown. */
export function dataOf<Data>({ data, errors: [error] = [] }: GraphQLReply<Data>): Data {
  if (error) throw errorOf(error);
  return data as Data;
}

/** An error with a code that is not ours is GraphQL's own, about the query. */
export function errorOf({
  message,
  extensions: { code = '', ...details } = {},
}: NonNullable<GraphQLReply['errors']>[number]): LodeError {
  return new LodeError(Object.hasOwn(EXIT_STATUS, code) ? (code as ErrorCode) : 'BAD_INPUT', message, details);
}

/** The details that the service gives with some errors. They lie in `extensions`, which the schema does not describe. */
export function detailsOf({ details }: LodeError): {
  /** The name that was looked up. */
  query?: string;
  /** The same, if it is that of a folder or package. */
  folder?: string;
  suggestions?: string[];
  candidates?: SymbolFragment[];
  violations?: ViolationFragment[];
  meta?: Meta;
} {
  return details;
}
