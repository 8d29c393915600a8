import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { attempt } from '../../core/errors.ts';
import { asObject, leaves } from '../../extract/typescript/manifest.ts';

/** A library that a project asks for. */
export interface Requirement {
  name: string;
  /** As it is written, such as `^2.1`. */
  version?: string;
  /** The package that is installed under this name, if that is another. */
  package?: string;
}

/** A package that a project declares. */
export interface Declaration {
  /** Empty, or a group with its colon, if the manifest alone does not say. */
  name: string;
  version?: string;
  /** What code calls it, where its manifest says. */
  importName?: string;
}

/** How the projects of one language name the libraries that they need. */
export interface Manifests {
  file: RegExp;
  requirementsIn(text: string, file: string): Requirement[];
  declarationIn(text: string, file: string): Declaration | undefined;
  /** Whether a name that a source file imports belongs to a library. */
  provides(library: string, imported: string): boolean;
}

/** By the name of the language. */
export const MANIFESTS: Record<string, Manifests> = {
  TypeScript: {
    file: /(^|\/)package\.json$/,
    requirementsIn: (text) => inTables(asObject(parseJson(text)), /^(dev|peer|optional)?dependencies$/i),
    declarationIn: (text) => declared(asObject(parseJson(text))),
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
    declarationIn(text, file) {
      if (file.endsWith('.toml')) {
        const { project, tool } = toml(text);
        return declared(asObject(project)) ?? declared(asObject(asObject(tool).poetry));
      }
      const [, call = ''] = /(?:\bsetup\(|^\[metadata\])([\s\S]*)/m.exec(text) ?? [];
      const quote = file.endsWith('.py') ? `["']` : '';
      const [name, version] = ['name', 'version'].map(
        (key) => new RegExp(String.raw`\b${key}\s*=\s*${quote}([\w.-]+)(?![\w.:-])`).exec(call)?.[1],
      );
      return declared({ name: name ?? (call && quote ? '' : undefined), version });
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
    declarationIn: (text) => declared({ name: /^\s*module\s+\(?\s*"?([^\s"]+)/m.exec(text)?.[1] }),
    provides: (library, imported) =>
      [library, library.replace(/\/v\d+$/, '')].some((name) => `${imported}/`.startsWith(`${name}/`)),
  },
  Rust: {
    file: /(^|\/)Cargo\.toml$/,
    requirementsIn: (text) =>
      [toml(text), toml(text).workspace, ...Object.values(asObject(toml(text).target))]
        .map(asObject)
        .flatMap((each) => inTables(each, /dependencies$/)),
    declarationIn(text) {
      const { package: about, lib } = toml(text);
      const found = declared(asObject(about));
      return found && { ...found, importName: (leaves(asObject(lib).name)[0] ?? found.name).replaceAll('-', '_') };
    },
    provides: (library, imported) => library.replaceAll('-', '_') === imported,
  },
  Java: {
    file: /(^|\/)(pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml)$/,
    requirementsIn: (text) =>
      [
        ...text.matchAll(
          /<dependency>\s*<groupId>([\w.-]+)<\/groupId>\s*<artifactId>([\w.-]+)<\/artifactId>(?:\s*<version>([^<]+))?/g,
        ),
        ...text.matchAll(/["']([\w.-]+):([\w.-]+)(?::([^"'\s]+))?["']/g),
      ].map(([, group, artifact, version]) => ({ name: `${group}:${artifact}`, version: expanded(version, text) })),
    declarationIn(text, file) {
      if (!file.endsWith('.xml')) {
        const [group, version] = ['group', 'version'].map(
          (key) => new RegExp(String.raw`^\s*${key}\s*=?\s*["']([\w.-]+)["']`, 'm').exec(text)?.[1],
        );
        // The artifact is named elsewhere, or after its folder.
        return file.endsWith('.toml') ? undefined : { name: `${group ?? ''}:`, version };
      }
      const bare = text.replace(/<!--[\s\S]*?-->/g, '');
      const own = bare.replace(
        /<(parent|dependencies|build|profiles|reporting|distributionManagement)>[\s\S]*?<\/\1>/g,
        '',
      );
      const [parent = ''] = /<parent>[\s\S]*?<\/parent>/.exec(bare) ?? [];
      const [group, artifact, version] = ['groupId', 'artifactId', 'version'].map((tag) =>
        expanded(element(own, tag) ?? element(parent, tag), bare),
      );
      return declared({ name: artifact && `${group}:${artifact}`, version });
    },
    provides: (library, imported) => `${imported}.`.startsWith(`${library.split(':')[0]}.`),
  },
};

function toml(text: string): Record<string, unknown> {
  return asObject(attempt(() => parseToml(text)));
}

function inTables(manifest: Record<string, unknown>, key: RegExp): Requirement[] {
  return Object.entries(manifest)
    .flatMap(([name, table]) => (key.test(name) ? Object.entries(asObject(table)) : []))
    .map(([name, value]) => {
      const [written] = leaves([typeof value === 'string' ? value : asObject(value).version]);
      const [, real = leaves(asObject(value).package)[0], version = written] =
        /^npm:(@?[^@]+)@?(.*)/.exec(written ?? '') ?? [];
      return real === undefined ? { name, version } : { name, version, package: real };
    });
}

function declared({ name, version }: Record<string, unknown>): Declaration | undefined {
  return typeof name === 'string' ? { name, version: typeof version === 'string' ? version : undefined } : undefined;
}

function element(xml: string, tag: string): string | undefined {
  return xml.split(`<${tag}>`)[1]?.split('<')[0]?.trim();
}

/** A value of a pom, which may be one of its properties. */
function expanded(value: string | undefined, pom: string): string | undefined {
  return value?.replace(/\$\{([\w.-]+)\}/g, (whole, property) => element(pom, property) ?? whole);
}

/** The lines that have the form `name[extra] >= 1.0`. */
function specified(lines: readonly string[]): Requirement[] {
  return lines.flatMap((line) => {
    const [, name, version] =
      /^\s*([a-z][\w.-]*)(?:\[.*?\])?\s*((?:[<>]|[=~!]=)[^;#\\]*)?(?:[;#\\@].*)?\s*$/i.exec(line) ?? [];
    return name ? { name, version: version?.trim() } : [];
  });
}

/** Python's packages are the same in any case and with any separators. */
export function letters(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, '');
}
