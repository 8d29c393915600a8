import { parse, stringify } from 'smol-toml';
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { appended, commentInTheWay, type Format, isTable, type Table } from './merge.ts';

/** A table's header, or a key with its value. */
interface Statement {
  /** The path of the header that it is, or lies under. */
  table: string[];
  path: string[];
  /** The header's key, or the key with its value. */
  node: AST.TOMLKey | AST.TOMLKeyValue;
}

/** A server is a table of its own, two keys deep. */
const SERVER_DEPTH = 2;

/** TOML, edited as text, so that the user's comments and layout stay. */
export const toml: Format = {
  parse(text) {
    syntaxOf(text);
    return read(text);
  },

  set(text, path, value, lineEnd) {
    const { body, comments } = syntaxOf(text);
    const statements = body[0].body.flatMap((node) => statementsOf(node, []));
    const holder = statements.find((each) => each.node.type === 'TOMLKeyValue' && startsWith(path, each.path));
    if (holder?.node.type === 'TOMLKeyValue') {
      if (holder.path.length < SERVER_DEPTH)
        throw new Error(`\`${holder.path.join('.')}\` is an inline table, which no section can add to`);
      const [start, end] = holder.node.value.range;
      if (comments.some(({ range }) => range[0] > start && range[0] < end)) throw commentInTheWay(holder.path);
      const replaced = withValue(read(`v = ${text.slice(start, end)}`).v, path.slice(holder.path.length), value);
      return text.slice(0, start) + inline(replaced) + text.slice(end);
    }

    const parent = path.slice(0, -1);
    const sibling = statements.findLast((each) => startsWith(each.path, parent) && startsWith(parent, each.table));
    if (sibling && path.length > SERVER_DEPTH) {
      const [start, end] = sibling.node.range;
      const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start) + 1))?.[0] ?? '';
      const endOfLine = end + text.slice(end).search(/\r?\n|$/);
      const line = `${indent}${path.slice(sibling.table.length).join('.')} = ${inline(value)}`;
      return text.slice(0, endOfLine) + lineEnd + line + text.slice(endOfLine);
    }
    return appended(text, sectionOf(withValue({}, path, value) as Table), lineEnd);
  },
};

function syntaxOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`line ${error.lineNumber} is not valid TOML (${error.message})`);
  }
}

function statementsOf(node: AST.TOMLTable | AST.TOMLKeyValue, table: string[]): Statement[] {
  const keys = getStaticTOMLValue(node.key);
  if (node.type === 'TOMLKeyValue') return [{ table, path: [...table, ...keys], node }];
  return [{ table: keys, path: keys, node: node.key }, ...node.body.flatMap((pair) => statementsOf(pair, keys))];
}

/** The section for `{ mcp_servers: { name: entry } }`. */
function sectionOf(settings: Table): string {
  const [key, name] = keysOf(settings) as [string, string];
  const entry = (settings[key] as Table)[name] as Table;
  return [`[${key}.${name}]`, ...Object.entries(entry).map(pairOf)].join('\n');
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isTable(value)) return `{ ${Object.entries(value).map(pairOf).join(', ')} }`;
  return stringify({ v: value }, { numbersAsFloat: true }).slice('v = '.length).trimEnd();
}

function pairOf([key, value]: [string, unknown]): string {
  return stringify({ [key]: 0 }).replace(/0\s*$/, () => inline(value));
}

function withValue(held: unknown, [key, ...rest]: string[], value: unknown): unknown {
  const table = isTable(held) ? held : {};
  return key === undefined ? value : { ...table, [key]: withValue(table[key], rest, value) };
}

/** The path down the first keys. */
function keysOf(value: unknown): string[] {
  const [first] = isTable(value) ? Object.entries(value) : [];
  return first ? [first[0], ...keysOf(first[1])] : [];
}

/** Integers are read as BigInt so that 10 and 10.0 are written back as they were. */
function read(text: string): Table {
  return parse(text, { integersAsBigInt: true });
}

function startsWith(path: string[], start: string[]): boolean {
  return start.every((key, at) => key === path[at]);
}
