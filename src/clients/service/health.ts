import { type Health, type ServiceRecord, urlOf } from '../../server/process/record.ts';
import { request } from '../shared/request.ts';

/** Asks the recorded service how it is. Null if it does not answer, or if something else does. */
export async function askHealth(record: ServiceRecord | null): Promise<Health | null> {
  if (!record?.port) return null;
  const reply = await request<Health | null>(`${urlOf(record)}/health`, { timeoutMs: 5000 }).catch(() => null);
  return reply?.body?.instance === record.instance ? reply.body : null;
}
