import { randomBytes, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import { NodeStreamableHTTPServerTransport, toNodeHandler, toWebRequest } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import type { Caller } from '../../core/caller.ts';
import { LodeError } from '../../core/errors.ts';
import { choiceOfHeaders } from '../../server/headers.ts';
import type { Service } from '../service/connect.ts';
import { CLIENT_LIMITS, type Client, Clients } from './clients.ts';
import { Connection } from './connection.ts';
import type { Names } from './scopes.ts';
import { createServer, createStatelessServer, type Loan } from './server.ts';

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  caller: Caller;
}

/** `/mcp`: Streamable HTTP. The origin and the token have been checked before a request gets here. */
export class HttpEndpoint {
  private readonly clients: Clients;

  constructor(
    private readonly bodyBytes: number,
    private readonly log: (message: string) => void,
    limits = CLIENT_LIMITS,
  ) {
    this.clients = new Clients(limits);
  }

  async handle(request: IncomingMessage, response: ServerResponse, caller: Caller): Promise<void> {
    let asked: Request;
    let body: unknown;
    try {
      asked = await toWebRequest(request, undefined, { maxRequestBodySize: this.bodyBytes });
      if (request.method === 'POST') body = await asked.json();
    } catch (error) {
      return (error as { status?: number }).status === 413
        ? refuse(response, 413, `The body is over ${this.bodyBytes} bytes.`)
        : refuse(response, 400, 'The body is not JSON.', -32700);
    }
    const exchange = { request, response, caller };
    if (await isLegacyRequest(asked, body)) return this.inSession(exchange, body);
    const handler = createMcpHandler(() => createStatelessServer((...wish) => this.lend(exchange, ...wish)));
    await toNodeHandler(handler)(request, response, body);
  }

  close(): Promise<void> {
    return this.clients.close();
  }

  /** Up to MCP 2025-11-25, a client opens a session and names it in each request. */
  private async inSession(exchange: Exchange, body: unknown): Promise<void> {
    const { request, response, caller } = exchange;
    const { 'mcp-session-id': id } = request.headers;
    if (id === undefined && request.method !== 'POST')
      return refuse(response, 400, 'Start a session with an initialize request.');
    const client = id === undefined ? await this.open(exchange) : this.clients.find(`session ${id}`, ownerOf(caller));
    if (!client?.transport)
      return id === undefined
        ? refuse(response, 503, `${this.clients.limits.count} sessions are in use. Close one.`)
        : refuse(response, 404, 'Session not found. Start a new one with an initialize request.');
    // A client that keeps a stream open for as long as it lives has gone when that ends.
    this.clients.use(client, response, () => request.method === 'GET' && response.statusCode === 200);
    await client.transport.handleRequest(request, response, body);
    if (client.transport.sessionId === undefined) await this.clients.drop(client);
  }

  private async open(exchange: Exchange): Promise<Client | undefined> {
    const id = randomUUID();
    const client = this.add(`session ${id}`, exchange);
    if (!client) return undefined;
    client.transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      // Only a request that turns out to be an `initialize` costs another client its place.
      onsessioninitialized: () => this.clients.trim(client.owner),
    });
    client.transport.onclose = () => void this.clients.drop(client);
    await createServer(client.connection).connect(client.transport);
    return client;
  }

  /**
   * From MCP 2026-07-28 on there are no sessions, and agents that share a token cannot be told apart. Their calls share
   * one connection, for its watches. A call that may choose a scope or a session gets its own, which a handle names.
   */
  private async lend(exchange: Exchange, given: string | undefined, mayChoose: boolean): Promise<Loan> {
    const owner = ownerOf(exchange.caller);
    const handle = given ?? (mayChoose ? randomBytes(6).toString('hex') : undefined);
    const key = handle ? `handle ${handle}` : `shared ${owner} ${JSON.stringify(namesOf(exchange.request))}`;
    const client = this.clients.find(key, owner) ?? (given === undefined ? this.add(key, exchange) : undefined);
    if (!client)
      throw given === undefined
        ? new LodeError('RATE_LIMITED', `${this.clients.limits.count} connections are in use. Try again.`)
        : new LodeError('BAD_INPUT', 'That handle has expired. Leave it out, and choose the project or session again.');
    this.clients.use(client, exchange.response);
    await this.clients.trim(owner);
    const { connection } = client;
    return {
      connection,
      end: () => {
        if (handle === given) return undefined;
        if (connection.scopes.chosen || connection.session) return handle;
        void this.clients.drop(client);
        return undefined;
      },
    };
  }

  private add(key: string, { request, caller }: Exchange): Client | undefined {
    const service = serviceOf(request, caller);
    const reach = async (): Promise<Service> => service;
    const setting = {
      names: namesOf(request),
      hasFolder: false,
      hasDisk: caller.isLocal,
      watch: caller.isLocal,
      connect: reach,
      running: reach,
      log: this.log,
    };
    return this.clients.add(key, ownerOf(caller), new Connection(setting));
  }
}

function namesOf({ headers }: IncomingMessage): Names {
  const { project, dataset } = choiceOfHeaders((name) => headers[name] as string | undefined);
  return { project, dataset };
}

function ownerOf({ id, isLocal }: Caller): string {
  return `${id} ${isLocal}`;
}

/** The tools ask GraphQL through the front door, with the caller's token, so they can do no more than the caller can. */
function serviceOf(
  { socket: { localAddress = '', localPort }, headers }: IncomingMessage,
  { isLocal }: Caller,
): Service {
  const address = localAddress.replace(/^::ffff:/, '');
  const host = isIPv6(address) ? `[${address}]` : address;
  return {
    url: `http://${host}:${localPort}`,
    token: headers.authorization?.replace(/^Bearer +/i, '') ?? '',
    browserUrl: null,
    isOwn: true,
    // This request will come from the service's own machine, and must not count as local for that.
    headers: isLocal ? {} : { via: 'mcp' },
  };
}

function refuse(response: ServerResponse, status: number, message: string, code = -32000): void {
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', error: { code, message }, id: null }));
}
