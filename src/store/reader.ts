import { randomUUID } from 'node:crypto';
import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import { append, groupBy, remembered } from '../core/collections.ts';
import { linksOfDependents } from '../core/graph/file-links.ts';
import { fileIdentity, isBodyId, ownerId, unresolvedId } from '../core/graph/ids.ts';
import { type Mention, mentionsIn, type StoredMention } from '../core/graph/mentions.ts';
import {
  BODY_EDGE_TYPES,
  type EdgeType,
  type GraphNode,
  type NodeId,
  type NodeKind,
  type Range,
  type Role,
  type Site,
} from '../core/graph/model.ts';
import type { Dependent, Direction, FileLink, Link, RevisionReader, UnresolvedUse } from '../core/graph/reader.ts';
import type { WantedBodies } from './bodies/bodies.ts';
import { type DatasetKey, projectLabel, visibility } from './catalog.ts';
import { decodeLayout, decodeSites, type Sites, type StoredLayout } from './layout.ts';
import { readNotedLinks } from './link-notes.ts';
import { type Parameters, type Store, tooSlow } from './store.ts';

type Nullable<T> = T | null;
type PlaceRow = [parent: NodeId, range: Nullable<Range>, span: Nullable<Range>];
type RevisionRow = [
  detail: Nullable<string>,
  signature: Nullable<string>,
  doc: Nullable<string>,
  exported: Nullable<boolean>,
  hash: Nullable<string>,
  symbol: Nullable<string>,
  span: Nullable<Range>,
  sites: Nullable<string>,
  layout: Nullable<StoredLayout>,
];
/** What `cypher/store/parts/describe.cypher` gives. */
type NodeRow =
  | [id: NodeId]
  | [
      id: NodeId,
      kind: NodeKind,
      name: string,
      fqn: string,
      file: Nullable<string>,
      library: Nullable<string>,
      place: Nullable<PlaceRow>,
      revision: Nullable<RevisionRow>,
    ];

/** What the readers of one snapshot share between requests. A snapshot never changes. */
export interface SnapshotCache {
  unresolvedNames?: Set<string>;
  /** The files that mention each name. */
  mentioning?: Map<string, string[]> | 'unchecked';
  hiddenIds?: NodeId[];
  /** Set once all its Calls and Values are known to be stored. */
  hasBodies?: boolean;
  /** Marks its entries in `large`. */
  key?: string;
}

/** These edges are few, so one read takes all their types. */
const HIERARCHY: EdgeType[] = ['extends', 'implements', 'overrides', 'uses_trait'];

const LARGE_TEXT = 20_000;
const MANY_USERS = 100;
const BYTES_PER_LINK = 1000;
const BYTES_PER_USE = 120;

/** The long texts, long lists of users and whole `uses` graphs that were read lately, of any snapshot. The rest is quick to read again. */
const large = new LRUCache<string, string | Link[] | Dependent[] | FileLink[] | StoredMention[]>({
  maxSize: 64 * 2 ** 20,
});

/** The time that a reader has. */
export interface Clock {
  /** In milliseconds since the epoch. */
  readonly deadline: number;
  /** Stops the clock for work that is not the reader's own. */
  without<Result>(work: Promise<Result>): Promise<Result>;
}

/** A clock that starts anew after each wait. */
export function clockOf(ms: number): Clock {
  const clock = {
    deadline: Date.now() + ms,
    without: <Result>(work: Promise<Result>) =>
      work.finally(() => {
        clock.deadline = Date.now() + ms;
      }),
  };
  return clock;
}

interface Extras {
  withSites?: boolean;
  withLayout?: boolean;
}

