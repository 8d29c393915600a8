import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { within } from '../../core/timing.ts';
import { type Claim, claimScope, isTooWide } from '../../workspace/scope/scope.ts';
import type { ConnectOptions, Service } from '../service/connect.ts';
import { Api, dataOf, errorOf, type GraphQLReply } from '../shared/api.ts';
import { type IndexResult, indexThrough } from '../shared/indexing.ts';
import { fromRoot, splitPath } from '../shared/paths.ts';
import type { TypedDocument } from '../shared/typed-document.ts';
import type { Meta } from '../shared/words.ts';
import { workOn } from '../shared/work.ts';
import type { Connection } from './connection.ts';
import { CHARS_PER_TOKEN, GAP_CHARS } from './fit.ts';
import type { Chosen, Names } from './scopes.ts';
import { closingLine } from './wording.ts';

export const DEFAULT_MAX_TOKENS = 4000;

export interface Arguments extends Record<string, unknown> {
  at?: string;
  path?: string;
  excludeTests?: boolean;
  across?: boolean;
  maxTokens?: number;
  list?: string;
  offset?: number;
}

/** The arguments that may be or start with an absolute path. */
const PATHS = ['symbol', 'symbols', 'to', 'near', 'about', 'scope', 'path'];
/** The fewest characters that an entry takes, as a rule. A list is fetched as far as could then be shown. */
const ENTRY_CHARS = 8;
const MAX_FETCHED = 5000;
const PROGRESS_WAIT_MS = 3000;

/** One call of a tool: its scope, and its way to the service. */
export class Call {
  /** In characters. */
  readonly budget: number;
  /** Set once nobody waits for its answer. */
  isOver = false;
  /** What the client is told besides the answer. */
  readonly notes = new Set<string>();
  private chosen: Chosen | undefined;
  private reached: Api | undefined;
  private isIndexing = false;
  private starting: string | undefined;

  constructor(
    readonly connection: Connection,
    private readonly args: Arguments,
    /** The client's folders that exist on this machine. */
    readonly roots: () => Promise<string[]>,
  ) {
    this.budget = Math.floor((args.maxTokens ?? DEFAULT_MAX_TOKENS) * CHARS_PER_TOKEN);
  }

  /** How far to fetch a list whose entries take at least this many characters. */
  limit(entryChars = ENTRY_CHARS): number {
    return (this.args.offset ?? 0) + Math.min(Math.ceil(this.budget / entryChars), MAX_FETCHED);
  }

