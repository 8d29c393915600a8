import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Caller } from '../../core/caller.ts';
import { choiceOfHeaders } from '../../server/headers.ts';
import type { Service } from '../service/connect.ts';
import type { Connection } from './connection.ts';
import { createServer } from './server.ts';

export const SESSION_LIMITS = {
  /** For each token. */
  count: 100,
  /** After this long without an open request, a session's watches end. Its next question takes them up again. */
  restMs: 60_000,
  /** After this much longer it ends itself. */
  idleMs: 30 * 60_000,
};

interface Session {
  /** Who opened it. No one else can find it. */
  owner: string;
  transport: StreamableHTTPServerTransport;
  connection: Connection;
  service: Service;
  /** How many of its requests are open. */
  requests: number;
  timer?: NodeJS.Timeout;
}

/** `/mcp`: Streamable HTTP. The origin and the token have been checked before a request gets here. */
export class Sessions {
  /** The least recently used first. */
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly bodyBytes: number,
    private readonly log: (message: string) => void,
    private readonly limits = SESSION_LIMITS,
  ) {}

  async handle(request: IncomingMessage, response: ServerResponse, caller: Caller): Promise<void> {
    const { 'mcp-session-id': named } = request.headers;
    const owner = ownerOf(caller);
    if (named === undefined && request.method !== 'POST')
      return refuse(response, 400, 'Start a session with an initialize request.');
    if (named === undefined && this.of(owner).length >= this.limits.count && !this.idlest(owner))
      return refuse(response, 503, `${this.limits.count} sessions are in use. Close one.`);

    const id = String(named ?? randomUUID());
    const session = named === undefined ? await this.open(id, request, caller) : this.sessions.get(id);
    if (session?.owner !== owner)
      return refuse(response, 404, 'Session not found. Start a new one with an initialize request.');
    if (this.sessions.delete(id)) this.sessions.set(id, session);
    session.service = serviceOf(request, caller);
    session.requests++;
    clearTimeout(session.timer);
    response.on('close', () => {
      session.requests--;
      if (session.transport.sessionId === undefined) return void session.transport.close();
      if (session.requests > 0 || !this.sessions.has(id)) return;
      // A client that keeps a stream open for as long as it lives has just gone.
      const hasLeft = request.method === 'GET' && response.statusCode === 200;
      this.expire(session, hasLeft ? 0 : this.limits.restMs);
    });
    await session.transport.handleRequest(request, response);
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions.values()].map(({ transport }) => transport.close()));
  }

  private async open(id: string, request: IncomingMessage, caller: Caller): Promise<Session> {
    const owner = ownerOf(caller);
    const { project, dataset } = choiceOfHeaders((name) => request.headers[name] as string | undefined);
    const reach = async (): Promise<Service> => session.service;
    const { server, connection } = createServer({
      names: { project, dataset },
      hasFolder: false,
      hasDisk: caller.isLocal,
      watch: caller.isLocal,
      connect: reach,
      running: reach,
      log: this.log,
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      maxRequestBodySize: this.bodyBytes,
      // Only a request that turns out to be an `initialize` costs another session its place.
      onsessioninitialized: async () => {
        if (this.of(owner).length > this.limits.count) await this.idlest(owner)?.transport.close();
      },
    });
    const session: Session = { owner, transport, connection, service: serviceOf(request, caller), requests: 0 };
    transport.onclose = () => {
      clearTimeout(session.timer);
      this.sessions.delete(id);
    };
    this.sessions.set(id, session);
    await server.connect(transport);
    return session;
  }

  private of(owner: string): Session[] {
    return [...this.sessions.values()].filter((session) => session.owner === owner);
  }

  private idlest(owner: string): Session | undefined {
    return this.of(owner).find(({ requests }) => requests === 0);
  }

  private expire(session: Session, restMs: number): void {
    session.timer = setTimeout(() => {
      session.connection.holds.release();
      session.timer = setTimeout(() => void session.transport.close(), this.limits.idleMs).unref();
    }, restMs).unref();
  }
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

function refuse(response: ServerResponse, status: number, message: string): void {
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }));
}
