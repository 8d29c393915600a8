import { setImmediate as nextTurn } from 'node:timers/promises';
import { type GraphQLDirective, GraphQLError, type GraphQLResolveInfo, getDirectiveValues } from 'graphql';
import { checkProject, reaches } from '../../core/caller.ts';
import { remembered } from '../../core/collections.ts';
import { errorCode, LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { isProvisional } from '../../core/graph/gaps.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import type { Session } from '../../core/records/session.ts';
import { confine, outside } from '../../query/confined.ts';
import type { SourceCheck, View } from '../../query/view.ts';
import { listDatasets } from '../../store/catalog.ts';
import { type NotebookSize, notebookSizes } from '../../store/notebook/notebook.ts';
import { StoreReader } from '../../store/reader.ts';
import { tooSlow } from '../../store/store.ts';
import { choiceOfHeaders, overHeaders } from '../headers.ts';
import type { AnsweringDataset, ScopeChoice } from '../scope/dataset.ts';
import { refresh } from '../scope/refresh.ts';
import { type Fallback, type SelectedSnapshot, selectSnapshot } from '../scope/snapshot.ts';
import type { Services } from '../services.ts';
import { mainDatasets } from './across.ts';
import { withoutNulls } from './arguments.ts';
import { readerOf } from './readers.ts';
import { TimeLimit } from './time-limit.ts';

const MAX_ATTEMPTS = 3;

/** What a resolver is handed in the service. */
export interface ServiceContext {
  operation: Operation;
}

/** What a resolver is handed if it needs only a graph, which may then come from a file. */
export interface GraphContext {
  operation: GraphOperation;
}

export interface GraphOperation {
  scope(info: GraphQLResolveInfo): Promise<{ view: View }>;
  /** Missing where there are no other projects. */
  across?(info: GraphQLResolveInfo): Promise<Across<{ view: View }>>;
  /** Counts results against a limit. */
  countResults(results: number): void;
}

/** The scope and then the other projects, and a gap for each of those that has no snapshot to read. */
export interface Across<Scope = StoredScope> {
  scopes: Scope[];
  gaps: Gap[];
}

export interface StoredScope extends SelectedSnapshot {
  view: View<RevisionReader>;
  /** The view's own, but for what a session confines it to. */
  reader: StoreReader;
  /** Whether no moment was named. */
  isPresent: boolean;
}

/** What one attempt at an operation has chosen, and the checks that must pass after it for its answer to stand. */
interface Attempt {
  mayGuess: boolean;
  results: number;
  checks: (() => Promise<boolean>)[];
  datasets: Map<ScopeChoice['dataset'], Promise<AnsweringDataset>>;
  scope?: Promise<StoredScope>;
  across?: Promise<Across>;
  /** For the fields that are still under way once a limit has been met. */
  refusal?: GraphQLError;
}

/** One GraphQL operation. It chooses its snapshot once, so all its fields agree even while another is published. */
export class Operation implements GraphOperation {
  readonly timeLimit: TimeLimit;
  private readonly sessions = new Map<string, Promise<Session[]>>();
  private sizes?: Promise<Map<string, NotebookSize>>;
  private current: Attempt = { mayGuess: true, results: 0, checks: [], datasets: new Map() };

  constructor(
    readonly services: Services,
    private readonly headers: Headers,
  ) {
    this.timeLimit = new TimeLimit(services);
  }

  get deadline(): number {
    return this.timeLimit.deadline;
  }

  /** Executes the operation, and again if it had started on an outdated guess or a snapshot was pruned under it. */
  async run<Result>(execute: () => Result | Promise<Result>): Promise<Result> {
    for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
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
  scopeAt(info: GraphQLResolveInfo, at: string | undefined, fallback?: Fallback): Promise<StoredScope> {
    return this.select({ ...this.choice(info), at }, fallback);
  }

  /** The newest snapshot, for a mutation. That may not run twice, so it never starts on a guess. */
  async scopeToWrite(choice: ScopeChoice): Promise<StoredScope> {
    if (choice.at !== undefined)
      throw new LodeError('BAD_INPUT', 'Only the present can be written to, so leave out `at`.');
    this.current.mayGuess = false;
    this.current.datasets.clear();
    return this.select(choice);
  }

  /** Another dataset of the project, at the operation's moment. */
  scopeOf(info: GraphQLResolveInfo, project: string, dataset: string): Promise<StoredScope> {
    return this.select({ ...this.choice(info), project, dataset });
  }

  /** The scope, and the other projects that the caller may read: at the operation's time if it names one, and else as they are. */
  across(info: GraphQLResolveInfo): Promise<Across> {
    this.current.across ??= this.selectAcross(info);
    return this.current.across;
  }

  /** The scope of a node, which with `across` may be another project's. */
  async scopeHolding(info: GraphQLResolveInfo, node: GraphNode): Promise<StoredScope> {
    const { scopes = [] } = (await this.current.across) ?? {};
    return scopes.find(({ reader }) => reader === readerOf(node)) ?? this.scope(info);
  }

  /** Has the operation run again if the newest snapshot is replaced and pruned during a long read of it. */
  confirmKept(scope: StoredScope): void {
    // A past one is always confirmed.
    if (!scope.isPast) this.confirmAfter(() => this.services.scopeCache.confirm(scope));
  }

  /** A project's sessions, read once. */
  sessionsOf(project: string): Promise<Session[]> {
    return remembered(this.sessions, project, () => this.services.sessionManager.list(project));
  }

  /** The sizes of all projects' notebooks, read once. */
  notebookSizes(): Promise<Map<string, NotebookSize>> {
    this.sizes ??= notebookSizes(this.services.store);
    return this.sizes;
  }

  /** Has the operation run again unless `check` passes once all its fields have been read. */
  confirmAfter(check: () => Promise<boolean>): void {
    this.current.checks.push(check);
  }

  /** What the directive chooses, or in its place a mutation's arguments, and else the headers. */
  choice(info: GraphQLResolveInfo, given?: ScopeChoice): ScopeChoice {
    const directive = info.schema.getDirective('scope') as GraphQLDirective;
    const first: ScopeChoice =
      given ?? withoutNulls(getDirectiveValues(directive, info.operation, info.variableValues) ?? {}, directive.args);
    const choice = overHeaders(
      first,
      choiceOfHeaders((name) => this.headers.get(name)),
    );
    checkProject(this.services.caller, choice.project);
    return choice;
  }

  /** Waits for an extraction, which has no time limit. That of the operation starts anew after it. */
  withoutTimeLimit<Result>(work: Promise<Result>): Promise<Result> {
    return this.timeLimit.without(work);
  }

  /** Counts results against the limit. Nested fields multiply, so the size of a query does not bound its answer. */
  countResults(results: number): void {
    const { limits } = this.services;
    const attempt = this.current;
    if (attempt.refusal) throw attempt.refusal;
    attempt.results += results;
    const isTooMany = attempt.results > limits.results;
    if (!isTooMany && Date.now() <= this.deadline) return;
    const error = isTooMany
      ? new LodeError(
          'REFUSED',
          `The answer would hold over ${limits.results} results. Add a filter or a limit, or nest less deeply.`,
        )
      : tooSlow();
    // An error with a path is passed on as it is. Making one for each of 100,000 fields would take seconds.
    attempt.refusal = new GraphQLError(error.message, { path: [], originalError: error });
    throw error;
  }

  /** Counts the items of a list, and gives it back. */
  countItems<Item>(items: Item[]): Item[] {
    this.countResults(items.length);
    return items;
  }

  private async select(choice: ScopeChoice, fallback?: Fallback): Promise<StoredScope> {
    const { store, scopeCache, backlog } = this.services;
    const attempt = this.current;
    backlog.idleGate.noteActivity();
    let selected = attempt.mayGuess && !choice.fresh ? scopeCache.guessPast(choice) : undefined;
    if (!selected) {
      const dataset = attempt.datasets.get(choice.dataset) ?? this.openDataset(choice, attempt);
      attempt.datasets.set(choice.dataset, dataset);
      selected = await selectSnapshot(store, await dataset, choice.at, fallback);
      scopeCache.notePast(choice, selected);
    }
    if (!selected.isPast) store.snapshotFiles?.keep(selected.dataset);
    const whole = this.viewOf(selected);
    const view = choice.session === undefined ? whole : await this.inSession(whole, choice, choice.session);
    const scope = { ...selected, view, reader: whole.reader, isPresent: choice.at === undefined };
    if (scope.isPast) attempt.checks.push(() => scopeCache.confirm(scope));
    return scope;
  }

  private async selectAcross(info: GraphQLResolveInfo): Promise<Across> {
    const { store, caller } = this.services;
    const [own, all] = await Promise.all([this.scope(info), listDatasets(store)]);
    const { project, confinedTo } = own.view;
    if (confinedTo !== undefined) throw outside('Another project', confinedTo || 'the project');
    const at = own.time === undefined ? undefined : new Date(own.time).toISOString();
    const across: Across = { scopes: [own], gaps: [] };
    const others = mainDatasets(all.filter((each) => each.project !== project && reaches(caller, each.project)));
    const selecting = others.map(async (dataset): Promise<SelectedSnapshot | Gap> => {
      if (!dataset.head)
        return { code: 'indexing', message: `${dataset.project} has no snapshot yet, so it was not read.` };
      return selectSnapshot(store, dataset, at).catch((error): Gap => {
        if (errorCode(error) !== 'NOT_FOUND') throw error;
        return { code: 'pruned', message: `${dataset.project} has no snapshot as old as ${at}, so it was not read.` };
      });
    });
    for (const selected of await Promise.all(selecting)) {
      if ('code' in selected) {
        across.gaps.push(selected);
        continue;
      }
      const view = this.viewOf(selected);
      const scope = { ...selected, view, reader: view.reader, isPresent: at === undefined };
      // It may be pruned, or its project removed, while it is read.
      this.confirmAfter(() => this.services.scopeCache.confirm(scope));
      across.scopes.push(scope);
    }
    return across;
  }

  private async inSession(view: View<RevisionReader>, choice: ScopeChoice, id: string): Promise<View<RevisionReader>> {
    const { scopeCache, sessionManager } = this.services;
    // In a worktree, a past snapshot may be of another dataset than the session's.
    const asked = await (this.current.datasets.get(choice.dataset) ?? scopeCache.read(choice));
    const folder = sessionManager.confinement(await sessionManager.use(view.project, id), asked);
    if (folder === undefined) return view;
    const message = `Session ${id} reads only ${folder}, so what lies outside is left out.`;
    return confine({ ...view, gaps: [{ code: 'confined', message }, ...view.gaps] }, folder);
  }

  private async openDataset(choice: ScopeChoice, attempt: Attempt): Promise<AnsweringDataset> {
    const { scopeCache } = this.services;
    if (choice.fresh) return this.withoutTimeLimit(refresh(this.services, choice));
    const guess = attempt.mayGuess ? scopeCache.guess(choice) : undefined;
    const reading = scopeCache.read(choice);
    if (!guess) return reading;
    const holds = reading.then(
      (dataset) => dataset === guess,
      () => false,
    );
    attempt.checks.push(() => holds);
    return guess;
  }

  private viewOf(selected: SelectedSnapshot): View<StoreReader> {
    const { store, scopeCache } = this.services;
    const { dataset, snapshot, isPast, gaps } = selected;
    // It starts once the first read is on its way, and a failure is met by whichever field asks for `meta`.
    const check = nextTurn().then(() => this.checkSource(selected));
    check.catch(() => {});
    return {
      reader: new StoreReader(store, dataset, snapshot.number, this.timeLimit, scopeCache.cacheOf(selected)),
      project: dataset.project,
      dataset: dataset.name,
      snapshot: snapshot.number,
      isPast,
      check,
      gaps: [...gaps, ...snapshot.gaps],
      packages: snapshot.packages,
    };
  }

  private async checkSource({ dataset, snapshot, isPast }: SelectedSnapshot): Promise<SourceCheck> {
    if (!isPast && isProvisional(snapshot.gaps)) this.services.ingester.resumeIndexers(dataset);
    if (!isPast) return this.services.monitors.checkHead({ ...dataset, head: snapshot });
    return { freshness: snapshot.invalidated === null ? 'STALE' : 'STALE_WITH_RISK', gaps: [] };
  }
}
