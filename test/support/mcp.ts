import { pathToFileURL } from 'node:url';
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

const clients: Client[] = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

/** The SDK's client of a `lode mcp` that runs in `cwd`. */
export function overStdio(cwd, env, { flags = [] as string[], roots = undefined } = {}) {
  const args = [BIN, 'mcp', ...flags];
  return connected(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: { ...isolatedEnv(), ...env } }),
    roots,
  );
}

export function overHttp(url, token, { headers = {}, roots = undefined } = {}) {
  const requestInit = { headers: { authorization: `Bearer ${token}`, ...headers } };
  return connected(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }), roots);
}

/** What points `lode mcp` at the app of `useApp`. */
export function settingsFor(app) {
  return { LODE_URL: app.url(), LODE_TOKEN: app.token, LODE_HOME: process.env.LODE_HOME };
}

/** `roots` is an array of folders, which a test may change. */
async function connected(transport, roots) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: roots ? { roots: { listChanged: true } } : {} },
  );
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  clients.push(client);
  await client.connect(transport);

  async function reply(name, args, options, isError) {
    const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 180_000, ...options });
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
