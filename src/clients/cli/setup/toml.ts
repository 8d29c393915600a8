import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { attempt } from '../../../core/errors.ts';
import { appended, commentInTheWay, type Format, isTable, type Table } from './merge.ts';

/** A table's header, or a key with its value. */
interface Statement {
  /** The path of the header that it is, or lies under. */
  table: string[];
  path: string[];
  start: number;
  /** Where its last line ends, before the line break. */
  end: number;
  value?: { start: number; end: number };
}

/** A server is a table of its own, two keys deep. */
const SERVER_DEPTH = 2;

/**
 * TOML, edited as text. smol-toml gives no positions, so it is asked about pieces instead: a statement is the fewest
 * lines that parse. That way no rule about strings or comments is written a second time here.
 */
export const toml: Format = {
  parse(text) {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the message quotes the file, which may hold secrets.
      const cause = error.message.replace(/^Invalid TOML document: |\n.*/gs, '');
      throw new Error(`line ${error.line} is not valid TOML (${cause})`);
    }
  },

  set(text, path, value, lineEnd) {
    const statements = statementsOf(text);
    const holder = statements.find((statement) => statement.value && startsWith(path, statement.path));
    if (holder?.value) {
      if (holder.path.length < SERVER_DEPTH)
        throw new Error(`\`${holder.path.join('.')}\` is an inline table, which no section can add to`);
      const source = text.slice(holder.value.start, holder.value.end);
      if (hasComment(source)) throw commentInTheWay(holder.path);
      const replaced = withValue(read(`v = ${source}`).v, path.slice(holder.path.length), value);
      return text.slice(0, holder.value.start) + inline(replaced) + text.slice(holder.value.end);
    }

    const parent = path.slice(0, -1);
    const sibling = statements.findLast(
      (statement) => startsWith(statement.path, parent) && startsWith(parent, statement.table),
    );
    if (sibling && path.length > SERVER_DEPTH) {
      const indent = /^[ \t]*/.exec(text.slice(sibling.start, sibling.end))?.[0] ?? '';
      const line = `${indent}${path.slice(sibling.table.length).join('.')} = ${inline(value)}`;
      return text.slice(0, sibling.end) + lineEnd + line + text.slice(sibling.end);
    }
    return appended(text, sectionOf(withValue({}, path, value) as Table), lineEnd);
  },
};

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let start = 0;
  for (const { index: end, 0: lineBreak } of text.matchAll(/\r?\n|$/g)) {
    const source = text.slice(start, end);
    const parsed = attempt(() => read(source));
    if (!parsed) continue;
    if (source.trimStart().startsWith('[')) {
      table = keysOf(parsed);
      statements.push({ table, path: table, start, end });
    } else if (Object.keys(parsed).length > 0) {
      const equals = placesOf('=', source).find((at) => attempt(() => read(`${source.slice(0, at)}= 0`))) as number;
      const comment = placesOf('#', source).find((at) => attempt(() => read(source.slice(0, at))));
      statements.push({
        table,
        path: [...table, ...keysOf(read(`${source.slice(0, equals)}= 0`))],
        start,
        end,
        value: {
          start: end - source.slice(equals + 1).trimStart().length,
          end: start + source.slice(0, comment).trimEnd().length,
        },
      });
    }
    start = end + lineBreak.length;
  }
  return statements;
}

/** Doubling a `#` changes a string, and not a comment. */
function hasComment(value: string): boolean {
  const whole = read(`v = ${value}`);
  return placesOf('#', value).some((at) =>
    isDeepStrictEqual(whole, read(`v = ${value.slice(0, at)}#${value.slice(at)}`)),
  );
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

function placesOf(character: '=' | '#', text: string): number[] {
  return [...text.matchAll(new RegExp(character, 'g'))].map(({ index }) => index);
}

function startsWith(path: string[], start: string[]): boolean {
  return start.every((key, at) => key === path[at]);
}
