import { pathToFileURL } from 'node:url';
import * as current from '@modelcontextprotocol/client';
import { StdioClientTransport as CurrentStdioTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, expect } from 'vitest';
import { BIN } from './cli.ts';
import { isolatedEnv } from './database.ts';

/** On a busy machine a first index can outlast a call's usual wait, and the reply is then only that it goes on. */
export const PATIENCE_MS = '170000';
process.env.LODE_MCP_WAIT_MS = PATIENCE_MS;

const clients: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

/** The SDK's client of a `lode mcp` that runs in `cwd`. */
export function overStdio(cwd, env, { flags = [] as string[], ...options }: Options & { flags?: string[] } = {}) {
  const Transport = options.stateless ? CurrentStdioTransport : StdioClientTransport;
  const args = [BIN, 'mcp', ...flags];
  return connected(new Transport({ command: process.execPath, args, cwd, env: { ...isolatedEnv(), ...env } }), options);
}

export function overHttp(url, token, { headers = {}, ...options }: Options & { headers?: object } = {}) {
  const Transport = options.stateless ? current.StreamableHTTPClientTransport : StreamableHTTPClientTransport;
  const requestInit = { headers: { authorization: `Bearer ${token}`, ...headers } };
  return connected(new Transport(new URL('/mcp', url), { requestInit }), options);
}

/** What points `lode mcp` at the app of `useApp`. */
export function settingsFor(app) {
  return { LODE_URL: app.url(), LODE_TOKEN: app.token, LODE_HOME: process.env.LODE_HOME };
}

interface Options {
  /** Folders, which a test may change. */
  roots?: string[];
  /** How the client writes a root. */
  uriOf?(root: string): string;
  /** Speaks only MCP 2026-07-28. Otherwise it is the SDK's first version, which does not know that. */
  stateless?: boolean;
}

async function connected(transport, { roots, uriOf = (root) => pathToFileURL(root).href, stateless }: Options) {
  const about = { name: 'test', version: '1' };
  const capabilities = roots ? { roots: { listChanged: true } } : {};
  const client = stateless
    ? new current.Client(about, { capabilities, versionNegotiation: { mode: { pin: '2026-07-28' } } })
    : new Client(about, { capabilities });
  if (roots)
    client.setRequestHandler(stateless ? 'roots/list' : ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: uriOf(root) })),
    }));
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  clients.push(client);
  await client.connect(transport);

  async function reply(name, args, options, isError) {
    const rest = [...(stateless ? [] : [undefined]), { timeout: 180_000, ...options }];
    const result = await client.callTool({ name, arguments: args }, ...rest);
    const [{ text }] = result.content as [{ text: string }];
    expect(result.isError, text).toBe(isError);
    return text;
  }

  return {
    client,
    transport,
    errors,
    call: (name, args = {}, options = {}) => reply(name, args, options, undefined),
    fail: (name, args = {}) => reply(name, args, {}, true),
  };
}
