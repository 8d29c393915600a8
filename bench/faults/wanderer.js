import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/paths.js';

const TRIGGERS = ['Error', 'Recover', 'Suspend', 'Resume', 'EndSession'];
const ALL = ['--limit', '50000'];

/** A project whose folder keeps moving. No command names it, so each has to find it by its folder, as a user's does. */
export class Wanderer {
  #home;
  #problems;
  #root = path.join(temporaryFolder(), 'first');
  #moves = 0;
  #count = 0;
  #project;
  #notes = new Set();
  /** For each session, its last acknowledged version. */
  #sessions = new Map();
  #session;

  constructor(home, problems) {
    [this.#home, this.#problems] = [home, problems];
    mkdirSync(this.#root);
    writeFileSync(path.join(this.#root, 'wander.ts'), 'export function wander() {}\n');
  }

  async index() {
    const { project } = await this.#lode('index');
    this.#project ??= project;
    if (project !== this.#project) this.#problems.add(`The moved folder has become the project ${project}.`);
  }

  /** One observation, and one step of a session. */
  async write() {
    this.#notes.add((await this.#lode('remember', `Note ${++this.#count}`, '--about', 'wander')).id);
    const known = this.#session;
    // If this is cut off, the session's state is unknown, and the next step starts another.
    this.#session = undefined;
    const step = known ? ['trigger', known, TRIGGERS[this.#sessions.get(known) - 1]] : ['start'];
    const { id, version } = await this.#lode('session', ...step);
    this.#sessions.set(id, version);
    if (version <= TRIGGERS.length) this.#session = id;
  }

  /** In turn under a new name, and into another folder. */
  moveFolder() {
    const parent = ++this.#moves % 2 ? path.dirname(this.#root) : temporaryFolder();
    const root = path.join(parent, `place-${this.#moves}`);
    renameSync(this.#root, root);
    this.#root = root;
  }

  /** A session cannot go on without its snapshots. */
  forgetSession() {
    this.#session = undefined;
  }

  async check({ hasSnapshot }) {
    const { items, meta } = await this.#lode('observations', ...ALL);
    const stored = new Set(items.map(({ id }) => id));
    for (const id of this.#notes)
      if (!stored.has(id)) this.#problems.add(`Observation ${id} of the moved folder is lost.`);
    if (hasSnapshot && meta.freshness !== 'FRESH') this.#problems.add(`The moved folder is ${meta.freshness}.`);
    const query = '{ sessions(limit: 50000) { items { id moves { version } } } }';
    const { sessions } = (await this.#lode('graphql', query)).data;
    const logged = new Map(sessions.items.map(({ id, moves }) => [id, moves.length + 1]));
    for (const [id, version] of this.#sessions)
      if (!(logged.get(id) >= version)) this.#problems.add(`Move ${version} of ${id} in the moved folder is lost.`);
  }

  #lode(...command) {
    return this.#home.lode(this.#root, command);
  }
}
