import { randomUUID } from 'node:crypto';
import { LodeError, messageOf } from '../../core/errors.ts';
import { hasFewCores } from '../../core/host/cores.ts';
import { lodeCache, lodeHome } from '../../core/host/home.ts';
import { type Lock, lockHolder, tryLock } from '../../core/host/lock.ts';
import { appendLog, logFile } from '../../core/host/log.ts';
import { isInstalled, releaseAt, thisRelease } from '../../core/host/package.ts';
import { setting } from '../../core/settings.ts';
import { within } from '../../core/timing.ts';
import { isCompilerStalled } from '../../extract/watchdog.ts';
import { FORMAT_VERSION } from '../../store/migrations.ts';
import type { Database } from '../../store/neo4j/database.ts';
import { openDatabase } from '../../store/neo4j/open.ts';
import type { App, OpenMcp } from '../app.ts';
import { Early } from '../early/early.ts';
import { Compactor } from './compactor.ts';
import { handoverOf } from './handover.ts';
import { prepareHome } from './home.ts';
import { Idleness } from './idleness.ts';
import { Listeners } from './listeners.ts';
import {
  databaseChoice,
  type Health,
  readRecord,
  type ServiceRecord,
  serviceLock,
  urlOf,
  writeRecord,
} from './record.ts';
import { routes } from './routes.ts';
import { serviceSettings } from './settings.ts';
import { localToken } from './token.ts';

/** Runs this home's service in this process, and resolves once it is ready. If it throws, nothing is left running. */
export async function runServer(options: ServiceOptions): Promise<RunningService> {
  const home = lodeHome(options.env);
  prepareHome(home);
  const lock = tryLock(serviceLock(home));
  if (!lock) {
    const pid = lockHolder(serviceLock(home))?.pid ?? 'unknown';
    throw new LodeError('REFUSED', `A service is already running for ${home} (pid ${pid}). \`lode stop\` stops it.`);
  }
  return new Service(home, lock, options).run();
}

export interface ServiceOptions {
  openMcp: OpenMcp;
  port?: number;
  /** An address to listen on besides loopback. */
  host?: string;
  /** For one in the background, which stops once it has been idle for long, and makes way for a newer release. */
  background?: {
    /** Launches the release that has been installed over this one. It is called once this service has stopped. */
    launchSuccessor(): void;
  };
  /** Gets each line of the log too. */
  onLog?: (line: string) => void;
  onProgress?: (message: string) => void;
  env?: NodeJS.ProcessEnv;
}

export interface RunningService {
  url: string;
  browserUrl: string | null;
  /** Resolves after a signal or `lode stop`. Rejects with a LodeError if the database kept dying. */
  stopped: Promise<void>;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const APP_CLOSE_TIMEOUT_MS = 10_000;
/** An install writes the package's own files before those that it depends on. */
const INSTALL_MS = 60_000;

class Service {
  private readonly env: NodeJS.ProcessEnv;
  private readonly logFile: string;
  private readonly record: ServiceRecord;
  /** Aborted with the reason why the service ends. */
  private readonly ending = new AbortController();
  private readonly ended = new Promise<void>((resolve) =>
    this.ending.signal.addEventListener('abort', () => resolve()),
  );
  private readonly stopRequest = new LodeError('UNAVAILABLE', 'The service was stopped.');
  private readonly listeners = new Listeners();
  private state: Health['state'] = 'starting';
  private phase = 'Starting the service';
  private hasBeenReady = false;
  private startsSuccessor = false;
  private database?: Database;
  private app?: App;
  private idleness?: Idleness;
  private idleSeconds = Number.POSITIVE_INFINITY;
  private compactor?: Compactor;
  /** Set by the kinds of stop that leave time to compact the database. */
  private mayCompact = false;

  constructor(
    private readonly home: string,
    private readonly lock: Lock,
    private readonly options: ServiceOptions,
  ) {
    this.env = options.env ?? process.env;
    this.logFile = logFile(home, 'service');
    const last = readRecord(home);
    this.record = {
      instance: randomUUID(),
      pid: process.pid,
      release: thisRelease(),
      isForeground: !options.background,
      port: last?.port,
      ownFormat: last?.ownFormat,
      browserUrl: null,
      database: databaseChoice(this.env),
    };
  }

