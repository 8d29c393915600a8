import http from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Api } from '../../src/clients/shared/api.ts';
import { listen } from '../../src/core/host/network.ts';

/** A service that finishes no answer until it is told to. One that is alive still answers `/health`. */
async function slowService({ isAlive }) {
  const open: http.ServerResponse[] = [];
  const server = http.createServer((request, response) => {
    if (request.url === '/health' && isAlive) response.end('{}');
    else open.push(response);
    if (request.url === '/export') response.write('{');
  });
  const api = new Api({ url: `http://127.0.0.1:${await listen(server, 0)}`, token: 'abc', browserUrl: null });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => {
    vi.useRealTimers();
    server.close().closeAllConnections();
  });
  return { api, open };
}

test('a request and a download end once the service has been silent for a minute', async () => {
  const { api } = await slowService({ isAlive: false });
  const download = await api.download('/export', { project: 'shop', dataset: 'local' });
  const outcomes = Promise.all([api.ask('{ a }'), text(download)].map((each) => each.catch((error) => error)));
  await vi.advanceTimersByTimeAsync(60_000);
  const silent = { code: 'UNAVAILABLE', message: expect.stringContaining('has not answered for 60 s') };
  expect(await outcomes).toMatchObject([silent, silent]);
});

test('a request may take any time while the service is alive', async () => {
  const { api, open } = await slowService({ isAlive: true });
  const probe = vi.spyOn(api, 'probe');
  const answer = api.ask('{ a }');
  for (let seconds = 0; seconds < 300; seconds += 20) {
    await vi.advanceTimersByTimeAsync(20_000);
    await probe.mock.results.at(-1).value;
  }
  open[0].end('{"data":{"a":1}}');
  expect(await answer).toEqual({ a: 1 });
});
