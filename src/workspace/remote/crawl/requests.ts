import { setTimeout as sleep } from 'node:timers/promises';
import { MIMEType } from 'node:util';
import { attempt, messageOf } from '../../../core/errors.ts';
import { retryAfterMs } from '../../../core/host/network.ts';
import { fetchOutside, viaProxy } from '../../../core/host/proxy.ts';
import { parsed } from '../address.ts';
import type { CrawlLimits } from './limits.ts';

/** The name that robots.txt knows us by. */
export const USER_AGENT = 'lodegraph';

const MAX_REDIRECTS = 5;
const MAX_RETRY_WAIT_MS = 60_000;

export type Answer =
  | { kind: 'body'; url: URL; bytes: Buffer; isCut: boolean; charset?: string }
  /** The site said that it has nothing there, or nothing for us. */
  | { kind: 'absent'; cause: string; isGone?: boolean }
  /** What `failed` may go better another time. What was `skipped` or `late` was not read by our choice. */
  | { kind: 'failed' | 'skipped' | 'late'; cause: string };

export interface Wanted {
  maxBytes: number;
  /** Whether a body of this media type is read. */
  accepts(type: string): boolean;
  /** Why an address on the origin is not to be asked for, if so. */
  objection(url: URL): string | undefined;
}

/** The requests of one crawl: one at a time, at its pace, and to its origin only. */
export class Requests {
  bytes = 0;
  intervalMs: number;
  private readonly deadline: number;
  private last = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly origin: string,
    private readonly limits: CrawlLimits,
    private readonly signal: AbortSignal,
  ) {
    this.intervalMs = 1000 / limits.rate;
    this.deadline = performance.now() + limits.totalMs;
  }

  /** Follows redirects, and checks each address before anything is sent to it. */
  async get(first: URL, wanted: Wanted): Promise<Answer> {
    let url = first;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      url.hash = url.username = url.password = '';
      const cause = this.isOwn(url) ? wanted.objection(url) : `it leads to another origin, ${url.href}`;
      if (cause) return { kind: 'skipped', cause };
      let answer = await this.send(url, wanted, 0);
      if ('waitMs' in answer && answer.waitMs <= MAX_RETRY_WAIT_MS)
        answer = await this.send(url, wanted, answer.waitMs);
      if (!(answer instanceof URL)) return answer;
      url = answer;
    }
    return { kind: 'absent', cause: `it redirects over ${MAX_REDIRECTS} times` };
  }

  /** A `blob:` address has the origin of the one inside it. */
  isOwn({ protocol, host }: URL): boolean {
    return `${protocol}//${host}` === this.origin;
  }

  private async send(url: URL, wanted: Wanted, waitMs: number): Promise<URL | Answer | (Answer & { waitMs: number })> {
    const due = Math.max(this.last + this.intervalMs, performance.now() + waitMs);
    if (due >= this.deadline) return { kind: 'late', cause: 'the time for the crawl ran out' };
    await sleep(Math.max(0, Math.ceil(due - performance.now())), undefined, { signal: this.signal });
    this.last = performance.now();
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(new Error('it took too long')), this.limits.requestMs);
    const onAbort = (): void => request.abort();
    this.signal.addEventListener('abort', onAbort);
    try {
      const headers = { 'user-agent': USER_AGENT, accept: 'text/html, application/xhtml+xml, */*;q=0.1' };
      return await this.read(
        url,
        await fetchOutside(url, { headers, redirect: 'manual', signal: request.signal }),
        wanted,
      );
    } catch (error) {
      this.signal.throwIfAborted();
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      return { kind: 'failed', cause: (cause?.message || cause?.code || messageOf(error)) + viaProxy(url), waitMs: 0 };
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener('abort', onAbort);
      // This drops a body that was not read to its end.
      request.abort();
    }
  }

  private async read(url: URL, response: Response, { accepts, maxBytes }: Wanted): ReturnType<Requests['send']> {
    const { status, headers, body } = response;
    const location = headers.get('location');
    if (status >= 300 && status < 400 && location !== null)
      // Headers come as Latin-1, and browsers read this one as UTF-8.
      return (
        parsed(Buffer.from(location, 'latin1').toString(), url) ?? {
          kind: 'absent',
          cause: 'it redirects to no address',
        }
      );
    const cause = `the server answered ${status}${viaProxy(url)}`;
    if (status >= 500 || status === 429 || status === 408)
      return { kind: 'failed', cause, waitMs: retryAfterMs(headers.get('retry-after')) ?? 0 };
    if (!response.ok) return { kind: 'absent', cause, isGone: status === 404 || status === 410 };
    const type = attempt(() => new MIMEType(headers.get('content-type') ?? ''));
    if (!accepts(type?.essence ?? '')) return { kind: 'skipped', cause: 'it is not HTML' };
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      this.bytes += chunk.length;
      if (size > maxBytes) break;
    }
    const bytes = Buffer.concat(chunks, Math.min(size, maxBytes));
    return { kind: 'body', url, bytes, isCut: size > maxBytes, charset: type?.params.get('charset') ?? undefined };
  }
}
