import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';
import { extentOf } from '../source.ts';

/** Only a comment that opens its line can be told from a string or a pattern without a parser. Strings of several lines are kept. */
const COMMENT =
  /(`(?:\\[\s\S]|[^`\\])*`?|"""[\s\S]*?""")|^[ \t,;]*(?:(?:\/\/|# ).*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S])))/gm;

/** The parts of a File or declaration that belong to none of the declarations in it. */
export function ownRanges(node: GraphNode, children: readonly GraphNode[], lines: Lines): Range[] {
  const [line, column, ...end] = extentOf(node, lines);
  const inner = children.map((child) => extentOf(child, lines)).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const ranges: Range[] = [];
  let from: [number, number] = [line, column];
  for (const [startLine, startColumn, endLine, endColumn] of inner) {
    // A member can be declared apart from its owner.
    if ((startLine - end[0] || startColumn - end[1]) >= 0 || (endLine - from[0] || endColumn - from[1]) <= 0) continue;
    ranges.push([...from, startLine, startColumn]);
    from = [endLine, endColumn];
  }
  return [...ranges, [...from, ...end]];
}

/** Its own code, in a form that stays the same when its members or the comments on them are edited, added or removed. */
export function ownCode(node: GraphNode, children: readonly GraphNode[], lines: Lines): string {
  const parts = ownRanges(node, children, lines).map((range) => lines.slice(range));
  const text = parts.join('\n').replace(/\r\n?/g, '\n');
  return children.length === 0 && node.kind !== 'File'
    ? text.replace(/[,;]$/, '')
    : withoutBlanks(text.replace(COMMENT, '$1'));
}

/** What a File's own code runs when it is loaded, which its imports and exports of names are no part of. */
export function withoutImports(code: string, imports: RegExp | undefined): string {
  return withoutBlanks(imports ? code.replace(imports, '') : code);
}

function withoutBlanks(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => /[^\s,;]/.test(line))
    .join('\n');
}
