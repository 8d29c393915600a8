import type { GraphNode } from '../core/graph/model.ts';
import { rulesOf } from '../extract/languages/all.ts';

/** A backslash in it starts an escape, or stands between the parts of a qualified name. */
const WORD = String.raw`(?:[\p{ID_Continue}$\u200c\u200d]|\\u\{\w+\}|\\(?=\p{ID_Start}))+`;
const NAME = new RegExp(WORD, 'uy');
const MODULE = new RegExp(String.raw`\.*${WORD}(?:\.${WORD})*|\.+`, 'uy');
const OPERATOR = /(?:<<|>>|[-+*/%^&|<>=!])=?|\S/uy;
const STRING = /(["'`])(?:\\.|(?!\1)[^\\\r\n])*\1/y;

/**
 * The length of the name that stands at an offset of a file's text. A site records only where it starts, and the
 * target's own name will not do: it may be an alias, a path in quotes, `super` or an operator.
 */
export function writtenLength(file: string, text: string, offset: number, target: GraphNode): number {
  const lengthOf = (pattern: RegExp, start = offset): number | undefined => {
    pattern.lastIndex = start;
    return pattern.exec(text)?.[0].length;
  };
  const isModule = target.kind === 'File';
  const { stringsHoldCode, namePrefix = '' } = rulesOf(file);
  const quoted = offset > 0 && (isModule || !stringsHoldCode) ? lengthOf(STRING, offset - 1) : undefined;
  if (quoted) return quoted - 2;
  const prefix = !isModule && text.startsWith(namePrefix, offset) ? namePrefix.length : 0;
  const name = lengthOf(isModule ? MODULE : NAME, offset + prefix);
  return name ? prefix + name : (lengthOf(STRING) ?? lengthOf(OPERATOR) ?? 0);
}
