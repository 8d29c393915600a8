import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/clients/service/connect.ts';
import { Api } from '../../src/clients/shared/api.ts';

const remote = (LODE_URL, LODE_TOKEN = 'abc') => connect({ env: { LODE_URL, LODE_TOKEN } });

test.each([
  [' http://lode.invalid:7600 \r', 'http://lode.invalid:7600'],
  ['http://lode.invalid/graphql/', 'http://lode.invalid'],
  ['http://lode.invalid/mcp', 'http://lode.invalid'],
  ['http://lode.invalid/ui/', 'http://lode.invalid'],
  ['http://lode.invalid/ui/explorer?symbol=a/b#ticket=x', 'http://lode.invalid'],
  ['https://lode.invalid/tools/lode/', 'https://lode.invalid/tools/lode'],
  ['http://mcp/', 'http://mcp'],
])('LODE_URL %j names the service at %s', async (given, url) => {
  expect(await remote(given)).toMatchObject({ url });
});

test.each(['\ufeffabc\r\n', 'Bearer abc'])('LODE_TOKEN %j is the token abc', async (given) => {
  expect(await remote('http://lode.invalid', given)).toMatchObject({ token: 'abc' });
});

test.each([' ', 'lode_…', 'ab\nc', 'abc\u200b', '"abc"'])('LODE_TOKEN %j is refused by name', async (given) => {
  await expect(remote('http://lode.invalid', given)).rejects.toMatchObject({
    code: 'UNAUTHENTICATED',
    message: expect.stringContaining('LODE_TOKEN'),
  });
});

/** A plain HTTP server, and the `Via` of each request that it has had. */
async function listening() {
  const vias = [];
  const server = http.createServer((request, response) => {
    vias.push(request.headers.via);
    response.writeHead(200, { 'content-type': request.headers.accept }).end('{"data":{}}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { vias, host: `127.0.0.1:${server.address().port}` };
}

test("every kind of request carries the service's headers", async () => {
  const { host, vias } = await listening();
  const api = new Api({ ...(await remote(`http://${host}`)), headers: { via: 'mcp' } });
  const target = { project: 'shop', dataset: 'local' };
  await api.ask('{ a }');
  await api.call('/restore', { headers: { 'lode-project': 'shop' } });
  (await api.download('/export', target)).resume();
  await api.subscribe('subscription { a }', {}, target).next();
  expect(vias).toEqual(['mcp', 'mcp', 'mcp', 'mcp']);
});

test('https:// for a service without TLS names the cause', async () => {
  const api = new Api(await remote(`https://${(await listening()).host}`));
  await expect(api.ask('{ a }')).rejects.toThrow('it does not speak TLS');
});
