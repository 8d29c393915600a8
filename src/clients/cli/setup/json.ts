import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import { commentInTheWay, type Format, isTable } from './merge.ts';

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** JSON with comments. jsonc-parser's own `modify` lays out neighbouring lines anew, and moves their comments. */
export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, OPTIONS);
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${line} is not valid JSON (${cause.toLowerCase()})`);
  },

  set(text, path, value, lineEnd) {
    const root = parseTree(text, [], OPTIONS);
    if (!root) {
      const before = /[^\r\n]$/.test(text) ? text + lineEnd : text;
      return json.set(`${before}{}${lineEnd}`, path, value, lineEnd);
    }
    for (const [depth, key] of path.entries()) {
      const siblings = findNodeAtLocation(root, path.slice(0, depth))?.children ?? [];
      if (siblings.filter(({ children }) => children?.[0]?.value === key).length > 1)
        throw new Error(`it has \`${path.slice(0, depth + 1).join('.')}\` twice`);
    }
    const old = findNodeAtLocation(root, path);
    if (old) {
      const source = text.slice(old.offset, endOf(old));
      if (stripComments(source) !== source) throw commentInTheWay(path);
      return text.slice(0, old.offset) + render(value) + text.slice(endOf(old));
    }
    const unit = indentAt(text, root.children?.[0]) ?? '  ';
    const parent = findNodeAtLocation(root, path.slice(0, -1)) as Node;
    return withProperty(text, parent, path.at(-1) as string, value, unit, lineEnd);
  },
};

/** Adds a property at the end of an object, behind any comments there. */
function withProperty(text: string, object: Node, key: string, value: unknown, unit: string, lineEnd: string): string {
  const last = object.children?.at(-1);
  const from = last ? endOf(last) : object.offset + 1;
  const tail = text.slice(from, endOf(object) - 1);
  const hasTrailingComma = stripComments(tail).includes(',');
  const kept = tail.trimEnd() + (/^[ \t]*(?=[\r\n])/.exec(tail.slice(tail.trimEnd().length))?.[0] ?? '');
  const space = tail.slice(kept.length);
  const outer = /^[ \t]*/.exec(lineBefore(text, object))?.[0] ?? '';
  const indent = last ? indentAt(text, last) : outer + unit;
  const isInLine = indent === undefined && !/[\r\n]/.test(space);
  const lead = lineEnd + (indent ?? outer + unit);
  return [
    text.slice(0, from),
    last && !hasTrailingComma ? ',' : '',
    kept,
    isInLine ? ' ' : lead,
    `${JSON.stringify(key)}: ${isInLine ? render(value) : render(value, lead, unit)}`,
    hasTrailingComma ? ',' : '',
    last || /[\r\n]/.test(space) ? space : lineEnd + outer + space,
    text.slice(endOf(object) - 1),
  ].join('');
}

/** With a `lead`, which starts the value's own line, an object has a key a line. A list is always on one. */
function render(value: unknown, lead?: string, unit = ''): string {
  if (Array.isArray(value)) return `[${value.map((item) => render(item)).join(', ')}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const inner = lead && lead + unit;
  const pairs = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${render(item, inner, unit)}`);
  return `{${inner ?? ' '}${pairs.join(`,${inner ?? ' '}`)}${lead ?? ' '}}`;
}

/** Undefined unless the node is the first thing on its line. */
function indentAt(text: string, node: Node | undefined): string | undefined {
  return node && /^[ \t]*$/.exec(lineBefore(text, node))?.[0];
}

function lineBefore(text: string, { offset }: Node): string {
  return text.slice(Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1, offset);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
