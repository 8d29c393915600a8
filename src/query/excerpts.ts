import type { Excerpt } from '../core/generated/answers.ts';
import { Lines } from '../core/graph/lines.ts';
import type { GraphNode } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { extentOf } from './source.ts';

/** Offsets in a file's text. The end is exclusive. */
type Stretch = [start: number, end: number];

/** The text in which a change to a declaration shows: its own, its doc comment, and the members of its other parts. */
export async function excerptsOf(reader: GraphReader, node: GraphNode): Promise<Excerpt[]> {
  const text = node.file === null ? undefined : await reader.text(node.file);
  if (text === undefined) return [];
  const lines = new Lines(text);
  const stretches = [node, ...(await mergedMembers(reader, node))]
    .map((each) => stretchOf(each, lines))
    .sort((a, b) => a[0] - b[0]);
  const joined: Stretch[] = [];
  for (const [start, end] of stretches) {
    const last = joined.at(-1);
    if (last && lines.at(start)[0] <= lines.at(last[1])[0] + 1) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined.map(([start, end]) => {
    const [startLine, startColumn] = lines.at(start);
    return { text: text.slice(start, end), startLine, startColumn };
  });
}

/** Only these can be declared in several parts. A method that stands apart from its type, as in Go, is no part of it. */
async function mergedMembers(reader: GraphReader, { id, kind, detail, file }: GraphNode): Promise<GraphNode[]> {
  if (kind !== 'Interface' && kind !== 'Enum' && detail !== 'namespace') return [];
  return (await reader.declarationsIn([id])).filter(
    (member) => member.span && member.file === file && (kind !== 'Enum' || member.kind === 'EnumCase'),
  );
}

function stretchOf(node: GraphNode, lines: Lines): Stretch {
  const [line, column, endLine, endColumn] = extentOf(node, lines);
  const start = lines.offset(line, column);
  return [docStart(node, lines.text, start) ?? start, lines.offset(endLine, endColumn)];
}

/** Goes up through the comments before a declaration, as far as its doc comment. A docstring is inside it, so is not found. */
function docStart({ doc }: GraphNode, text: string, start: number): number | undefined {
  const opening = doc?.split('\n', 1)[0]?.trim().replace(/…$/, '');
  for (let end = start; opening; ) {
    const before = text.slice(0, end).trimEnd();
    const at = before.endsWith('*/') ? blockStart(before) : before.length - lastLine(before).trimStart().length;
    if (at < 0 || !/^(\/[/*]|#)/.test(before.slice(at, at + 2))) return undefined;
    if (before.includes(opening, at)) return at;
    end = at;
  }
  return undefined;
}

/** Where the comment that ends a text opens. It may hold the same two characters in a glob, but not after a space. */
function blockStart(text: string): number {
  let at = text.lastIndexOf('/*');
  while (at > 0 && /[^\s{};,]/.test(text.charAt(at - 1))) at = text.lastIndexOf('/*', at - 1);
  return at;
}

function lastLine(text: string): string {
  return text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
}
