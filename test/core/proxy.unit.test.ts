import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { download } from '../../src/core/host/cache.ts';
import { javaEnv } from '../../src/core/host/java.ts';
import { proxyFor } from '../../src/core/host/proxy.ts';
import { fetchArchive } from '../../src/store/neo4j/archive.ts';
import { TEMURIN } from '../../src/store/neo4j/temurin.ts';
import { Requests } from '../../src/workspace/remote/crawl/requests.ts';
import { NEVER, open, unavailable } from '../query/embed/support.ts';
import { serve, startEndpoint } from '../support/endpoint.ts';
import { useProxy } from '../support/proxy.ts';
import { scratchFolder } from '../support/repository.ts';

const BOTH = { HTTPS_PROXY: 'http://secure:1', HTTP_PROXY: 'plain:2' };

async function site(handle) {
  const server = await serve(handle);
  onTestFinished(server.close);
  return server.url;
}

test.each([
  ['https://a.test', BOTH, 'secure:1'],
  ['http://a.test', BOTH, 'plain:2'],
  ['https://a.test', { HTTP_PROXY: 'plain:2' }, undefined],
  ['https://a.test', { ...BOTH, https_proxy: 'lower:3' }, 'lower:3'],
  ['https://a.test', { ...BOTH, https_proxy: '' }, 'secure:1'],
  ...['localhost', 'app.localhost', '127.0.0.2:7600', '[::1]'].map((host) => [`http://${host}`, BOTH, undefined]),
  ...['*', 'A.test', '.a.test', '*.a.test', 'b.test, x.a.test:443'].map((no) => [
    'https://x.a.test',
    { ...BOTH, no_proxy: no },
    undefined,
  ]),
  ...['.x', 'xa.test', 'a.test:80', '10.0.0.0/8'].map((no) => [
    'https://a.test',
    { ...BOTH, NO_PROXY: no },
    'secure:1',
  ]),
  ['http://198.51.100.7', { ...BOTH, NO_PROXY: 'x/y,198.51.100.0/24' }, undefined],
  ['http://198.51.101.7', { ...BOTH, NO_PROXY: '198.51.100.0/24,101.7' }, 'plain:2'],
  ['http://[2001:db8::7]:81', { ...BOTH, NO_PROXY: '[2001:db8:0::7]:81' }, undefined],
])('%s with %j goes through %s', (url, env, expected) => {
  expect(proxyFor(new URL(url), env)?.host).toBe(expected);
});

test("this machine's own addresses have no proxy, and a bad proxy is named without its value", () => {
  vi.spyOn(os, 'networkInterfaces').mockReturnValueOnce({ eth0: [{ address: '198.51.100.7' }] });
  expect(proxyFor(new URL('http://198.51.100.7:7600'), BOTH)).toBeUndefined();
  expect(() => proxyFor(new URL('https://a.test'), { HTTPS_PROXY: 'ftp://me:secret@b' })).toThrow(
    /^HTTPS_PROXY is not the address of a proxy, such as [^@]*$/,
  );
});

test('a download signs in to the proxy, and leaves it for a redirect to this machine', async () => {
  const near = await site((_, response) => response.end('bytes'));
  const far = await site((_, response) => response.writeHead(302, { location: near }).end());
  const { asked } = await useProxy(far, { login: 'me:secret' });
  const file = path.join(scratchFolder(), 'file');
  await download('http://mirror.test/file', file, { signal: NEVER });
  expect([fs.readFileSync(file, 'utf8'), asked]).toEqual(['bytes', ['GET http://mirror.test/file']]);
});

test('an embedding endpoint and a crawl go through it', async () => {
  const endpoint = await startEndpoint();
  onTestFinished(endpoint.close);
  const { asked, url } = await useProxy(endpoint.url);
  const embedder = await open({ ...endpoint.env, LODE_MODEL_URL: 'http://models.test/v1' });
  expect(await embedder.passages(['a', 'b'], NEVER)).toHaveLength(2);
  const requests = new Requests('http://docs.test', { rate: 1000, totalMs: 60_000, requestMs: 60_000 }, NEVER);
  expect(await requests.get(new URL('http://docs.test/'), { objection() {} })).toMatchObject({
    cause: `the server answered 404 through the proxy ${url}`,
  });
  expect([...new Set(asked)]).toEqual(['POST http://models.test/v1/embeddings', 'GET http://docs.test/']);
});

test('a refusal names the proxy and its status, and not its password', async () => {
  const { asked, url } = await useProxy(await site((_, response) => response.end()), { login: 'me:secret' });
  const cache = scratchFolder();
  const env = { LODE_DOWNLOAD: 'on', LODE_TEMURIN_MIRROR: 'https://java.test' };
  const messages = [
    await unavailable(open({ HF_ENDPOINT: 'https://hub.test' }, { cache })),
    await unavailable(open({ LODE_MODEL_URL: 'https://models.test/v1', LODE_MODEL: 'm' })),
    await unavailable(fetchArchive(TEMURIN, cache, { env, signal: NEVER, onProgress() {} })),
  ];
  for (const message of messages) expect(message).toMatch(new RegExp(`test\\S* through the proxy ${url} .*403`));
  expect(asked).toEqual(['CONNECT hub.test:443', 'CONNECT models.test:443', 'CONNECT java.test:443']);
  vi.stubEnv('http_proxy', url);
  expect(await unavailable(open({ HF_ENDPOINT: 'http://hub.test' }, { cache }))).toMatch(/through the proxy.*407/);
});

test("Java is given the proxies without their passwords, before the user's own options", () => {
  const env = {
    https_proxy: 'http://me:secret@proxy:3128',
    NO_PROXY: '.a.test,10.0.0.0/8',
    JAVA_TOOL_OPTIONS: '-Da=b',
  };
  expect(javaEnv(env).JAVA_TOOL_OPTIONS).toMatch(
    /^-Dhttps.proxyHost=proxy -Dhttps.proxyPort=3128 -Dhttp.nonProxyHosts=localhost\S*\|a.test\|\*.a.test [^@]* -Da=b$/,
  );
  expect(javaEnv({})).not.toHaveProperty('JAVA_TOOL_OPTIONS');
});
