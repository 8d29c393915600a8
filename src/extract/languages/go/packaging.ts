import { folderOf, joined } from '../../../core/paths.ts';
import { blanked, bound, NAME, pattern } from '../import-text.ts';
import { declared } from '../manifest-text.ts';
import { ALL, DEFAULT_PACKAGING, firstPart, longestStart, type Packaging } from '../packaging.ts';

const GO_IMPORTS = /^import\s*(?:\((?:\/\/.*$|[^)])*\)|[^(\n].*)/gm;
const GO_IMPORT = pattern(String.raw`(?:(?<name>${NAME}|\.)[ \t]+)?"(?<from>[^"\n]+)"`);
/** A module in place of another. One that is a folder is installed, so the compiler follows it. */
const REPLACED = /^\s*(?:replace\s+)?([^\s/]\S*)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\w\S*)[ \t]+v\d/gm;

export const goPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: /(^|\/)go\.mod$/,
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
  redirects: {
    file: /(^|\/)go\.mod$/,
    read: (text) =>
      [...text.matchAll(REPLACED)].flatMap(([, from, to]) =>
        ['', '/*'].map((rest) => ({ from: from + rest, to: to + rest })),
      ),
  },
  importNames: 'given',
  hintOf: (library) => library.replace(/\/v\d+$/, ''),
  signOf: (start) => start.replace(/\/v\d+(?=\/|$)/, ''),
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
  startOfFile: async ({ name }, { path }) => joined(name, folderOf(path)),
  hintOfStart: (start, own) => own?.name ?? start,
  startOf: firstPart,
  startOfExternal: ({ fqn }) => fqn.replace(/\.[^/]*$/, ''),
  pathOfExternal({ fqn }, known) {
    // The last part of a package's path may have a dot too.
    const start = longestStart(fqn.split('.'), known);
    const rest = fqn.slice(start?.length);
    return start === undefined || rest.includes('/') ? [] : [start, ...rest.split('.').slice(1)];
  },
};
