import os from 'node:os';
import { LodeError } from '../../core/errors.ts';
import { type SearchSettings, searchSettings } from '../../query/search/settings.ts';
import { bytesOf } from '../../store/neo4j/settings.ts';
import { Idleness } from './idleness.ts';
import { checkPort } from './listeners.ts';

export interface ServiceSettings {
  port: number | string | undefined;
  guard: GuardSettings;
  search: SearchSettings;
  idleness: Idleness;
  uploadBytes: number;
  withUpkeep: boolean;
}

/** All that a start reads from the environment, but for the database's settings. A bad value throws. */
export function serviceSettings(
  env: NodeJS.ProcessEnv,
  { host, port = env.LODE_PORT || undefined }: { host?: string; port?: number | string } = {},
): ServiceSettings {
  checkPort(port);
  return {
    port,
    guard: guardSettings(env, host),
    search: searchSettings(env),
    idleness: new Idleness(env),
    uploadBytes: bytesOf(env, 'LODE_UPLOAD_LIMIT', '512m'),
    withUpkeep: wantsUpkeep(env),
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
  const rate = Number(env.LODE_RATE_LIMIT || 50);
  if (!(rate >= 1))
    throw new LodeError(
      'BAD_INPUT',
      `LODE_RATE_LIMIT must be 1 or more requests a second, not "${env.LODE_RATE_LIMIT}".`,
    );
  return {
    hosts: [...own, ...addresses(env, 'LODE_ALLOWED_HOSTS').map(({ hostname }) => hostname)],
    origins: addresses(env, 'LODE_ALLOWED_ORIGINS').map(({ origin }) => origin),
    rate,
  };
}

function wantsUpkeep({ LODE_UPKEEP: value }: NodeJS.ProcessEnv): boolean {
  if (!value || value === 'on' || value === 'off') return value !== 'off';
  throw new LodeError('BAD_INPUT', `LODE_UPKEEP must be on or off, not "${value}".`);
}

/** An entry may be a name or a whole address. */
function addresses(env: NodeJS.ProcessEnv, name: string): URL[] {
  return (env[name]?.match(/[^\s,]+/g) ?? []).map((entry) => {
    const address = /^https?:\/\//i.test(entry) ? entry : `https://${entry}`;
    if (URL.canParse(address) && !entry.includes('*')) return new URL(address);
    throw new LodeError(
      'BAD_INPUT',
      `${name} takes names or addresses with commas between, and "${entry}" is neither.`,
    );
  });
}
