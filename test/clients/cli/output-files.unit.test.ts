import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { replaceFiles } from '../../../src/core/host/replace-files.ts';
import { useLocalCli } from '../../support/cli.ts';
import { scratchFolder } from '../../support/repository.ts';

const OBSERVATIONS = { data: { observations: { truncated: false, items: [{ id: 'a', about: [] }] } } };
const COMMANDS = [
  ['backup', 'bytes'],
  ['export', 'bytes'],
  ['observations export', '{"id":"a","about":[]}\n'],
];

/** A command line in an empty folder, with a stand-in for the service. `send` answers a download. */
async function withService(send = (response) => response.end('bytes')) {
  const server = http.createServer(({ url }, response) => {
    if (url === '/graphql') response.end(JSON.stringify(OBSERVATIONS));
    else send(response.setHeader('lode-snapshot', '{"gaps":[]}'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const folder = scratchFolder();
  const env = { LODE_URL: `http://127.0.0.1:${server.address().port}`, LODE_TOKEN: 'token' };
  return { ...useLocalCli(folder, env), folder, out: path.join(folder, 'out') };
}

test.skipIf(process.platform === 'win32').each(COMMANDS)('`%s` writes into a pipe', async (command, text) => {
  const { json, out } = await withService();
  execFileSync('mkfifo', [out]);
  const reader = fs.openSync(out, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  onTestFinished(() => fs.closeSync(reader));
  await json(`${command} -o out`);
  expect([fs.statSync(out).isFIFO(), fs.readFileSync(reader, 'utf8')]).toEqual([true, text]);
});

test.skipIf(process.platform === 'win32').each(COMMANDS)('`%s` keeps a link and a mode', async (command, text) => {
  const { json, folder, out } = await withService();
  const target = path.join(folder, 'target');
  fs.symlinkSync('target', out);
  await json(`${command} -o out`);
  expect(fs.readFileSync(target, 'utf8')).toBe(text);
  fs.chmodSync(target, 0o600);
  await json(`${command} -o out`);
  expect([fs.lstatSync(out).isSymbolicLink(), fs.statSync(target).mode & 0o777]).toEqual([true, 0o600]);
});

test.each(['backup', 'export'])('`%s` says that the service broke off, and keeps the old file', async (command) => {
  const { json, folder, out } = await withService((response) => response.write('by', () => response.destroy()));
  fs.writeFileSync(out, 'old');
  expect((await json(`${command} -o out`, 3)).error).toContain('The service broke off');
  expect([fs.readdirSync(folder), fs.readFileSync(out, 'utf8')]).toEqual([['out'], 'old']);
});

test.skipIf(process.platform === 'win32')('a file that is replaced whole may not be a pipe', () => {
  const pipe = path.join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  expect(() => replaceFiles(new Map([[pipe, 'text']]))).toThrow('it is a pipe or a device');
  expect(fs.statSync(pipe).isFIFO()).toBe(true);
});

test.skipIf(process.platform === 'win32').each(COMMANDS)('`%s` keeps a mode that the umask cuts', async (command) => {
  const { json, out } = await withService();
  fs.writeFileSync(out, 'old');
  fs.chmodSync(out, 0o666);
  await json(`${command} -o out`);
  expect(fs.statSync(out).mode & 0o777).toBe(0o666);
});

test.each(COMMANDS)('`%s` makes no file of a path that ends as a folder does', async (command) => {
  const { json, folder } = await withService();
  expect((await json(`${command} -o out/`, 2)).error).toBe('out/ is a folder. Name the file to write.');
  expect(fs.readdirSync(folder)).toEqual([]);
});

test.each(COMMANDS)('`%s` says that it cannot write below a file', async (command) => {
  const { json, out } = await withService();
  fs.writeFileSync(out, 'old');
  expect((await json(`${command} -o out/new`, 2)).error).toContain('Cannot write out/new');
});
