import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { LodeError } from '../../core/errors.ts';
import { lodeCache, lodeHome } from '../../core/host/home.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { appendLog, logFile } from '../../core/host/log.ts';
import { packageFile, SERVICE_ENTRY } from '../../core/host/package.ts';
import { setting } from '../../core/settings.ts';
import { prepareHome } from '../../server/process/home.ts';
import { databaseChoice, readRecord, type ServiceRecord, serviceLock } from '../../server/process/record.ts';
import { makeRoom } from '../../store/neo4j/disk.ts';
import { askHealth } from './health.ts';

const SILENCE_LIMIT_MS = 60_000;
/** A launch is repeated when it loses the lock to a service that then ends. */
const MAX_LAUNCHES = 3;

/**
 * Waits until the home's service is ready, and launches one if there is none. Racing clients may each launch a
 * process: one takes the lock and the rest exit at once. `before` is the record as the caller first saw it.
 */
export async function awaitService(
  before: ServiceRecord | null,
  env: NodeJS.ProcessEnv,
  onProgress: (message: string) => void,
): Promise<ServiceRecord> {
  const home = lodeHome(env);
  prepareHome(home);
  const log = logFile(home, 'service');
  let child: ChildProcess | undefined;
  let launches = 0;
  let followed: string | undefined;
  let phase: string | undefined;
  let lastHeard = performance.now();

  for (; ; await sleep(50)) {
    const record = readRecord(home);
    const health = await askHealth(record);
    if (record && health) {
      // Read again, for what the service added as it became ready.
      if (health.state === 'ready') return readRecord(home) ?? record;
      if (health.state === 'starting') followed = health.instance;
      if (health.phase !== phase) onProgress(health.phase);
      phase = health.phase;
      lastHeard = performance.now();
      continue;
    }

    const pid = lockHolder(serviceLock(home))?.pid ?? (child && isAlive(child) ? child.pid : undefined);
    if (pid) {
      if (performance.now() - lastHeard < SILENCE_LIMIT_MS) continue;
      throw new LodeError(
        'UNAVAILABLE',
        `The service (pid ${pid}) does not answer. Run \`lode stop\`. Its log is ${log}`,
      );
    }

    // A service that met a full disk could record its failure nowhere.
    makeRoom(home);
    const last = readRecord(home);
    if (last && last.database?.fingerprint === databaseChoice(env)?.fingerprint) {
      const failedBefore = before?.failure && before.instance === last.instance;
      if (last.failure && !failedBefore)
        throw new LodeError(last.failure.code, last.failure.message, last.failure.details);
      if (last.instance === followed) throw diedStarting(log);
    }
    if (++launches > MAX_LAUNCHES) throw diedStarting(log);
    child = launch(home, log, env);
    lastHeard = performance.now();
  }
}

/** Named from the package's root, so that it is the built script whether this file is run from `dist` or `src`. */
const ENTRY = fileURLToPath(packageFile(SERVICE_ENTRY));

const NODE_FLAGS = [
  // Loading a graph makes many short-lived objects, and a larger nursery lets them die there.
  '--max-semi-space-size=64',
  // V8's default of four helper threads would spin on cores that the compiler and Neo4j need.
  `--v8-pool-size=${Math.min(4, Math.ceil(availableParallelism() / 2))}`,
];

function launch(home: string, log: string, env: NodeJS.ProcessEnv): ChildProcess {
  // The service runs in the home, so as not to hold the caller's folder. Relative settings would change meaning there.
  const java = setting('LODE_JAVA', env);
  const paths = {
    LODE_HOME: home,
    LODE_CACHE: lodeCache(env),
    LODE_JAVA: java && path.resolve(java),
  };
  const output = fs.openSync(log, 'a', 0o600);
  const child = spawn(process.execPath, [...NODE_FLAGS, ENTRY], {
    cwd: home,
    env: { ...env, ...paths },
    detached: true,
    stdio: ['ignore', output, output],
    windowsHide: true,
  });
  fs.closeSync(output);
  child.on('error', (error) => appendLog(log, `${error.message}\n`));
  child.unref();
  return child;
}

function isAlive(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function diedStarting(log: string): LodeError {
  return new LodeError('UNAVAILABLE', `The service died while starting. Try again, or see its log: ${log}`);
}
