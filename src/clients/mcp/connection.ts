import type { ConnectOptions, Service } from '../service/connect.ts';
import { Holds } from './holds.ts';
import { type Names, Scopes } from './scopes.ts';

/** All that differs between the transports. */
export interface Setting {
  names: Names;
  /** Whether the working directory is the client's. */
  hasFolder: boolean;
  /** Whether the client may have this process look at files. A remote one may not. */
  hasDisk: boolean;
  watch: boolean;
  /** The service, which it starts if need be. */
  connect(options: Pick<ConnectOptions, 'onProgress' | 'meanwhile'>): Promise<Service>;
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
  /** The scopes that are known to have a snapshot. */
  readonly indexed = new Set<string>();
  /** The session that its calls are made in, from when it starts or moves one until that ends. */
  session: { project: string; id: string } | undefined;

  constructor(readonly setting: Setting) {
    this.scopes = new Scopes(setting.names, setting);
    this.holds = new Holds(setting.running);
  }

  onRootsChanged(): void {
    this.scopes.chosen = undefined;
    this.holds.release();
  }
}
