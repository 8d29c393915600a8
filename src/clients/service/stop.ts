import { setTimeout as sleep } from 'node:timers/promises';
import { GRACE_SECONDS } from '../../core/host/guarded.ts';
import { lodeHome } from '../../core/host/home.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { isRunning, terminate, waitUntil } from '../../core/host/processes.ts';
import { readRecord, serviceLock, urlOf, writeRecord } from '../../server/process/record.ts';
import { localToken } from '../../server/process/token.ts';
import { stopLeftoverJvm } from '../../store/neo4j/leftover.ts';
import { request } from '../shared/request.ts';
import { askHealth } from './health.ts';
import { cutOff, isCutOff } from './sandbox.ts';

/** Time for the service to close its app and then stop Neo4j. */
const ORDERLY_STOP_MS = (GRACE_SECONDS + 20) * 1000;
/** A stop that is quicker than this needs no word. */
const QUIET_MS = 2000;

/**
 * Returns once this home's service and database are gone, whatever state they were in. True if a service ran.
 * `onProgress` hears what a slow stop waits for.
 */
export async function stopService(
  env: NodeJS.ProcessEnv = process.env,
  onProgress: (message: string) => void = () => {},
): Promise<boolean> {
  const home = lodeHome(env);
  const service = lockHolder(serviceLock(home));
  let step = 'Waiting for the service to answer';
  const telling = setInterval(() => onProgress(step), QUIET_MS);
  try {
    if (service) {
      if (await isCutOff(home)) throw cutOff();
      const isHeld = (): boolean => lockHolder(serviceLock(home))?.pid === service.pid;
      const deadline = (await askToStop(env)) ? performance.now() + ORDERLY_STOP_MS : 0;
      while (performance.now() < deadline && isHeld()) {
        step = (await askHealth(readRecord(home)))?.phase ?? step;
        await sleep(50);
      }
      // Once its work is done the process normally exits, unless it is a program that only embeds the service.
      if (!isHeld()) await waitUntil(() => !isRunning(service), 2000);
      else if (isRunning(service)) await terminate(service, 3000);
      else throw cutOff();
    }
    step = 'Stopping Neo4j';
    await stopLeftoverJvm(home);
  } finally {
    clearInterval(telling);
  }
  // After a stop, the next service takes the settings of the command that starts it.
  const record = readRecord(home);
  if (record?.handover) writeRecord(home, { ...record, handover: undefined });
  return service !== null;
}

/** A request comes before any signal, because on Windows every signal kills outright. */
async function askToStop(env: NodeJS.ProcessEnv): Promise<boolean> {
  const record = readRecord(lodeHome(env));
  if (!record || !(await askHealth(record))) return false;
  try {
    const { status } = await request(`${urlOf(record)}/stop`, { token: localToken(env), body: {}, timeoutMs: 5000 });
    return status === 202;
  } catch {
    return false;
  }
}
