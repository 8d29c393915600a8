import type { GraphNode } from '../core/graph/model.ts';
import { languageOf } from '../extract/languages/all.ts';

const WORD = String.raw`(?:[\p{ID_Continue}$\u200c\u200d]|\\u\{\w+\}|\\(?=\p{ID_Start}))+`;
/** With Rust's `r#`, and the backslashes of an escape or of PHP's namespaces. */
const NAME = new RegExp(`(?:r#|#)?${WORD}`, 'uy');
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
  // Elsewhere than in TypeScript, a string can hold an expression, as in an annotation or a format.
  const quoted = offset > 0 && (isModule || !languageOf(file)) ? lengthOf(STRING, offset - 1) : undefined;
  if (quoted) return quoted - 2;
  return lengthOf(STRING) ?? lengthOf(isModule ? MODULE : NAME) ?? lengthOf(OPERATOR) ?? 0;
}