/** Reads one snapshot from Neo4j. It lives for one request, and remembers what it has read. */
export class StoreReader implements RevisionReader {
  private readonly known = new Map<NodeId, GraphNode>();
  private readonly sites = new Map<NodeId, Sites>();
  private readonly laidOut = new Set<NodeId>();
  private readonly asked = new Map<string, Map<string, Promise<unknown>>>();
  /** The reads under way. Fields of one operation that name one symbol start with the same ones. */
  private readonly reading = new Map<string, Promise<unknown[]>>();
  private bodiesLeft?: Promise<number>;
  private readonly texts = new DataLoader<string, string | undefined>(
    async (paths) => {
      const files = [...new Set(paths)].map((path) => [path, fileIdentity(path).id]);
      const rows = await this.read<{ file: string; text: string }>('query/read/text', { files });
      const texts = new Map(rows.map(({ file, text }) => [file, text]));
      return paths.map((path) => texts.get(path));
    },
    { cache: false, maxBatchSize: 100 },
  );

  constructor(
    private readonly store: Store,
    private readonly dataset: DatasetKey,
    private readonly snapshot: number,
    private readonly clock: Clock,
    private readonly cache: SnapshotCache = {},
  ) {}

  get snapshotKey(): object {
    return this.cache;
  }

  async nodes(ids: readonly NodeId[]): Promise<GraphNode[]> {
    const missing = ids.filter((id) => !this.known.has(id));
    const owners = missing
      .filter(isBodyId)
      .map(ownerId)
      .filter((id) => !this.laidOut.has(id));
    await Promise.all([
      this.load(
        missing.filter((id) => !isBodyId(id)),
        {},
      ),
      this.load(owners, { withLayout: true }),
    ]);
    return ids.flatMap((id) => this.known.get(id) ?? []);
  }

  async named(names: readonly string[], words: readonly string[] = []): Promise<GraphNode[]> {
    const read = (some: readonly string[]): Promise<GraphNode[]> =>
      this.described('query/read/named', { names: some, words });
    return words.length > 0 ? read(names) : this.once('named', names, read, ({ name }) => name);
  }

  async variablesNamed(names: readonly string[]): Promise<GraphNode[]> {
    await this.awaitBodies(async () => ({ variables: names }));
    return this.described('query/read/variables-named', { names, label: projectLabel(this.dataset) });
  }

  async names(): Promise<string[]> {
    return (await this.read<{ names: string[] }>('query/read/names'))[0]?.names ?? [];
  }

  externals(): Promise<GraphNode[]> {
    return this.described('query/read/externals', {});
  }

  async files(): Promise<string[]> {
    return (await this.read<{ files: string[] }>('query/read/files'))[0]?.files ?? [];
  }

  async declarationsIn(ids: readonly NodeId[]): Promise<GraphNode[]> {
    if (ids.length === 0) return [];
    const read = (some: readonly NodeId[]): Promise<GraphNode[]> =>
      this.described('query/read/declarations-in', { ids: some });
    const areFiles = ids.every((id) => this.known.get(id)?.kind === 'File');
    if (!areFiles) return read(ids);
    const files = new Map(ids.map((id) => [this.known.get(id)?.file as string, id]));
    return this.once(
      'in',
      [...files.keys()],
      (some) => read(some.map((file) => files.get(file) as NodeId)),
      ({ file }) => file as string,
    );
  }

  async links(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]> {
    const isHierarchy = types.every((type) => HIERARCHY.includes(type));
    if (!isHierarchy && (direction !== 'in' || types.join() !== 'uses')) return this.largeLinks(ids, types, direction);
    const links = await this.once(
      `${direction} ${isHierarchy}`,
      ids,
      (missing) => this.largeLinks(missing, isHierarchy ? HIERARCHY : types, direction),
      ({ source, target }) => (direction === 'in' ? target : source),
    );
    return links.filter(({ type }) => types.includes(type));
  }

