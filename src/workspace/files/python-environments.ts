import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { joined } from '../../core/paths.ts';

export const MANIFEST = /(^|\/)(pyproject\.toml|setup\.(cfg|py))$/;

/** The packages of the virtual environment in the root and in each project. They are found by name, as its Python must not run. */
export function environmentsOf(checkouts: readonly string[], projects: readonly string[]): [string, string][] {
  return [...new Set(['', ...projects])].flatMap((project) => {
    const [found] = checkouts.flatMap((checkout) =>
      ['.venv', 'venv'].flatMap((name) => packagesOf(path.join(checkout, project, name))),
    );
    return found ? [[environmentName(project), found]] : [];
  });
}

export function environmentName(project: string): string {
  return joined(project, 'site-packages');
}

function packagesOf(environment: string): string[] {
  if (!existsSync(environment)) return [];
  const versions = attempt(() => readdirSync(path.join(environment, 'lib'))) ?? [];
  return [...versions.map((version) => path.join('lib', version)), 'Lib']
    .map((folder) => path.join(environment, folder, 'site-packages'))
    .filter(existsSync);
}
