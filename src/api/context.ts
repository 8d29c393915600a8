import { setImmediate as nextTurn } from 'node:timers/promises';
import { type GraphQLDirective, type GraphQLResolveInfo, getDirectiveValues } from 'graphql';
import { LodeError } from '../base/errors.ts';
import type { Monitors } from '../ingest/freshness.ts';
import type { Indexer } from '../ingest/indexer.ts';
import type { Upkeep } from '../ingest/upkeep.ts';
import type { Dataset, Snapshot } from '../store/catalog.ts';
import { StoreReader } from '../store/reader.ts';
import { type Store, tooSlow } from '../store/store.ts';
import type { Reading } from './graph-fields.ts';
import type { Heads } from './heads.ts';
import { Scoped } from './scoped.ts';
import { choiceOfHeaders, type ScopeChoice, selectSnapshot } from './select.ts';

export interface Services {
  store: Store;
  indexer: Indexer;
  upkeep: Upkeep;
  monitors: Monitors;
  heads: Heads;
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

type StoredScope = Scoped & { dataset: Dataset; snapshot: Snapshot };

/** One GraphQL operation. It chooses its snapshot once, so all its fields agree even while another is published. */
export class Operation implements Reading {
  readonly deadline: number;
  private scoped: Promise<StoredScope> | undefined;
  private results = 0;
  private mayGuess = true;
  private guessHolds = Promise.resolve(true);

  constructor(
    readonly services: Services,
    private readonly headers: Headers,
  ) {
    this.deadline = Date.now() + services.limits.timeMs;
  }

  /** Executes the operation, and again on the true head if it had started on an outdated one. */
  async run<Result>(execute: () => Result | Promise<Result>): Promise<Result> {
    const result = await execute();
    if (await this.guessHolds) return result;
    [this.scoped, this.results, this.mayGuess] = [undefined, 0, false];
    return execute();
  }

  scope(info: GraphQLResolveInfo): Promise<StoredScope> {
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
    const { project, dataset, at } = choiceOfHeaders((name) => this.headers.get(name));
    // The headers' dataset and time are those of the headers' project.
    if (given.project && project && given.project !== project) return given;
    return {
      project: given.project ?? project,
      dataset: given.dataset ?? dataset,
      at: given.at ?? at,
    };
  }

  private async open(choice: ScopeChoice): Promise<StoredScope> {
    const { store, monitors, heads } = this.services;
    const isHead = choice.at === undefined || choice.at === null;
    const guess = isHead && this.mayGuess ? heads.guess(choice) : undefined;
    const reading = heads.read(choice);
    if (guess)
      this.guessHolds = reading.then(
        (head) => head === guess,
        () => false,
      );
    const { dataset, memory } = guess ?? (await reading);
    const snapshot = await selectSnapshot(store, dataset, choice.at);
    // It starts once the first read is on its way, and a failure is met by whichever field asks for `meta`.
    const check = nextTurn().then(() => monitors.freshness(dataset, snapshot));
    check.catch(() => {});
    const reader = new StoreReader(store, dataset, snapshot.number, this.deadline, isHead ? memory : undefined);
    const scoped = new Scoped({
      reader,
      project: dataset.project,
      dataset: dataset.name,
      snapshot: snapshot.number,
      check,
      gaps: snapshot.gaps,
      packages: snapshot.packages,
    });
    return Object.assign(scoped, { dataset, snapshot });
  }
}

export interface Context {
  lode: Operation;
}
