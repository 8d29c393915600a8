import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { ListRootsResultSchema, type ServerNotification, type ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { attempt } from '../../core/errors.ts';
import type { Service } from '../service/connect.ts';
import { Holds } from './holds.ts';
import { type Names, realOf, Scopes } from './scopes.ts';

const ROOTS_TIMEOUT_MS = 5000;

export type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** All that differs between the transports. */
export interface Setting {
  names: Names;
  /** Whether the working directory is the client's. */
  hasFolder: boolean;
  /** Whether the client may have this process look at files. A remote one may not. */
  hasDisk: boolean;
  watch: boolean;
  /** The service, which it starts if need be. */
  connect(onProgress: (message: string) => void): Promise<Service>;
  /** The service, if it is there. */
  running(): Promise<Service | undefined>;
  log(message: string): void;
}

/** What lasts from one call of a client to the next. */
export class Connection {
  readonly scopes: Scopes;
  readonly holds: Holds;
  /** By scope, the index runs that were started for it. */
  readonly runs = new Map<string, Promise<unknown>>();
  /** The session that its calls are made in, from when it starts or moves one until that ends. */
  session: { project: string; id: string } | undefined;
  private listed: Promise<string[]> | undefined;

  constructor(
    readonly setting: Setting,
    private readonly offersRoots: () => boolean,
  ) {
    this.scopes = new Scopes(setting.names, setting);
    this.holds = new Holds(setting.running);
  }

  /** The client's folders that exist on this machine. They are asked for within a call, as HTTP may have no other stream. */
  roots({ sendRequest, signal }: Extra): Promise<string[]> {
    if (!this.setting.hasDisk || !this.offersRoots()) return Promise.resolve([]);
    this.listed ??= sendRequest({ method: 'roots/list' }, ListRootsResultSchema, { timeout: ROOTS_TIMEOUT_MS }).then(
      ({ roots }) => roots.flatMap(({ uri }) => attempt(() => folderOf(uri)) ?? []),
      () => {
        // A cancelled call says nothing about the client's roots.
        if (signal.aborted) this.listed = undefined;
        return [];
      },
    );
    return this.listed;
  }

  onRootsChanged(): void {
    this.listed = undefined;
    this.scopes.chosen = undefined;
    this.holds.release();
  }
}

function folderOf(uri: string): string | undefined {
  const folder = fileURLToPath(uri);
  return statSync(folder).isDirectory() ? realOf(folder) : undefined;
}