  async run(): Promise<RunningService> {
    const app = async () => {
      await started;
      this.ending.signal.throwIfAborted();
      await this.database?.ready();
      return this.app as App;
    };
    const started: Promise<void> = this.start(app).catch((error) => this.ending.abort(error));

    for (const signal of STOP_SIGNALS) process.on(signal, this.stop);
    const rounds = setInterval(() => this.stopIfUnwanted(), 2000);
    const stopped = this.ended
      .then(() => this.shutDown(started))
      .finally(() => {
        clearInterval(rounds);
        for (const signal of STOP_SIGNALS) process.off(signal, this.stop);
        this.listeners.close();
        this.lock.release();
        if (this.startsSuccessor) this.options.background?.launchSuccessor();
      });
    stopped.catch(() => {}); // The caller need not be waiting for it yet.

    await Promise.race([started, this.ended]);
    if (this.ending.signal.aborted) await stopped;
    return { url: urlOf(this.record), browserUrl: this.record.browserUrl, stopped };
  }

  /** Listens first, so that clients can follow the slow steps. */
  private async start(app: () => Promise<App>): Promise<void> {
    const { home, env, record } = this;
    const { signal } = this.ending;
    localToken(env);
    const { host } = this.options;
    const { port, guard: rules, search, idleSeconds, uploadBytes, withUpkeep } = serviceSettings(env, this.options);
    const isReady = (): boolean => this.state === 'ready';
    const early = new Early({ home, isPrivate: !record.database, isReady, app, log: this.logFault });
    this.ended.then(() => early.headStart.compilers.close());
    const guard = routes(
      {
        app,
        early,
        health: () => ({
          instance: record.instance,
          state: this.state,
          phase: this.phase,
          isStalled: isCompilerStalled() || undefined,
        }),
        token: () => localToken(env),
        stop: () => this.stopAndCompact({ isInAHurry: true }),
        wanted: () => this.state === 'stopping' && this.compactor?.cancel(),
        retire: (instance) => instance === record.instance && this.retire(),
        log: this.logFault,
        logRequest: (entry) => this.log('Request', entry),
      },
      rules,
    );
    if (this.options.background) this.idleness = new Idleness();
    this.idleSeconds = idleSeconds;
    const handle: typeof guard = (request, response) => {
      this.idleness?.noteRequest(response);
      guard(request, response);
    };
    record.port = await this.listeners.open(handle, { host, asked: port, previous: record.port });
    writeRecord(home, record);
    this.log('Listening', { url: urlOf(record), host, pid: record.pid });

    // The app is slow to import, so that goes on while Neo4j starts. It would hold up the question that started the service.
    const answered = record.database ? Promise.resolve() : Promise.race([early.firstAnswered(), this.ended]);
    const appModule = answered.then(() => import('../app.ts'));
    appModule.catch((error) => this.ending.abort(error));
    const place = { home, cache: lodeCache(env), env };
    const turn = hasFewCores() ? answered : undefined;
    this.database = await openDatabase({ ...place, signal, onProgress: this.onDatabaseProgress }, turn);
    if (this.database.disk) this.compactor = new Compactor(this.database, place, this.logFault);
    record.browserUrl = this.database.browserUrl;

    this.report('starting', 'Opening the graph');
    this.app = await (await appModule).openApp({
      database: this.database,
      log: this.logFault,
      openMcp: this.options.openMcp,
      search,
      limits: { uploadBytes },
      headStart: early.headStart,
    });
    await this.app.check();
    await this.app.recover();
    if (!record.database) record.ownFormat = FORMAT_VERSION;
    signal.throwIfAborted();
    writeRecord(home, record);
    await this.app.resumeWatching();
    if (withUpkeep) this.app.startUpkeep({ thins: setting('LODE_THINNING', env) });
    this.report('ready', 'Ready');
  }

