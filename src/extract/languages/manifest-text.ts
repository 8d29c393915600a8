import { parse as parseToml } from 'smol-toml';
import { attempt } from '../../core/errors.ts';
import { asObject, leaves } from '../typescript/manifest.ts';
import type { Declaration, Requirement } from './packaging.ts';

/* What the languages share in reading manifests. */

export function toml(text: string): Record<string, unknown> {
  return asObject(attempt(() => parseToml(text)));
}

export function inTables(manifest: Record<string, unknown>, key: RegExp): Requirement[] {
  return Object.entries(manifest)
    .flatMap(([name, table]) => (key.test(name) ? Object.entries(asObject(table)) : []))
    .map(([name, value]) => {
      const [written] = leaves([typeof value === 'string' ? value : asObject(value).version]);
      const [, real = leaves(asObject(value).package)[0], version = written] =
        /^npm:(@?[^@]+)@?(.*)/.exec(written ?? '') ?? [];
      return real === undefined ? { name, version } : { name, version, package: real };
    });
}

export function declared({ name, version }: Record<string, unknown>): Declaration | undefined {
  return typeof name === 'string' ? { name, version: typeof version === 'string' ? version : undefined } : undefined;
}

/** The normal name of a package that is the same in any case and with any separators. */
export function letters(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, '');
}
