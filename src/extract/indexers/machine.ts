import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { attempt, LodeError } from '../../core/errors.ts';
import { ensureCached } from '../../core/host/cache.ts';
import { spawnGuarded } from '../../core/host/guarded.ts';
import { lodeCache, lodeHome } from '../../core/host/home.ts';
import { type TaskControl, withLock } from '../../core/host/lock.ts';
import { appendLog, logFile } from '../../core/host/log.ts';
import { findOnPath } from '../../core/host/programs.ts';
import { Resident } from '../../core/host/resident.ts';
import { isInside } from '../../core/paths.ts';
import { setting } from '../../core/settings.ts';
import { afterAwake } from '../../core/timing.ts';
import { stampOf } from '../../workspace/files/changes.ts';
import type { Host, Indexer, RunOptions } from '../languages/indexer.ts';
import { reasonOf, whereLogIs, withoutPlaces } from './gaps.ts';

const ASKING_SECONDS = 60;
/** A watch would otherwise try a failing install again at every save. */
const INSTALL_PAUSE_MS = 10 * 60_000;
const LATE = Symbol('late');
const TOLD_LINES = 3;
const TOLD_CHARS = 240;

/** Runs the programs of one indexer. */
export class Machine implements Host {
  readonly env: NodeJS.ProcessEnv;
  /** Those that were asked for their version. A snapshot is stale once one of them is replaced. */
  readonly programs = new Set<string>();
  private readonly tools = path.join(lodeCache(), 'indexers');
  private readonly seconds = setting('LODE_INDEXER_TIMEOUT');

