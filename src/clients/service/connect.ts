import { LodeError } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { reinstalled } from '../../core/host/package.ts';
import { setting } from '../../core/settings.ts';
import {
  type DatabaseChoice,
  databaseChoice,
  readRecord,
  type ServiceRecord,
  urlOf,
} from '../../server/process/record.ts';
import { localToken } from '../../server/process/token.ts';
import { askHealth } from './health.ts';
import { isOutdated } from './outdated.ts';

/** The service to talk to: the one `LODE_URL` names, else this home's, which is started or replaced if need be. */
export async function connect({
  onProgress = () => {},
  env = process.env,
  meanwhile,
}: ConnectOptions = {}): Promise<Service> {
  const url = setting('LODE_URL', env);
  if (url) return remoteService(url, setting('LODE_TOKEN', env));

  const home = lodeHome(env);
  let record = readRecord(home);
  if (!record || (await askHealth(record))?.state !== 'ready' || isOutdated(record)) {
    const { awaitService } = await import('./await-service.ts').catch((error) =>
      Promise.reject(reinstalled() ?? error),
    );
    record = await awaitService(record, env, onProgress, async (starting) =>
      meanwhile ? meanwhile(localService(starting, env)) : false,
    );
  }
  return localService(record, env);
}

/** The same, but it starts none. */
export async function runningService(env = process.env): Promise<Service | undefined> {
  const url = setting('LODE_URL', env);
  if (url) return remoteService(url, setting('LODE_TOKEN', env));
  const record = readRecord(lodeHome(env));
  return record && (await askHealth(record))?.state === 'ready' ? localService(record, env) : undefined;
}

function localService(record: ServiceRecord, env: NodeJS.ProcessEnv): Service {
  requireDatabase(record, databaseChoice(env));
  return { url: urlOf(record), token: localToken(env), browserUrl: record.browserUrl, isOwn: true };
}

export interface ConnectOptions {
  onProgress?: (message: string) => void;
  env?: NodeJS.ProcessEnv;
  /** Gets a service that listens, but whose database is still starting. With true, that is not waited for. */
  meanwhile?: (service: Service) => Promise<boolean>;
}

export interface Service {
  url: string;
  token: string;
  browserUrl: string | null;
  /** Set where it is known to run on this machine, with no need to ask. */
  isOwn?: true;
  /** To send with every request. */
  headers?: Record<string, string>;
}

/** Takes any address that the service prints: a page's or an endpoint's is cut down to the service's own. */
function remoteService(address: string, givenToken = ''): Service {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new LodeError('BAD_INPUT', `LODE_URL must be an http:// or https:// address, not "${address}".`);
  }
  const token = givenToken.replace(/^Bearer +/i, '');
  // The local token is never sent elsewhere.
  if (!token)
    throw new LodeError('UNAUTHENTICATED', 'LODE_URL needs LODE_TOKEN. Run `lode token create` where the service is.');
  if (/[^!-~]|["']/.test(token))
    throw new LodeError(
      'UNAUTHENTICATED',
      'LODE_TOKEN has a space, a line break, a quote or another character that no token has. Set it to the token alone.',
    );
  const url = address.replace(/[?#].*/, '').replace(/(?<!\/)(\/(graphql|mcp|ui(\/[a-z]+)?))?\/*$/, '');
  return { url, token, browserUrl: null };
}

/** A caller that names no database takes whichever is in use. */
function requireDatabase({ database }: ServiceRecord, wanted: DatabaseChoice): void {
  if (!wanted || wanted.fingerprint === database?.fingerprint) return;
  const difference =
    database?.address === wanted.address
      ? `${wanted.address} with another NEO4J_USERNAME, NEO4J_PASSWORD or NEO4J_DATABASE`
      : `${database?.address ?? 'its own Neo4j'}, but NEO4J_URI is ${wanted.address}`;
  throw new LodeError(
    'REFUSED',
    `The running service uses ${difference}. Run \`lode stop\` and try again, or set another LODE_HOME.`,
  );
}
