import fs from 'node:fs';
import { LodeError, messageOf } from '../../core/errors.ts';
import { makePrivateFolder } from '../../core/host/files.ts';
import { makeRoom } from '../../store/neo4j/disk.ts';

/** An agent's host starts MCP servers outside the sandbox in which it runs the agent's commands. */
export const IN_A_SANDBOX =
  "In an agent's sandbox, use Lodegraph's MCP tools, which `lode setup` adds, or run the command outside the sandbox.";

/** Makes sure that the home exists, is private and can be written. */
export function prepareHome(home: string): void {
  try {
    makePrivateFolder(home);
    fs.accessSync(home, fs.constants.W_OK);
  } catch (error) {
    throw unusableHome(home, error);
  }
  makeRoom(home);
}

export function unusableHome(home: string, error: unknown): LodeError {
  return new LodeError(
    'UNAVAILABLE',
    `Cannot use ${home} (${messageOf(error)}). ${IN_A_SANDBOX} Otherwise set LODE_HOME to a folder of yours.`,
  );
}
