import { GRACE_SECONDS } from '../../core/host/guarded.ts';
import { lodeHome } from '../../core/host/home.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { isRunning, terminate, waitUntil } from '../../core/host/processes.ts';
import { readRecord, serviceLock, urlOf } from '../../server/process/record.ts';
import { localToken } from '../../server/process/token.ts';
import { stopLeftoverJvm } from '../../store/neo4j/leftover.ts';
import { request } from '../shared/request.ts';
import { askHealth } from './health.ts';

/** Time for the service to close its app and then stop Neo4j. */
const ORDERLY_STOP_MS = (GRACE_SECONDS + 20) * 1000;

/** Returns once this home's service and database are gone, whatever state they were in. True if a service ran. */
export async function stopService(env: NodeJS.ProcessEnv = process.env): Promise<boolean> {
  const home = lodeHome(env);
  const service = lockHolder(serviceLock(home));
  if (service) {
    const released = () => lockHolder(serviceLock(home))?.pid !== service.pid;
    if ((await askToStop(env)) && (await waitUntil(released, ORDERLY_STOP_MS))) {
      // Its work is done. The process normally exits now, unless it is a program that only embeds the service.
      await waitUntil(() => !isRunning(service), 2000);
    } else {
      await terminate(service, 3000);
    }
  }
  await stopLeftoverJvm(home);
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
