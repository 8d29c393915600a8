import { joined, nearest } from '../../../core/paths.ts';
import { asObject, leaves } from '../../typescript/manifest.ts';
import { blanked, bound, type Named, pattern } from '../import-text.ts';
import { declared, inTables, letters, toml } from '../manifest-text.ts';
import { ALL, DEFAULT_PACKAGING, firstPart, type Packaging, type Path } from '../packaging.ts';

const RUST_USE = pattern(String.raw`\b(?:use|extern\s+crate)\s+(?<from>[\p{L}\p{N}_:{}*,#\s]+);`);

/** Only a build gives the names in an attribute a site. */
const RUST_ATTRIBUTE = /#!?\[[^\]]*/g;
const RUST_CRATE = pattern(String.raw`(?<![\w:])(?<from>[a-z]\w*)::`);

export const rustPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: /(^|\/)Cargo\.toml$/,
  requirementsIn: (text) =>
    [toml(text), toml(text).workspace, ...Object.values(asObject(toml(text).target))]
      .map(asObject)
      .flatMap((each) => inTables(each, /dependencies$/)),
  declarationIn(text) {
    const { package: about, lib } = toml(text);
    const found = declared(asObject(about));
    return found && { ...found, importName: crateName(leaves(asObject(lib).name)[0] ?? found.name) };
  },
  provides: (library, imported) => crateName(library) === imported,
  normalName: letters,
  importNames: 'given',
  hintOf: crateName,
  importNameOf: crateName,
  bindingsIn(source, own) {
    const text = blanked(source, /\/\/.*/g);
    const used = [...text.matchAll(RUST_USE)].flatMap((match) =>
      usedPaths(match.groups?.from ?? '').flatMap(([name, written]) => {
        const path = rustPath(written, own);
        return bound(match, path.slice(0, 1), [[name, path.slice(1)]]);
      }),
    );
    const spelled = [...text.matchAll(RUST_ATTRIBUTE)].flatMap(({ 0: attribute, index }) =>
      [...attribute.matchAll(RUST_CRATE)].flatMap((match) => bound(match, [match[1] as string], [], index)),
    );
    return [...used, ...spelled];
  },
  modulesOf(_, packages) {
    const crateOf = nearest(packages);
    return (file) => {
      const { folder = '', importName } = crateOf(file) ?? {};
      const source = `${joined(folder, 'src')}/`;
      const start = file.startsWith(source) ? source.length : folder.length;
      const parts = file
        .slice(start)
        .replace(/^\/?(lib|main)\.rs$|(\/mod)?\.rs$/, '')
        .split('/');
      return [[importName ?? file, ...parts.filter(Boolean)]];
    };
  },
  spelled: rustPath,
  // A path may start at a module inside the file's own, or at a name that another `use` gives.
  ownModuleOf: ({ path: [first = ''] }, { module, bindings, isModule }) =>
    isModule([...module, first]) || bindings.some(({ name, path }) => name === first && path[0] !== first)
      ? [...module, first]
      : undefined,
  rootMark: '::',
  startOf: firstPart,
  pathOfExternal: ({ fqn }) => fqn.replace(/^[\w-]+(?=::)/, crateName).split(/\.|::/),
};

function crateName(name: string): string {
  return name.replaceAll('-', '_');
}

/** The paths of a tree such as `a::{self, b::*, c as d}`. */
function usedPaths(tree: string): Named[] {
  const found: Named[] = [];
  const above: string[][] = [[]];
  for (const [, entry = '', end] of tree.matchAll(/([^{},]*)([{},]|$)/g)) {
    const [written = '', alias] = entry
      .replaceAll('r#', '')
      .trim()
      .split(/\s+as\s+/);
    const parts = [...(above.at(-1) ?? []), ...written.split(/\s*::\s*/).filter(Boolean)];
    const path = parts.filter((part, at) => part !== ALL && (part !== 'self' || at === 0));
    if (end === '{') above.push(parts);
    else if (written) found.push([alias ?? (written.endsWith(ALL) ? ALL : (path.at(-1) as string)), path]);
    if (end === '}') above.pop();
  }
  return found;
}

function rustPath(path: Path, own: Path): Path {
  const [first, ...rest] = path;
  if (first === 'crate') return [...own.slice(0, 1), ...rest];
  if (first === 'self') return [...own, ...rest];
  // At a crate's top it stands in a module inside the file.
  const parent = own.length > 1 ? own.slice(0, -1) : own;
  return first === 'super' ? rustPath(rest[0] === 'super' ? rest : ['self', ...rest], parent) : path;
}
