import fs from 'node:fs';

export const SERVICE_ENTRY = 'dist/clients/service/main.js';

/** A file or folder of the installed package. The command line's bundle lies as deep in the package as this file does. */
export function packageFile(name: string): URL {
  return new URL(`../../../${name}`, import.meta.url);
}

/** Which Lodegraph this is. Installs from git share a version, so the time of the build tells them apart. */
export interface Release {
  version: string;
  builtAt: number;
}

export function thisRelease(): Release {
  const { version } = JSON.parse(fs.readFileSync(packageFile('package.json'), 'utf8'));
  return { version, builtAt: fs.statSync(packageFile(SERVICE_ENTRY)).mtimeMs };
}
