import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, inject } from 'vitest';
import { isolatedEnv } from './database.ts';
import { scratchFolder } from './repository.ts';

export const BIN = fileURLToPath(new URL('../../bin/lode.js', import.meta.url));

/** Runs the built CLI in `folder`, with a home of its own and the shared database. */
export function useCli(folder) {
  const { uri, username, password } = inject('neo4j');
  return useLocalCli(folder, { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password });
}

/** The same with no database, for commands that need no service. */
export function useLocalCli(folder, variables = {}) {
  const settings = { LODE_HOME: scratchFolder(), ...variables };

  function lode(command, { cwd = folder, env = {}, input = '' } = {}) {
    const args = Array.isArray(command) ? command : command.split(' ');
    return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd, env: { ...isolatedEnv(), ...settings, ...env } };
      execFile(process.execPath, [BIN, ...args], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      )
        // A command need not read all of its input.
        .stdin?.on('error', () => {})
        .end(input);
    });
  }

  async function json(command, status = 0, options = {}) {
    const result = await lode([...(Array.isArray(command) ? command : command.split(' ')), '--json'], options);
    expect(result.status, result.stdout + result.stderr).toBe(status);
    return JSON.parse(result.stdout);
  }

  return { lode, json, settings };
}
