import os from 'node:os';
import { parseSetting } from '../../core/setting-types.ts';
import { checkSettings, SETTINGS, setting } from '../../core/settings.ts';
import { type SearchSettings, searchSettings } from '../../query/search/settings.ts';

export interface ServiceSettings {
  port: number | undefined;
  guard: GuardSettings;
  search: SearchSettings;
  idleSeconds: number;
  uploadBytes: number;
  withUpkeep: boolean;
}

/** What the service's own process goes by. It throws for a bad value of any setting. */
export function serviceSettings(
  env: NodeJS.ProcessEnv,
  { host, port }: { host?: string; port?: number } = {},
): ServiceSettings {
  // With --port the variable is not read. Kubernetes sets it to an address if a service is named lode.
  checkSettings(port === undefined ? env : { ...env, LODE_PORT: undefined });
  return {
    port:
      port === undefined ? setting('LODE_PORT', env) : parseSetting('--port', SETTINGS.LODE_PORT.type, String(port)),
    guard: guardSettings(env, host),
    search: searchSettings(env),
    idleSeconds: setting('LODE_IDLE_STOP', env),
    uploadBytes: setting('LODE_UPLOAD_LIMIT', env),
    withUpkeep: setting('LODE_UPKEEP', env),
  };
}

/** How the front guard treats callers. */
export interface GuardSettings {
  /** The names that the service is reached by, beside `localhost` and any IP address. */
  hosts: string[];
  /** The origins of other pages that may call it. */
  origins: string[];
  /** The requests a second that a remote caller may make, on average. */
  rate: number;
}

export function guardSettings(env: NodeJS.ProcessEnv, host?: string): GuardSettings {
  const own = host === undefined ? [] : [host, os.hostname()].map((name) => name.toLowerCase());
  return {
    hosts: [...own, ...(setting('LODE_ALLOWED_HOSTS', env) ?? []).map(({ hostname }) => hostname)],
    origins: (setting('LODE_ALLOWED_ORIGINS', env) ?? []).map(({ origin }) => origin),
    rate: setting('LODE_RATE_LIMIT', env),
  };
}
