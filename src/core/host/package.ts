import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt, LodeError } from '../errors.ts';

export const SERVICE_ENTRY = 'dist/bundled/service/main.js';

/** A file or folder of the installed package. The bundles lie as deep in the package as this file does. */
export function packageFile(name: string): URL {
  return new URL(`../../../${name}`, import.meta.url);
}

/** Which Lodegraph this is. Installs from git share a version, so the time of the build tells them apart. */
export interface Release {
  version: string;
  builtAt: number;
  /** The package's folder. */
  root: string;
}

const ROOT = path.dirname(fileURLToPath(packageFile('package.json')));
const LOADED = releaseAt(ROOT);

/** The one that this process runs, whatever has become of its files since. */
export function thisRelease(): Release {
  if (!LOADED) throw new LodeError('UNAVAILABLE', `The install in ${ROOT} is not whole. Install Lodegraph again.`);
  return LOADED;
}

/** The one that is installed in a folder now. */
export function releaseAt(root: string): Release | undefined {
  return attempt(() => {
    const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
    return { version, builtAt: fs.statSync(path.join(root, SERVICE_ENTRY)).mtimeMs, root };
  });
}

/** False once its files have been replaced or deleted. */
export function isInstalled({ version, builtAt, root }: Release): boolean {
  const found = releaseAt(root);
  return found?.version === version && found.builtAt === builtAt;
}

/** The error for a process that needs more of its own code, if that has been replaced or deleted since it started. */
export function reinstalled(): LodeError | undefined {
  if (!LOADED || isInstalled(LOADED)) return undefined;
  return new LodeError(
    'UNAVAILABLE',
    'Lodegraph was reinstalled or removed while it ran. The next `lode` command replaces the service, once that is idle. An MCP client must start `lode mcp` again.',
  );
}
