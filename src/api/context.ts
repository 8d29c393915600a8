import { setImmediate as nextTurn } from 'node:timers/promises';
import DataLoader from 'dataloader';
import { type GraphQLDirective, type GraphQLResolveInfo, getDirectiveValues } from 'graphql';
import { LodeError } from '../base/errors.ts';
import type { NodeId } from '../graph/ids.ts';
import { Lines } from '../graph/lines.ts';
import type { EdgeType, GraphNode } from '../graph/model.ts';
import type { Direction, GraphReader, Link } from '../graph/reader.ts';
import type { Monitors } from '../ingest/freshness.ts';
import type { Indexer } from '../ingest/indexer.ts';
import { byPlace } from '../query/page.ts';
import type { View } from '../query/view.ts';
import type { Dataset, Snapshot } from '../store/catalog.ts';
import { StoreReader } from '../store/reader.ts';
import { type Store, tooSlow } from '../store/store.ts';
import { type ScopeChoice, selectDataset, selectSnapshot } from './select.ts';

export interface Services {
  store: Store;
  indexer: Indexer;
  monitors: Monitors;
  limits: Limits;
}

export interface Limits {
  depth: number;
  /** Fields, each weighted by its depth, before the query runs. */
  cost: number;
  /** Nodes and entries in one answer, counted while it runs. */
  results: number;
  timeMs: number;
  bodyBytes: number;
}

export const DEFAULT_LIMITS: Limits = { depth: 16, cost: 50_000, results: 100_000, timeMs: 30_000, bodyBytes: 2 ** 20 };

/** The scope of one operation, with loaders that gather the nested fields of a level into one read. */
export class Scoped {
  readonly nodes: DataLoader<NodeId, GraphNode | undefined>;
  private readonly linkLoaders = new Map<string, DataLoader<NodeId, Link[]>>();
  private readonly texts = new Map<string, Promise<Lines | undefined>>();

  constructor(
    readonly dataset: Dataset,
    readonly snapshot: Snapshot,
    readonly view: View,
  ) {
    this.nodes = new DataLoader(async (ids) => {
      const found = new Map((await view.reader.nodes(ids)).map((node) => [node.id, node]));
      return ids.map((id) => found.get(id));
    });
  }

  links(id: NodeId, type: EdgeType, direction: Direction): Promise<Link[]> {
    const loader = this.linkLoaders.get(type + direction) ?? linkLoader(this.view.reader, type, direction);
    this.linkLoaders.set(type + direction, loader);
    return loader.load(id);
  }

  lines(file: string): Promise<Lines | undefined> {
    const lines =
      this.texts.get(file) ??
      this.view.reader.text(file).then((text) => (text === undefined ? undefined : new Lines(text)));
    this.texts.set(file, lines);
    return lines;
  }
}

/** One GraphQL operation. It chooses its snapshot once, so all its fields agree even while another is published. */
export class Operation {
  readonly deadline: number;
  private scoped: Promise<Scoped> | undefined;
  private results = 0;

  constructor(
    readonly services: Services,
    private readonly headers: Headers,
  ) {
    this.deadline = Date.now() + services.limits.timeMs;
  }

  scope(info: GraphQLResolveInfo): Promise<Scoped> {
    this.scoped ??= this.open(this.choice(info));
    return this.scoped;
  }

  /** Counts results against the limit. Nested fields multiply, so the size of a query does not bound its answer. */
  spend(results: number): void {
    const { limits } = this.services;
    this.results += results;
    if (this.results > limits.results)
      throw new LodeError(
        'REFUSED',
        `The answer would hold over ${limits.results} results. Add a filter or a limit, or nest less deeply.`,
      );
    if (Date.now() > this.deadline) throw tooSlow();
  }

  private choice(info: GraphQLResolveInfo): ScopeChoice {
    const given: ScopeChoice =
      getDirectiveValues(info.schema.getDirective('scope') as GraphQLDirective, info.operation, info.variableValues) ??
      {};
    const project = this.header('lode-project');
    // The headers' dataset and time are those of the headers' project.
    if (given.project && project !== undefined && given.project !== project) return given;
    return {
      project: given.project ?? project,
      dataset: given.dataset ?? this.header('lode-dataset'),
      at: given.at ?? this.header('lode-at'),
    };
  }

  /** A header holds only ASCII, so other characters come percent-encoded. */
  private header(name: string): string | undefined {
    const value = this.headers.get(name);
    try {
      return value ? decodeURIComponent(value) : undefined;
    } catch {
      throw new LodeError('BAD_INPUT', `The header ${name} is not valid percent-encoding. Write % as %25.`);
    }
  }

  private async open(choice: ScopeChoice): Promise<Scoped> {
    const { store, monitors } = this.services;
    const dataset = await selectDataset(store, choice);
    const snapshot = await selectSnapshot(store, dataset, choice.at);
    // It starts once the first read is on its way, and a failure is met by whichever field asks for `meta`.
    const check = nextTurn().then(() => monitors.freshness(dataset, snapshot));
    check.catch(() => {});
    const reader = new StoreReader(store, dataset, snapshot.number, this.deadline);
    return new Scoped(dataset, snapshot, {
      reader,
      project: dataset.project,
      dataset: dataset.name,
      snapshot: snapshot.number,
      check,
      gaps: snapshot.gaps,
      packages: snapshot.packages,
    });
  }
}

export interface Context {
  lode: Operation;
}

function linkLoader(reader: GraphReader, type: EdgeType, direction: Direction): DataLoader<NodeId, Link[]> {
  return new DataLoader(async (ids) => {
    const groups = new Map(ids.map((id): [NodeId, Link[]] => [id, []]));
    const links = await reader.links(ids, [type], direction);
    links.sort((a, b) => (direction === 'out' ? (a.position ?? 0) - (b.position ?? 0) : 0) || byPlace(a.node, b.node));
    for (const link of links) groups.get(direction === 'in' ? link.target : link.source)?.push(link);
    return ids.map((id) => groups.get(id) as Link[]);
  });
}
