import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Listeners } from '../../../src/server/process/listeners.ts';
import { guardSettings } from '../../../src/server/process/settings.ts';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { settingsFor } from '../../support/mcp.ts';

const app = useApp({}, undefined, {
  LODE_RATE_LIMIT: '2',
  LODE_ALLOWED_HOSTS: 'Lode.Example.invalid, other.invalid:8443',
  LODE_ALLOWED_ORIGINS: 'https://charts.invalid/',
});

/** `fetch` would not send a Host of our choice. */
function send(route, headers = {}, method = 'GET') {
  return new Promise<{ status; headers; body }>((resolve, reject) => {
    const answer = async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) });
    http.request(new URL(route, app.url()), { method, headers }, answer).on('error', reject).end();
  });
}
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const status = async (...args) => (await send(...args)).status;
const QUERY = '/graphql?query={__typename}';

test('tokens are made, listed and revoked from the command line, and stored only as hashes', async () => {
  const repo = await app.indexed({ 'a.ts': 'export const a = 1' });
  const { lode, json } = useLocalCli(repo.root, settingsFor(app));
  const made = await json(['token', 'create', 'the CI', '--project', repo.project, '--project', 'second', '--write']);
  expect(made).toMatchObject({ name: 'the CI', projects: [repo.project, 'second'], write: true });
  const { stderr } = await lode(['token', 'create', '--project', repo.project, '--project', 'shop,bank']);
  expect(stderr.match(/No project.*/g)).toEqual(['No project has the id "shop,bank" yet.']);
  const plain = (await lode('token create')).stdout;
  expect(plain).toMatch(/^lode_\w+\n$/);
  expect(await json('token create --all-projects --project x', 2)).toMatchObject({ code: 'BAD_INPUT' });
  const { items } = await json('token list');
  const { project } = await json('scope');
  expect(items.find(({ id }) => plain.includes(id))).toMatchObject({ projects: [project], write: false });
  const stored = JSON.stringify([items, await app.cypher('MATCH (t:Token) RETURN properties(t)')]);
  expect(stored).toContain(made.id);
  expect(stored).not.toContain(made.token.split('_')[2]);

  const env = { LODE_TOKEN: made.token };
  expect(await json('projects', 0, { env })).toMatchObject({ total: 1 });
  expect(await json('token list', 1, { env })).toMatchObject({ code: 'FORBIDDEN' });
  await json(['token', 'revoke', made.token]);
  expect(await json('projects', 3, { env })).toMatchObject({ code: 'UNAUTHENTICATED' });
  expect(await json(['token', 'revoke', made.id], 1)).toMatchObject({ code: 'NOT_FOUND' });

  const { id, api } = await app.guest([repo.project]);
  const stream = api.subscribe('subscription { events(after: 0) { number } }', {}, {});
  expect((await stream.next()).value).toEqual({ events: { number: 1 } });
  await json(['token', 'revoke', id]);
  expect((await stream.next()).done).toBe(true);
});

test('only page shells and health checks answer without a token', async () => {
  const html = { accept: 'text/html' };
  for (const route of ['/health', '/ready', '/graphql', '/ui/', '/ui/explorer?symbol=x'])
    expect(await status(route, html), route).toBe(200);
  expect(await send('/', html)).toMatchObject({ status: 302, headers: { location: '/ui/' } });
  expect((await send(QUERY, html)).body.slice(0, 20)).toMatch(/<!DOCTYPE html>/i);
  for (const route of [QUERY, '/metrics', '/export', '/backup', '/mcp', '/projects/a/ingest/b', '/other'])
    expect(await status(route), route).toBe(401);
  for (const route of ['/ticket', '/sign-in', '/stop', '/restore']) expect(await status(route, {}, 'POST')).toBe(401);
  expect((await send('/ui/assets/..%2F..%2F..%2Fpackage.json')).body).not.toContain('dependencies');
});

test.each([
  ['/graphql', 'wrong', 401],
  ['/graphql', app.token, 413],
  ['/mcp', app.token, 413],
])('a client that reads only once it has sent its body still gets the refusal (%#)', async (route, token, status) => {
  // More than the system's buffers hold.
  const body = Buffer.alloc(2 ** 25, ' ');
  const { hostname: host, port } = new URL(app.url());
  const socket = net.connect({ host, port: Number(port), allowHalfOpen: true }).on('error', () => {});
  const head = [
    `POST ${route} HTTP/1.1`,
    'host: localhost',
    'connection: close',
    `authorization: Bearer ${token}`,
    'accept: application/json, text/event-stream',
    'content-type: application/json',
    `content-length: ${body.length}`,
  ];
  socket.write(`${head.join('\r\n')}\r\n\r\n`);
  await promisify(socket.write).call(socket, body);
  expect(await text(socket)).toMatch(`HTTP/1.1 ${status}`);
});

