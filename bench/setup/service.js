import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readRecord } from '../../dist/server/process/record.js';
import { Store } from '../../dist/store/store.js';
import { Graph } from '../support/graph.js';
import { connect } from '../support/mcp.js';
import { LODE, REPOSITORY, temporaryFolder } from '../support/paths.js';
import { commitAll, timed } from '../support/programs.js';
import { step } from '../support/report.js';
import { withUsage } from '../support/usage.js';

/** An environment with a new, empty home, and nothing that points at the user's own service or database. */
export function privateEnvironment() {
  const kept = Object.entries(process.env).filter(([name]) => !/^(NEO4J_.*|LODE_URL|LODE_TOKEN)$/.test(name));
  return { ...Object.fromEntries(kept), LODE_HOME: temporaryFolder() };
}

/** A Lodegraph service of the benchmark's own, driven through the CLI. It stops when this process exits. */
export class Service {
  #env = privateEnvironment();
  #pid;
  #address;
  #bolt;

  /** A new home, in which the first command starts the service. Embedding takes minutes, so the model must be asked for. */
  static stopped({ withModel = false } = {}) {
    const service = new Service();
    if (!withModel) service.#env.LODE_MODEL = 'off';
    // Ahead of the handler that deletes the home, which holds the service's address.
    process.prependListener('exit', () => service.stop());
    return service;
  }

  /** Warming up takes minutes with the model, so work that is not timed does without. */
  static async start({ isTimed = true, ...options } = {}) {
    step(`Starting the service${isTimed ? ' and warming it up' : ''}`);
    const service = Service.stopped(options);
    await service.lode(warmUpTree(isTimed ? 'src' : 'bin'), 'index', '--wait');
    await service.locate();
    return service;
  }

  /** To be called again after a restart. */
  async locate() {
    const { pid, url, browserUrl } = await this.lode(REPOSITORY, 'status');
    const { token } = await this.lode(REPOSITORY, 'token');
    this.#pid = pid;
    this.#bolt = `bolt://${browserUrl.split('@')[1]}`;
    this.#address = { url, token };
  }

  get home() {
    return this.#env.LODE_HOME;
  }

  /** The same as `usage`, for work that starts the service. */
  async usageFromStart(work) {
    const working = work();
    while (!readRecord(this.home)) await Promise.race([working, sleep(50)]);
    return withUsage(readRecord(this.home).pid, () => working);
  }

  usage(work) {
    return withUsage(this.#pid, work);
  }

  /**
   * What `lode index` printed, with its `seconds` and `usage`, and the `graph` to ask. It then waits for
   * search to catch up, which takes `settling` seconds and would disturb what is timed next.
   */
  async index(root, ...source) {
    const result = await this.usage(() => this.lode(root, 'index', ...source));
    if (result.snapshot !== 1) throw new Error(`${root} was indexed before, so this was no cold index.`);
    const { seconds: settling } = await this.lode(root, 'index', ...source, '--wait');
    return { ...result, settling, graph: this.graphOf(result) };
  }

  graphOf({ project }) {
    return new Graph({ ...this.#address, project });
  }

  /** How many nodes and edges Neo4j holds for a dataset, over all its snapshots. */
  async stored(project, dataset) {
    const password = readFileSync(path.join(this.#env.LODE_HOME, 'neo4j', 'password'), 'utf8').trim();
    const store = new Store({ uri: this.#bolt, username: 'neo4j', password, database: 'neo4j' });
    const query = `MATCH (d:Dataset {project: $project, name: $dataset})
      RETURN COUNT { (n) WHERE n.scope = d.scope } AS nodes,
        COUNT { (n)-[r]->() WHERE coalesce(r.scope, n.scope) = d.scope AND n.validFrom IS NOT NULL } + COUNT { (d)-->() } AS edges`;
    const { records } = await store.driver.executeQuery(query, { project, dataset }).finally(() => store.close());
    return records[0].toObject();
  }

  /** What a command printed, with the `seconds` that it took. */
  async lode(cwd, ...command) {
    const { stdout, seconds } = await timed(process.execPath, [LODE, ...command, '--json'], { cwd, env: this.#env });
    return { ...JSON.parse(stdout), seconds };
  }

  /** `lode mcp`, as a client starts it in a folder. */
  mcp(cwd) {
    return connect({ command: process.execPath, args: [LODE, 'mcp'], cwd, env: this.#env });
  }

  stop() {
    spawnSync(process.execPath, [LODE, 'stop'], { env: this.#env, stdio: ['ignore', 'ignore', 'inherit'] });
  }
}

/** Lodegraph's own source: small, and unrelated to anything that is measured. */
function warmUpTree(folder) {
  const root = temporaryFolder();
  for (const entry of [folder, 'package.json', 'tsconfig.json'])
    cpSync(path.join(REPOSITORY, entry), path.join(root, entry), { recursive: true });
  commitAll(root);
  return root;
}