  /** Reads what belongs to each key once in a request, since a walk asks about the same ones at every level. */
  private async once<Key extends string, Found>(
    kind: string,
    keys: readonly Key[],
    read: (missing: Key[]) => Promise<Found[]>,
    keyOf: (found: Found) => string,
  ): Promise<Found[]> {
    const known = remembered(this.asked, kind, () => new Map()) as Map<Key, Promise<Map<string, Found[]>>>;
    const wanted = [...new Set(keys)];
    const missing = wanted.filter((key) => !known.has(key));
    const reading = missing.length > 0 ? read(missing).then((all) => groupBy(all, keyOf)) : undefined;
    if (reading) for (const key of missing) known.set(key, reading);
    const found = await Promise.all(wanted.map((key) => known.get(key)));
    return wanted.flatMap((key, at) => found[at]?.get(key) ?? []);
  }

  private async largeLinks(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]> {
    if (ids.length === 0) return [];
    const key = direction === 'in' && types.join() === 'uses' ? this.largeKey(`users ${ids.join()}`) : undefined;
    const kept = key && (large.get(key) as Link[] | undefined);
    if (kept) return kept.map((link) => ({ ...link, node: this.adopt(link.node) }));
    const links = await this.readLinks(ids, types, direction);
    if (key && links.length >= MANY_USERS)
      large.set(
        key,
        links.map((link) => ({ ...link })),
        { size: links.length * BYTES_PER_LINK },
      );
    return links;
  }

  private async readLinks(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]> {
    const starts = [...new Set(ids)];
    const owners = groupBy(starts.filter(isBodyId), ownerId);
    const symbols = starts.filter((id) => !isBodyId(id));
    if (types.some((type) => BODY_EDGE_TYPES.includes(type)))
      await this.awaitBodies(async () => {
        // Only a file's own Calls and Values hold or point at its others.
        const isLocal = direction === 'out' || types.join() === 'contains';
        const own = isLocal && direction === 'in' ? [...owners.keys()] : starts.map(ownerId);
        return { files: (await this.nodes(own)).flatMap(({ file }) => file ?? []), ids: isLocal ? [] : starts };
      });
    const pattern = `[r:${types.map((type) => type.toUpperCase()).join('|')}]`;
    // Sites are kept by the source of a use, which is the far end of an edge that comes in.
    const needsSites = types.includes('uses');
    const extras = { withSites: needsSites && direction === 'in' };
    const [rows] = await Promise.all([
      this.read<{ node: NodeRow; edges: [NodeId, string, number | null][] }>(
        'query/read/links',
        { ids: symbols, owners: [...owners], ...extras },
        direction === 'in' ? `<-${pattern}-` : `-${pattern}->`,
      ),
      this.load(needsSites && direction === 'out' ? symbols.filter((id) => !this.sites.has(id)) : [], {
        withSites: true,
      }),
    ]);
    await this.nodes(rows.map(({ node }) => this.remember(node, extras)));
    return rows.flatMap(({ node: [far], edges }) =>
      edges.map(([near, stored, position]): Link => {
        const [source, target] = direction === 'in' ? [far, near] : [near, far];
        const type = stored.toLowerCase() as EdgeType;
        return {
          type,
          source,
          target,
          node: this.known.get(far) as GraphNode,
          position: position ?? undefined,
          sites: type === 'uses' ? this.sitesOf(source, target) : undefined,
        };
      }),
    );
  }

  /** Has the Calls and Values that a read could meet loaded first, if they are not yet. */
  private async awaitBodies(wanted: () => Promise<WantedBodies>): Promise<void> {
    const { cache, dataset, clock } = this;
    const { bodies } = this.store;
    if (cache.hasBodies || dataset.base) return;
    this.bodiesLeft ??= bodies.count(dataset);
    if ((await this.bodiesLeft) === 0) cache.hasBodies = true;
    else await clock.without(bodies.load(dataset, await wanted()));
  }

