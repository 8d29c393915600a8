import type { IncomingMessage } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { request } from 'undici';
import { proxyDispatcher } from '../../core/host/proxy.ts';

/** Sends a request to a service behind a proxy. The answer has what clients read of one from node:http. */
export async function sendThroughProxy(
  url: URL,
  options: { method: string; headers: Record<string, string>; signal?: AbortSignal },
  body: Readable | string | undefined,
): Promise<IncomingMessage> {
  const dispatcher = await proxyDispatcher();
  // The caller's signal is the only limit, as indexing may take long.
  const reply = await request(url, { ...options, body, dispatcher, headersTimeout: 0, bodyTimeout: 0 });
  const { statusCode, headers } = reply;
  const stream = new PassThrough().on('error', () => {}).on('close', () => reply.body.destroy());
  // Clients know an answer that was cut off by the code that node:http gives it.
  const cutOff = Object.assign(new Error('the connection broke'), { code: 'ECONNRESET' });
  reply.body.on('error', () => stream.destroy(cutOff)).pipe(stream);
  return Object.assign(stream, { statusCode, headers }) as unknown as IncomingMessage;
}
