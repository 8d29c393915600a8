import { bound, pattern } from '../import-text.ts';
import { ALL, DEFAULT_PACKAGING, type Packaging } from '../packaging.ts';

const USING = pattern(
  String.raw`(?:^|(?<=;))[ \t\uFEFF]*(?:global\s+)?using\s+(?:static\s+)?(?:(?<alias>[\p{L}\p{N}_]+)\s*=\s*)?(?:global::)?(?<from>[\p{L}\p{N}_.]+)(?=(?:<[^;\n]*>)?\s*;)`,
);
const REFERENCE = /<(?:Global)?Package(?:Reference|Version)\b([^>]*?)(?:\/>|>([\s\S]*?)<\/(?:Global)?Package)/g;

export const csharpPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: /\.csproj$|(^|\/)(Directory\.(Build|Packages)\.props|packages\.config)$/,
  requirementsIn(text) {
    const xml = withoutComments(text);
    return [...xml.matchAll(REFERENCE), ...xml.matchAll(/<package\s([^>]*)>/g)].flatMap(([, head = '', inner = '']) => {
      const name = attribute(head, 'Include|id');
      const version = attribute(head, 'Version|VersionOverride') ?? element(inner, 'Version');
      return name ? { name, version: expanded(version, xml) } : [];
    });
  },
  declarationIn(text, file) {
    const [, own] = /([^/]+)\.csproj$/.exec(file) ?? [];
    const xml = withoutComments(text).replace(REFERENCE, '');
    const [name = own, version] = [
      ['PackageId', 'AssemblyName'],
      ['PackageVersion', 'Version', 'VersionPrefix'],
    ].map((tags) =>
      tags.map((tag) => expanded(element(xml, tag), xml)).find((value) => value && !value.includes('$(')),
    );
    return own && name ? { name, version } : undefined;
  },
  normalName: (name) => name.toLowerCase(),
  // `Serilog.Sinks.File` adds to the namespace `Serilog`, and `Acme.Core` has `Acme.Core.Money`.
  provides(library, start) {
    const [name, namespace] = [`${library}.`.toLowerCase(), `${start}.`.toLowerCase()];
    return namespace.startsWith(name) || (name.startsWith(namespace) && !/^(system|microsoft)\.$/.test(namespace));
  },
  hintOf: (library) => library.replace(/\..*/, ''),
  signOf: (start) => start.split('.', 2).join('.'),
  bindingsIn: (text) =>
    [...text.matchAll(USING)].flatMap((match) => {
      const [path, alias] = [match.groups?.from?.split('.') ?? [], match.groups?.alias];
      return alias ? bound(match, path.slice(0, -1), [[alias, path.slice(-1)]]) : bound(match, path, [[ALL, []]]);
    }),
  spelled: (path) => path,
  hasOverloads: true,
  startOfFile: async (_, { text }) => /^\s*namespace\s+([\w.]+)/m.exec(await text())?.[1],
  hintOfStart: (start) => start.split('.', 2).join('.'),
};

function withoutComments(xml: string): string {
  return xml.replace(/<!--[\s\S]*?(-->|$)/g, '');
}

function attribute(head: string, names: string): string | undefined {
  return new RegExp(String.raw`\b(?:${names})\s*=\s*["']([^"']+)`, 'i').exec(head)?.[1];
}

function element(xml: string, tag: string): string | undefined {
  return xml.split(`<${tag}>`)[1]?.split('<')[0]?.trim();
}

/** A value, which may be one of its file's properties. */
function expanded(value: string | undefined, xml: string): string | undefined {
  return value?.replace(/\$\((\w+)\)/g, (whole, property) => element(xml, property) ?? whole);
}
