import { realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { lodeHome } from '../../../core/host/home.ts';
import { packageFile } from '../../../core/host/package.ts';
import { findOnPath } from '../../../core/host/programs.ts';
import { setting } from '../../../core/settings.ts';

/** How another program starts this one. */
export interface Launch {
  command: string;
  /** What comes before lode's own arguments. */
  args: string[];
  /** LODE_HOME, if it is set. No other variable is carried: these files get committed, and some hold secrets. */
  home?: string;
}

export function findLaunch(env: NodeJS.ProcessEnv = process.env): Launch {
  const program = realpathSync.native(fileURLToPath(packageFile('bin/lode.js')));
  const home = setting('LODE_HOME', env) ? lodeHome(env) : undefined;
  // npx and npm's scripts add node_modules/.bin for one command only.
  const onPath = findOnPath('lode', env).find((file) => !file.split(path.sep).includes('.bin'));
  // An editor's PATH may have no `node`, or an older one.
  return onPath && realpathSync.native(onPath) === program
    ? { command: 'lode', args: [], home }
    : { command: process.execPath, args: [program], home };
}
