import net from 'node:net';
import os from 'node:os';
import type { Dispatcher } from 'undici';
import { attempt, LodeError } from '../errors.ts';

/** Each is read in lower case first, as curl does. */
export const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);

/** `fetch`, through the environment's proxy. All that we ask of other machines goes through here or `proxyDispatcher`. */
export async function fetchOutside(url: string | URL, init: RequestInit): Promise<Response> {
  if (!variable('HTTPS_PROXY') && !variable('HTTP_PROXY')) return fetch(url, init);
  // Node's own `fetch` takes only a dispatcher of the undici that it was built with.
  const undici = await import('undici');
  return (undici.fetch as unknown as typeof fetch)(url, {
    ...init,
    dispatcher: await proxyDispatcher(),
  } as RequestInit);
}

/** Chooses the way for each request by itself, since a redirect may lead to a host that has another. */
export async function proxyDispatcher(): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici');
  return new Agent().compose((direct) => (request, handler) => {
    const proxy = proxyFor(new URL(request.origin as string));
    // A dispatcher serves one request, so nothing is kept open.
    const once = { ...request, reset: true };
    if (!proxy) return direct(once, handler);
    // Most proxies allow a tunnel only to HTTPS.
    return new ProxyAgent({ uri: proxy.href, proxyTunnel: false }).dispatch(once, handler);
  });
}

/** The proxy for an address, if any. undici's own choice knows no ranges, and does not tell what it chose. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  if (!variable(name, env)) return undefined;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const isExempt = [...ownHosts(), ...exemptHosts(env)].some((entry) => covers(entry, host, port));
  return isExempt ? undefined : proxyIn(name, env);
}

/** What an error says after an address: nothing, or its proxy, without the password. */
export function viaProxy(url: string | URL, env: NodeJS.ProcessEnv = process.env): string {
  const proxy = attempt(() => proxyFor(new URL(url), env));
  return proxy ? ` through the proxy ${proxy.protocol}//${proxy.host}` : '';
}

export function proxyIn(name: 'HTTPS_PROXY' | 'HTTP_PROXY', env: NodeJS.ProcessEnv): URL | undefined {
  const text = variable(name, env);
  if (!text) return undefined;
  // undici always leaves names to a SOCKS proxy, which curl calls socks5h.
  const proxy = attempt(() => new URL(text.includes('://') ? text.replace(/^socks5h:/, 'socks5:') : `http://${text}`));
  if (proxy && ['http:', 'https:', 'socks5:'].includes(proxy.protocol)) return proxy;
  // The value is not quoted, since it may hold a password.
  throw new LodeError('BAD_INPUT', `${name} is not the address of a proxy, such as http://proxy.example.com:3128`);
}

/** The entries of NO_PROXY. Each name stands for its subdomains too. */
export function exemptHosts(env: NodeJS.ProcessEnv): string[] {
  const entries = variable('NO_PROXY', env)
    .toLowerCase()
    .split(/[\s,]+/);
  return entries.map((entry) => entry.replace(/^\*?\./, '')).filter(Boolean);
}

/** A service that listens for other machines asks itself at the address that they use. */
function ownHosts(): string[] {
  const addresses = Object.values(attempt(os.networkInterfaces) ?? {}).flatMap((each = []) => each);
  return ['localhost', '127.0.0.0/8', '::1', '0.0.0.0', ...addresses.map(({ address }) => address)];
}

function covers(entry: string, host: string, port: string): boolean {
  const [, name = entry, only = port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (only !== port) return false;
  if (name === '*' || name === host) return true;
  if (!net.isIP(host)) return host.endsWith(`.${name}`);
  const [start = '', bits] = name.split('/');
  const family = (address: string): net.IPVersion => (net.isIPv6(address) ? 'ipv6' : 'ipv4');
  const range = new net.BlockList();
  attempt(() => (bits ? range.addSubnet(start, Number(bits), family(start)) : range.addAddress(start, family(start))));
  return range.check(host, family(host));
}

function variable(name: string, env: NodeJS.ProcessEnv = process.env): string {
  return env[name.toLowerCase()]?.trim() || env[name]?.trim() || '';
}
