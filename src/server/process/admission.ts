import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { LRUCache } from 'lru-cache';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { type Caller, OWNER } from '../../core/caller.ts';
import { LodeError } from '../../core/errors.ts';
import { isFromThisMachine } from './origins.ts';
import { bearerOf, isSameToken } from './token.ts';

/** The rate is an average over this long, so that a page may ask many things at once. */
const WINDOW_S = 10;
const MAX_OPEN = 128;
const RECHECK_MS = 2000;
const TICKET_MS = 60_000;

export interface Tokens {
  local(): string;
  identify(token: string): Promise<Caller | undefined>;
}

/** Tells who a request is from, and holds remote callers to their limits. */
export class Admission {
  private readonly allowance: RateLimiterMemory;
  /** How many requests each token has open. */
  private readonly open = new Map<string, number>();
  private readonly tickets = new LRUCache<string, string>({ max: 1000, ttl: TICKET_MS });

  constructor(
    private readonly tokens: Tokens,
    private readonly rate: number,
  ) {
    this.allowance = new RateLimiterMemory({ points: rate * WINDOW_S, duration: WINDOW_S });
  }

  async identify(request: IncomingMessage): Promise<Caller> {
    const token = bearerOf(request.headers.authorization);
    if (token === undefined) throw unknown('Send the header "Authorization: Bearer <token>". `lode token` prints it.');
    if (isSameToken(token, this.tokens.local())) return { ...OWNER, isLocal: isFromThisMachine(request) };
    const caller = await this.tokens.identify(token);
    if (caller) return caller;
    await this.spend(`address ${request.socket.remoteAddress}`);
    throw unknown(
      'The token is not known here, or was revoked. `lode token` prints the local one, and `lode token create` makes another.',
    );
  }

  /** Counts a request, and ends it if its token is revoked while it is open. */
  async admit(caller: Caller, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (caller.isLocal) return;
    const { id } = caller;
    await this.spend(`token ${id}`);
    const count = (change: number): void => {
      const open = (this.open.get(id) ?? 0) + change;
      if (open > 0) this.open.set(id, open);
      else this.open.delete(id);
    };
    if (request.socket.destroyed) throw new LodeError('BAD_INPUT', 'The client has left.');
    if ((this.open.get(id) ?? 0) >= MAX_OPEN)
      throw new LodeError('RATE_LIMITED', `This token has ${MAX_OPEN} requests open. Wait for one to end.`, {
        retryAfter: 1,
      });
    count(1);
    const recheck = setInterval(
      () => this.identify(request).catch(({ code }) => code === 'UNAVAILABLE' || code === 'BUSY' || response.destroy()),
      RECHECK_MS,
    );
    response.on('close', () => {
      count(-1);
      clearInterval(recheck);
    });
  }

  /** Counts a request for a page, which needs no token, as this many. */
  async admitStranger(request: IncomingMessage, requests: number): Promise<void> {
    if (!isFromThisMachine(request)) await this.spend(`address ${request.socket.remoteAddress}`, requests);
  }

  /** Stands in for the request's token in an address, which a browser's history and the list of processes show. */
  issueTicket({ headers }: IncomingMessage): string {
    const ticket = randomBytes(24).toString('base64url');
    this.tickets.set(ticket, bearerOf(headers.authorization));
    return ticket;
  }

  redeemTicket({ headers }: IncomingMessage): string {
    const ticket = bearerOf(headers.authorization) ?? '';
    const token = this.tickets.get(ticket);
    this.tickets.delete(ticket);
    if (token === undefined) throw unknown('This link has been used, or is over a minute old. Run `lode ui` again.');
    return token;
  }

  private async spend(key: string, requests = 1): Promise<void> {
    await this.allowance.consume(key, requests).catch(({ msBeforeNext }: RateLimiterRes) => {
      const retryAfter = Math.max(1, Math.ceil(msBeforeNext / 1000));
      const message = `The service takes ${this.rate * WINDOW_S} requests in ${WINDOW_S} s from one caller. Try again in ${retryAfter} s.`;
      throw new LodeError('RATE_LIMITED', message, { retryAfter });
    });
  }
}

function unknown(message: string): LodeError {
  return new LodeError('UNAUTHENTICATED', message);
}
