import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { joinParts } from '../../src/core/graph/parts.ts';
import { cpuSeconds, identify, isRunning } from '../../src/core/host/processes.ts';
import { isCompilerStalled, SHARED, Watchdog } from '../../src/extract/watchdog.ts';
import { CompilerPool } from '../../src/ingest/compiler-pool.ts';
import { readTree } from '../../src/workspace/files/tree.ts';
import { times } from '../support/random.ts';
import { repository } from '../support/repository.ts';

const patiently = { timeout: 120_000, interval: 20 };
const TSCONFIG = { 'tsconfig.json': { compilerOptions: { lib: ['es5'] } } };

function compilersOf({ root }) {
  const children = execFileSync('ps', ['-ww', '-o', 'pid,args', '--ppid', String(process.pid)], { encoding: 'utf8' });
  return children.split('\n').flatMap((line) => (line.includes(root) ? identify(Number.parseInt(line, 10)) : []));
}

/** Less the random id of its state. */
const unpacked = (summary) => ({
  ...summary,
  incrementalState: JSON.parse(String(gunzipSync(summary.incrementalState))).slice(0, 2),
});

/** Extracts folders in one pool. A run after an edit follows on from the last one, as in the service. */
function usePool() {
  const pool = new CompilerPool();
  onTestFinished(() => pool.close());
  return async ({ root }, { since = undefined, onFile = () => {} } = {}) => {
    const [files, steps] = [[], []];
    const take = async ({ path, digest, parts }) => {
      files.push({ path, digest, names: joinParts(parts).nodes.map(({ name }) => name) });
      onFile();
    };
    const request = { source: { tree: await readTree(root), since }, known: new Map() };
    return { summary: await pool.extract(request, take, (step) => steps.push(step)), files, steps };
  };
}

/** The watchdog's seconds pass only as the test says. */
function useClock() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  return (seconds) => void vi.advanceTimersByTime(seconds * 1000);
}

/** Lets the watchdog's time race. A compiler that is at work gets a moment to show that. */
async function passUntil(pass, condition) {
  while (!condition()) {
    await sleep(100);
    pass(5);
  }
}

/** A thread that has begun to run `code`. */
async function thread(code) {
  const worker = new Worker(
    `setImmediate(() => { require('node:worker_threads').parentPort.postMessage(0); ${code} })`,
    { eval: true, execArgv: [] },
  );
  onTestFinished(() => worker.terminate().then(() => {}));
  await once(worker, 'message');
  return worker;
}

test.each([
  ['that never yields is given up', 'for (;;);', 0, true],
  ['that waits for an indexer is not', 'setInterval(() => {}, 1000)', 0, false],
  ['that waits for the loader is not', 'for (;;);', -1, false],
])('a thread %s', async (_, code, backlog, isGivenUp) => {
  const [pass, worker] = [useClock(), await thread(code)];
  const idle = () => worker.performance.eventLoopUtilization().idle;
  if (code.startsWith('setInterval')) await expect.poll(idle, patiently).toBeGreaterThan(idle());
  const watchdog = new Watchdog(worker, Int32Array.of(backlog, 0, 0, 0));
  pass(1700);
  expect(watchdog.signal.aborted).toBe(false);
  pass(200);
  watchdog.stop();
  expect(watchdog.signal.aborted).toBe(isGivenUp);
});

describe.runIf(process.platform === 'linux')('a compiler', () => {
  test('that is killed in mid-run is replaced, and each file is given once, with the same graph', async () => {
    const extract = usePool();
    const source = (at) => `import { f${at + 1} } from './f${at + 1}'; export function f${at}() { f${at + 1}() }`;
    const repo = repository({ ...TSCONFIG, ...Object.fromEntries(times(500, (at) => [`f${at}.ts`, source(at)])) });
    const whole = await extract(repo);
    let isKilled = false;
    const onFile = () => {
      if (!isKilled) for (const { pid } of compilersOf(repo)) process.kill(pid, 'SIGKILL');
      isKilled = true;
    };
    const { files, summary, steps } = await extract(repo, { onFile });
    expect(steps).toEqual(['Restarting the compiler']);
    expect(files).toEqual(whole.files);
    expect(unpacked(summary)).toEqual(unpacked(whole.summary));
  });

  test('that is stopped is reported and replaced, while another folder keeps its own', async () => {
    const [extract, pass] = [usePool(), useClock()];
    const [repo, other] = [repository({ ...TSCONFIG, 'a.ts': '' }), repository({ ...TSCONFIG, 'a.ts': '' })];
    await extract(other);
    const { incrementalState } = (await extract(repo)).summary;
    const [stopped, kept] = [compilersOf(repo), compilersOf(other)];
    for (const { pid } of stopped) process.kill(pid, 'SIGSTOP');
    repo.write({ 'a.ts': 'export function added() {}' });

    const run = extract(repo, { since: { incrementalState, edited: new Map([['a.ts', '']]) } });
    await passUntil(pass, isCompilerStalled);
    pass(30);
    expect((await run).files).toMatchObject([{ names: ['a.ts', 'added'] }]);
    expect(isCompilerStalled()).toBe(false);
    await expect.poll(() => stopped.filter(isRunning), patiently).toEqual([]);
    expect([stopped.length, kept.filter(isRunning).length]).toEqual([2, 2]);
  });

  test('that hangs twice fails its own folder alone, as UNAVAILABLE', async () => {
    const [extract, pass] = [usePool(), useClock()];
    const other = repository({ ...TSCONFIG, 'a.ts': '' });
    await extract(other);
    const kept = compilersOf(other);
    const repo = repository({ ...TSCONFIG, '.gitignore': 'node_modules', 'a.ts': "import 'pipe'" });
    fs.mkdirSync(`${repo.root}/node_modules/pipe`, { recursive: true });
    execFileSync('mkfifo', [`${repo.root}/node_modules/pipe/index.d.ts`]);

    let failure: unknown;
    extract(repo).catch((error) => {
      failure = error;
    });
    await passUntil(pass, () => failure);
    expect(failure).toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining('died or hung twice'),
    });
    await extract(repository({ ...TSCONFIG, 'a.ts': '' }));
    expect(kept.filter(isRunning)).toHaveLength(2);
  });

  test('that is slow is left alone for as long as it works, up to its limit of CPU time', async () => {
    const pass = useClock();
    const child = spawn('/bin/sh', ['-c', 'while :; do :; done']);
    onTestFinished(() => void child.kill('SIGKILL'));
    const kill = vi.spyOn(process, 'kill');
    onTestFinished(() => kill.mockRestore());
    const shared = new Int32Array(4).fill(child.pid, SHARED.awaited, SHARED.awaited + 1);
    const worker = await thread('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)');
    const work = async (checks) => {
      for (let check = 0; check < checks && kill.mock.calls.length === 0; check++) {
        const before = cpuSeconds(child.pid);
        await expect.poll(() => cpuSeconds(child.pid), patiently).toBeGreaterThan(before);
        pass(5);
      }
    };
    const patient = new Watchdog(worker, shared);
    await work(20);
    patient.stop();
    expect(kill).not.toHaveBeenCalled();

    const strict = new Watchdog(worker, shared, undefined, 0.05);
    await work(20);
    strict.stop();
    expect(kill).toHaveBeenCalledWith(child.pid, 'SIGKILL');
  });
});
