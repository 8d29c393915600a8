import { setImmediate as nextTurn } from 'node:timers/promises';
import { type GraphQLDirective, GraphQLError, type GraphQLResolveInfo, getDirectiveValues } from 'graphql';
import { checkProject } from '../../core/caller.ts';
import { remembered } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import type { Session } from '../../core/records/session.ts';
import { confine } from '../../query/confined.ts';
import type { SourceCheck, View } from '../../query/view.ts';
import { StoreReader } from '../../store/reader.ts';
import { tooSlow } from '../../store/store.ts';
import { choiceOfHeaders } from '../headers.ts';
import type { Services } from '../services.ts';
import type { Reading } from './fields/graph.ts';
import { refresh } from './fresh.ts';
import { type Fallback, type Selected, selectSnapshot } from './moments.ts';
import type { Answering, ScopeChoice } from './select.ts';

const MAX_RUNS = 3;

export interface StoredScope extends Selected {
  view: View<RevisionReader>;
  /** The view's own, but for what a session confines it to. */
  reader: StoreReader;
  /** Whether no moment was named. */
  isPresent: boolean;
}

/** What one run of an operation has chosen, and the checks that must pass after it for its answer to stand. */
interface Run {
  mayGuess: boolean;
  results: number;
  checks: (() => Promise<boolean>)[];
  datasets: Map<ScopeChoice['dataset'], Promise<Answering>>;
  scope?: Promise<StoredScope>;
  /** For the fields that are still under way once a limit has been met. */
  refusal?: GraphQLError;
}

/** One GraphQL operation. It chooses its snapshot once, so all its fields agree even while another is published. */
export class Operation implements Reading {
  deadline: number;
  private readonly sessions = new Map<string, Promise<Session[]>>();
  private current: Run = { mayGuess: true, results: 0, checks: [], datasets: new Map() };

  constructor(
    readonly services: Services,
    private readonly headers: Headers,
  ) {
    this.deadline = Date.now() + services.limits.timeMs;
  }

  /** Executes the operation, and again if it had started on an outdated guess or a snapshot was pruned under it. */
  async run<Result>(execute: () => Result | Promise<Result>): Promise<Result> {
    for (let runs = 0; runs < MAX_RUNS; runs++) {
      const result = await execute();
      if ((await Promise.all(this.current.checks.map((check) => check()))).every(Boolean)) return result;
      this.current = { mayGuess: false, results: 0, checks: [], datasets: new Map() };
    }
    throw new LodeError('CONFLICT', 'Snapshots were pruned while they were being read. Ask again.');
  }

  scope(info: GraphQLResolveInfo): Promise<StoredScope> {
    this.current.scope ??= this.scopeAt(info, this.choice(info).at);
    return this.current.scope;
  }

  /** Another snapshot of the operation's dataset. */
  scopeAt(info: GraphQLResolveInfo, at: string | null | undefined, fallback?: Fallback): Promise<StoredScope> {
    return this.select({ ...this.choice(info), at }, fallback);
  }

  /** The newest snapshot, for a mutation. That may not run twice, so it never starts on a guess. */
  async scopeToWrite(choice: ScopeChoice): Promise<StoredScope> {
    if (typeof choice.at === 'string')
      throw new LodeError('BAD_INPUT', 'Only the present can be written to, so leave out `at`.');
    this.current.mayGuess = false;
    this.current.datasets.clear();
    return this.select(choice);
  }

  /** Another dataset of the project, at the operation's moment. */
  scopeOf(info: GraphQLResolveInfo, project: string, dataset: string): Promise<StoredScope> {
    return this.select({ ...this.choice(info), project, dataset });
  }

  /** A project's sessions, read once. */
  sessionsOf(project: string): Promise<Session[]> {
    return remembered(this.sessions, project, () => this.services.sessionManager.list(project));
  }

  /** Has the operation run again unless `check` passes once all its fields have been read. */
  confirmAfter(check: () => Promise<boolean>): void {
    this.current.checks.push(check);
  }

  /** What the directive chooses, or in its place a mutation's arguments, and else the headers. */
  choice(info: GraphQLResolveInfo, given?: ScopeChoice): ScopeChoice {
    const directive = info.schema.getDirective('scope') as GraphQLDirective;
    const first: ScopeChoice = given ?? getDirectiveValues(directive, info.operation, info.variableValues) ?? {};
    const { project, dataset, at, fresh, session } = choiceOfHeaders((name) => this.headers.get(name));
    checkProject(this.services.caller, first.project ?? project);
    // The headers' dataset and time are those of the headers' project.
    if (first.project && project && first.project !== project) return first;
    return {
      project: first.project ?? project,
      dataset: first.dataset ?? dataset,
      at: first.at ?? at,
      fresh: first.fresh ?? fresh,
      session: first.session ?? session,
    };
  }

