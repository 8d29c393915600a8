import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { attempt } from '../../core/errors.ts';
import { asObject, leaves } from '../../extract/typescript/manifest.ts';

/** A library that a project asks for. */
export interface Requirement {
  name: string;
  /** As it is written, such as `^2.1`. */
  version?: string;
}

/** How the projects of one language name the libraries that they need. */
export interface Manifests {
  file: RegExp;
  requirementsIn(text: string, file: string): Requirement[];
  /** Whether a name that a source file imports belongs to a library. */
  provides(library: string, imported: string): boolean;
}

/** By the name of the language. */
export const MANIFESTS: Record<string, Manifests> = {
  TypeScript: {
    file: /(^|\/)package\.json$/,
    requirementsIn: (text) => inTables(asObject(parseJson(text)), /^(dev|peer|optional)?dependencies$/i),
    provides: (library, imported) => imported === library || imported.startsWith(`${library}/`),
  },
  Python: {
    file: /(^|\/)(pyproject\.toml|setup\.(py|cfg)|[\w-]*requirements[\w/-]*\.(txt|in))$/,
    requirementsIn(text, file) {
      if (!file.endsWith('.toml')) return specified(text.split(file.endsWith('.py') ? /["']/ : '\n'));
      const { project, tool, 'dependency-groups': groups } = toml(text);
      const { dependencies, 'optional-dependencies': optional } = asObject(project);
      const ofPoetry = inTables(asObject(asObject(tool).poetry), /dependencies$/);
      return [...specified(leaves([dependencies, optional, groups])), ...ofPoetry];
    },
    // Only an installed package says what it is imported as, but most go by their name, with or without such a word.
    provides: (library, imported) =>
      [library, library.replace(/^(py(thon)?|django)|[-_](py(thon)?|binary)$/gi, '')].some(
        (name) => letters(name) === letters(imported),
      ),
  },
  Go: {
    file: /(^|\/)go\.mod$/,
    requirementsIn: (text) =>
      [...text.matchAll(/^\s*(?:require\s+)?([\w.-]+\.\S+)\s+(v\d\S*)\s*(?:\/\/.*)?$/gm)].map(
        ([, name = '', version]) => ({
          name,
          version,
        }),
      ),
    provides: (library, imported) =>
      [library, library.replace(/\/v\d+$/, '')].some((name) => `${imported}/`.startsWith(`${name}/`)),
  },
  Rust: {
    file: /(^|\/)Cargo\.toml$/,
    requirementsIn: (text) =>
      [toml(text), asObject(toml(text).workspace)].flatMap((each) => inTables(each, /dependencies$/)),
    provides: (library, imported) => library.replaceAll('-', '_') === imported,
  },
  Java: {
    file: /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/,
    requirementsIn: (text) =>
      [
        ...text.matchAll(
          /<dependency>\s*<groupId>([\w.-]+)<\/groupId>\s*<artifactId>([\w.-]+)<\/artifactId>(?:\s*<version>([^<]+))?/g,
        ),
        ...text.matchAll(/["']([\w.-]+):([\w.-]+)(?::([^"'\s]+))?["']/g),
      ].map(([, group, artifact, version]) => ({ name: `${group}:${artifact}`, version })),
    provides: (library, imported) => `${imported}.`.startsWith(`${library.split(':')[0]}.`),
  },
};

function toml(text: string): Record<string, unknown> {
  return asObject(attempt(() => parseToml(text)));
}

function inTables(manifest: Record<string, unknown>, key: RegExp): Requirement[] {
  return Object.entries(manifest)
    .flatMap(([name, table]) => (key.test(name) ? Object.entries(asObject(table)) : []))
    .map(([name, value]) => ({
      name,
      version: leaves([typeof value === 'string' ? value : asObject(value).version])[0],
    }));
}

/** The lines that have the form `name[extra] >= 1.0`. */
function specified(lines: readonly string[]): Requirement[] {
  return lines.flatMap((line) => {
    const [, name, version] =
      /^\s*([a-z][\w.-]*)(?:\[.*?\])?\s*((?:[<>]|[=~!]=)[^;#\\]*)?(?:[;#\\@].*)?\s*$/i.exec(line) ?? [];
    return name ? { name, version: version?.trim() } : [];
  });
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, '');
}