  async unresolvedNamed(names: readonly string[]): Promise<UnresolvedUse[]> {
    const { cache } = this;
    // Nearly every answer asks, and nearly every name has none.
    cache.unresolvedNames ??= new Set((await this.read<{ names: string[] }>('query/read/unresolved-names'))[0]?.names);
    const wanted = [...new Set(names)].filter((name) => cache.unresolvedNames?.has(name));
    return this.unresolved('query/read/unresolved-named', wanted.map(unresolvedId));
  }

  unresolvedFrom(ids: readonly NodeId[]): Promise<UnresolvedUse[]> {
    return this.unresolved('query/read/unresolved-from', [...new Set(ids)]);
  }

  async dependencies(): Promise<Dependent[]> {
    const key = this.largeKey('dependencies');
    const kept = large.get(key) as Dependent[] | undefined;
    if (kept) return kept;
    const rows = await this.read<Omit<Dependent, 'uses'> & { targets: NodeId[]; roles: Role[] }>(
      'query/read/dependencies',
    );
    const dependents = rows.map(({ targets, roles, ...node }) => ({
      ...node,
      uses: targets.map((target, at) => ({ target, role: roles[at] as Role })),
    }));
    // A node weighs about as much as three uses.
    const uses = rows.reduce((sum, { targets }) => sum + 3 + targets.length, 1);
    large.set(key, dependents, { size: uses * BYTES_PER_USE });
    return dependents;
  }

  async fileLinks(): Promise<FileLink[]> {
    const key = this.largeKey('file links');
    const kept = large.get(key) as FileLink[] | undefined;
    if (kept) return kept;
    const links = (await readNotedLinks(this.read.bind(this))) ?? linksOfDependents(await this.dependencies());
    large.set(key, links, { size: (links.length + 1) * BYTES_PER_USE });
    return links;
  }

  async text(file: string): Promise<string | undefined> {
    const key = this.largeKey(`text ${file}`);
    const text = (large.get(key) as string | undefined) ?? (await this.texts.load(file));
    if (text && text.length >= LARGE_TEXT) large.set(key, text, { size: 2 * text.length });
    return text;
  }

  async filesContaining(text: string): Promise<string[]> {
    // Java and JavaScript agree on the lower case of ASCII only.
    const [longest = ''] = (text.match(/[ -~]+/g) ?? []).sort((a, b) => b.length - a.length);
    return (
      (await this.read<{ files: string[] }>('query/read/files-containing', { text: longest.toLowerCase() }))[0]
        ?.files ?? []
    );
  }

  async mentions(names: readonly string[]): Promise<Mention[] | undefined> {
    const { cache } = this;
    // Every answer about users asks, and most names have no mention.
    cache.mentioning ??= await this.readMentioning();
    if (cache.mentioning === 'unchecked') return undefined;
    const { mentioning } = cache;
    const files = [...new Set(names.flatMap((name) => mentioning.get(name) ?? []))];
    const found = new Map(
      files.map((file) => [file, large.get(this.largeKey(`mentions ${file}`)) as StoredMention[] | undefined]),
    );
    const unread = files.filter((file) => !found.get(file));
    const rows =
      unread.length > 0
        ? await this.read<{ file: string; mentions: string }>('query/read/mentions', { files: unread })
        : [];
    for (const { file, mentions } of rows) {
      found.set(file, JSON.parse(mentions));
      large.set(this.largeKey(`mentions ${file}`), found.get(file), { size: 4 * mentions.length });
    }
    const wanted = new Set(names);
    return [...found].flatMap(([file, mentions = []]) => mentionsIn({ file, mentions }, wanted));
  }

  private async readMentioning(): Promise<NonNullable<SnapshotCache['mentioning']>> {
    const [row] = await this.read<{ checked: number; files: [string, string][] }>('query/read/mentioned-names');
    if (!row?.checked) return 'unchecked';
    const mentioning = new Map<string, string[]>();
    for (const [file, names] of row.files) for (const name of names.split('\n')) append(mentioning, name, file);
    return mentioning;
  }

