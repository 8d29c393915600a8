import { scriptsIn } from '../../texts/scripts.ts';
import type { Converter } from './draft.ts';
import { addPath, pathsIn, UNKNOWN } from './paths.ts';

/** What is not code comes first: front matter, examples, comments and escapes. */
const PART = new RegExp(
  [
    String.raw`(?<![\s\S])---\r?\n[\s\S]*?^---`,
    String.raw`^[ \t]*(\x60{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))`,
    String.raw`(\x60{1,5})[^\x60]{1,2000}\2(?!\x60)|<!--[\s\S]*?-->|\\.|\{#[\w-]+\}`,
    String.raw`<(?<tag>[A-Z][\w$]*(?:\.[\w$]+)*|[\w$]+(?:\.[\w$]+)+)(?=[\s/>])`,
    String.raw`(?<brace>\{)`,
  ].join('|'),
  'gm',
);
const ATTRIBUTE = /\s+([\w$-]+)(?:=(?:"[^"]*"|'[^']*'|(?=\{)))?|\s*(?=\{)/dy;
const IN_BRACES = /[{}]|"(?:[^"\\\n]|\\.)*"|\x60(?:[^\x60\\]|\\[\s\S])*\x60|\/\*[\s\S]*?\*\//g;
const PARAMETERS = /(?:\([^()]{0,300}\)|(?<![\w$])[\w$]+)\s*=>/g;

/** Its imports and exports are a script. Of the rest, only the tags and the names in braces count. */
export const mdx: Converter = {
  convert(text, name, draft) {
    let prose = text;
    for (const { start, end } of scriptsIn(name.replace(/\.\w+$/, ''), text)) {
      draft.copy(start, end).add('\n;');
      prose = prose.slice(0, start) + ' '.repeat(end - start) + prose.slice(end);
    }
    draft.add('export default null;');
    const parts = new RegExp(PART);
    for (let part = parts.exec(prose); part; part = parts.exec(prose)) {
      const { tag, brace } = part.groups ?? {};
      if (tag) {
        draft.add('\n;<').copy(part.index + 1, parts.lastIndex);
        ATTRIBUTE.lastIndex = parts.lastIndex;
        for (let found = ATTRIBUTE.exec(prose); found; found = ATTRIBUTE.exec(prose)) {
          if (found.indices?.[1]) draft.add(' ').copy(...found.indices[1]);
          if (prose[ATTRIBUTE.lastIndex] === '{') ATTRIBUTE.lastIndex = endOfBraces(prose, ATTRIBUTE.lastIndex);
        }
        draft.add(' />');
      } else if (brace) {
        const end = endOfBraces(prose, part.index);
        const locals = new Set(
          prose
            .slice(part.index, end)
            .match(PARAMETERS)
            ?.join()
            .match(/[\w$]+/g),
        );
        for (const { name, steps, isMember } of pathsIn(prose, part.index + 1, end - 1)) {
          if (!isMember && !locals.has(name)) addPath(draft, steps);
          else if (isMember || steps.length > 1) addPath(draft, steps.slice(isMember ? 0 : 1), UNKNOWN);
        }
        parts.lastIndex = end;
      }
    }
  },
};

/** Past the brace that closes the one at `start`, or past that one if none does. */
function endOfBraces(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start, start + 20_000).matchAll(IN_BRACES)) {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth === 0) return start + index + 1;
  }
  return start + 1;
}
