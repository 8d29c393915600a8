import { temporaryFolder } from '../support/paths.js';
import { PROJECT } from './home.js';
import { indexFolder, writeStamp } from './stamps.js';

export const DATASETS = ['local', 'uploaded', 'sessions'];

/** So many more functions in each file are too many for one transaction. */
const BULK = 100;
const KEPT = 2;
const TRIGGERS = ['ContextDiscovered', 'StartExecution', 'Suspend', 'Resume', 'StartVerification', 'EndSession'];

const REMEMBER = 'mutation ($text: String!) { remember(text: $text, about: ["stampAnchor"]) { id } }';
const START = 'mutation { startSession(dataset: "sessions") { id } }';
const MOVE = `mutation ($id: ID!, $trigger: String!) { trigger(id: $id, trigger: $trigger, refresh: true) { move { version } } }`;
const PIN = 'mutation ($at: String, $pinned: Boolean!) { pin(at: $at, pinned: $pinned) { snapshot } }';
const PRUNE = `mutation ($dataset: String, $only: [Int!], $now: String) {
  prune(dataset: $dataset, only: $only, olderThan: $now) { pruned { snapshot } }
}`;

/** The writes that the kills fall into. Each method makes one, and enters it in the ledger if it is acknowledged. */
export class Work {
  roots = Object.fromEntries(DATASETS.map((dataset) => [dataset, temporaryFolder()]));
  editsAreLarge = false;
  #home;
  #ledger;
  #wanderer;
  #uploadToken;
  #count = 0;
  #session;

  static async begin(home, ledger, wanderer) {
    const work = new Work();
    [work.#home, work.#ledger, work.#wanderer] = [home, ledger, wanderer];
    work.#uploadToken = await home.remoteToken({ write: true });
    await work.startOver();
    await work.remember();
    await work.wander();
    return work;
  }

  /** Indexes everything into a database that has no snapshot. The upload shows that its token is still there. */
  async startOver() {
    this.#ledger.forgetSnapshots();
    this.#session = undefined;
    this.#wanderer.forgetSession();
    await this.index();
    await Promise.all([this.index('sessions'), this.upload(), this.#wanderer.index()]);
  }

  wander() {
    return this.#wanderer.write();
  }

  async index(dataset = 'local') {
    const stamp = this.#edit(dataset, this.editsAreLarge ? BULK : 0);
    this.#ledger.published(dataset, await indexFolder(this.#home.graph, this.roots[dataset], dataset), stamp);
  }

  async upload() {
    const stamp = this.#edit('uploaded', 0);
    const remote = { LODE_URL: this.#home.url, LODE_TOKEN: this.#uploadToken };
    const command = ['index', '--project', PROJECT, '--dataset', 'uploaded'];
    const { snapshot } = await this.#home.lode(this.roots.uploaded, command, remote);
    this.#ledger.published('uploaded', snapshot, stamp);
  }

  async remember() {
    const text = `Observation ${++this.#count}`;
    this.#ledger.observations.set((await this.#home.graph.ask(REMEMBER, { text })).remember.id, text);
  }

  async move() {
    const { graph } = this.#home;
    let id = this.#session;
    // If this is cut off, the session's state is unknown, and the next move starts another.
    this.#session = undefined;
    if (id) {
      const moves = this.#ledger.sessions.get(id);
      const trigger = TRIGGERS[moves.size];
      moves.set((await graph.ask(MOVE, { id, trigger })).trigger.move.version, trigger);
      if (moves.size === TRIGGERS.length) return;
    } else {
      id = (await graph.ask(START)).startSession.id;
      this.#ledger.sessions.set(id, new Map());
    }
    this.#session = id;
  }

  /** Pins the newest snapshot, or lets go of the oldest pin when there are enough. */
  async pin() {
    const kept = this.#kept('local');
    const pins = kept.filter(([, { kept, pinned }]) => kept && pinned !== false);
    const pinned = pins.length <= KEPT;
    const [number, entry] = pinned ? kept.at(-1) : pins[0];
    entry.pinned = undefined;
    await this.#home.graph.ask(PIN, { at: String(number), pinned });
    entry.pinned = pinned;
  }

  /** Asks for all but the newest few, so it is the service that has to spare the pinned ones. */
  async prune() {
    const dataset = this.#kept('uploaded').length > 2 * KEPT ? 'uploaded' : 'local';
    const old = new Map(this.#kept(dataset).slice(0, -KEPT));
    const doomed = [...old.values()].filter(({ pinned }) => !pinned);
    for (const entry of doomed) entry.kept = undefined;
    const variables = { dataset, only: [...old.keys()], now: new Date().toISOString() };
    const { pruned } = (await this.#home.graph.ask(PRUNE, variables)).prune;
    for (const { snapshot } of pruned)
      if (!doomed.includes(old.get(snapshot)))
        this.#ledger.problems.add(`Snapshot ${snapshot} of ${dataset} was pruned, and should have stayed.`);
    for (const entry of doomed) entry.kept = false;
  }

  #edit(dataset, bulk) {
    writeStamp(this.roots[dataset], ++this.#count, { bulk });
    return this.#count;
  }

  #kept(dataset) {
    return [...this.#ledger.snapshots[dataset]].filter(([, { kept }]) => kept !== false).sort(([a], [b]) => a - b);
  }
}
