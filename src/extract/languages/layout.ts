import type { GraphNode } from '../../core/graph/model.ts';
import type { Node } from './tree.ts';

/**
 * What can differ in a language's code, besides comments and spaces, and leave its meaning the same. `review` leaves such
 * changes out. All that is not said here counts as a change.
 */
export interface Layout {
  /** Whether `'a'` and `"a"` are the same. */
  hasEqualQuotes?: boolean;
  /** Whether a line break can stand for a semicolon, outside the head of a loop. */
  hasOptionalSemicolons?: boolean;
  /** Whether a list may end with a comma. */
  hasLastCommas?: boolean;
  /** The nodes that such a comma makes a tuple of, if it is their only one. */
  tuples?: RegExp;
  /** The comments that a compiler obeys. */
  directive?: RegExp;
  /** Whether a node is parentheses that only group. */
  isGrouping?(node: Node): boolean;
  /** Whether a statement is only documentation. */
  isDocumentation?(node: Node): boolean;
  /** For a part of a signature, the stretch of it that only the function's own body can see. */
  innerPartOf?(node: Node): [start: number, end: number] | undefined;
  /** For an element of markup, its children that are not text. */
  tagsIn?(node: Node): Node[] | undefined;
  /** Whether a declaration means the same wherever it stands in its file or type. */
  isMovable?(node: GraphNode, code: string): boolean;
}

export function isParenthesized({ type }: Node): boolean {
  return type === 'parenthesized_expression';
}
