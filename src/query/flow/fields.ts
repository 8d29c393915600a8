import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';

/*
 * The graph ties an object literal to the values in it, and not to its keys. These are read from its text, so that
 * `f({ host, port })` does not lead from `options.port` to `host`.
 */

export interface Field {
  /** A spread or a computed key has none, and may hold any. */
  key?: string;
  whole: Range;
  value: Range;
}

const TOKEN =
  /(['"`])(?:\\[\s\S]|(?!\1)[^\\])*\1|(?<=[:(,=] ?)\/(?![/*>])(?:\\.|\[[^\]\n]*\]|[^/\\\n[])+\/|\/\/.*|\/\*[\s\S]*?\*\/|(?<=\w)<[\w\s,.|<>[\]]{1,200}>(?=\()|[()[\]{},]|\s+/g;
/** Text that names no variable. A template or a formatted string may. */
const INERT = /(?<![\w])(['"])(?:\\.|(?!\1)[^\\\n])*\1|(?<!:)\/\/.*|\/\*[\s\S]*?\*\//g;
const LEADING = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/;
const KEY = /^(?:(?:async|get|set)\s+)?(?:([\p{L}\p{N}_$-]+)|(['"])(.*?)\2)\s*([:=]\s*)?/u;

/** The fields of an object literal, or the attributes of a JSX element. */
export function fieldsOf(lines: Lines, range: Range): Field[] {
  const text = lines.slice(range);
  const isObject = /^\{[\s\S]*\}$/.test(text) && !/^\{\.\.\.[^{},]*\}\s/.test(text);
  const [body, base] = [isObject ? text.slice(1, -1) : text, lines.offset(range[0], range[1]) + Number(isObject)];
  const cuts = [-1];
  let depth = 0;
  for (const { 0: token, index } of body.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 0 && (isObject ? token === ',' : token.trim() === '')) cuts.push(index);
  }
  // What cannot be taken apart is one field, which may hold any key.
  const inner = lines.range(base, base + body.length);
  if (depth !== 0) return [{ whole: inner, value: inner }];
  return cuts.flatMap((cut, at): Field[] => {
    const part = body.slice(cut + 1, cuts[at + 1]).trimEnd();
    const skipped = LEADING.exec(part)?.[0].length ?? 0;
    if (skipped === part.length) return [];
    const [head = '', name, , quoted, separator] = KEY.exec(part.slice(skipped)) ?? [];
    const [start, end] = [base + cut + 1 + skipped, base + cut + 1 + part.length];
    const value = lines.range(start + (separator ? head.length : 0), end);
    return [{ key: name ?? quoted, whole: lines.range(start, end), value }];
  });
}

export function isObjectAt(lines: Lines, range: Range): boolean {
  return lines.text[lines.offset(range[0], range[1])] === '{';
}

/** Those of an object's values that are in one field. A field that is a declaration holds what is in it itself. */
export function heldBy(lines: Lines, field: Field, parts: readonly GraphNode[]): GraphNode[] {
  const isItself = ({ detail, range }: GraphNode): boolean =>
    detail === 'constant' && range?.[0] === field.whole[0] && range[1] === field.whole[1];
  return parts.some(isItself) ? parts.filter(isItself) : parts.filter((part) => holds(lines, field, part));
}

/** A variable has one Value, which is placed at its declaration, so it is found by its name. */
export function holds(lines: Lines, { whole, value }: Field, part: GraphNode): boolean {
  if (part.range && contains(whole, part.range)) return true;
  if (part.detail !== 'parameter' && part.detail !== 'local' && part.detail !== 'constant') return false;
  const names = lines
    .slice(value)
    .replace(INERT, ' ')
    .matchAll(/(\.{0,3})([\p{L}\p{N}_$]+)/gu);
  return [...names].some(([, dots, name]) => name === part.name && (dots !== '.' || part.detail === 'constant'));
}

export function contains(outer: Range, inner: Range): boolean {
  return (inner[0] - outer[0] || inner[1] - outer[1]) >= 0 && (inner[2] - outer[2] || inner[3] - outer[3]) <= 0;
}
