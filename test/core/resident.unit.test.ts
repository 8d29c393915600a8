import { execFileSync } from 'node:child_process';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Machine } from '../../src/extract/indexers/machine.ts';
import { scratchFolder } from '../support/repository.ts';

/** Answers with its pid, and can be told to fail, to hang, or to end at the second question. */
const PROGRAM = `
  let count = 0;
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    if (line === 'fail') { console.error('error: no good'); process.exit(1); }
    if (line === 'end' && count > 0) process.exit(0);
    count++;
    if (line !== 'hang') console.log(process.pid);
  });`;

beforeEach(() => void vi.stubEnv('LODE_HOME', scratchFolder()));
afterEach(() => void vi.unstubAllEnvs());

function open(signal = new AbortController().signal) {
  const machine = new Machine({ name: 'echo', errors: /^error/ }, [], { signal, onStep() {} }, false);
  const resident = machine.resident(process.execPath, ['-e', PROGRAM]);
  onTestFinished(() => resident.close());
  return { resident, ask: (line) => machine.exchange(resident, line) };
}

test('a resident program stays, is started again once, and says why it fails', async () => {
  const { ask } = open();
  const first = await ask('a');
  expect(await ask('b')).toBe(first);
  expect(await ask('end')).not.toBe(first);
  await expect(ask('fail')).rejects.toThrow('error: no good');
});

test('it is ended when its time is up, or its task is called off', async () => {
  const control = new AbortController();
  const { ask, resident } = open(control.signal);
  const asked = ask('hang');
  control.abort(new Error('called off'));
  await expect(asked).rejects.toThrow('called off');
  expect(resident.isRunning).toBe(false);
  vi.stubEnv('LODE_INDEXER_TIMEOUT', '1');
  await expect(open().ask('hang')).rejects.toThrow('stopped after 1 s');
});

test('it keeps no process alive', () => {
  const script = `
    import { Resident } from '${new URL('../../dist/core/host/resident.js', import.meta.url)}';
    console.log(await new Resident(process.execPath, ['-e', ${JSON.stringify(PROGRAM)}], {}).ask('a', () => {}));`;
  expect(
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8', timeout: 60_000 }),
  ).toMatch(/^\d+\n$/);
});