  private async shutDown(started: Promise<void>): Promise<void> {
    const { reason } = this.ending.signal;
    const isFailure = reason !== this.stopRequest || !this.hasBeenReady;
    this.report('stopping', 'Stopping the service');
    const closed = started
      .then(() => this.app?.close())
      .then(
        () => true,
        (error) => this.logFault(`Closing: ${messageOf(error)}`),
      );
    // Only an app that has closed is sure to write no more.
    if ((await within(APP_CLOSE_TIMEOUT_MS, closed)) && this.mayCompact && !isFailure)
      await this.compactor?.run(() => this.report('stopping', 'Compacting the database'));
    if (this.database?.disk) this.report('stopping', 'Stopping Neo4j');
    // A cancelled `openDatabase` stops its own JVM, and has returned only when that is done.
    await (this.database ? this.database.stop() : started);
    (isFailure ? this.logFault : this.log)(
      reason instanceof LodeError ? reason.message : (reason?.stack ?? String(reason)),
    );
    if (!isFailure) return;

    const failure =
      reason instanceof LodeError
        ? reason
        : new LodeError('UNAVAILABLE', `The service could not start: ${messageOf(reason)}\nIts log is ${this.logFile}`);
    // Clients that waited for this start read why it failed, and do not start another.
    const { code, message, details } = failure;
    if (this.lock.isHeld()) writeRecord(this.home, { ...this.record, failure: { code, message, details } });
    throw failure;
  }

  private stopIfUnwanted(): void {
    const { app, idleness, compactor } = this;
    const quiet = idleness?.quietSeconds(this.state !== 'ready' || !app || app.hasWork()) ?? 0;
    // Once its home is deleted, no `lode stop` could find this service.
    if (!this.lock.isHeld() || this.database?.isDeleted?.()) this.stop();
    else if (this.ending.signal.aborted) return;
    else if (quiet >= this.idleSeconds && !app?.isWatching()) {
      this.log('Idle');
      this.stopAndCompact({ isInAHurry: false });
    } else if (app && compactor?.isDue(app.deletions(), quiet)) {
      this.startsSuccessor = true;
      this.stopAndCompact({ isInAHurry: false });
    } else if (this.isInstalledOver()) this.startsSuccessor = this.retire();
  }

  /** A request to stop overrules a restart, and cuts short a compaction that may be long. */
  private stopAndCompact({ isInAHurry }: { isInAHurry: boolean }): void {
    if (isInAHurry) {
      this.startsSuccessor = false;
      this.compactor?.hurry();
    }
    this.mayCompact ||= !this.ending.signal.aborted;
    this.ending.abort(this.stopRequest);
  }

  /** A service that only watches, or serves the dashboard, meets no command that would replace it. */
  private isInstalledOver(): boolean {
    const own = thisRelease();
    return !isInstalled(own) && Date.now() - (releaseAt(own.root)?.builtAt ?? Infinity) > INSTALL_MS;
  }

  /** Watches and embedding are no reason to refuse, as the next service takes them up. */
  private retire(): boolean {
    if (this.ending.signal.aborted) return true;
    if (this.state !== 'ready' || !this.idleness || this.idleness.isAnswering() || this.app?.load().ingests)
      return false;
    try {
      writeRecord(this.home, { ...this.record, handover: handoverOf(this.env) });
    } catch (error) {
      this.logFault(`The settings could not be handed over: ${messageOf(error)}`);
      return false;
    }
    this.log('Making way for another release');
    this.stop();
    return true;
  }

  private readonly stop = () => {
    this.startsSuccessor = false;
    this.compactor?.cancel();
    this.ending.abort(this.stopRequest);
  };

  private readonly log = (message: string, fields: object = {}) => {
    const line = `${JSON.stringify({ time: new Date().toISOString(), level: 'info', message, ...fields })}\n`;
    appendLog(this.logFile, line);
    this.options.onLog?.(line);
  };

  private readonly logFault = (message: string, level = 'error') => this.log(message, { level });

  private readonly onDatabaseProgress = (message: string) => {
    if (this.state === 'stopping') {
      this.report('stopping', message);
      this.options.onProgress?.(message);
      return;
    }
    this.report('starting', message);
    // Progress from an open database means a restart. If it gives up we end, and the next command starts afresh.
    this.database?.ready().then(
      () => this.hasBeenReady && this.report('ready', 'Ready'),
      (error) => this.ending.abort(error),
    );
  };

  private report(state: Health['state'], phase: string): void {
    if (phase === this.phase || (this.state === 'stopping' && state !== 'stopping')) return;
    this.state = state;
    this.phase = phase;
    this.log(phase);
    if (state === 'ready') this.hasBeenReady = true;
    if (state === 'starting') this.options.onProgress?.(phase);
  }
}
