import { folderOf, joined, nearest } from '../../core/paths.ts';
import type { DeclaredPackage } from './libraries.ts';

/** A module and the names that lead into it, as in `['flask', 'json', 'dumps']`. A script's module is one part. */
export type Path = readonly string[];

/** In place of a name: all the names of a module. */
export const ALL = '*';

/** A name that a file gives to something of another module, or to one of its own. */
export interface Binding {
  /** Empty if the module is only loaded. */
  name: string;
  path: Path;
  /** The module that the statement names, and where. A second name for one of the file's own has none. */
  module?: { path: Path; at: number };
  /** The offsets of the statement. */
  span: [start: number, end: number];
}

/** How the files of one language import. It goes by their text, since what is not installed leaves no edges. */
export interface ImportRules {
  /** `own` is the path of the file's module, which makes relative paths whole. */
  bindingsIn(text: string, own: Path): Binding[];
  /** The paths of a file's module, the likeliest first. A language has this only if its modules can pass on what they import. */
  modulesOf?(files: readonly string[], packages: readonly DeclaredPackage[]): (file: string) => Path[];
  /** The whole path of one that code spells without an import, in a language that allows that. */
  spelled?(path: Path, own: Path): Path;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const FROM = String.raw`["'](?<from>[^"'\n]+)["']`;
const pattern = (source: string): RegExp => new RegExp(source, 'dgmu');

const ES_IMPORT = pattern(
  String.raw`\b(?:import|export)\b\s*(?:type\s+(?!from\b))?(?:(?<names>(?:${NAME}\s*,?\s*)?(?:\{[^{}]*\}|\*(?:\s*as\s+${NAME})?)?)\s*from\s*)?${FROM}`,
);
const LOADED = pattern(
  String.raw`(?:(?<names>\{[^{}]*\}|(?<![\w$.])(?:${NAME}\.){0,2}${NAME})\s*[=:]\s*(?:await\s+)?)?\b(?:require|import)\(\s*${FROM}\s*\)(?<member>\.${NAME})?(?<goesOn>\s*[.(])?`,
);
const EXPORTED = pattern(
  String.raw`(?:\bexport\s*(?:type\s*)?|\bmodule\.exports\s*=\s*)(?<names>\{[^{}]*\})(?!\s*from\b)|(?:\bexport\s+default\s|\bexport\s*=|\b(?:module\.exports|exports\.(?<name>${NAME}))\s*=)\s*(?:(?:async\s+|abstract\s+)?(?:function\*?|class|interface)\s+(?<declared>${NAME})|(?<value>${NAME})(?=[ \t]*(?:;|$|as\s|satisfies\s)))`,
);

const scripts: ImportRules = {
  bindingsIn(text, own) {
    const imported = [...text.matchAll(ES_IMPORT)].flatMap((match) => {
      const { names = '', from = '' } = match.groups ?? {};
      const [, first, star, whole = ALL, list = ''] =
        /^([^\s,{*]+)?[\s,]*(?:(\*)(?:\s*as\s+(\S+))?|\{([\s\S]*)\})?/.exec(names) ?? [];
      return bound(
        match,
        [from],
        [
          ...(first ? [[first, ['default']] satisfies Named] : []),
          ...(star ? [[whole, []] satisfies Named] : []),
          ...listed(list, /\s+as\s+/),
        ],
      );
    });
    const loaded = [...text.matchAll(LOADED)].flatMap((match) => {
      const { names = '', from = '', member, goesOn } = match.groups ?? {};
      const inner = member ? [member.slice(1)] : [];
      const name = names === 'module.exports' ? (member ? 'default' : ALL) : names.replace(/^(module\.)?exports\./, '');
      const named: Named[] = names.startsWith('{')
        ? listed(names.slice(1, -1), /\s*:\s*/).map(([each, path]) => [each, [...inner, ...path]])
        : [[name, inner]];
      // What is done to the module at once gives another value.
      return bound(match, [from], goesOn ? [] : named);
    });
    const renamed = [...text.matchAll(EXPORTED)].flatMap((match): Binding[] => {
      const { names, name = 'default', declared = '', value = declared } = match.groups ?? {};
      const pairs: Named[] = !names
        ? [[name, [value]]]
        : match[0].startsWith('export')
          ? listed(names.slice(1, -1), /\s+as\s+/)
          : listed(names.slice(1, -1), /\s*:\s*/).map(([value, [key = '']]) => [key, [value]]);
      return pairs.flatMap(([name, path]) => (name === path[0] ? [] : { name, path: [...own, ...path], span: [0, 0] }));
    });
    return [...imported, ...loaded, ...renamed];
  },
  modulesOf: () => (file) => [[file]],
};

const PYTHON_FROM = pattern(
  String.raw`(?:^|[;:])[ \t]*from[ \t]+(?<from>[\p{L}\p{N}_.]+)[ \t]+import[ \t]*(?<names>\((?:#.*$|[^)#])*\)|(?:\\\r?\n|[^\r\n;#])*)`,
);
const PYTHON_IMPORT = pattern(String.raw`(?:^|[;:])[ \t]*import[ \t]+(?<from>(?:\\\r?\n|[^\r\n;#])+)`);
/** A docstring's examples import nothing. */
const PYTHON_PROSE = /#.*|("""|''')[\s\S]*?\1|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

const python: ImportRules = {
  bindingsIn(source, own) {
    const text = blanked(source, PYTHON_PROSE);
    const from = [...text.matchAll(PYTHON_FROM)].flatMap((match) => {
      const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(match.groups?.from ?? '') ?? [];
      const module = [...(dots ? own.slice(0, -dots.length) : []), ...(rest ? rest.split('.') : [])];
      const names = listed(match.groups?.names?.replace(/[()\\]/g, '') ?? '', /\s+as\s+/);
      return bound(
        match,
        module,
        names.map(([name, path]) => [name, name === ALL ? [] : path]),
      );
    });
    const whole = [...text.matchAll(PYTHON_IMPORT)].flatMap((match) =>
      listed(match.groups?.from?.replaceAll('\\', '') ?? '', /\s+as\s+/).flatMap(([name, [written = '']]) => {
        const path = written.split('.');
        const [binding] = bound(match, path, [[name, []]]) as [Binding];
        // `import a.b` gives the name `a`.
        return name === written ? { ...binding, name: path[0] as string, path: path.slice(0, 1) } : binding;
      }),
    );
    return [...from, ...whole];
  },
  modulesOf(files, packages) {
    const [all, packageOf] = [new Set(files), nearest(packages)];
    return (file) => {
      let top = folderOf(file);
      while (top !== '' && all.has(joined(top, '__init__.py'))) top = folderOf(top);
      const { folder = '' } = packageOf(file) ?? {};
      // A package may have no `__init__.py`, and a folder without one may be no package.
      const roots = [joined(folder, 'src'), joined(folder, 'lib'), folder, ...(top === folderOf(file) ? [] : [top])];
      const isPlain = roots.includes(top);
      return [...new Set(isPlain ? [top, ...roots] : roots)]
        .filter((root) => root === '' || file.startsWith(`${root}/`))
        .map((root) =>
          file
            .slice(root ? root.length + 1 : 0)
            .replace(/\.pyi?$/, '')
            .split('/'),
        );
    };
  },
};

const GO_IMPORTS = /^import\s*(?:\((?:\/\/.*$|[^)])*\)|[^(\n].*)/gm;
const GO_IMPORT = pattern(String.raw`(?:(?<name>${NAME}|\.)[ \t]+)?"(?<from>[^"\n]+)"`);

const go: ImportRules = {
  bindingsIn: (text) =>
    [...text.matchAll(GO_IMPORTS)].flatMap(({ 0: block, index }) =>
      [...blanked(block, /^import|\s\/\/.*/g).matchAll(GO_IMPORT)].flatMap((match) => {
        const { name, from = '' } = match.groups ?? {};
        // A package says its own name, which is the last word of its path as a rule.
        const last = from.replace(/[/.]v\d+$/, '').replace(/^.*\//, '');
        const names = name
          ? [name === '.' ? ALL : name]
          : [last, last.replace(/^go[-.]|[-.]go$/, '').replaceAll('-', '')];
        return bound(
          match,
          [from],
          [...new Set(names)].map((each) => [each, []]),
          index,
        );
      }),
    ),
};

const JAVA_IMPORT = pattern(String.raw`(?:^|;)[ \t]*import\s+(?:static\s+)?(?<from>[\p{L}\p{N}_$.]+\*?)(?=\s*;)`);

const java: ImportRules = {
  bindingsIn: (text) =>
    [...text.matchAll(JAVA_IMPORT)].flatMap((match) => {
      const path = match.groups?.from?.split('.') ?? [];
      const name = path.at(-1) as string;
      return bound(match, path.slice(0, -1), [[name, name === ALL ? [] : [name]]]);
    }),
  spelled: (path) => path,
};

const RUST_USE = pattern(String.raw`\b(?:use|extern\s+crate)\s+(?<from>[\p{L}\p{N}_:{}*,#\s]+);`);

/** Only a build gives the names in an attribute a site. */
const RUST_ATTRIBUTE = /#!?\[[^\]]*/g;
const RUST_CRATE = pattern(String.raw`(?<![\w:])(?<from>[a-z]\w*)::`);

const rust: ImportRules = {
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
};

/** By the name of the language. */
export const IMPORTS: Record<string, ImportRules> = {
  TypeScript: scripts,
  Python: python,
  Go: go,
  Java: java,
  Rust: rust,
};

/** A name, and what it stands for inside a module. */
type Named = [name: string, inner: Path];

function bound(match: RegExpExecArray, path: Path, names: readonly Named[], shift = 0): Binding[] {
  const module = { path, at: shift + (match.indices?.groups?.from?.[0] ?? match.index) };
  const span: Binding['span'] = [shift + match.index, shift + match.index + match[0].length];
  return (names.length > 0 ? names : [['', []] satisfies Named]).map(([name, inner]) => ({
    name,
    path: [...path, ...inner],
    module,
    span,
  }));
}

/** The entries of a list such as `a, b as c`. */
function listed(list: string, as: RegExp): Named[] {
  return blanked(list, /\/\*[\s\S]*?\*\/|\/\/.*/g)
    .split(',')
    .map((entry) =>
      entry
        .replace(/=[\s\S]*/, '')
        .trim()
        .replace(/^type\s+(?!as\b)/, ''),
    )
    .filter(Boolean)
    .map((entry) => {
      const [inner = '', name = inner] = entry.split(as);
      return [name, [inner]];
    });
}

function blanked(text: string, what: RegExp): string {
  return text.replace(what, (found) => found.replace(/[^\r\n]/g, ' '));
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
