import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { NEO4J_VERSION } from '../../../src/store/neo4j/download.ts';
import { install } from '../../../src/store/neo4j/install.ts';
import { fakeJava, script, tempFolder } from '../../support/processes.ts';

const JAVA = `#!/bin/sh\necho 'openjdk version "25.0.1"' >&2\n`;
const NEO4J_FILES = { 'neo4j/lib/neo4j.jar': 'jar', 'neo4j/web/neo4j-browser-1.zip': 'zip', 'neo4j/bin/neo4j': '' };
const NEO4J_ROUTE = `/neo4j-community-${NEO4J_VERSION}-unix.tar.gz`;

function tarOf(files) {
  const cwd = tempFolder();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text, { mode: 0o755 });
  }
  return create({ cwd, gzip: true, sync: true }, fs.readdirSync(cwd)).read();
}

const zipOf = (name) => zipSync({ [name]: [Buffer.from(JAVA), { os: 3, attrs: 0o100755 << 16 }] });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** A machine with no Java and no Maven, and a stand-in for both makers' hosts. A route gives bytes, or answers itself. */
async function bareMachine({ java = tarOf({ 'jre/bin/java': JAVA }), neo4j = tarOf(NEO4J_FILES) } = {}) {
  const routes = {
    [NEO4J_ROUTE]: neo4j,
    [`${NEO4J_ROUTE}.sha256`]: sha256(neo4j),
    '/releases/jre': java,
    '/releases/jre.sha256.txt': `${sha256(java)}  jre\n`,
  };
  const asked = [];
  const server = http.createServer(({ url }, response) => {
    asked.push(url);
    if (/^\/v3\/binary\/latest\/25\/ga\/[\w-]+\/\w+\/jre\/hotspot\/normal\/eclipse$/.test(url))
      response.writeHead(307, { location: '/releases/jre' }).end();
    else if (typeof routes[url] === 'function') routes[url](response);
    else response.writeHead(url in routes ? 200 : 404).end(routes[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  const mirror = `http://127.0.0.1:${server.address().port}`;
  const root = tempFolder();
  const [home, cache] = [`${root}/home`, `${root}/cache`];
  const env = { LODE_NEO4J_MIRROR: mirror, LODE_TEMURIN_MIRROR: `${mirror}/`, LODE_DOWNLOAD: 'on' };
  const run = (settings = {}, signal = new AbortController().signal) =>
    install({ home, cache, env: { ...env, ...settings }, settings: {}, onProgress() {}, signal }, [`${cache}/java`]);
  const entriesOf = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);
  const cached = () => entriesOf(cache).filter((name) => name !== 'java' || entriesOf(`${cache}/java`).length > 0);
  return { root, home, cache, env, mirror, routes, neo4j, asked, run, cached };
}

const unavailable = (pattern) => ({ code: 'UNAVAILABLE', message: expect.stringMatching(pattern) });

test.each([
  ['Linux', () => tarOf({ 'jre/bin/java': JAVA })],
  ['macOS', () => tarOf({ 'jre/Contents/Home/bin/java': JAVA })],
  ['Windows', () => zipOf('jre/bin/java')],
])('a Java packed as for %s and Neo4j are downloaded, and used from then on without asking', async (_, pack) => {
  const { run, asked, cache, cached } = await bareMachine({ java: pack() });
  const installed = await run();
  expect(installed.java).toMatchObject({ version: 25, program: expect.stringContaining(`${cache}/java/temurin-25-`) });
  expect(fs.readdirSync(installed.jars)).toEqual(['neo4j-browser-1.jar', 'neo4j.jar']);
  expect(cached()).toEqual(['java', `neo4j-${NEO4J_VERSION}`]);

  asked.length = 0;
  expect(await run({ LODE_DOWNLOAD: undefined })).toEqual(installed);
  expect(asked).toEqual([]);
});

test.each([undefined, 'off'])(
  'with LODE_DOWNLOAD %s nothing is asked for, and the error makes the offer',
  async (value) => {
    const { run, asked, cached } = await bareMachine();
    await expect(run({ LODE_DOWNLOAD: value })).rejects.toMatchObject({
      ...unavailable(/Java 21.*\nMaven.*\n.*LODE_DOWNLOAD=on.*Temurin 25 from http:\/\/127.* and Neo4j/),
      details: { canDownload: true },
    });
    expect([asked, cached()]).toEqual([[], []]);
  },
);

test('what the machine has is not downloaded, and a bad LODE_JAVA is not passed over', async () => {
  const { run, asked, root } = await bareMachine();
  await expect(run({ LODE_JAVA: fakeJava(`${root}/old`, '17') })).rejects.toMatchObject(unavailable(/only Java 17/));
  script(root, 'tools/mvn', 'mkdir lib; touch lib/from-maven.jar');
  const { jars } = await run({ LODE_JAVA: fakeJava(`${root}/new`, '21'), PATH: `${root}/tools` });
  expect([fs.readdirSync(jars), asked]).toEqual([['from-maven.jar'], []]);
});

const cutOff = (bytes) => (response) =>
  response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 50), () => response.destroy());

test.each([
  ['a wrong checksum', '.sha256', () => '0'.repeat(64), /SHA-256 \w{64} in place of the published 0{64}/],
  ['a page in place of the checksum', '.sha256', () => '<html>Sign in', /holds no checksum/],
  ['a cut-off download', '', cutOff, /could not be downloaded \(the connection broke\)/],
  ['a download that only seems whole', '', (bytes) => bytes.subarray(0, 50), /in place of the published/],
  ['a refusal by the host', '', () => (response) => response.writeHead(403).end(), /HTTP 403.*LODE_NEO4J_MIRROR/],
])('%s is named and leaves nothing, so the next start succeeds', async (_, suffix, answer, message) => {
  const { run, routes, neo4j, cached } = await bareMachine();
  const good = { ...routes };
  routes[NEO4J_ROUTE + suffix] = answer(neo4j);
  await expect(run()).rejects.toMatchObject(unavailable(message));
  expect(cached()).toEqual(['java']);
  Object.assign(routes, good);
  expect(fs.readdirSync((await run()).jars)).toContain('neo4j.jar');
});

test.each([
  ['is no archive', () => Buffer.alloc(2000, 'x'), /could not be unpacked/],
  ['has a path that leads out', () => zipOf('jre/../../../java'), /could not be unpacked/],
  ['does not run', () => tarOf({ 'jre/bin/java': '#!/bin/sh\nexit 1' }), /does not run/],
])('a Java that %s is not kept', async (_, pack, message) => {
  const { run, cached } = await bareMachine({ java: pack() });
  await expect(run()).rejects.toMatchObject(unavailable(message));
  expect(cached()).toEqual([]);
});

test('an interruption leaves nothing', async () => {
  const { run, routes, cached } = await bareMachine();
  const interrupt = new AbortController();
  routes['/releases/jre'] = (response) => response.write('a start', () => interrupt.abort(new Error('Interrupted')));
  await expect(run({}, interrupt.signal)).rejects.toThrow(/^Interrupted$/);
  expect(cached()).toEqual([]);
});

// util-linux's `script` lends the command a terminal.
const hasTerminal = spawnSync('script', ['--version']).status === 0;

test.skipIf(!hasTerminal).each([
  ['y', [`neo4j-${NEO4J_VERSION}`], 'died while starting: error: this Java is a stand-in'],
  ['n', [], 'set LODE_DOWNLOAD=on'],
])('on a terminal it asks, and takes "%s"', async (answer, kept, ending) => {
  const { root, home, cache, env, cached } = await bareMachine();
  const bin = fileURLToPath(new URL('../../../bin/lode.js', import.meta.url));
  const terminal = spawn('script', ['-qec', 'PATH= "$NODE" "$BIN" projects', '/dev/null'], {
    env: {
      ...env,
      LODE_DOWNLOAD: '',
      LODE_HOME: home,
      LODE_CACHE: cache,
      LODE_JAVA: fakeJava(`${root}/jdk`, '21', 'echo "error: this Java is a stand-in"; exit 1'),
      PATH: process.env.PATH,
      NODE: process.execPath,
      BIN: bin,
    },
  });
  let shown = '';
  terminal.stdout.on('data', (text) => {
    if (!shown.includes('[y/N]') && (shown + text).includes('[y/N]')) terminal.stdin.write(`${answer}\n`);
    shown += text;
  });
  await once(terminal, 'close');
  expect(shown).toContain(`Download Neo4j ${NEO4J_VERSION} from ${env.LODE_NEO4J_MIRROR} into`);
  expect(shown).toContain(ending);
  expect(cached()).toEqual(kept);
});