  /** Runs a query, all of whose fields read one snapshot. An absolute path in a variable is taken from the scope's root. */
  async read<Data, Variables extends object>(
    document: TypedDocument<Data, Variables>,
    given: NoInfer<Variables>,
  ): Promise<Data> {
    const { root } = await this.scope();
    const local = (name: string, value: unknown): unknown => {
      if (Array.isArray(value)) return value.map((each) => local(name, each));
      return isAbsolute(value) ? this.fromRoot(value, root, name === 'path') : value;
    };
    const variables = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, local(name, value)]));
    // The root itself only picks the scope. As a filter it would drop the libraries.
    if (variables.path === '.') delete variables.path;
    // A path that was meant to pick a symbol must not make a part of its callers look like all.
    if (variables.path !== undefined && ('symbol' in variables || 'symbols' in variables))
      this.notes.add(`Only what lies in ${variables.path} is listed. For all, leave out path.`);
    const { excludeTests, across } = this.args;
    if (excludeTests) this.notes.add('Tests and generated code are left out.');
    return dataOf(await this.post(document, { excludeTests, across, ...variables })) as Data;
  }

  /** Runs a mutation. A request that got no answer may have been carried out, so it is sent again only if that does no harm. */
  async write<Data, Variables extends object>(
    document: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
    { isRepeatable }: { isRepeatable: boolean },
  ): Promise<Data> {
    return dataOf(await (isRepeatable ? this.post(document, variables) : this.send(document, variables))) as Data;
  }

  /** The whole reply to any GraphQL in the call's scope, which is indexed first if it never was. */
  async post(query: string, variables: object): Promise<GraphQLReply> {
    try {
      return (await this.sendEarly(query, variables)) ?? (await this.send(query, variables));
    } catch (error) {
      if (!(error instanceof LodeError && error.code === 'UNAVAILABLE') || !this.reached || this.isOver) throw error;
      // The service went away under the call, and the next one can answer.
      this.reached = undefined;
      return this.send(query, variables);
    }
  }

  async api(): Promise<Api> {
    this.reached ??= new Api(await this.connect());
    return this.reached;
  }

  async scope(): Promise<Chosen> {
    const hints = PATHS.flatMap((name) => this.args[name]).filter(isAbsolute);
    this.chosen ??= await this.connection.scopes.find(
      await this.roots(),
      hints.map((hint) => splitPath(hint)[0]),
      () => this.api(),
    );
    return this.chosen;
  }

  /** Indexes a scope's root, or an index file into it. With `isFirst` it leaves that to whoever got there before. */
  async index(
    scope: Chosen,
    { file, isFirst }: { file?: string; isFirst?: boolean },
  ): Promise<IndexResult | undefined> {
    if (file === undefined && isTooWide(scope.root))
      throw new LodeError(
        'NOT_INDEXED',
        `${scope.root} is not a project's folder, so it is not indexed. Call autoScope with the absolute path of the project, then ask again.`,
      );
    this.chosen = scope;
    const api = await this.api();
    const attempt = (claim: Claim): Promise<IndexResult | undefined> =>
      indexThrough(api, claim, {
        file,
        keepSource: file === undefined,
        expect: isFirst ? 0 : undefined,
        session: this.sessionIn(claim.project),
      }).catch((error) => (isFirst && error.code === 'CONFLICT' ? undefined : Promise.reject(error)));
    const { runs } = this.connection;
    const key = JSON.stringify([scope.project, scope.dataset, file, isFirst]);
    const names = scope.followsRoot ? {} : { project: scope.project, dataset: scope.dataset };
    const start = () => claimScope({ path: scope.root, ...names }, attempt, { ownRoot: true });
    const run = ((isFirst && runs.get(key)) || start()) as ReturnType<typeof start>;
    if (isFirst) runs.set(key, run);
    this.isIndexing = true;
    // A failure that nobody waited for is kept for the next call, which would else start over and wait in vain again.
    const { scope: claimed, result } = await run.catch((error) => {
      if (!this.isOver || error.code === 'UNAVAILABLE') runs.delete(key);
      throw error;
    });
    runs.delete(key);
    this.isIndexing = false;
    this.chosen = { ...scope, project: claimed.project, dataset: claimed.dataset };
    if (this.connection.scopes.chosen === scope) this.connection.scopes.chosen = this.chosen;
    return result;
  }

  /** Has the service keep the scope current while the client stays. False if it will not. */
  async watch(): Promise<boolean> {
    const { setting, holds } = this.connection;
    if (!setting.watch) return false;
    const [api, scope] = [await this.api(), await this.scope()];
    // A remote service cannot watch, so each question uploads what has changed.
    if (!(await api.sharesDisk())) return (await api.caller()).write;
    const held = await holds.hold(api, scope);
    if (held !== 'unindexed' || !scope.followsRoot || isTooWide(scope.root)) return held === 'held';
    await this.index(scope, { isFirst: true });
    return (await holds.hold(api, await this.scope())) === 'held';
  }

  /** What the call is waiting for, if it is the service's start or an index run. */
  async progress(): Promise<string | undefined> {
    const { reached, chosen, starting } = this;
    if (!reached && this.isIndexing) return `Still indexing ${chosen?.root}`;
    if (!reached) return starting && `Still starting. ${starting}`;
    if (!chosen) return undefined;
    // A service that is indexing may be slow to say how far it is.
    const step = await within(PROGRESS_WAIT_MS, workOn(reached, chosen, { embedding: false }));
    const indexing = `Still indexing ${chosen.root}`;
    return step === undefined ? (this.isIndexing ? indexing : undefined) : `${indexing}. ${step}`;
  }

  closing(meta: Meta): string {
    const root = meta.project === this.chosen?.project ? this.chosen.root : undefined;
    return closingLine(meta, root, Math.min(Math.floor(this.budget / 12), GAP_CHARS));
  }

  /** A path as the service takes it. */
  async local(text: string, mayBeFolder = false): Promise<string> {
    return isAbsolute(text) ? this.fromRoot(text, (await this.scope()).root, mayBeFolder) : text;
  }

  sessionIn(project: string): string | undefined {
    const { session } = this.connection;
    return session?.project === project ? session.id : undefined;
  }

  private fromRoot(text: string, root: string, mayBeFolder: boolean): string {
    if (this.connection.setting.hasDisk) return fromRoot(text, root, mayBeFolder);
    return text === root ? '.' : text.startsWith(`${root}/`) ? text.slice(root.length + 1) : text;
  }

  private connect(meanwhile?: ConnectOptions['meanwhile']): Promise<Service> {
    const onProgress = (message: string): void => {
      this.starting = message;
    };
    return this.connection.setting.connect({ onProgress, meanwhile });
  }

  /** The reply that the service has while its database starts, or while the scope gets its first snapshot. */
  private async sendEarly(query: string, variables: object): Promise<GraphQLReply | undefined> {
    const { setting, indexed, holds } = this.connection;
    const { project, dataset, root, followsRoot } = await this.scope();
    if (this.args.at !== undefined || this.sessionIn(project) !== undefined || !setting.hasDisk) return undefined;
    const indexes = followsRoot && !isTooWide(root) ? root : undefined;
    let reply: GraphQLReply | undefined;
    let hasAsked = false;
    const ask = async (api: Api): Promise<boolean> => {
      hasAsked = true;
      this.isIndexing = true;
      reply = await api.postEarly(query, variables, { project, dataset, fresh: setting.watch, indexes });
      this.isIndexing = false;
      if (reply && setting.watch) holds.holdSoon({ project, dataset });
      return reply !== undefined;
    };
    if (!this.reached) {
      const service = await this.connect((starting) => ask(new Api(starting)));
      if (reply) return reply;
      this.reached = new Api(service);
    }
    if (!hasAsked && !indexed.has(keyOf({ project, dataset })) && (await this.reached.sharesDisk()))
      await ask(this.reached);
    return reply;
  }

  /** Like `post`, but a request that got no answer is not sent again. */
  private async send(query: string, variables: object): Promise<GraphQLReply> {
    const { at } = this.args;
    const ask = async (): Promise<GraphQLReply> => {
      const isWatched = await this.watch();
      const { project, dataset } = await this.scope();
      const reply = await (await this.api()).post(query, variables, {
        project,
        dataset,
        at,
        fresh: isWatched && at === undefined,
        session: this.sessionIn(project),
      });
      // Only a scope with a snapshot can be watched.
      if (isWatched) this.connection.indexed.add(keyOf({ project, dataset }));
      return reply;
    };
    const scope = await this.scope();
    const reply = await ask();
    const [error] = (reply.errors ?? []).map(errorOf);
    if (error?.code === 'UNAVAILABLE') throw error;
    // It went with its project, and must not bar every later call.
    if (this.connection.session && error?.details.session === this.connection.session.id) {
      this.connection.session = undefined;
      return this.send(query, variables);
    }
    if (error?.code !== 'NOT_INDEXED' || !scope.followsRoot || !(await (await this.api()).caller()).write) return reply;
    await this.index(scope, { isFirst: true });
    return ask();
  }
}

function keyOf({ project, dataset }: Names): string {
  return JSON.stringify([project, dataset]);
}

function isAbsolute(value: unknown): value is string {
  return typeof value === 'string' && path.isAbsolute(value);
}
