import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { MB } from '../../core/host/disk.ts';
import { spawnGuarded } from '../../core/host/guarded.ts';
import { type Java, javaEnv } from '../../core/host/java.ts';
import { appendLog, logFile } from '../../core/host/log.ts';
import { afterAwake, KEEP_WARM_MS } from '../../core/timing.ts';
import { classArchive } from './class-archive.ts';
import type { DatabaseOptions } from './database.ts';
import type { Disk } from './disk.ts';
import { recordJvm } from './leftover.ts';
import type { MemorySizes } from './settings.ts';

/** Long enough to replay the transaction log after a crash, on a slow machine. */
const START_TIMEOUT_MINUTES = 10;
/** After a failed commit, as on a full disk, the process lives on but refuses everything. One that is killed is restarted. */
const PANIC = /^\S+ ERROR [^:]*\[Neo\.DatabaseError\.[\w.]+\]: The database has encountered a critical error/;

/** Runs one Neo4j process on the home's settings, and resolves when it serves. If it throws, the process is gone. */
export async function startJvm(context: Required<DatabaseOptions>, installation: Installation): Promise<Jvm> {
  const { home, cache, env, signal } = context;
  const { java, jars, disk } = installation;
  signal.throwIfAborted();
  disk.checkFloor();
  const folder = path.join(home, 'neo4j');
  const log = logFile(home, 'neo4j');
  const archive = classArchive(cache, folder, java, jars);

  let cause: string | undefined;
  let isPortTaken = false;
  let isUnopened = false;
  let settle: (outcome: Outcome) => void = () => {};
  const settled = new Promise<Outcome>((resolve) => {
    settle = resolve;
  });
  const child = spawnGuarded(java.program, [...archive.flags, ...neo4jArguments(folder, installation)], {
    cwd: folder,
    env: javaEnv(env),
    onLine(line) {
      appendLog(log, `${line}\n`);
      if (/ INFO +Started\.$/.test(line)) settle('started');
      isPortTaken ||= /BindException|already in use/i.test(line);
      isUnopened ||= / ERROR +Failed to start DatabaseId/.test(line);
      if (PANIC.test(line)) child.kill();
      // The last cause of a stack trace is its root. A JVM that cannot start at all prints plain lines.
      if (line.startsWith('Caused by: ')) cause = line.slice('Caused by: '.length);
      else if (/\berror\b|exception|^invalid|^too small/i.test(line)) cause ??= line;
    },
  });
  const cancel = () => settle('cancelled');
  const timer = afterAwake(START_TIMEOUT_MINUTES * 60, () => settle('late'));
  signal.addEventListener('abort', cancel);
  child.exited.then(() => settle('died'));
  try {
    if (child.pid) recordJvm(home, child.pid);
    const outcome = await settled;
    signal.throwIfAborted();
    if (isUnopened) throw unopened(home, cause);
    if (outcome === 'late') throw neo4jFailure(home, `did not start within ${START_TIMEOUT_MINUTES} minutes.`);
    if (outcome === 'died') {
      const exit = await child.exited;
      const why = cause?.slice(0, 400) ?? exit.signal ?? `status ${exit.code}`;
      throw neo4jFailure(home, `died while starting: ${why}`, isPortTaken ? { isPortTaken } : {});
    }
  } catch (error) {
    await child.stop();
    throw error;
  } finally {
    timer.stop();
    signal.removeEventListener('abort', cancel);
  }
  return {
    exited: child.exited,
    async stop() {
      if (archive.isMissing)
        context.onProgress('Stopping Neo4j, which saves its classes once so that later starts are quicker');
      const { code } = await child.stop();
      if (code === 0 || code === STATUS_AFTER_SIGTERM) archive.publish();
    },
  };
}

export interface Installation {
  java: Java;
  jars: string;
  memory: MemorySizes;
  disk: Disk;
}

