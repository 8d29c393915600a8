import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { attempt, LodeError } from '../../../core/errors.ts';
import { replaceFiles } from '../../../core/host/replace-files.ts';
import { setting } from '../../../core/settings.ts';
import { currentScope, type GlobalOptions } from '../client.ts';
import { bold, dim, print, quoted, safe, table, warn } from '../output.ts';
import type { Wanted } from './clients.ts';
import { findLaunch } from './launch.ts';
import { planSetup, type Step } from './plan.ts';

/** These choose another service or database, and go with a secret. */
const NOT_CARRIED = ['LODE_URL', 'NEO4J_URI'] as const;

const PLANNED = { create: 'to create', update: 'to update', none: 'up to date' };
const DONE = { create: 'created', update: 'updated', none: 'up to date' };

export async function setup(clients: string[], options: GlobalOptions & { write?: boolean }): Promise<void> {
  const { write = false } = options;
  // With a path, the saved default does not stand in for a folder that is no project yet.
  const { root } = currentScope(options, '.');
  if (write && root === attempt(() => realpathSync.native(homedir()))) {
    throw new LodeError(
      'REFUSED',
      `${root} is your home folder, where these files are the settings of every project. Run this in a project.`,
    );
  }
  const wanted = wantedBy(options);
  const { steps, texts } = planSetup(root, clients, wanted);
  if (write) replaceFiles(texts);

  const items = steps.map(({ client, file, change, entry }) => ({ client, file, change, entry }));
  const isLocal = wanted.command !== 'lode' || wanted.home !== undefined;
  print(options, { root, written: write && texts.size > 0, items }, () => [
    `In ${safe(root)}`,
    ...(write ? doneLines(steps) : steps.flatMap(plannedLines)),
    '',
    ...(isLocal ? ['The entries name paths of this machine, so they will not work for others if committed.'] : []),
    texts.size === 0
      ? 'Nothing to change.'
      : write
        ? 'Restart the clients that are open.'
        : 'Add --write to write them.',
  ]);
  // Codex is told to pass them on, and a shell has them.
  if (steps.every(({ client }) => client === 'codex' || client === 'agents')) return;
  for (const name of NOT_CARRIED.filter((variable) => setting(variable)))
    warn(`${name} is set here, but it and its secret are left out of the entries. Give them to the client yourself.`);
}

function wantedBy({ project, dataset }: GlobalOptions): Wanted {
  const launch = findLaunch();
  const flags = Object.entries({ '--project': project, '--dataset': dataset }).filter(
    (pair): pair is [string, string] => pair[1] !== undefined,
  );
  const words = [launch.command, ...launch.args, ...flags.flat()].map(quoted);
  const shell = [...(launch.home === undefined ? [] : [`LODE_HOME=${quoted(launch.home)}`]), ...words].join(' ');
  return { ...launch, flags, shell };
}

function plannedLines({ title, file, change, entry }: Step): string[] {
  const lines = entry.trimEnd().split('\n');
  return ['', `${bold(title)}: ${file} ${dim(`(${PLANNED[change]})`)}`, ...lines.map((line) => `  ${safe(line)}`)];
}

function doneLines(steps: readonly Step[]): string[] {
  return table(
    steps.map(({ file, change, next = '' }) => ['', file, DONE[change], change === 'none' ? '' : dim(next)]),
  );
}
