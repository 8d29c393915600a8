import path from 'node:path';
import querystring from 'node:querystring';
import { LodeError } from '../../core/errors.ts';
import { SETTINGS, setting } from '../../core/settings.ts';

/** The model that the environment asks for, or undefined if it asks for none. */
export function modelSettings(env: NodeJS.ProcessEnv): ModelSettings | undefined {
  const name = setting('LODE_MODEL', env);
  if (name === 'off') return undefined;
  const prefixes = {
    query: setting('LODE_MODEL_QUERY_PREFIX', env) ?? '',
    passage: setting('LODE_MODEL_PASSAGE_PREFIX', env) ?? '',
  };
  const url = setting('LODE_MODEL_URL', env);
  if (url) {
    // The default is a name on Hugging Face, which an endpoint would not know.
    if (!env.LODE_MODEL?.trim()) throw bad('LODE_MODEL_URL is set, so LODE_MODEL must name a model of that endpoint.');
    return { kind: 'endpoint', name, endpoint: endpoint(url, env), prefixes };
  }
  if (path.isAbsolute(name)) return { kind: 'folder', folder: path.resolve(name), prefixes };
  if (/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) {
    return { kind: 'hub', name, hub: address('HF_ENDPOINT', setting('HF_ENDPOINT', env)), prefixes };
  }
  if (name.includes('://'))
    throw bad('LODE_MODEL must not be a URL. The address of an endpoint goes in LODE_MODEL_URL.');
  throw bad(
    /^[.~]/.test(name)
      ? `A folder in LODE_MODEL must be an absolute path, not "${name}", as the service does not run in your shell.`
      : `LODE_MODEL must be "off", a Hugging Face name such as ${SETTINGS.LODE_MODEL.default}, or an absolute folder, not "${name}".`,
  );
}

/** It may hold secrets, so it must not be logged. */
export type ModelSettings = { prefixes: Prefixes } & (
  | { kind: 'hub'; name: string; hub: Address }
  | { kind: 'folder'; folder: string }
  | { kind: 'endpoint'; name: string; endpoint: Address }
);

/** What models such as e5 expect in front of a text. */
export interface Prefixes {
  query: string;
  passage: string;
}

/** A URL, split so that its secrets stay out of ids and messages. Only `base` may be shown. */
export interface Address {
  /** Without a closing slash. */
  base: string;
  search: string;
  headers: { authorization?: string };
}

function endpoint(url: string, env: NodeJS.ProcessEnv): Address {
  const { base, search, headers } = address('LODE_MODEL_URL', url);
  const key = setting('LODE_MODEL_KEY', env);
  if (key) {
    // `fetch` would quote such a key in its error.
    if (/[^ -~]/.test(key)) throw bad('LODE_MODEL_KEY must be one line of ASCII.');
    if (headers.authorization) throw bad('Give either LODE_MODEL_KEY or a password in LODE_MODEL_URL, not both.');
    headers.authorization = `Bearer ${key}`;
  }
  return { base: base.replace(/(?<!\/)\/embeddings$/, ''), search, headers };
}

function address(variable: string, value: string): Address {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw bad(`${variable} must be a URL that starts with http:// or https://.`);
  const login = Buffer.from(querystring.unescape(`${url.username}:${url.password}`)).toString('base64');
  return {
    base: url.origin + url.pathname.replace(/\/+$/, ''),
    search: url.search,
    headers: url.username || url.password ? { authorization: `Basic ${login}` } : {},
  };
}

function bad(message: string): LodeError {
  return new LodeError('BAD_INPUT', message);
}
