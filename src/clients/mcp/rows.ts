import { groupBy } from '../../core/collections.ts';
import { counted } from '../../core/wording.ts';
import { byProject, type Origin } from '../shared/origins.ts';
import { clip, type Level, type List } from './fit.ts';
import type { DeclaredSymbolFragment, NamedSymbolFragment, SiteWithTextFragment } from './generated/operations.ts';

const MAX_NAME = 120;
const MAX_SIGNATURE = 200;
const MAX_SOURCE_LINE = 400;

/** An entry of a list: some lines of a file that belong to one declaration. */
export interface Row extends Origin {
  file: string | null;
  name: string;
  /** Without any, it is shown by its name alone. */
  lines: { line: number | null; text?: string | null; call?: string | null }[];
  /** It comes and goes with the name. */
  note?: string;
  /** Rows that follow each other with the same one stand under it. */
  heading?: string;
}

/** A list of places where something is used. Without their names, the places are still of use. */
export function usesList(name: string, title: string, rows: Row[], total = rows.length): List<Row> {
  const hasLongCalls = rows.some(({ lines }) => lines.some(({ call, text }) => call && call !== text));
  const texts = hasLongCalls ? [WITH_CALLS, { ...WITH_TEXT, lacks: 'whole calls' }] : [WITH_TEXT];
  const levels = [...texts, { ...WITH_NAMES, lacks: 'source lines' }, PLACES];
  return { name, title, total, entries: rows, levels };
}

/** A list of declarations, which keep their names. */
export function declarationsList(name: string, title: string, rows: Row[], total = rows.length): List<Row> {
  return { name, title, total, entries: rows, levels: [WITH_TEXT, { ...WITH_NAMES, lacks: 'signatures' }] };
}

export function namesList(name: string, title: string, rows: Row[]): List<Row> {
  return { name, title, total: rows.length, entries: rows, levels: [WITH_NAMES] };
}

/** A list whose entries are worded already, and have no detail to lose. */
export function plainList(name: string, title: string, lines: string[], total = lines.length): List<string> {
  return { name, title, total, entries: lines, levels: [{ lines: (entries) => [...entries] }] };
}

/** The row of a declaration that refers to something at these sites. */
export function useRow(symbol: NamedSymbolFragment, sites: SiteWithTextFragment[], note?: string): Row {
  const lines = [...new Map(sites.map((site) => [site.line, site])).values()];
  return {
    file: sites[0]?.file ?? symbol.file,
    name: nameOf(symbol),
    lines: lines.length > 0 ? lines : [symbol],
    note,
  };
}

/** What a row keeps of an entry, to stand under its project. */
export function originOf({ project, snapshot, versions }: Origin): Origin {
  return { project, snapshot, versions };
}

export function declarationRow(symbol: DeclaredSymbolFragment, note?: string): Row {
  const text = symbol.signature && clip(oneLine(symbol.signature), MAX_SIGNATURE);
  const name = symbol.kind === 'File' ? '(file)' : nameOf(symbol);
  return { file: symbol.file, name, lines: symbol.file === null ? [] : [{ line: symbol.line, text }], note };
}

/** `Cache.save`, where the file stands beside it anyway. */
export function nameOf({ fqn, file, kind }: NamedSymbolFragment): string {
  if (kind === 'File') return '(top level)';
  return clip(oneLine(file !== null && fqn.startsWith(`${file}:`) ? fqn.slice(file.length + 1) : fqn), MAX_NAME);
}

/** A name that stands by itself. */
export function labelOf(symbol: NamedSymbolFragment): string {
  return symbol.kind === 'File' ? symbol.fqn : nameOf(symbol);
}

export function placeOf({ file, line }: Pick<NamedSymbolFragment, 'file' | 'line'>): string {
  return file === null ? 'external' : line === null ? file : `${file}:${line}`;
}

export function headingOf(symbol: NamedSymbolFragment): string {
  if (symbol.kind === 'File') return `${symbol.file === null ? 'Library' : 'File'} ${symbol.fqn}`;
  return `${symbol.kind} ${nameOf(symbol)}, ${placeOf(symbol)}`;
}

/** `3 in 2 files`. The files are counted only if the list was fetched whole. */
export function amount(rows: Row[], total: number, sites?: number): string {
  if (rows.length < total) return total.toLocaleString('en-US');
  const files = counted(new Set(rows.map(({ project, file }) => `${project} ${file}`)).size, 'file');
  return sites === undefined || sites === total
    ? `${total} in ${files}`
    : `${total}, with ${counted(sites, 'site')} in ${files}`;
}

export function numbered(text: string, startLine: number): string[] {
  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line, at) => clip(`${startLine + at} ${line}`.trimEnd(), MAX_SOURCE_LINE));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

const noted = ({ name, note }: Row): string => (note ? `${name} (${note})` : name);
const numbersOf = (rows: Row[]): number[] => [
  ...new Set(rows.flatMap(({ lines }) => lines.flatMap(({ line }) => line ?? []))),
];

const WITH_TEXT = byFile((file, rows) => [
  file,
  ...rows.flatMap((row) => {
    const [only, second] = row.lines;
    if (second) return [`  ${noted(row)}`, ...row.lines.map(({ line, text }) => `    ${line} ${text ?? ''}`.trimEnd())];
    return `  ${only?.line ? `${only.line} ` : ''}${noted(row)}${only?.text ? `: ${only.text}` : ''}`;
  }),
]);

const WITH_CALLS: Level<Row> = {
  lines: (rows) =>
    WITH_TEXT.lines(
      rows.map((row) => ({ ...row, lines: row.lines.map(({ line, call, text }) => ({ line, text: call ?? text })) })),
    ),
};

const WITH_NAMES = byFile((file, rows) => [
  `${file}: ${rows.map((row) => `${numbersOf([row]).join(',')} ${noted(row)}`.trimStart()).join('; ')}`,
]);

const PLACES: Level<Row> = {
  ...byFile((file, rows) => {
    const numbers = numbersOf(rows).sort((a, b) => a - b);
    return [numbers.length > 0 ? `${file}:${numbers.join(',')}` : file];
  }),
  lacks: 'names',
};

function byFile(linesOf: (file: string, rows: Row[]) => string[]): Level<Row> {
  return {
    lines: (rows) =>
      [...groupBy(rows, ({ heading }) => heading)].flatMap(([heading, under]) => [
        ...(heading === undefined ? [] : [`[${heading}]`]),
        ...byProject(under).flatMap(([project, inside]) => [
          ...(project === undefined ? [] : [`[${project}]`]),
          ...[...groupBy(inside, ({ file }) => file)].flatMap(([file, own]) =>
            linesOf(file ?? '(external)', own.sort(byFirstLine)),
          ),
        ]),
      ]),
  };
}

function byFirstLine(a: Row, b: Row): number {
  return (a.lines[0]?.line ?? 0) - (b.lines[0]?.line ?? 0);
}
