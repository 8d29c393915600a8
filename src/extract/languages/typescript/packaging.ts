import { parse as parseJson } from 'jsonc-parser';
import { asObject, BUILD_FOLDER, leaves } from '../../typescript/manifest.ts';
import { stemOf } from '../../typescript/sources.ts';
import { bound, listed, NAME, type Named, pattern } from '../import-text.ts';
import { declared, inTables } from '../manifest-text.ts';
import { ALL, type Binding, type Build, DEFAULT_PACKAGING, type Packaging, type Redirect } from '../packaging.ts';

const FROM = String.raw`["'](?<from>[^"'\n]+)["']`;
const ES_IMPORT = pattern(
  String.raw`\b(?:import|export)\b\s*(?:type\s+(?!from\b))?(?:(?<names>(?:${NAME}\s*,?\s*)?(?:\{[^{}]*\}|\*(?:\s*as\s+${NAME})?)?)\s*from\s*)?${FROM}`,
);
const LOADED = pattern(
  String.raw`(?:(?<names>\{[^{}]*\}|(?<![\w$.])(?:${NAME}\.){0,2}${NAME})\s*[=:]\s*(?:await\s+)?)?\b(?:require|import)\(\s*${FROM}\s*\)(?<member>\.${NAME})?(?<goesOn>\s*[.(]|[ \t]*(?:\[|[?!]\.))?`,
);
const EXPORTED = pattern(
  String.raw`(?:\bexport\s*(?:type\s*)?|\bmodule\.exports\s*=\s*)(?<names>\{[^{}]*\})(?!\s*from\b)|(?:\bexport\s+default\s|\bexport\s*=|\b(?:module\.exports|exports\.(?<name>${NAME}))\s*=)\s*(?:(?:async\s+|abstract\s+)?(?:function\*?|class|interface)\s+(?<declared>${NAME})|(?<value>${NAME})(?=[ \t]*(?:;|$|as\s|satisfies\s)))`,
);

const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;

const build: Build = {
  packageName: PACKAGE_NAME,
  isCode: (specifier) => !/\.(?![cm]?[jt]sx?$)\w+$/.test(specifier.replace(PACKAGE_NAME, '')),
  stemOf(path) {
    const parts = stemOf(path).split('/');
    const first = parts.findIndex((part) => !BUILD_FOLDER.test(part) && !/^(src|source|distribution)$/.test(part));
    return (first < 0 ? [] : parts.slice(first)).join('/').replace(/(^|\/)index$/, '');
  },
  placeOf({ fqn, package: own = '' }) {
    const at = fqn.indexOf(':');
    // A bundler numbers the names that clash.
    return { path: fqn.slice(own.length + 1, at), name: fqn.slice(at + 1).replace(/\$\d+\b/g, '') };
  },
  isLinked: ({ fqn }) => fqn.startsWith('(outside):'),
  // A private package is in no registry, and another project can still install it from a folder or from git.
  asPublished: (file, text) =>
    file.endsWith('package.json') ? text.replace(/("private"\s*:\s*)true/, '$1false') : text,
};

