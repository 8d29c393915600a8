import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LodeError } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { withHandover } from '../../server/process/handover.ts';
import { prepareHome } from '../../server/process/home.ts';
import { databaseChoice, readRecord, type ServiceRecord, serviceLock } from '../../server/process/record.ts';
import { askHealth } from './health.ts';
import { launch } from './launch.ts';
import { isOutdated } from './outdated.ts';
import { retire } from './retire.ts';
import { checkLoopback, cutOff, isCutOff } from './sandbox.ts';

const POLL_MS = 25;
const SILENCE_LIMIT_MS = 60_000;
const SILENCE_TOLD_MS = 5000;
/** A round that took longer than this was interrupted, as by a sleep, and the rest of its time is no silence. */
const MAX_ROUND_MS = 8000;
/** A launch is repeated when it loses the lock to a service that then ends. */
const MAX_LAUNCHES = 3;

/**
 * Waits until the home's service is ready, launches one if there is none, and replaces one that is outdated. Racing clients
 * may each launch a process: one takes the lock and the rest exit at once. `before` is the record as the caller first saw it.
 */
export async function awaitService(
  before: ServiceRecord | null,
  ownEnv: NodeJS.ProcessEnv,
  onProgress: (message: string) => void,
  meanwhile: (starting: ServiceRecord) => Promise<boolean>,
): Promise<ServiceRecord> {
  const home = lodeHome(ownEnv);
  const log = path.join(home, 'logs', 'service.log');
  let env = ownEnv;
  let child: ChildProcess | undefined;
  let launches = 0;
  let followed: string | undefined;
  let mayReplace = true;
  let phase: string | undefined;
  let silenceMs = 0;
  const report = (next: string): void => {
    if (next !== phase) onProgress(next);
    phase = next;
  };

  for (; ; await sleep(POLL_MS)) {
    const asked = performance.now();
    const record = readRecord(home);
    const health = await askHealth(record, true);
    if (record && health) {
      silenceMs = 0;
      if (health.state === 'starting' && followed !== health.instance) {
        followed = health.instance;
        if (!isOutdated(record) && (await meanwhile(record))) return record;
      }
      if (health.state !== 'ready') report(health.phase);
      // Read again, for what the service added as it became ready.
      else if (!mayReplace || !isOutdated(record)) return readRecord(home) ?? record;
      else {
        [mayReplace, followed] = [false, undefined];
        if (await retire(record, env)) report('Replacing the service, as Lodegraph has been updated');
      }
      continue;
    }

    const pid = lockHolder(serviceLock(home))?.pid ?? (child && isAlive(child) ? child.pid : undefined);
    if (pid) {
      if (await isCutOff(home)) throw cutOff();
      silenceMs += POLL_MS + Math.min(performance.now() - asked, MAX_ROUND_MS);
      if (silenceMs > SILENCE_TOLD_MS) report('Waiting for the service to answer');
      if (silenceMs < SILENCE_LIMIT_MS) continue;
      throw new LodeError(
        'UNAVAILABLE',
        `The service (pid ${pid}) does not answer. Run \`lode stop\`. Its log is ${log}`,
      );
    }

    // This comes first, as a service that met a full disk could record its failure nowhere.
    prepareHome(home);
    const last = readRecord(home);
    if (last?.handover) env = withHandover(ownEnv, last.handover);
    else if (last && last.database?.fingerprint === databaseChoice(env)?.fingerprint) {
      const failedBefore = before?.failure && before.instance === last.instance;
      if (last.failure && !failedBefore)
        throw new LodeError(last.failure.code, last.failure.message, last.failure.details);
      if (last.instance === followed) throw diedStarting(log);
    }
    if (++launches > MAX_LAUNCHES) throw diedStarting(log);
    await checkLoopback();
    child = launch(home, env);
    silenceMs = 0;
  }
}

function isAlive(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function diedStarting(log: string): LodeError {
  return new LodeError('UNAVAILABLE', `The service died while starting. Try again, or see its log: ${log}`);
}
