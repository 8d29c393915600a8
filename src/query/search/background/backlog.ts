import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { LodeError } from '../../../core/errors.ts';
import { type DatasetKey, layersOf, listDatasets } from '../../../store/catalog.ts';
import type { Store } from '../../../store/store.ts';
import type { SearchSettings } from '../settings.ts';
import { IdleGate } from './idle-gate.ts';
import { Model } from './model.ts';
import { indexTerms } from './terms.ts';
import { embedPassages } from './vectors.ts';
import { type Job, WorkQueue } from './work-queue.ts';

/**
 * Makes published snapshots searchable in the background: first their terms, then their vectors. Between
 * the two it loads a first snapshot's Calls and Values, which would make the declarations slower to read. What is left to do
 * follows from the store, so a restart loses nothing, and services that share a database need not agree.
 */
export class Backlog {
  readonly idleGate: IdleGate;
  readonly model: Model;
  private readonly closing = new AbortController();
  readonly signal = this.closing.signal;
  private readonly terms: WorkQueue;
  private readonly bodies: WorkQueue;
  private readonly vectors: WorkQueue;
  /** Datasets take turns at the model, so that an edit does not wait for another project's first index. */
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    readonly store: Store,
    settings: SearchSettings,
    isIndexing: () => boolean,
    log: (message: string) => void,
  ) {
    const { signal } = this;
    // Every dataset that waits at the idle gate listens to it.
    setMaxListeners(0, signal);
    this.idleGate = new IdleGate(isIndexing, signal);
    this.model = new Model(store, settings, signal, log);
    this.terms = new WorkQueue((job) => this.indexTerms(job), signal, log);
    this.bodies = new WorkQueue((job) => this.loadBodies(job), signal, log);
    this.vectors = new WorkQueue((job) => this.embed(job), signal, log);
  }

  /** The datasets that are being made searchable. */
  get embedding(): Job[] {
    return [...(this.model.isOff ? this.terms : this.vectors).jobs.values()];
  }

  get hasWork(): boolean {
    return this.terms.jobs.size + this.bodies.jobs.size + this.vectors.jobs.size > 0;
  }

  /** Resolves when what a dataset and its base have published has terms, or else with what stopped that. */
  addTerms(dataset: DatasetKey): Job['done'] {
    return addLayers(this.terms, dataset);
  }

  /** The same for terms, bodies and vectors. */
  add(dataset: DatasetKey): Job['done'] {
    return addLayers(this.model.isOff ? this.bodies : this.vectors, dataset);
  }

  /** For someone who waits: a model that has just failed is tried again at once. */
  finish(dataset: DatasetKey): Job['done'] {
    this.model.allowRetry();
    return this.add(dataset);
  }

  /** Takes up whatever any dataset was left with, one at a time. */
  async resume(): Promise<void> {
    for (const dataset of await listDatasets(this.store))
      if (dataset.head && !this.signal.aborted) await this.add(dataset);
  }

  /** Takes one step at the model, when it is free and nobody is waiting for an answer. */
  inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    return this.turns.add(() => this.idleGate.wait().then(step));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.vectors.close(), this.bodies.close(), this.terms.close()]);
    await this.model.close();
  }

  private async indexTerms({ dataset }: Job): Promise<void> {
    await this.idleGate.wait();
    for await (const _ of indexTerms(this.store, dataset)) await this.idleGate.wait();
  }

  private async loadBodies({ dataset }: Job): Promise<void> {
    const failure = await this.terms.add(dataset);
    await this.store.bodies.load(dataset);
    if (failure) throw new LodeError('UNAVAILABLE', failure);
  }

  private async embed(job: Job): Promise<void> {
    const failure = await this.bodies.add(job.dataset);
    if (failure) throw new LodeError('UNAVAILABLE', failure);
    const steps = embedPassages(this.store, job, await this.model.open());
    for (;;) {
      const step = await this.inTurn(() => steps.next());
      if (step.done) return;
      job.hasAdvanced ||= step.value < (job.left ?? 0);
      job.left = step.value;
    }
  }
}

async function addLayers(queue: WorkQueue, dataset: DatasetKey): Job['done'] {
  return (await Promise.all(layersOf(dataset, 0).map((layer) => queue.add(layer.dataset)))).find(Boolean);
}