test('a ticket signs in once, and is no token', async () => {
  const { url } = await useLocalCli(process.cwd(), settingsFor(app)).json('ui');
  const [, ticket] = url.split('#ticket=');
  expect(await status(QUERY, bearer(ticket))).toBe(401);
  expect(JSON.parse((await send('/sign-in', bearer(ticket), 'POST')).body)).toEqual({ data: { token: app.token } });
  expect(await status('/sign-in', bearer(ticket), 'POST')).toBe(401);
});

test.each([
  [{ host: 'localhost:1' }, 200],
  [{ host: '192.0.2.1' }, 200],
  [{ host: '[2001:db8::1]:80' }, 200],
  [{ host: 'LODE.example.invalid' }, 200],
  [{ host: 'other.invalid' }, 200],
  [{ host: 'rebound.invalid' }, 403],
  [{ host: 'localhost.rebound.invalid' }, 403],
  [{ origin: 'https://lode.example.invalid' }, 200],
  [{ origin: 'http://localhost:3000' }, 200],
  [{ origin: 'http://localhost:3000', host: 'other.invalid' }, 403],
  [{ origin: 'https://elsewhere.invalid' }, 403],
  [{ origin: 'http://charts.invalid' }, 403],
  [{ origin: 'null' }, 403],
])('%j gets %i', async (headers, expected) => {
  const answer = await send(QUERY, { ...bearer(app.token), ...headers });
  expect([answer.status, answer.headers['access-control-allow-origin']]).toEqual([expected, undefined]);
});

test('an allowed origin passes its preflight, and may read the answer', async () => {
  const origin = 'https://charts.invalid';
  const headers = { 'access-control-allow-origin': origin };
  expect(await send(QUERY, { origin, 'access-control-request-headers': 'authorization' }, 'OPTIONS')).toMatchObject({
    status: 204,
    headers: { ...headers, 'access-control-allow-headers': 'authorization' },
  });
  expect(await send(QUERY, { origin, ...bearer(app.token) })).toMatchObject({ status: 200, headers });
});

test('each token has a rate of its own and the local one none, and the log and the metrics tell', async () => {
  const [busy, calm] = [await app.guest(null), await app.guest(null)];
  const burst = (token) => Promise.all(Array.from({ length: 45 }, () => send(QUERY, bearer(token))));
  const refused = (await burst(busy.token)).filter((each) => each.status !== 200);
  expect(refused[0]).toMatchObject({ status: 429, headers: { 'retry-after': expect.stringMatching(/^\d+$/) } });
  expect(refused.length).toBeLessThanOrEqual(25);
  expect((await burst(app.token)).every((each) => each.status === 200)).toBe(true);
  expect((await burst('wrong')).map((each) => each.status)).toContain(429);

  const { body } = await send('/metrics', bearer(calm.token));
  expect(body).toMatch(/^lode_ready 1$/m);
  expect(body).toMatch(/^lode_http_requests_total\{route="\/graphql",status="429"\} \d+$/m);
  expect(body).toMatch(/^lode_http_request_duration_seconds_bucket\{.*route="\/graphql"/m);
  expect(app.requests).toContainEqual(expect.objectContaining({ path: '/graphql', status: 429, token: busy.id }));
  expect(JSON.stringify(app.requests)).not.toContain(busy.token);
});

test('--host listens there and on loopback, and a wrong setting names itself', async () => {
  const listeners = new Listeners();
  onTestFinished(() => listeners.close());
  const handle = (request, response) => response.end(request.socket.localAddress);
  const at = async (address) => (await fetch(`http://${address}`)).text();
  await expect(at(`127.0.0.2:${await listeners.open(handle, {})}`)).rejects.toThrow();
  const port = await listeners.open(handle, { host: '127.0.0.2' });
  expect([await at(`127.0.0.1:${port}`), await at(`127.0.0.2:${port}`)]).toEqual(['127.0.0.1', '127.0.0.2']);
  await expect(listeners.open(handle, { host: '192.0.2.1' })).rejects.toThrow('not an address of this machine');
  expect(() => guardSettings({ LODE_RATE_LIMIT: 'fast' })).toThrow('LODE_RATE_LIMIT');
  expect(() => guardSettings({ LODE_ALLOWED_HOSTS: '*' })).toThrow('LODE_ALLOWED_HOSTS');
});
