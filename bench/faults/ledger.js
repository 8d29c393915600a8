import { createHash } from 'node:crypto';
import { text as readAll } from 'node:stream/consumers';
import { open } from '../../dist/clients/shared/request.js';
import { PROJECT } from './home.js';
import { onlyStampIn, STAMP_FIELDS, stampOf } from './stamps.js';

const ALL = 'limit: 50000';
const SNAPSHOTS = `query ($dataset: String) @scope(dataset: $dataset) { snapshots(${ALL}) { items { snapshot pinned } } }`;
const STAMP = `query ($dataset: String, $at: String) @scope(dataset: $dataset, at: $at) { ${STAMP_FIELDS} }`;
const MEMORY = `{
  observations(${ALL}) { items { id text } }
  sessions(${ALL}) { items { id version moves { version trigger } } }
}`;

/**
 * What the service has acknowledged. A request that was cut off may or may not have taken effect, so
 * whatever it was about is `undefined` here until it is acknowledged again.
 */
export class Ledger {
  /** For each dataset, `{ stamp, kept, pinned }` by snapshot. */
  snapshots;
  /** The text of each id. */
  observations = new Map();
  /** For each session, the trigger by version. */
  sessions = new Map();
  /** Each thing that was found wrong, once. */
  problems = new Set();
  #home;
  #exports = new Map();

  constructor(home, datasets) {
    this.#home = home;
    this.snapshots = Object.fromEntries(datasets.map((dataset) => [dataset, new Map()]));
  }

  published(dataset, number, stamp) {
    const earlier = this.snapshots[dataset].get(number);
    if (earlier) this.problems.add(`Snapshot ${number} of ${dataset} was acknowledged twice.`);
    // A session pins its checkpoint by itself.
    this.snapshots[dataset].set(number, { stamp, kept: true, pinned: dataset === 'sessions' ? undefined : false });
  }

  /** Only a backup would bring those back into a new database. */
  forgetSnapshots() {
    for (const snapshots of [...Object.values(this.snapshots), this.#exports]) snapshots.clear();
  }

  /** Holds the store to all of it. A snapshot is exported when it is first seen, and with `exportAll` once more. */
  async check({ exportAll = false } = {}) {
    const datasets = Object.keys(this.snapshots).map((dataset) => this.#checkSnapshots(dataset, exportAll));
    const [, ...kept] = await Promise.all([this.#checkMemory(), ...datasets]);
    return kept.flat();
  }

  async exported(dataset, at) {
    const { url, token } = this.#home;
    const headers = { 'lode-project': PROJECT, 'lode-dataset': dataset, ...(at && { 'lode-at': String(at) }) };
    const response = await open(`${url}/export`, { token, headers });
    const text = await readAll(response);
    if (response.statusCode !== 200) throw new Error(`The export of ${dataset} failed: ${text}`);
    return text;
  }

  async #checkSnapshots(dataset, exportAll) {
    const { graph } = this.#home;
    const acknowledged = this.snapshots[dataset];
    const { items } = (await graph.ask(SNAPSHOTS, { dataset })).snapshots;
    const expect = (holds, number, problem) =>
      holds || this.problems.add(`Snapshot ${number} of ${dataset} ${problem}.`);
    for (const [number, { kept, pinned }] of acknowledged) {
      const stored = items.find(({ snapshot }) => snapshot === number);
      expect(kept !== !stored, number, kept ? 'is lost' : 'is back after its prune');
      if (stored) expect(pinned !== !stored.pinned, number, pinned ? 'has lost its pin' : 'is pinned again');
    }
    for (const { snapshot: number } of items) {
      const stamp = stampOf(await graph.ask(STAMP, { dataset, at: String(number) }));
      expect(stamp !== null, number, 'is not whole');
      // One that was published just before the kill has to stay from now on, like any other.
      if (!acknowledged.has(number)) this.published(dataset, number, stamp);
      expect(stamp === acknowledged.get(number).stamp, number, 'holds another edit');

      const key = `${dataset} ${number}`;
      if (this.#exports.has(key) && !exportAll) continue;
      const text = await this.exported(dataset, number);
      const hash = createHash('sha256').update(text).digest('hex');
      expect(onlyStampIn(text) === stamp, number, 'exports parts of another edit');
      expect(hash === (this.#exports.get(key) ?? hash), number, 'no longer exports as it did');
      this.#exports.set(key, hash);
    }
    return items;
  }

  async #checkMemory() {
    const { observations, sessions } = await this.#home.graph.ask(MEMORY);
    const texts = new Map(observations.items.map(({ id, text }) => [id, text]));
    for (const [id, text] of this.observations)
      if (texts.get(id) !== text) this.problems.add(`Observation ${id} is lost.`);
    if (texts.size < observations.items.length) this.problems.add('An observation is stored twice.');

    const logs = new Map(
      sessions.items.map(({ id, moves }) => [id, new Map(moves.map((m) => [m.version, m.trigger]))]),
    );
    for (const [id, moves] of this.sessions) {
      if (!logs.has(id)) this.problems.add(`Session ${id} is lost.`);
      for (const [version, trigger] of moves)
        if (logs.get(id)?.get(version) !== trigger) this.problems.add(`Move ${version} of ${id} is lost.`);
    }
    for (const { id, version } of sessions.items)
      if (version > 1 && !logs.get(id).has(version)) this.problems.add(`Session ${id} has moved without a log.`);
  }
}
