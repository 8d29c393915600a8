import { once } from 'node:events';
import type net from 'node:net';
import { messageOf } from '../errors.ts';

/** Runs `work` with a signal that follows the caller's, and also fires after `seconds` without a call of `extend`. */
export async function withDeadline<T>(
  seconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal, extend: () => void) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  // On Node 20, `AbortSignal.any` lets a timeout be collected before it fires.
  const own = new AbortController();
  const follow = (): void => own.abort(signal.reason);
  const timer = setTimeout(() => own.abort(new Error(`no answer for ${seconds} s`)), seconds * 1000);
  signal.addEventListener('abort', follow);
  try {
    return await work(own.signal, () => timer.refresh());
  } catch (error) {
    throw own.signal.aborted ? own.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', follow);
    // A body that was not read would hold its connection.
    own.abort();
  }
}

/** `fetch` itself says only "fetch failed" or "terminated". */
export function causeOf(error: unknown): string {
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  // undici says in such an error's words with which status a proxy refused, and `fetch` may wrap it once more.
  const refusal = [cause, cause?.cause as typeof cause].find((each) =>
    /^UND_ERR_(ABORTED|INVALID_ARG)$/.test(each?.code ?? ''),
  );
  if (refusal) return refusal.message;
  if (cause?.code?.startsWith('UND_')) return cause.code.includes('TIMEOUT') ? 'no answer' : 'the connection broke';
  return cause?.code ?? messageOf(cause ?? error);
}

/** Retry-After holds seconds or a date. */
export function retryAfterMs(header: string | null): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

export const LOOPBACK = '127.0.0.1';

/** Listens on the preferred loopback port if it is free, else on any. Returns the port. */
export function listenPreferring(server: net.Server, preferred: number | undefined): Promise<number> {
  return listen(server, preferred ?? 0).catch(() => listen(server, 0));
}

export async function listen(server: net.Server, port: number): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as net.AddressInfo).port;
}
