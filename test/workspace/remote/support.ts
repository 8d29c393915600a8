import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { afterAll } from 'vitest';
import { repository, scratchFolder } from '../../support/repository.ts';

const servers: http.Server[] = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** A site on loopback. A page is its HTML, or a function that answers. `pages` may be changed while it runs. */
export async function site(pages) {
  const asked: string[] = [];
  const server = http.createServer((request, response) => {
    asked.push(request.url as string);
    const page = pages[request.url as string] ?? pages['*'] ?? answer(404);
    (typeof page === 'string' ? answer(200, { 'content-type': 'text/html' }, page) : page)(response, request);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { origin: `http://127.0.0.1:${port}`, port, pages, asked };
}

export function answer(status, headers = {}, body: string | Buffer = '') {
  return (response) => response.writeHead(status, headers).end(body);
}

export function page(title, ...links) {
  const nav = links.map((link) => `<a href="${link}">Go</a>`).join('');
  return `<nav>${nav}</nav><main><h1>${title}</h1><p>About ${title}.</p></main>`;
}

/** The variables that send git to `base` in place of github.com, with any other settings. */
export function gitHubAt(base, settings = {}) {
  const pairs = [
    ...['https://github.com/', 'git@github.com:', 'ssh://git@github.com/'].map((url) => [
      `url.${base}/.insteadOf`,
      url,
    ]),
    ...Object.entries(settings),
  ];
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(pairs.length)],
    ['GIT_CONFIG_GLOBAL', '/dev/null'],
    ['GIT_ALLOW_PROTOCOL', 'file:http'],
    ...pairs.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]),
  ]);
}

/** A folder that stands in for github.com. */
export function gitHub() {
  const folder = scratchFolder();
  function add(name, files) {
    const repo = repository(files);
    repo.commit();
    fs.mkdirSync(path.join(folder, path.dirname(name)), { recursive: true });
    fs.symlinkSync(repo.root, path.join(folder, `${name}.git`));
    return repo;
  }
  return { base: `file://${folder}`, add };
}

/** The files under a folder, less git's own. */
export function filesIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => !/(^|\/)\.git\//.test(file) && fs.statSync(path.join(folder, file)).isFile())
    .sort();
}
