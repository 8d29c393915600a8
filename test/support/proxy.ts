import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { PROXY_VARIABLES } from '../../src/core/host/proxy.ts';

/**
 * A proxy on loopback, and the environment that names it. Whatever host is asked for, it passes plain requests to the
 * server at `target`. It refuses every tunnel with 403, and with a `login` also whoever lacks that.
 */
export async function useProxy(target, { login = '' } = {}) {
  const asked = [];
  const server = http.createServer((request, response) => {
    const { method, url, headers } = request;
    asked.push(`${method} ${url}`);
    if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`) return response.writeHead(407).end();
    const { pathname, search } = new URL(url);
    const outgoing = http.request(new URL(pathname + search, target), { method, headers }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => outgoing.destroy());
    request.pipe(outgoing.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    asked.push(`CONNECT ${request.url}`);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const address = `http://${login && `${login}@`}${host}`;
  for (const name of PROXY_VARIABLES) vi.stubEnv(name, /^no_/i.test(name) ? '' : address);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return { url: `http://${host}`, asked };
}
