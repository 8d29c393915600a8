import { blanked, pattern } from '../import-text.ts';
import { declared, letters } from '../manifest-text.ts';
import { type Binding, DEFAULT_PACKAGING, type Packaging } from '../packaging.ts';
import { MANIFEST, manifestIn, requirementsOf } from './composer.ts';

/** One that is indented is as a rule a class's, and takes in a trait that has been imported. */
const USE = pattern(
  String.raw`(?:^|(?<=<\?php |; ))(?<indent>[ \t]*)use\s+(?:(?:function|const)\s+)?(?<group>[\p{L}\p{N}_\\]+\\\s*\{)?(?<list>[^;{}()$]{1,5000})\}?\s*;`,
);
const ENTRY = /(?:(?:function|const)\s+)?\\?([\p{L}\p{N}_\\]+)(?:\s+as\s+([\p{L}\p{N}_]+))?/dgu;

export const phpPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: MANIFEST,
  requirementsIn: (text) => requirementsOf(manifestIn(text)),
  declarationIn: (text) => declared(manifestIn(text)),
  normalName: (name) => name.toLowerCase(),
  // `symfony/http-kernel` has `Symfony\Component\HttpKernel`, and `nesbot/carbon` has `Carbon`.
  provides(library, start) {
    const [vendor = '', name = ''] = library.split('/').map(letters);
    const parts = start.split('.', 3).map(letters);
    const isOfVendor = parts[0] === vendor && (vendor.startsWith(name) || parts.includes(name));
    return name !== '' && (isOfVendor || parts[0] === name || parts[0] === vendor + name);
  },
  hintOf: (library) => library.replace(/^.*\/|[-_.].*/g, ''),
  signOf: (start) => start.split('.', 2).join('.'),
  bindingsIn,
  spelled: (path) => path,
  separators: ['\\', '::', '?->', '->'],
  rootMark: '\\',
  startOfFile: async (_, { text }) =>
    /(?:^|<\?php)\s*namespace\s+([\w\\]+)/m.exec(await text())?.[1]?.replaceAll('\\', '.'),
  hintOfStart: (start) => start.split('.', 2).join('\\'),
};

export function bindingsIn(text: string): Binding[] {
  return [...text.matchAll(USE)].flatMap((match) => {
    const { indent, group = '', list = '' } = match.groups ?? {};
    const start = match.indices?.groups?.list?.[0] ?? 0;
    return [...blanked(list, /\/\*[\s\S]*?\*\/|\/\/.*/g).matchAll(ENTRY)].flatMap(
      ({ 1: written, 2: alias, indices }): Binding | [] => {
        const path = (group.replace(/^\\|\s*\{$/g, '') + written).split('\\');
        if (indent && path.length === 1) return [];
        return {
          name: alias ?? (path.at(-1) as string),
          path,
          module: { path: path.slice(0, -1), at: start + (indices?.[1]?.[0] ?? 0) },
          span: [match.index, match.index + match[0].length],
        };
      },
    );
  });
}
