import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { Resident } from '../../core/host/resident.ts';
import type { ScipDocument } from '../formats/scip.ts';

/** How a language's SCIP indexer is found and run. Paths are from the root, with `/`, and the root's own is empty. */
export interface Indexer {
  name: string;
  /** Whether it runs the project's build, and so needs the user's permission. */
  builds: boolean;
  /** Whether it may read any file, such as a resource, and not just sources and settings. */
  readsAll: boolean;
  /** The files that make a module, if sources need one, and what to do without. */
  manifest?: { pattern: RegExp; fix: string };
  /** Why it usually passes a file over. */
  leavesOut: string;
  /** The lines of its output that say why it failed. */
  errors: RegExp;
  modules(files: Files): Module[];
  /** Installs it if need be. It throws a LodeError that gives the fix if it cannot be had. */
  find(host: Host): Promise<Tool>;
}

/** A language's files at one moment. */
export interface Files {
  sources: readonly string[];
  settings: readonly string[];
  /** Empty for a file that is not there. */
  text(file: string): string;
}

/** What one run of an indexer covers: the files under a folder, less those of the modules inside it. */
export interface Module {
  folder: string;
  name: string;
  /** The folders of the code that it depends on. Each stands for the module that holds it. */
  needs: string[];
  /** The parts of it that name their own files, such as the crates of a workspace. */
  packages?: { folder: string; name: string }[];
}

export interface Tool {
  /** Of the indexer, and of whatever else on this machine decides what it writes. */
  version: string;
  /** It writes a SCIP file to the job's `output`, or gives the documents itself. */
  index(job: Job): Promise<Found | undefined>;
  /**
   * Indexes only what some edits of a module can affect. With the other documents as they were, the outcome must be what
   * `index` would give. It gives nothing if it cannot tell, and `index` then runs.
   */
  update?(job: Job, edits: Edits): Promise<Update | undefined>;
}

export interface Found {
  /** Their paths start at the job's `cwd`. */
  documents: ScipDocument[];
  /** About the whole module, such as a package that is not installed. */
  gaps?: Gap[];
}

/** Nothing differs from what the tool last indexed but the texts of some sources. */
export interface Edits {
  /** Those of the module. */
  edited: readonly string[];
  /** Whether all differences lie inside the bodies of functions and methods. */
  areInBodies: boolean;
  before: Files;
  /** Those of the last index, by their paths from the root. */
  documents: ReadonlyMap<string, readonly ScipDocument[]>;
}

/** Has the documents of each edited file, and of any other whose names may mean something else now. Without `gaps`, those stay. */
export interface Update extends Found {
  /** Whether the modules that depend on this one are sure to be as they were. */
  isContained: boolean;
}

export interface Job {
  module: Module;
  /** The modules that it depends on, directly or not. */
  needed: readonly Module[];
  /** The module's own. */
  sources: readonly string[];
  files: Files;
  /** What `Language.installs` found. */
  installs: ReadonlyMap<string, string>;
  /** A copy of the root, and of the module's folder in it. These and the rest are absolute. */
  mirror: string;
  cwd: string;
  /** A folder for whatever makes the next run quicker. */
  scratch: string;
  /** Where to write the index, whose paths start at `cwd`. */
  output: string;
  /**
   * The value of this name, which `open` makes if there is none. It lasts while the folder is kept warm and the tool's version
   * stays, and its `close`, if it has one, is then called. An `update` may come first, where the last index was read from disk.
   */
  keep<Value extends object>(name: string, open: () => Value): Value;
}

/** The machine, as an indexer may use it. */
export interface Host {
  env: NodeJS.ProcessEnv;
  /** The first program of this name on the PATH that answers to `args`, with its answer. None is ever the repository's. */
  onPath(name: string, args: string[], answer?: RegExp): Promise<{ program: string; output: string } | undefined>;
  /** What a program prints outside the repository, or nothing if it fails. */
  ask(program: string, args: string[]): Promise<string | undefined>;
  /** Runs a program within the time limit, and throws unless it ends with one of the `statuses`, by default 0. */
  run(program: string, args: string[], options?: RunOptions): Promise<void>;
  /** A program that stays and answers lines. It starts at the first `exchange`, and `Job.keep` should hold it. */
  resident(program: string, args: string[], env?: NodeJS.ProcessEnv): Resident;
  /** Its answer to a line, within the time limit. If it has died since its last answer, it is started again. */
  exchange(resident: Resident, question: string): Promise<string>;
  /** The cache's folder for one version of a tool, which `fill` makes if it is not there. It exists only when whole. */
  installed(tool: string, version: string, fill: (folder: string) => Promise<void>): Promise<string>;
  /** Does an install that puts its files elsewhere, one at a time. */
  installing(title: string, install: () => Promise<void>): Promise<void>;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  statuses?: number[];
}

/** The failure to find a toolchain's program. */
export function missing(toolchain: string, program: string): LodeError {
  return new LodeError(
    'UNAVAILABLE',
    `No working \`${program}\` is on the PATH. Install ${toolchain} and run \`lode stop\`, as the service keeps the PATH that it started with.`,
  );
}

export function executable(name: string): string {
  return process.platform === 'win32' ? `${name}.exe` : name;
}
