import type { Lines } from '../core/graph/lines.ts';

const MAX_READ = 20_000;
const MAX_SHOWN = 500;
/** A string, a comment, an arrow or a bracket. A lone `'` is no string, as in a lifetime. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`|(?<=\s)(?:\/\/|# ).*|[=-]>|[()[\]{}>]/g;
const OPENS_BODY = /(?:[=-]>|\)[^(){},]*|\|)\s*$/;

/**
 * A call's line and those that its arguments take, as one line without comments or the bodies of functions. Undefined if the
 * call ends on its first line. It goes by the text, as a Call may not be stored yet.
 */
export function wholeCall(lines: Lines, line: number, column: number): string | undefined {
  const start = lines.offset(line, column);
  const text = lines.text.slice(start, start + MAX_READ);
  const isTag = lines.text[start - 1] === '<';
  if (!isTag && !/^[^\s(){};,]*[({]|^[\w$]+<.*>\(/.test(text)) return undefined;
  let shown = lines.text.slice(Math.max(lines.offset(line, 1), start - MAX_SHOWN / 4), start);
  let [depth, copied, bodyDepth] = [0, 0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const end = index + token.length;
    if (bodyDepth === 0 && /^[/#]/.test(token)) [shown, copied] = [shown + text.slice(copied, index), end];
    if ('([{'.includes(token)) depth++;
    if (bodyDepth === 0 && token === '{' && /^\s*\n/.test(text.slice(end, end + 9)))
      if (OPENS_BODY.test(text.slice(Math.max(0, index - 60), index)))
        [shown, bodyDepth] = [`${shown + text.slice(copied, end)} … `, depth];
    if (')]}'.includes(token) && depth-- === bodyDepth) [copied, bodyDepth] = [index, 0];
    if (depth < 0) return undefined;
    if (depth > 0 || !(isTag ? token === '>' : ')}'.includes(token))) continue;
    if (!text.slice(0, end).includes('\n')) return undefined;
    const whole = (shown + text.slice(copied, end))
      .replace(/\s+/g, ' ')
      .replace(/([([]) | ?,? (?=[)\]])/g, '$1')
      .trim();
    return whole.length > MAX_SHOWN ? `${whole.slice(0, MAX_SHOWN).toWellFormed()}…` : whole;
  }
  return undefined;
}
