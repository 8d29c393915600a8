import path from 'node:path';
import { isDistinctive } from '../../../core/graph/mentions.ts';
import type { Converter } from './draft.ts';
import { addPath, type Path, pathsIn, UNKNOWN } from './paths.ts';

/** Each group but `bound` is a stretch of expressions. */
const CODE = new RegExp(
  [
    String.raw`<!--[\s\S]*?(?:-->|$)|\{\{([\s\S]{0,5000}?)\}\}`,
    String.raw`(?<=\s)(?:\[\(?(?<bound>[\w$]+)\)?\]|\((?<heard>[\w$]+)\)|[[(*][\w$.:@%()[\]-]+)\s*=\s*(?:"([^"]{0,5000})"|'([^']{0,5000})')`,
    String.raw`@(?:if|else if|for|switch|case|defer)\s*\(([\s\S]{0,5000}?)\)\s*\{|@(let\s[^;]{0,5000});`,
  ].join('|'),
  'dg',
);
/** The names that a template declares for itself. */
const LOCAL = /(?:\s#|\blet[\s-]+|\bas\s+|@for\s*\(\s*|,\s*(?=[\w$]+\s*=\s*\$))([\w$]+)/g;
const OF_ANGULAR =
  /^(\$(event|index|first|last|even|odd|count|any|implicit)|track|trackBy|then|when|on|prefetch|hydrate)$/;

/** A template beside its component's script. Its names are members of what that script exports. */
export const angular: Converter = {
  convert(text, name, draft) {
    const script = `./${path.posix.basename(name).replace(/\.html\.\w+$/, '')}`;
    draft.add(`import * as script from ${JSON.stringify(script)};
type Instances<T> = T extends { prototype: infer Instance } ? (0 extends 1 & Instance ? never : (each: Instance) => void) : never;
declare const component: Instances<(typeof script)[keyof typeof script]> extends (all: infer All) => void ? All : any;`);
    for (const { steps, isMember } of angularPathsIn(text, 0, text.length))
      addPath(draft, steps, isMember ? UNKNOWN : 'component');
  },
};

/** The paths in a template. Each starts with a member of the component, unless it `isMember` of something else. */
export function angularPathsIn(text: string, start: number, end: number): Path[] {
  const template = text.slice(start, end);
  const locals = new Set(Array.from(template.matchAll(LOCAL), ([, name]) => name));
  return [...template.matchAll(CODE)].flatMap(({ index, indices }) => {
    // It may be an input or output of a component or directive, unless the element and the name are plain.
    const isCustom = /^<\w+-/.test(template.slice(template.lastIndexOf('<', index), index));
    const bound = indices?.groups?.bound ?? indices?.groups?.heard;
    return (indices?.slice(1) ?? []).flatMap((place) => {
      if (!place) return [];
      const [from, to] = [start + place[0], start + place[1]];
      return place[0] === bound?.[0]
        ? pathsIn(text, from, to).flatMap((each) =>
            isCustom || isDistinctive(each.name) ? { ...each, isMember: true } : [],
          )
        : angularExpression(text, from, to, locals);
    });
  });
}

export function angularExpression(text: string, start: number, end: number, locals?: ReadonlySet<unknown>): Path[] {
  return pathsIn(text, start, end).flatMap((path) => {
    const { name, steps, isMember } = path;
    const at = steps[0]?.start ?? 0;
    if (isMember) return path;
    if (/(?<!\|)\|\s*$/.test(text.slice(Math.max(start, at - 20), at))) return [];
    if (name !== 'this' && !locals?.has(name) && !OF_ANGULAR.test(name)) return path;
    const next = steps.findIndex(({ kind }, place) => place > 0 && kind === 'name');
    return next < 0 ? [] : { name, steps: steps.slice(next), isMember: name !== 'this' };
  });
}
