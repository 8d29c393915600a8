import type { ServerResponse } from 'node:http';
import type { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import type { Connection } from './connection.ts';

export const CLIENT_LIMITS = {
  /** For each token. */
  count: 100,
  /** After this long without an open request, a client's watches end. Its next question takes them up again. */
  restMs: 60_000,
  /** After this much longer it is forgotten. */
  idleMs: 30 * 60_000,
};

export interface Client {
  key: string;
  /** Who it belongs to. No one else can find it. */
  owner: string;
  connection: Connection;
  /** Only one with an MCP session has it. */
  transport?: NodeStreamableHTTPServerTransport;
  /** How many of its requests are open. */
  requests: number;
  timer?: NodeJS.Timeout;
}

/** What the service keeps of its clients over HTTP between their requests, and for how long. */
export class Clients {
  /** The least recently used first. */
  private readonly clients = new Map<string, Client>();

  constructor(readonly limits: typeof CLIENT_LIMITS) {}

  find(key: string, owner: string): Client | undefined {
    const client = this.clients.get(key);
    return client?.owner === owner ? client : undefined;
  }

  /** Undefined if the owner has all that it may have, and each is in use. */
  add(key: string, owner: string, connection: Connection): Client | undefined {
    if (this.of(owner).length >= this.limits.count && !this.idlest(owner)) return undefined;
    const client = { key, owner, connection, requests: 0 };
    this.clients.set(key, client);
    return client;
  }

  /** Forgets the owner's least recently used client, if it has too many. */
  async trim(owner: string): Promise<void> {
    const idlest = this.of(owner).length > this.limits.count && this.idlest(owner);
    if (idlest) await this.drop(idlest);
  }

  /** Counts a client as in use until the response ends. `hasLeft` then says whether that was its last request. */
  use(client: Client, response: ServerResponse, hasLeft = (): boolean => false): void {
    if (this.clients.delete(client.key)) this.clients.set(client.key, client);
    client.requests++;
    clearTimeout(client.timer);
    const release = (): void => {
      if (--client.requests > 0 || !this.clients.has(client.key)) return;
      client.timer = setTimeout(() => this.rest(client), hasLeft() ? 0 : this.limits.restMs).unref();
    };
    if (response.closed) release();
    else response.on('close', release);
  }

  async drop(client: Client): Promise<void> {
    if (!this.clients.delete(client.key)) return;
    clearTimeout(client.timer);
    client.connection.holds.close();
    await client.transport?.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map((client) => this.drop(client)));
  }

  private rest(client: Client): void {
    client.connection.holds.release();
    client.timer = setTimeout(() => void this.drop(client), this.limits.idleMs).unref();
  }

  private of(owner: string): Client[] {
    return [...this.clients.values()].filter((client) => client.owner === owner);
  }

  private idlest(owner: string): Client | undefined {
    return this.of(owner).find(({ requests }) => requests === 0);
  }
}
