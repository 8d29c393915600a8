import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { open, request } from '../../src/clients/shared/request.ts';
import { useLocalCli } from '../support/cli.ts';
import { serve } from '../support/endpoint.ts';
import { useProxy } from '../support/proxy.ts';
import { scratchFolder } from '../support/repository.ts';

const { lode } = useLocalCli(scratchFolder());

/** A service that repeats what it is sent. Its `/watch` stays open until `cut`. */
async function behindProxy() {
  let cut = () => {};
  const service = await serve(async (incoming, response) => {
    const { url, method, headers } = incoming;
    cut = url === '/watch' ? () => response.destroy() : cut;
    if (url === '/watch') response.write('open');
    else response.end(JSON.stringify([method, headers.host, headers.authorization, await text(incoming)]));
  });
  onTestFinished(service.close);
  return { ...(await useProxy(service.url)), direct: service.url, cut: () => cut() };
}

test('questions, uploads and open streams go through the proxy, and the local service is asked directly', async () => {
  const { asked, direct, cut } = await behindProxy();
  const watch = await open('http://lode.test/watch', {});
  expect(await request('http://lode.test/graphql', { token: 't', body: { a: 1 } })).toEqual({
    status: 200,
    body: ['POST', 'lode.test', 'Bearer t', '{"a":1}'],
  });
  expect((await request('http://lode.test/up', { upload: Readable.from(['a', 'b']) })).body.at(-1)).toBe('ab');
  await request(`${direct}/health`);
  expect(asked).toEqual(['GET http://lode.test/watch', 'POST http://lode.test/graphql', 'POST http://lode.test/up']);
  cut();
  await expect(text(watch)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('a stream ends with its signal', async () => {
  await behindProxy();
  const ending = new AbortController();
  const watch = await open('http://lode.test/watch', { signal: ending.signal });
  ending.abort();
  await expect(text(watch)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('a command names the proxy that refused it', async () => {
  const { url } = await behindProxy();
  const env = { LODE_URL: 'https://lode.test', LODE_TOKEN: 't', https_proxy: url };
  const { stderr } = await lode('projects', { env });
  expect(stderr).toMatch(new RegExp(`https://lode.test is out of reach through the proxy ${url} .*403`));
});
