import { lodeHome } from '../../core/host/home.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { type Health, readRecord, type ServiceRecord, serviceLock, urlOf } from '../../server/process/record.ts';
import { request } from '../shared/request.ts';

/** Asks the recorded service how it is. Null if it does not answer, or if something else does. One that `isWanted` stops as quickly as it can. */
export async function askHealth(record: ServiceRecord | null, isWanted = false): Promise<Health | null> {
  if (!record?.port) return null;
  const reply = await request<Health | null>(`${urlOf(record)}/health${isWanted ? '?wanted' : ''}`, {
    timeoutMs: 5000,
  }).catch(() => null);
  return reply?.body?.instance === record.instance ? reply.body : null;
}

/** Reports on this home's service, and starts and writes nothing. One that is starting or hung counts as running. */
export async function serviceStatus(env: NodeJS.ProcessEnv = process.env): Promise<ServiceStatus> {
  const home = lodeHome(env);
  const pid = lockHolder(serviceLock(home))?.pid ?? null;
  const record = readRecord(home);
  // For a moment after a service takes the lock, the record is still the last one's.
  const own = record?.pid === pid ? record : null;
  return { running: pid !== null, pid, url: own && urlOf(own), browserUrl: own?.browserUrl ?? null };
}

export interface ServiceStatus {
  running: boolean;
  pid: number | null;
  url: string | null;
  browserUrl: string | null;
}