export const typescriptPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: /(^|\/)package\.json$/,
  requirementsIn: (text) => inTables(asObject(parseJson(text)), /^(dev|peer|optional)?dependencies$/i),
  declarationIn: (text) => declared(asObject(parseJson(text))),
  redirects: { file: /(^|\/)(package|[jt]sconfig[^/]*|deno|import[_-]?map)\.jsonc?$/, read: redirectsIn },
  isInstalledAs: (installed, name) => installed === name || installed === `@types/${name.replace(/^@(.*)\//, '$1__')}`,
  importNames: 'given',
  provides: (library, start) => `${start}/`.startsWith(`${withoutScheme(library)}/`),
  hintOf: withoutScheme,
  signOf: withoutScheme,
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
      ).map((each) => ({ ...each, isPrivate: match[0].startsWith('import') }));
    });
    const loaded = [...text.matchAll(LOADED)].flatMap((match) => {
      const { names = '', from = '', member, goesOn } = match.groups ?? {};
      const inner = member ? [member.slice(1)] : [];
      const name = names === 'module.exports' ? (member ? 'default' : ALL) : names.replace(/^(module\.)?exports\./, '');
      const named: Named[] = names.startsWith('{')
        ? listed(names.slice(1, -1), /\s*:\s*/).map(([each, path]) => [each, [...inner, ...path]])
        : [[name, inner]];
      // What is done to the module at once gives another value.
      const bindings = bound(match, [from], goesOn ? [] : named);
      const isPrivate = !/^(module\.)?exports\b/.test(names) && !/\bexport\s+\w+\s+$/.test(textBefore(match));
      const passed = isLoadPassed(match) ? bound(match, [from], [['', inner]]) : [];
      return [
        ...bindings.map((each) => ({ ...each, isPrivate })),
        ...passed.map((each) => ({ ...each, isPassed: true })),
      ];
    });
    const exported = [...text.matchAll(EXPORTED)].flatMap((match): Named[] => {
      const { names, name = 'default', declared = '', value = declared } = match.groups ?? {};
      return !names
        ? [[name, [value]]]
        : match[0].startsWith('export')
          ? listed(names.slice(1, -1), /\s+as\s+/)
          : listed(names.slice(1, -1), /\s*:\s*/).map(([value, [key = '']]) => [key, [value]]);
    });
    const renamed = exported.flatMap(([name, path]): Binding | [] =>
      name === path[0] ? [] : { name, path: [...own, ...path], span: [0, 0] },
    );
    const offered = new Set(exported.map(([, [name]]) => name));
    const taken = [...imported, ...loaded].map((each) =>
      offered.has(each.name) ? { ...each, isPrivate: false } : each,
    );
    return [...taken, ...renamed];
  },
  modulesOf: () => (file) => [[file]],
  // Only the compiler knows which file a specifier means.
  ownModuleOf({ module }, { fileAt }) {
    const file = module && fileAt(module.at);
    return file ? [file] : undefined;
  },
  defaultExport: 'default',
  moduleValues: {},
  startOf: ([specifier = '']) => withoutScheme(specifier),
  startOfExternal: ({ fqn }) => withoutScheme(fqn).replace(/:.*/, ''),
  build,
};

function withoutScheme(specifier: string): string {
  return specifier.replace(/^node:/, '');
}

/** The entries of `imports` and `paths` that lead to a package. */
function redirectsIn(text: string): Redirect[] {
  const { imports, compilerOptions } = asObject(parseJson(text));
  const installed = (target: string): string | undefined =>
    /^(?:.*\/)?node_modules\/(?!@types\/)(.+)/.exec(target)?.[1];
  const named = (target: string): string | undefined =>
    /^[./]/.test(target) ? installed(target) : target.replace(/^npm:\/?(@?[^@]+)(@[^/]*)?/, '$1');
  const entriesOf = (map: unknown, packageIn: typeof named): Redirect[] =>
    Object.entries(asObject(map)).flatMap(([from, targets]) => {
      const rest = from.endsWith('/') ? '*' : '';
      return leaves(targets)
        .flatMap((target) => packageIn(target) ?? [])
        .map((to) => ({ from: from + rest, to: rest ? to + rest : to.replace(/\/$/, '') }));
    });
  return [...entriesOf(imports, named), ...entriesOf(asObject(compilerOptions).paths, installed)];
}

/** Whether what `require` or `import()` gives goes anywhere but to names that can be followed. */
function isLoadPassed(match: RegExpExecArray): boolean {
  const { names, member, goesOn } = match.groups ?? {};
  if (match[0].startsWith('import(')) return true;
  if (goesOn) return !goesOn.endsWith('(') || /\bimport\(/.test(match[0]);
  if (!names)
    return (
      member !== undefined || !/(^|[;{}\n])[ \t]*$/.test(textBefore(match)) || /[(,[=:?]\s*$/.test(textBefore(match))
    );
  // A rest or a computed key takes any member, and an object's key is no variable.
  return names.startsWith('{') ? /\.\.\.|\[/.test(names) : /^\s*:/.test(match[0].slice(names.length));
}

function textBefore({ input, index }: RegExpExecArray): string {
  return input.slice(Math.max(0, index - 80), index);
}