  /** Waits for an extraction, which has no time limit. That of the operation starts anew after it. */
  async untimed<Result>(work: Promise<Result>): Promise<Result> {
    const result = await work;
    this.deadline = Date.now() + this.services.limits.timeMs;
    return result;
  }

  /** Counts results against the limit. Nested fields multiply, so the size of a query does not bound its answer. */
  spend(results: number): void {
    const { limits } = this.services;
    const run = this.current;
    if (run.refusal) throw run.refusal;
    run.results += results;
    const isTooMany = run.results > limits.results;
    if (!isTooMany && Date.now() <= this.deadline) return;
    const error = isTooMany
      ? new LodeError(
          'REFUSED',
          `The answer would hold over ${limits.results} results. Add a filter or a limit, or nest less deeply.`,
        )
      : tooSlow();
    // An error with a path is passed on as it is. Making one for each of 100,000 fields would take seconds.
    run.refusal = new GraphQLError(error.message, { path: [], originalError: error });
    throw error;
  }

  private async select(choice: ScopeChoice, fallback?: Fallback): Promise<StoredScope> {
    const { store, heads, backlog } = this.services;
    const run = this.current;
    backlog.idleGate.noteActivity();
    let selected = run.mayGuess && !choice.fresh ? heads.guessPast(choice) : undefined;
    if (!selected) {
      const dataset = run.datasets.get(choice.dataset) ?? this.openDataset(choice, run);
      run.datasets.set(choice.dataset, dataset);
      selected = await selectSnapshot(store, await dataset, choice.at, fallback);
      heads.notePast(choice, selected);
    }
    const whole = this.viewOf(selected);
    const view = typeof choice.session === 'string' ? await this.inSession(whole, choice, choice.session) : whole;
    const scope = { ...selected, view, reader: whole.reader, isPresent: typeof choice.at !== 'string' };
    if (scope.isPast) run.checks.push(() => heads.confirm(scope));
    return scope;
  }

  private async inSession(view: View<RevisionReader>, choice: ScopeChoice, id: string): Promise<View<RevisionReader>> {
    const { heads, sessionManager } = this.services;
    // In a worktree, a past snapshot may be of another dataset than the session's.
    const asked = await (this.current.datasets.get(choice.dataset) ?? heads.read(choice));
    const folder = sessionManager.confinement(await sessionManager.use(view.project, id), asked);
    if (folder === undefined) return view;
    const message = `Session ${id} reads only ${folder}, so what lies outside is left out.`;
    return confine({ ...view, gaps: [{ code: 'confined', message }, ...view.gaps] }, folder);
  }

  private async openDataset(choice: ScopeChoice, run: Run): Promise<Answering> {
    const { heads } = this.services;
    if (choice.fresh) return this.untimed(refresh(this.services, choice));
    const guess = run.mayGuess ? heads.guess(choice) : undefined;
    const reading = heads.read(choice);
    if (!guess) return reading;
    const holds = reading.then(
      (dataset) => dataset === guess,
      () => false,
    );
    run.checks.push(() => holds);
    return guess;
  }

  private viewOf(selected: Selected): View<StoreReader> {
    const { store, heads } = this.services;
    const { dataset, snapshot, isPast, gaps } = selected;
    // It starts once the first read is on its way, and a failure is met by whichever field asks for `meta`.
    const check = nextTurn().then(() => this.checkSource(selected));
    check.catch(() => {});
    return {
      reader: new StoreReader(store, dataset, snapshot.number, this.deadline, heads.memoryOf(selected)),
      project: dataset.project,
      dataset: dataset.name,
      snapshot: snapshot.number,
      isPast,
      check,
      gaps: [...gaps, ...snapshot.gaps],
      packages: snapshot.packages,
    };
  }

  private async checkSource({ dataset, snapshot, isPast }: Selected): Promise<SourceCheck> {
    if (!isPast) return this.services.monitors.checkHead({ ...dataset, head: snapshot });
    return { freshness: snapshot.invalidated === null ? 'STALE' : 'STALE_WITH_RISK', gaps: [] };
  }
}

export interface Context {
  lode: Operation;
}
