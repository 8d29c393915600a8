import http from 'node:http';
import { LodeError, messageOf } from '../base/errors.ts';
import { errorCode } from '../database/host/files.ts';

/**
 * Sends one request to a service: a POST of JSON if there is a body, else a GET. Any status with a JSON body resolves.
 * It uses node:http because `fetch` is slow to load, and gives up on an answer after five minutes.
 */
export async function request<Body = unknown>(url: string, options: RequestOptions = {}): Promise<Reply<Body>> {
  const target = new URL(url);
  const { status, text } = await send(target, options).catch((error) => {
    const reason = errorCode(error) === 'ABORT_ERR' ? 'no answer in time' : messageOf(error) || errorCode(error);
    throw new LodeError('UNAVAILABLE', `The service at ${target.origin} is out of reach (${reason}).`);
  });
  try {
    return { status, body: JSON.parse(text) };
  } catch {
    throw new LodeError('UNAVAILABLE', `${target.origin} answered with status ${status}, but not as Lodegraph does.`);
  }
}

export interface RequestOptions {
  token?: string;
  body?: unknown;
  headers?: Record<string, string>;
  /** By default there is no limit, as indexing may take long. */
  timeoutMs?: number;
}

export interface Reply<Body> {
  status: number;
  body: Body;
}

async function send(url: URL, options: RequestOptions): Promise<{ status: number; text: string }> {
  const { token, body, timeoutMs } = options;
  const transport = url.protocol === 'https:' ? await import('node:https') : http;
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const outgoing = transport.request(url, {
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        accept: 'application/json',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(token && { authorization: `Bearer ${token}` }),
        ...options.headers,
      },
      // A pooled connection may be closing just as it is reused, and a mutation cannot safely be sent again.
      agent: false,
      signal: timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs),
    });
    outgoing.on('response', resolve).on('error', reject).end(JSON.stringify(body));
  });
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) text += chunk;
  return { status: response.statusCode ?? 0, text };
}