export interface Jvm {
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

export function neo4jFailure(home: string, what: string, details = {}): LodeError {
  return new LodeError(
    'UNAVAILABLE',
    `Neo4j ${what}\nThe log is ${logFile(home, 'neo4j')}. Fix what it reports (LODE_NEO4J_HEAP sets the memory) ` +
      'and try again, or set NEO4J_URI to use another Neo4j.',
    details,
  );
}

function unopened(home: string, cause = 'it gives no cause'): LodeError {
  return new LodeError(
    'UNAVAILABLE',
    `Neo4j cannot open its database: ${cause.slice(0, 400)}\nThe log is ${logFile(home, 'neo4j')}. If the files are damaged, move ` +
      `${path.join(home, 'neo4j', 'data')} elsewhere and index again. Observations, sessions and tokens come back by themselves, ` +
      'and earlier snapshots from a backup.',
    { isUnopened: true },
  );
}

type Outcome = 'started' | 'died' | 'late' | 'cancelled';

const STATUS_AFTER_SIGTERM = 143;

const MAX_NURSERY_MB = 256;

/** G1 is the one fast collector that gives memory back while idle. It is told to prefer a small heap to few collections. */
const COLLECTOR = [
  '-XX:+UseG1GC',
  // It collects one to two intervals after the last work. Only a full collection shrinks the heap to what is alive.
  `-XX:G1PeriodicGCInterval=${KEEP_WARM_MS / 2}`,
  '-XX:-G1PeriodicGCInvokesConcurrent',
  '-XX:MinHeapSize=64m',
  '-XX:MinHeapFreeRatio=10',
  '-XX:MaxHeapFreeRatio=30',
  '-XX:GCTimeRatio=4',
  '-XX:G1HeapRegionSize=4m',
  '-XX:MaxTenuringThreshold=2',
  // Otherwise loading Neo4j's classes sets off several collections.
  '-XX:MetaspaceSize=256m',
  ...(process.platform === 'linux' ? ['-XX:+UseTransparentHugePages', '-XX:TrimNativeHeapInterval=60000'] : []),
];

/** Mapped at the address that it was made for, the archive of classes is not patched, and stays on disk where unused. */
const ARCHIVE_IN_PLACE = '-XX:ArchiveRelocationMode=0';

/** Less inlining saves the JIT compiler a third of its time, which a start and a first load would wait for. */
const COMPILER = [
  '-XX:MaxInlineLevel=6',
  '-XX:FreqInlineSize=120',
  '-XX:InlineSmallCode=1000',
  // Ten times the defaults, so that it leaves alone what runs only while Neo4j starts or plans a statement.
  '-XX:Tier4InvocationThreshold=50000',
  '-XX:Tier4MinInvocationThreshold=6000',
  '-XX:Tier4CompileThreshold=150000',
  '-XX:Tier4BackEdgeThreshold=400000',
];

function neo4jArguments(folder: string, { java, jars, memory }: Installation): string[] {
  return [
    ...['-cp', path.join(jars, '*')],
    // Another maker's JVM may lack some of the tuning.
    ...['IgnoreUnrecognized', 'UnlockDiagnostic', 'UnlockExperimental'].map((name) => `-XX:+${name}VMOptions`),
    ARCHIVE_IN_PLACE,
    `-Xmx${memory.heap / MB}m`,
    `-XX:MaxNewSize=${Math.min(MAX_NURSERY_MB, Math.floor(memory.heap / MB / 4))}m`,
    ...COLLECTOR,
    ...COMPILER,
    // A JVM that has run out of memory may hang on half alive. One that exits is restarted.
    '-XX:+ExitOnOutOfMemoryError',
    '--enable-native-access=ALL-UNNAMED',
    ...(java.version >= 24 ? ['--sun-misc-unsafe-memory-access=allow'] : []),
    ...['java.nio', 'java.io', 'sun.nio.ch', 'java.util.concurrent'].map(
      (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
    ),
    '-Dio.netty.tryReflectionSetAccessible=true',
    '-Dorg.neo4j.shaded.lucene9.vectorization.upperJavaFeatureVersion=25',
    'org.neo4j.server.Neo4jCommunity',
    `--home-dir=${folder}`,
    `--config-dir=${path.join(folder, 'conf')}`,
    '--console-mode',
  ];
}
