import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lodeHome } from '../../core/host/home.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { commandLine, isRunning, type ProcessId } from '../../core/host/processes.ts';
import { databaseChoice, type ServiceRecord, serviceLock, urlOf } from '../../server/process/record.ts';
import { localToken } from '../../server/process/token.ts';
import { request } from '../shared/request.ts';

const TRIES = 8;
const PAUSE_MS = 250;
const TIMEOUT_MS = 10_000;
/** The script that clients launch, in any release's layout. `lode serve` runs another. */
const BACKGROUND_ENTRY = /[\\/]service[\\/]main\.js\s*"?$/;

/**
 * Asks an outdated service to stop and leave its settings for the next, and says whether it does. One that is at work
 * refuses, and a later command asks again.
 */
export async function retire(record: ServiceRecord, env: NodeJS.ProcessEnv): Promise<boolean> {
  const home = lodeHome(env);
  const holder = lockHolder(serviceLock(home));
  // A service that is started from a sandbox would be confined to it, and end with it.
  if (!holder || !isRunning(holder) || !isWritable(home)) return false;
  const post: Post = (route, body = {}) =>
    request(urlOf(record) + route, { token: localToken(env), body, timeoutMs: TIMEOUT_MS });
  const ask = record.release?.root
    ? async () => (await post(`/retire?instance=${record.instance}`)).status === 202
    : async () => (await mayStop(record, holder, env, post)) && (await post('/stop')).status === 202;
  try {
    for (let tries = 0; tries < TRIES; tries++, await sleep(PAUSE_MS)) if (await ask()) return true;
  } catch {
    // Another client has been quicker.
  }
  return false;
}

type Post = (route: string, body?: object) => Promise<{ status: number; body: { data?: { ingests?: unknown[] } } }>;

/** A service whose record names no folder has no `/retire`, so what that would check is checked from outside. */
async function mayStop(record: ServiceRecord, holder: ProcessId, env: NodeJS.ProcessEnv, post: Post): Promise<boolean> {
  if (record.database?.fingerprint !== databaseChoice(env)?.fingerprint) return false;
  if (!BACKGROUND_ENTRY.test(commandLine(holder))) return false;
  return !(await post('/graphql', { query: '{ ingests { project } }' })).body.data?.ingests?.length;
}

function isWritable(folder: string): boolean {
  try {
    fs.rmdirSync(fs.mkdtempSync(path.join(folder, 'probe-')));
    return true;
  } catch {
    return false;
  }
}
