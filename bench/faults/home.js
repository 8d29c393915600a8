import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { connect } from '../../dist/clients/service/connect.js';
import { askHealth } from '../../dist/clients/service/health.js';
import { readRecord } from '../../dist/server/process/record.js';
import { runningJvm } from '../../dist/store/neo4j/leftover.js';
import { Store } from '../../dist/store/store.js';
import { privateEnvironment } from '../setup/service.js';
import { Graph } from '../support/graph.js';
import { LODE } from '../support/paths.js';
import { timed } from '../support/programs.js';

export const PROJECT = 'faults';

const CREATE_TOKEN = `mutation ($write: Boolean!) { createToken(name: "bench", allProjects: true, write: $write) { token } }`;

/** A home with settings of its own, whose service may die and be started again. It stops when this process exits. */
export class Home {
  url;
  token;
  /** The project, as the local user sees it. */
  graph;

  constructor(settings = {}) {
    this.env = { ...privateEnvironment(), LODE_MODEL: 'off', ...settings };
    // Ahead of the handler that deletes the home, which holds the service's address.
    process.prependListener('exit', this.stop);
  }

  /** Reaches the service as any command does, and so starts it if it is not running. */
  async connect() {
    ({ url: this.url, token: this.token } = await connect({ env: this.env }));
    this.graph = this.graphFor(this.token);
  }

  graphFor(token) {
    return new Graph({ url: this.url, token, project: PROJECT });
  }

  /** Whoever uses it is a remote caller, on loopback too. */
  async remoteToken({ write = false } = {}) {
    return (await this.graph.ask(CREATE_TOKEN, { write })).createToken.token;
  }

  /** The pid of its `service` or its `Neo4j`, if that very process still runs. */
  async pidOf(part) {
    if (part === 'Neo4j') return runningJvm(this.env.LODE_HOME)?.pid;
    const record = readRecord(this.env.LODE_HOME);
    return record && (await askHealth(record)) ? record.pid : undefined;
  }

  /** For what the service does not show. */
  openStore() {
    const read = (file) => readFileSync(path.join(this.env.LODE_HOME, 'neo4j', file), 'utf8').trim();
    const uri = `bolt://127.0.0.1:${JSON.parse(read('ports.json')).bolt}`;
    return new Store({ uri, username: 'neo4j', password: read('password'), database: 'neo4j' });
  }

  /** What a command printed. */
  async lode(cwd, command, settings = {}) {
    const env = { ...this.env, ...settings };
    return JSON.parse((await timed(process.execPath, [LODE, ...command, '--json'], { cwd, env })).stdout);
  }

  stop = () => {
    process.off('exit', this.stop);
    spawnSync(process.execPath, [LODE, 'stop'], { env: this.env, stdio: ['ignore', 'ignore', 'inherit'] });
  };
}