  /** No program is taken from the `repositories`. With `isAfresh`, what earlier runs found out is found out again. */
  constructor(
    private readonly indexer: Indexer,
    private readonly repositories: readonly string[],
    private readonly control: TaskControl,
    private readonly isAfresh: boolean,
  ) {
    // An activated virtual environment puts a folder of the repository on the PATH.
    const folders = (process.env.PATH ?? process.env.Path ?? '').split(path.delimiter);
    const safe = folders.filter((folder) => path.isAbsolute(folder) && !this.isInRepository(folder));
    const inherited = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name));
    this.env = {
      ...Object.fromEntries(inherited),
      PATH: safe.join(path.delimiter),
      NO_COLOR: '1',
      DO_NOT_TRACK: '1',
      GIT_CEILING_DIRECTORIES: lodeHome(),
      GIT_TERMINAL_PROMPT: '0',
    };
  }

  async onPath(name: string, args: string[], answer = /(?:)/): ReturnType<Host['onPath']> {
    for (const program of findOnPath(name, this.env).filter((each) => !this.isInRepository(each))) {
      const output = await this.ask(program, args);
      if (output !== undefined && answer.test(output)) return { program, output };
    }
    return undefined;
  }

  async ask(program: string, args: string[]): Promise<string | undefined> {
    this.programs.add(program);
    const question = JSON.stringify([program, stampOf(program), args]);
    if (this.isAfresh || !answers.has(question)) {
      const lines: string[] = [];
      const status = await this.spawn(program, args, {}, ASKING_SECONDS, (line) => lines.push(line));
      if (status === 0) answers.set(question, lines.join('\n'));
      else answers.delete(question);
    }
    return answers.get(question);
  }

  async run(program: string, args: string[], options: RunOptions = {}): Promise<void> {
    const output = new Output(this.indexer, options.cwd ?? this.tools, [program, ...args]);
    const status = await this.spawn(program, args, options, this.seconds, output.add);
    if (status === LATE) throw this.lateness();
    if (status !== null && (options.statuses ?? [0]).includes(status)) return;
    throw new Error(output.reason() || (status === null ? 'it was killed' : `it ended with status ${status}`));
  }

  resident(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Resident {
    fs.mkdirSync(this.tools, { recursive: true });
    return new Resident(program, args, { cwd: this.tools, env: { ...this.env, PWD: this.tools, ...env } });
  }

  async exchange(resident: Resident, question: string): Promise<string> {
    this.control.signal.throwIfAborted();
    const wasRunning = resident.isRunning;
    const output = new Output(this.indexer, this.tools, [resident.program, ...resident.args]);
    const answer = await this.watched(resident.ask(question, output.add), this.seconds, () => resident.close());
    if (answer === LATE) throw this.lateness();
    if (answer !== undefined) return answer;
    if (wasRunning) return this.exchange(resident, question);
    throw new Error(output.reason() || 'it was killed');
  }

  async installed(tool: string, version: string, fill: (folder: string) => Promise<void>): Promise<string> {
    const folder = path.join(this.tools, `${tool}-${version}`);
    if (fs.existsSync(folder)) return folder;
    const title = `${tool} ${version}`;
    await this.tryInstall(title, () => ensureCached(folder, title, this.control, fill));
    return folder;
  }

  installing(title: string, install: () => Promise<void>): Promise<void> {
    const lock = path.join(this.tools, `${this.indexer.name}.lock`);
    return this.tryInstall(title, () =>
      withLock(lock, `Waiting for another install of ${title}`, this.control, install),
    );
  }

  /** Words a failure, and does not repeat an install that has just failed. */
  private async tryInstall(title: string, install: () => Promise<void>): Promise<void> {
    const { control, indexer } = this;
    const failed = failedInstalls.get(title);
    if (failed && !this.isAfresh && Date.now() - failed.at < INSTALL_PAUSE_MS) throw failed.error;
    try {
      control.onStep(`Installing ${title}, once`);
      await install();
    } catch (cause) {
      control.signal.throwIfAborted();
      if (cause instanceof LodeError) throw cause;
      const error = new LodeError(
        'UNAVAILABLE',
        `${title} could not be installed: ${reasonOf(cause)}. ${whereLogIs(indexer)} Check the network, or put ${indexer.name} on the PATH.`,
      );
      failedInstalls.set(title, { error, at: Date.now() });
      throw error;
    }
  }

  /** Gives its exit status, which is null if a signal ended it. */
  private async spawn(
    program: string,
    args: string[],
    { cwd = this.tools, env }: RunOptions,
    seconds: number,
    onLine: (line: string) => void,
  ): Promise<number | null | typeof LATE> {
    this.control.signal.throwIfAborted();
    fs.mkdirSync(cwd, { recursive: true });
    const child = spawnGuarded(program, args, {
      cwd,
      env: { ...this.env, PWD: cwd, ...env },
      onLine: (line) => onLine(stripVTControlCharacters(line)),
    });
    const exit = await this.watched(child.exited, seconds, child.kill);
    return exit === LATE ? exit : exit.code;
  }

  /** Waits for a program, which `kill` ends if its time is up or the task is called off. */
  private async watched<Result>(
    work: Promise<Result>,
    seconds: number,
    kill: () => void,
  ): Promise<Result | typeof LATE> {
    const { signal } = this.control;
    let isLate = false;
    const timer = afterAwake(seconds, () => {
      isLate = true;
      kill();
    });
    signal.addEventListener('abort', kill);
    const result = await work;
    timer.stop();
    signal.removeEventListener('abort', kill);
    signal.throwIfAborted();
    return isLate ? LATE : result;
  }

  private lateness(): Error {
    return new Error(
      `it was stopped after ${this.seconds} s. To give it longer, set LODE_INDEXER_TIMEOUT and run \`lode stop\``,
    );
  }

  private isInRepository(file: string): boolean {
    const places = [file, attempt(() => fs.realpathSync.native(file)) ?? file];
    // One that holds the user's home holds their own tools.
    return this.repositories.some(
      (root) => !isInside(os.homedir(), root) && places.some((each) => isInside(each, root)),
    );
  }
}

/** Logs what a program prints, and keeps the lines that would explain a failure. */
class Output {
  private readonly log: string;
  private readonly telling = new Set<string>();
  private readonly last: string[] = [];

  constructor(
    private readonly indexer: Indexer,
    cwd: string,
    command: readonly string[],
  ) {
    this.log = logFile(lodeHome(), indexer.name);
    appendLog(this.log, `\n${new Date().toISOString()} in ${cwd}: ${command.join(' ')}\n`);
  }

  readonly add = (line: string): void => {
    const { telling, last } = this;
    appendLog(this.log, `${line}\n`);
    if (telling.size < TOLD_LINES && this.indexer.errors.test(line)) telling.add(line);
    if (line.trim() !== '' && last.push(line) > TOLD_LINES) last.shift();
  };

  reason(): string {
    const lines = this.telling.size > 0 ? [...this.telling] : this.last;
    return lines.map((line) => withoutPlaces(line).trim().slice(0, TOLD_CHARS)).join(' | ');
  }
}

/** The service's secrets, the variables of a git hook that started it, and what tunes our own compiler. */
const WITHHELD = /^(NEO4J_|LODE_|GIT_(DIR|WORK_TREE|INDEX_FILE)$|(GOGC|GOMEMLIMIT|Path)$)/;

/** What programs said of their versions. Asking at every edit would take longer than the edit. */
const answers = new Map<string, string>();
const failedInstalls = new Map<string, { error: LodeError; at: number }>();
