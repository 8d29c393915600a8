import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { spawnGuarded } from '../../src/core/host/guarded.ts';
import { lockHolder, tryLock, withLock } from '../../src/core/host/lock.ts';
import { appendLog } from '../../src/core/host/log.ts';
import { identify, isRunning } from '../../src/core/host/processes.ts';
import { stopLeftoverJvm } from '../../src/store/neo4j/leftover.ts';
import { built, tempFolder } from '../support/processes.ts';

/** Runs a script that stays alive, and returns it with the first thing it prints. */
async function resident(code) {
  const child = spawn(process.execPath, ['--input-type=module', '-e', `${code}; process.stdin.resume()`]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const [output] = await once(child.stdout, 'data');
  return { child, said: String(output).trim() };
}

test("of many contenders for a killed holder's lock, one wins", async () => {
  const lock = `${tempFolder()}/lock`;
  const contend = () =>
    resident(`import { tryLock } from ${built('core/host/lock.js')};
      console.log(tryLock(${JSON.stringify(lock)}) ? 'won' : 'lost')`);

  const { child } = await contend();
  expect(tryLock(lock)).toBeNull();
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(lockHolder(lock)).toBeNull();

  const winners = (await Promise.all(Array.from({ length: 6 }, contend))).filter(({ said }) => said === 'won');
  expect(winners.map(({ child }) => child.pid)).toEqual([lockHolder(lock).pid]);
});

test('a lock that a dead thread held is free, though its process lives', async () => {
  const lock = `${tempFolder()}/lock`;
  const code = `import(${built('core/host/lock.js')}).then(({ tryLock }) => tryLock(${JSON.stringify(lock)}))`;
  await once(new Worker(code, { eval: true, execArgv: [] }), 'exit');
  expect([fs.readdirSync(lock).length, lockHolder(lock)]).toEqual([1, null]);
});

test('a wait for a lock ends if its holder is suspended', async () => {
  const lock = `${tempFolder()}/lock`;
  const { child } = await resident(`import { tryLock } from ${built('core/host/lock.js')};
    console.log(tryLock(${JSON.stringify(lock)}).isHeld())`);
  child.kill('SIGSTOP');
  const control = { signal: new AbortController().signal, onStep() {} };
  await expect(withLock(lock, 'Waiting', control, async () => {})).rejects.toMatchObject({
    code: 'BUSY',
    message: expect.stringContaining(`(${child.pid}) is suspended`),
  });
});

test("a program's end is noticed although a daemon of its own keeps its output open", async () => {
  const code = `const daemon = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    console.log(daemon.pid);
    daemon.unref();`;
  const onLine = (pid) => onTestFinished(() => void process.kill(Number(pid)));
  const { exited } = spawnGuarded(process.execPath, ['-e', code], { cwd: '.', env: process.env, onLine });
  expect(await exited).toEqual({ code: 0, signal: null });
});

test('a leftover is stopped, but not a stranger that has its pid', async () => {
  const home = tempFolder();
  const { child } = await resident('console.log("up")');
  const running = identify(child.pid);
  const earlier = { pid: child.pid, started: 'earlier' };
  const record = (jvm) => fs.writeFileSync(`${home}/neo4j/process.json`, JSON.stringify({ jvm, owner: earlier }));
  fs.mkdirSync(`${home}/neo4j`);

  record(earlier);
  await stopLeftoverJvm(home);
  expect(isRunning(running)).toBe(true);

  record(running);
  await stopLeftoverJvm(home);
  expect(isRunning(running)).toBe(false);
});

test('a log stays bounded', () => {
  const folder = tempFolder();
  const megabyte = 'x'.repeat(2 ** 20);
  for (let i = 0; i < 20; i++) appendLog(`${folder}/a.log`, megabyte);
  expect(fs.readdirSync(folder)).toEqual(['a.log', 'a.log.1']);
  for (const name of ['a.log', 'a.log.1']) expect(fs.statSync(`${folder}/${name}`).size).toBeLessThan(7 * 2 ** 20);
});
