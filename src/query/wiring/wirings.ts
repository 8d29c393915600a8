import { remembered } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { isOfTests } from '../test-files.ts';
import { discover } from './discover.ts';
import { Elsewhere } from './elsewhere.ts';
import { mayBeRun } from './gate.ts';
import { SourceFiles } from './source-files.ts';
import type { Wiring } from './wiring.ts';

/** By snapshot, and by whether it is the whole. */
const kept = new WeakMap<object, Map<boolean, Promise<Wiring>>>();

/** By snapshot, the last that was worked out beside other projects. */
const keptBeside = new WeakMap<object, { others: readonly Wiring[]; wiring: Wiring }>();

/** Gives one question as much of a snapshot's wiring as it needs. Most symbols need none. */
export class Wirings {
  private readonly files = new SourceFiles();

  constructor(private readonly reader: GraphReader) {}

  /** The routes, entry points, listeners and providers outside tests. */
  served(): Promise<Wiring> {
    return this.find(false);
  }

  /** With all that leads to those. */
  async whole(): Promise<Wiring> {
    const served = await this.served();
    return served.hasTargets ? this.find(true) : served;
  }

  /** One that knows all that leads to some nodes, unless no framework can run them. `uses` are those in the graph. */
  async into(nodes: readonly GraphNode[], uses: readonly Link[]): Promise<Wiring | undefined> {
    const own = nodes.filter(({ file, kind }) => file !== null && kind !== 'Argument' && kind !== 'Interface');
    if (own.length === 0 || !(await mayBeRun(this.reader, own, uses))) return undefined;
    const served = await this.served();
    return own.some((node) => served.runs(node.id) || isOfTests(node)) ? this.whole() : served;
  }

  /** One that knows which requests lead to the routes of some other projects. */
  async beside(servers: readonly { project: string; wiring: Wiring }[]): Promise<Wiring> {
    const key = this.reader.snapshotKey ?? this.reader;
    const others = servers.map(({ wiring }) => wiring);
    const last = keptBeside.get(key);
    if (last?.others.length === others.length && last.others.every((each, at) => each === others[at]))
      return last.wiring;
    const elsewhere = new Elsewhere(servers.map(({ project, wiring: { endpoints } }) => ({ project, endpoints })));
    const wiring = await discover(this.reader, this.files, true, elsewhere);
    keptBeside.set(key, { others, wiring });
    return wiring;
  }

  private find(isWhole: boolean): Promise<Wiring> {
    const { reader, files } = this;
    const found = remembered(kept, reader.snapshotKey ?? reader, () => new Map<boolean, Promise<Wiring>>());
    return remembered(found, isWhole, () =>
      discover(reader, files, isWhole).catch((error) => {
        found.delete(isWhole);
        throw error;
      }),
    );
  }
}
