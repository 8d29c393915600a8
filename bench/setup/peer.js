import path from 'node:path';
import { connect } from '../support/mcp.js';
import { timed } from '../support/programs.js';
import { copyOf } from './editor.js';
import { TOOLS } from './tools.js';

const PACKAGE = `@colbymchenry/codegraph-${process.platform}-${process.arch}`;
const PROGRAM = path.join(TOOLS, 'node_modules', PACKAGE, 'bin', 'codegraph');

/** No telemetry, no downloads, and nothing left running. */
const QUIET = {
  DO_NOT_TRACK: '1',
  CODEGRAPH_TELEMETRY: '0',
  CODEGRAPH_NO_UPDATE_CHECK: '1',
  CODEGRAPH_NO_DOWNLOAD: '1',
  CODEGRAPH_NO_DAEMON: '1',
  CODEGRAPH_NO_INSTALL_REFRESH: '1',
};

const ALL_TOOLS = 'explore,search,callers,callees,impact,node,files,status';

/** CodeGraph, on a copy of a tree, because it writes its index inside. */
export class Peer {
  constructor(original) {
    this.root = copyOf(original);
    this.folder = path.join(this.root, '.codegraph');
  }

  /** Gives the seconds that it took. */
  async index() {
    // An untimed start reads the program from disk, as the warm-up does for ours.
    await this.#run('--version');
    return (await this.#run('init', '.')).seconds;
  }

  async sync() {
    return (await this.#run('sync', '.')).seconds;
  }

  async timeCallers(name) {
    return (await this.#run('callers', '--json', '--', name)).seconds;
  }

  /** Every file that it names, for any definition of that name in the target's file and with no limit. */
  async callingFiles({ name, file }) {
    const { stdout } = await this.#run('callers', '--json', '--file', file, '--limit', '1000000', '--', name);
    // A name that it does not know gets a sentence, even with --json.
    if (!stdout.trimStart().startsWith('{')) return new Set();
    return new Set(JSON.parse(stdout).callers.map(({ filePath }) => filePath));
  }

  /** The same for its impact at depth 1. */
  async affectedFiles({ name, file }) {
    const { stdout } = await this.#run('impact', '--json', '--file', file, '--depth', '1', '--', name);
    if (!stdout.trimStart().startsWith('{')) return new Set();
    return new Set(JSON.parse(stdout).affected.map(({ filePath }) => filePath));
  }

  /** Its ten best symbols. It lists overloads apart, so each is credited with its whole file. */
  async query(text) {
    const { stdout } = await this.#run('query', '--json', '--limit', '10', '--', text);
    const hits = stdout.trimStart().startsWith('[') ? JSON.parse(stdout) : [];
    return hits.map(({ node }) => ({ file: node.filePath, name: node.name, startLine: 0, endLine: Infinity }));
  }

  /** By default it offers `explore` alone. */
  mcp({ withAllTools = false } = {}) {
    const env = { ...process.env, ...QUIET, ...(withAllTools && { CODEGRAPH_MCP_TOOLS: ALL_TOOLS }) };
    return connect({ command: PROGRAM, args: ['serve', '--mcp'], cwd: this.root, env });
  }

  #run(...args) {
    return timed(PROGRAM, args, { cwd: this.root, env: { ...process.env, ...QUIET } });
  }
}
