import type { Binding, Path } from './packaging.ts';

/* What the languages share in reading imports from a file's text. */

export const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
export const pattern = (source: string): RegExp => new RegExp(source, 'dgmu');

/** A name, and what it stands for inside a module. */
export type Named = [name: string, inner: Path];

/** The bindings of a statement that `pattern` has matched. Its group `from` names the module. */
export function bound(match: RegExpExecArray, path: Path, names: readonly Named[], shift = 0): Binding[] {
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
export function listed(list: string, as: RegExp): Named[] {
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

export function blanked(text: string, what: RegExp): string {
  return text.replace(what, (found) => found.replace(/[^\r\n]/g, ' '));
}
