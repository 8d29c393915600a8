import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { open } from '../../../dist/clients/shared/request.js';
import { LODE, PEAK } from '../../support/paths.js';
import { Home, PROJECT } from '../home.js';
import { indexFolder } from '../stamps.js';
import { folderWith, MIB, repeated } from './inputs.js';

const PATIENCE_MS = 60_000;
const RESTART_BYTES = 6e8;
/** Each calls all, so that three levels of `uses` pass the limit on results. */
const FUNCTIONS = 60;
/** With the default, a body would have to unpack to 16 GiB. */
export const UPLOAD_LIMIT = 16 * MIB;

const STATE = '{ snapshots { items { snapshot pinned invalidated } } observations { total } }';

/**
 * Gives input to a service or a command. An outcome has the `notices` (errors and gaps) that came back, the `seconds`
 * until then, and the `peak` resident bytes of the process that holds the limit.
 */
export class Rig {
  #home = new Home({ LODE_UPLOAD_LIMIT: `${UPLOAD_LIMIT / MIB}m` });
  #root;
  #pid;

  static async start() {
    const rig = new Rig();
    const calls = repeated(FUNCTIONS, (at) => `f${at}();`);
    rig.#root = folderWith({ 'a.ts': repeated(FUNCTIONS, (at) => `export function f${at}() { ${calls} }\n`) });
    await rig.#connect();
    await indexFolder(rig.#home.graph, rig.#root);
    return rig;
  }

  /** Node is slow to return memory, and what one input left must not count for the next. */
  async restartIfLarge() {
    if (this.#memory('VmRSS') < RESTART_BYTES) return;
    await this.#home.lode(this.#root, ['stop']);
    await this.#connect();
  }

  /** A new one, which has used none of its rate. */
  remoteToken() {
    return this.#home.remoteToken({ write: true });
  }

  /** What no refused input may change. */
  async state() {
    return JSON.stringify(await this.#home.graph.ask(STATE));
  }

  /** Resolves when the answer starts. `chunks` are posted for as long as the service takes them. */
  open(route, { chunks, headers, ...options } = {}) {
    return open(`${this.#home.url}${route}`, {
      token: this.#home.token,
      upload: chunks && Readable.from(chunks),
      headers: { 'content-type': 'application/json', 'lode-project': PROJECT, ...headers },
      timeoutMs: PATIENCE_MS,
      ...options,
    });
  }

  request(route, options) {
    return this.inService(async () => readAll(await this.open(route, options)));
  }

  graphql(query, variables) {
    return this.request('/graphql', { body: { query, variables } });
  }

  /** Measures the service while `ask` gets the text of an answer. */
  async inService(ask) {
    // This resets the kernel's mark of the peak. Samples would miss a short one.
    writeFileSync(`/proc/${this.#pid}/clear_refs`, '5');
    const started = performance.now();
    const notices = noticesIn(await ask().catch((error) => error.message));
    // Work that goes on after the refusal keeps others waiting, and so counts too.
    await this.#home.graph.ask('{ __typename }');
    const seconds = (performance.now() - started) / 1000;
    return { notices, seconds, peak: this.#memory('VmHWM') };
  }

  /** Measures a command. */
  async command(words, options) {
    const started = performance.now();
    const { answer, peak } = await this.#run(words, options);
    return { notices: noticesIn(answer), seconds: (performance.now() - started) / 1000, peak };
  }

  /** Measures the service, to which a command hands its input. */
  served(words, options) {
    return this.inService(async () => (await this.#run(words, options)).answer);
  }

  stop() {
    this.#home.stop();
  }

  /** The first index of a service is slow, whatever it is given. */
  async #connect() {
    await this.#home.connect();
    this.#pid = await this.#home.pidOf('service');
    await this.#home.lode(folderWith({ 'a.ts': 'export const a = 1;\n', 'a.md': '# A\nText\n' }), ['index']);
  }

  /** It throws if the service has died. */
  #memory(field) {
    return 1024 * new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${this.#pid}/status`, 'utf8'))[1];
  }

  async #run(words, { project = PROJECT, chunks = [] } = {}) {
    const child = spawn(process.execPath, ['--import', PEAK, LODE, ...words, '--project', project, '--json'], {
      cwd: this.#root,
      env: this.#home.env,
      timeout: PATIENCE_MS,
    });
    // A command that has refused its input reads no more of it.
    pipeline(Readable.from(chunks), child.stdin, () => {});
    const [stdout, stderr] = await Promise.all([readAll(child.stdout), readAll(child.stderr), once(child, 'close')]);
    const [, answer, peak] = /^(.*?)(\d*)\n?$/s.exec(stdout);
    return { answer: answer || stderr, peak: Number(peak || Number.NaN) };
  }
}

/** Every object with a message, at any depth of an answer. */
function noticesIn(answer) {
  const notices = [];
  try {
    JSON.parse(answer, (_, value) => {
      const message = value?.message ?? value?.error;
      if (typeof message === 'string') notices.push({ code: value.code ?? value.extensions?.code, message });
      return value;
    });
  } catch {
    notices.push({ message: answer });
  }
  return notices;
}