  async revisions(): Promise<Map<NodeId, string>> {
    const [row] = await this.read<{ ids: NodeId[]; revisions: string[] }>('query/read/revisions');
    return new Map(row?.ids.map((id, at) => [id, row.revisions[at] as string]));
  }

  /** The symbols of an overlay's base that are not part of this snapshot. */
  async hiddenIds(): Promise<NodeId[]> {
    if (!this.dataset.base) return [];
    const { cache } = this;
    cache.hiddenIds ??= (await this.read<{ ids: NodeId[] }>('query/read/hidden'))[0]?.ids ?? [];
    return cache.hiddenIds;
  }

  private async unresolved(name: string, ids: NodeId[]): Promise<UnresolvedUse[]> {
    if (ids.length === 0) return [];
    const extras = { withSites: true };
    const rows = await this.read<{ node: NodeRow; name: string }>(name, { ids, ...extras });
    return rows.map((row) => {
      const id = this.remember(row.node, extras);
      return { node: this.known.get(id) as GraphNode, name: row.name, sites: this.sitesOf(id, unresolvedId(row.name)) };
    });
  }

  private largeKey(what: string): string {
    const { cache } = this;
    cache.key ??= randomUUID();
    return `${cache.key} ${what}`;
  }

  /** Each reader has nodes of its own, since a node's identity tells the API which reader to go on with. */
  private adopt(node: GraphNode): GraphNode {
    return remembered(this.known, node.id, () => ({ ...node }));
  }

  private sitesOf(source: NodeId, target: NodeId): Site[] {
    return decodeSites(this.known.get(source) as GraphNode, this.sites.get(source)?.[target]);
  }

  private async described(name: string, parameters: Parameters): Promise<GraphNode[]> {
    return this.nodes(
      (await this.read<{ node: NodeRow }>(name, parameters)).map(({ node }) => this.remember(node, {})),
    );
  }

  private async load(ids: NodeId[], extras: Extras): Promise<void> {
    if (ids.length === 0) return;
    for (const { node } of await this.read<{ node: NodeRow }>('query/read/nodes', {
      ids: [...new Set(ids)],
      ...extras,
    }))
      this.remember(node, extras);
  }

  private remember(row: NodeRow, { withSites, withLayout }: Extras): NodeId {
    if (row.length === 1) return row[0];
    const [id, kind, name, fqn, file, library, place, revision] = row;
    const [detail, signature, doc, exported, hash, symbol, extent, sites, layout] = revision ?? [];
    const optional = {
      package: library,
      parent: place?.[0],
      range: place?.[1],
      span: place?.[2] ?? extent,
      detail,
      signature,
      doc,
      exported,
      hash,
      symbol,
    };
    let node = this.known.get(id);
    if (!node) {
      const made: Record<string, unknown> = { id, kind, name, fqn, file };
      for (const [key, value] of Object.entries(optional)) if (value !== null) made[key] = value;
      node = made as unknown as GraphNode;
      this.known.set(id, node);
    }
    if (withSites && !this.sites.has(id)) this.sites.set(id, JSON.parse(sites ?? '{}'));
    if (withLayout) {
      this.laidOut.add(id);
      for (const inner of decodeLayout(node, layout ?? '[]')) this.known.set(inner.id, inner);
    }
    return id;
  }

  private read<Row>(name: string, parameters: Parameters = {}, edge?: string): Promise<Row[]> {
    const timeoutMs = this.clock.deadline - Date.now();
    if (timeoutMs <= 0) return Promise.reject(tooSlow());
    const all = {
      ...visibility(this.dataset, this.snapshot),
      withSites: false,
      withLayout: false,
      ...parameters,
    };
    const key = JSON.stringify([name, edge, parameters]);
    const rows =
      this.reading.get(key) ?? this.store.read(name, all, { edge, timeoutMs }).finally(() => this.reading.delete(key));
    this.reading.set(key, rows);
    return rows as Promise<Row[]>;
  }
}
