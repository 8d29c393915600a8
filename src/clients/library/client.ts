import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { isIndexFile } from '../../workspace/files/kinds.ts';
import { type Claim, claimScope, findScope } from '../../workspace/scope/scope.ts';
import { connect } from '../service/connect.ts';
import { Api, dataOf } from '../shared/api.ts';
import { indexThrough } from '../shared/indexing.ts';

/** Asks about one project: of the service that `LODE_URL` names, else of the local one, which it starts if need be. */
export class Client {
  constructor(private readonly options: ClientOptions = {}) {}

  /** The `data` of a GraphQL operation. Its first error is thrown as a LodeError. */
  async ask<Data = unknown>(query: string, variables: object = {}, { at, fresh }: AskOptions = {}): Promise<Data> {
    const { project, dataset } = findScope(this.options);
    const reply = await (await this.open()).post(query, variables, { project, dataset, at: at?.toString(), fresh });
    return dataOf(reply) as Data;
  }

  /** Makes a snapshot of the project's folder, unless nothing changed. */
  async index(): Promise<Indexed> {
    const { path } = this.options;
    // A file's scope is that of the folder around it, all of which would be read.
    if (isIndexFile(path, undefined))
      throw new LodeError(
        'BAD_INPUT',
        `${path} is a file, and a client indexes a folder. Use mapSource, or \`lode index\`.`,
      );
    const keepSource = path === undefined;
    const attempt = async (claim: Claim) => indexThrough(await this.open(), claim, { keepSource });
    const { scope, result } = await claimScope(this.options, attempt);
    const { snapshot, files, nodes, edges } = result.snapshot;
    const gaps = result.snapshot.gaps.map(({ file, ...gap }) => (file ? { ...gap, file } : gap));
    const { project, dataset } = scope;
    return { project, dataset, snapshot, changed: result.changed, files, nodes, edges, gaps };
  }

  /** For each request, as an idle service stops while a program may live on. */
  private async open(): Promise<Api> {
    return new Api(await connect(this.options), this.options.onProgress);
  }
}

export interface ClientOptions {
  /** The project's folder. By default, the project around the working directory. */
  path?: string;
  project?: string;
  dataset?: string;
  /** Hears of slow steps, such as the start of Neo4j. */
  onProgress?: (message: string) => void;
}

export interface AskOptions {
  /** A snapshot number, a time or a git ref. */
  at?: string | number;
  /** Indexes pending changes first. */
  fresh?: boolean;
}

export interface Indexed {
  project: string;
  dataset: string;
  snapshot: number;
  changed: boolean;
  files: number;
  nodes: number;
  edges: number;
  gaps: Gap[];
}
