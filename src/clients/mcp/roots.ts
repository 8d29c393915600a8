import { statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { attempt } from '../../core/errors.ts';
import { realOf } from '../../workspace/scope/scope.ts';
import type { Connection } from './connection.ts';

const TIMEOUT_MS = 5000;

/** The SDK's own schema refuses a whole list for one entry that is no `file:` address, and Cursor sends bare paths. */
const LIST = z.object({ roots: z.array(z.object({ uri: z.string() })) });

export type McpRequest = ServerContext['mcpReq'];

/** The folders that one client announces, as far as they exist on this machine. */
export class Roots {
  private listed: Promise<string[]> | undefined;
  private lastGiven: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly connection: Connection,
  ) {}

  /** From MCP 2026-07-28 on, a server asks for them by answering a call with this, and the client then calls again. */
  question({ envelope, inputResponses }: McpRequest): InputRequiredResult | undefined {
    const offered = (envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    if (!this.connection.setting.hasDisk || !offered?.roots || inputResponses) return undefined;
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  }

  async of(request: McpRequest): Promise<string[]> {
    if (!this.connection.setting.hasDisk) return [];
    if (request.inputResponses) return this.given(request.inputResponses.roots);
    if (!this.server.getClientCapabilities()?.roots) return [];
    // They are asked for within a call, as HTTP may have no other stream.
    this.listed ??= request.send({ method: 'roots/list' }, LIST, { timeout: TIMEOUT_MS }).then(foldersOf, () => {
      // A cancelled call says nothing about the client's roots.
      if (request.signal.aborted) this.listed = undefined;
      return [];
    });
    return this.listed;
  }

  onChanged(): void {
    this.listed = undefined;
    this.connection.onRootsChanged();
  }

  /** A client that gives them with each call announces no change. */
  private given(answer: unknown): string[] {
    const folders = foldersOf(LIST.safeParse(answer).data ?? { roots: [] });
    const key = JSON.stringify(folders);
    if (key !== (this.lastGiven ?? key)) this.onChanged();
    this.lastGiven = key;
    return folders;
  }
}

/** A folder by its `file:` address or its absolute path. */
export function folderOf(place: string): string | undefined {
  return attempt(() => {
    const folder = path.isAbsolute(place) ? place : fileURLToPath(place);
    return statSync(folder).isDirectory() ? realOf(folder) : undefined;
  });
}

function foldersOf({ roots }: z.output<typeof LIST>): string[] {
  return roots.flatMap(({ uri }) => folderOf(uri) ?? []);
}
