import { remembered } from '../../core/collections.ts';
import { importMention } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { LISTENS } from '../../extract/sketch/signs.ts';
import { isOfTests } from '../test-files.ts';
import { discover } from './discover.ts';
import { FRAMEWORKS } from './generated/frameworks.ts';
import { SourceFiles } from './source-files.ts';
import type { Wiring } from './wiring.ts';

const PLACES = FRAMEWORKS.flatMap(({ files = [] }) => files.map(({ pattern }) => pattern));
const SERVING = FRAMEWORKS.flatMap(({ isClient, packages = [] }) => (isClient ? [] : packages.map(importMention)));
/** A call that may hand the result of a function in it to a router or an emitter. */
const REGISTERS = /\.(get|post|put|patch|delete|all|use|route|on|once|handle\w*)\(\s*(["'`]|\w+\()/i;

/** By snapshot, and by whether it is the whole. */
const kept = new WeakMap<object, Map<boolean, Promise<Wiring>>>();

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
    if (own.length === 0 || !(await this.mayBeRun(own, uses))) return undefined;
    const served = await this.served();
    return own.some((node) => served.runs(node.id) || isOfTests(node)) ? this.whole() : served;
  }

  private async mayBeRun(nodes: readonly GraphNode[], uses: readonly Link[]): Promise<boolean> {
    const { reader } = this;
    const isFoundByPlace = (file: string): boolean => PLACES.some((pattern) => pattern.test(file));
    if (nodes.some(({ file }) => isFoundByPlace(file as string))) return true;
    const files = new Set((await reader.mentions([...SERVING, importMention(LISTENS)]))?.map(({ file }) => file));
    const others = [...new Set(uses.map(({ node }) => node.file as string))];
    if (others.some(isFoundByPlace)) return true;
    if (files.size === 0) return false;
    const withRole = (wanted: string): Set<string> =>
      new Set(uses.filter(({ sites }) => sites?.some(([, , role]) => role === wanted)).map(({ target }) => target));
    const [called, passed] = [withRole('call'), withRole('read')];
    const isPlain = ({ id, kind, file }: GraphNode): boolean =>
      kind === 'Function' && called.has(id) && !passed.has(id) && !files.has(file as string);
    if (!nodes.every(isPlain) || others.some((file) => files.has(file))) return true;
    return (await Promise.all(others.map((file) => reader.text(file)))).some((text) => REGISTERS.test(text ?? ''));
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
