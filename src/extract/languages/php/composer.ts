import { attempt } from '../../../core/errors.ts';
import { asObject, leaves } from '../../typescript/manifest.ts';
import type { Requirement } from '../packaging.ts';

export const MANIFEST: RegExp = /(^|\/)composer\.json$/;

/** Empty if it is no JSON. */
export function manifestIn(text: string): Record<string, unknown> {
  return asObject(attempt(() => JSON.parse(text.replace(/^\uFEFF/, ''))));
}

/** The packages that it asks for. PHP itself and its extensions have no vendor in their names. */
export function requirementsOf(manifest: Record<string, unknown>): Requirement[] {
  return Object.entries({ ...asObject(manifest['require-dev']), ...asObject(manifest.require) }).flatMap(
    ([name, version]) => (name.includes('/') ? { name, version: leaves(version)[0] } : []),
  );
}

/** The namespaces that a package's autoloader serves, each with its folders. */
export function prefixesOf(manifest: Record<string, unknown>, standard: 'psr-4' | 'psr-0'): [string, string[]][] {
  return Object.entries(asObject(asObject(manifest.autoload)[standard])).map(([prefix, folders]) => [
    prefix,
    leaves(folders),
  ]);
}
