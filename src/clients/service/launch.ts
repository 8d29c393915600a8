import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { lodeCache } from '../../core/host/home.ts';
import { appendLog, logFile } from '../../core/host/log.ts';
import { packageFile, SERVICE_ENTRY } from '../../core/host/package.ts';
import { setting } from '../../core/settings.ts';
import { unusableHome } from '../../server/process/home.ts';

/** Named from the package's root, so that it is the built script whether this file is run from `dist` or `src`. */
const ENTRY = fileURLToPath(packageFile(SERVICE_ENTRY));

const NODE_FLAGS = [
  // Loading a graph makes many short-lived objects, and a larger nursery lets them die there.
  '--max-semi-space-size=32',
  // By default a heap may grow to four times what is alive before it is collected.
  '--heap-growing-percent=50',
  // The optimiser then takes half the time, which an index on few cores would wait for.
  '--no-turbo-inlining',
  // V8's default of four helper threads would spin on cores that the compiler and Neo4j need.
  `--v8-pool-size=${Math.min(4, Math.ceil(availableParallelism() / 2))}`,
];

/** Starts a background service's process, which exits at once if the home has one. */
export function launch(home: string, env: NodeJS.ProcessEnv): ChildProcess {
  // The service runs in the home, so as not to hold the caller's folder. Relative settings would change meaning there.
  const java = setting('LODE_JAVA', env);
  const paths = {
    LODE_HOME: home,
    LODE_CACHE: lodeCache(env),
    LODE_JAVA: java && path.resolve(java),
  };
  const output = openLog(home);
  const child = spawn(process.execPath, [...NODE_FLAGS, ENTRY], {
    cwd: home,
    // Otherwise glibc keeps freed memory apart for each thread.
    env: { MALLOC_ARENA_MAX: '2', ...env, ...paths },
    detached: true,
    stdio: ['ignore', output, output],
    windowsHide: true,
  });
  fs.closeSync(output);
  child.on('error', (error) => appendLog(logFile(home, 'service'), `${error.message}\n`));
  child.unref();
  return child;
}

/** Some sandboxes call a folder writable, and refuse only the write itself. */
function openLog(home: string): number {
  try {
    return fs.openSync(logFile(home, 'service'), 'a', 0o600);
  } catch (error) {
    throw unusableHome(home, error);
  }
}
