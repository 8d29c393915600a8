import http from 'node:http';
import type { Readable } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { errorCode, LodeError, messageOf } from '../../core/errors.ts';
import { proxyFor, viaProxy } from '../../core/host/proxy.ts';

/**
 * Sends one request to a service: a POST of JSON if there is a body, else a GET. Any status with a JSON body resolves.
 * It uses node:http because `fetch` is slow to load, and gives up on an answer after five minutes.
 */
export async function request<Body = unknown>(url: string, options: RequestOptions = {}): Promise<Reply<Body>> {
  return readReply(url, await open(url, options));
}

/** Sends a request, and resolves when the answer starts. */
export function open(url: string, options: RequestOptions): Promise<http.IncomingMessage> {
  return send(new URL(url), options).catch((error) => outOfReach(url, error));
}

export async function readReply<Body>(url: string, response: http.IncomingMessage): Promise<Reply<Body>> {
  const status = response.statusCode ?? 0;
  const text = await readAll(response).catch((error) => outOfReach(url, error));
  try {
    return { status, body: JSON.parse(text) };
  } catch {
    throw new LodeError(
      'UNAVAILABLE',
      `${new URL(url).origin}${viaProxy(url)} answered with status ${status}, but not as Lodegraph does.`,
    );
  }
}

function outOfReach(url: string, error: unknown): never {
  let reason = errorCode(error) === 'ABORT_ERR' ? 'no answer in time' : messageOf(error) || errorCode(error);
  if (reason?.includes('wrong version number')) reason = 'it does not speak TLS, so its address starts with http://';
  throw new LodeError(
    'UNAVAILABLE',
    `The service at ${new URL(url).origin} is out of reach${viaProxy(url)} (${reason}).`,
  );
}

export interface RequestOptions {
  token?: string;
  body?: unknown;
  /** Bytes to post as they are. */
  upload?: Readable;
  headers?: Record<string, string>;
  /** By default there is no limit, as indexing may take long. */
  timeoutMs?: number;
  /** Ends the request, also once its answer has started. */
  signal?: AbortSignal;
}

export interface Reply<Body> {
  status: number;
  body: Body;
}

async function send(url: URL, options: RequestOptions): Promise<http.IncomingMessage> {
  const { token, body, upload, timeoutMs, signal } = options;
  const sent = {
    method: body === undefined && !upload ? 'GET' : 'POST',
    headers: {
      accept: 'application/json',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...options.headers,
    },
    signal: timeoutMs === undefined ? signal : AbortSignal.timeout(timeoutMs),
  };
  if (proxyFor(url)) return (await import('./proxied.ts')).sendThroughProxy(url, sent, upload ?? JSON.stringify(body));
  const transport = url.protocol === 'https:' ? await import('node:https') : http;
  return new Promise<http.IncomingMessage>((resolve, reject) => {
    // A pooled connection may be closing just as it is reused, and a mutation cannot safely be sent again.
    const outgoing = transport.request(url, { ...sent, agent: false });
    outgoing.on('response', resolve).on('error', reject);
    if (upload) upload.on('error', (error) => outgoing.destroy(error)).pipe(outgoing);
    else outgoing.end(JSON.stringify(body));
  });
}
