import { styleText } from 'node:util';
import type { LodeError } from '../../core/errors.ts';
import { quoted } from '../../core/host/programs.ts';
import { safe } from '../../core/wording.ts';
import { detailsOf } from '../shared/api.ts';
import { violationLines } from '../shared/sessions.ts';
import { gapsToShow, type Meta, stateOf } from '../shared/words.ts';
import type { GapFragment, SiteFragment, SymbolFragment } from './generated/operations.ts';

export { counted } from '../../core/wording.ts';
export { commitText, localTime } from '../shared/words.ts';
export { quoted, safe };

const MAX_GAPS_SHOWN = 6;
const MAX_LINES_SHOWN = 8;
const inColour = process.stdout.isTTY && process.stdout.hasColors();

export const bold = (text: string): string => (inColour ? styleText('bold', text) : text);
export const dim = (text: string): string => (inColour ? styleText('dim', text) : text);

/** Prints the JSON, or else the lines for a person. */
export function print(options: { json?: boolean }, json: unknown, lines: () => string[]): void {
  process.stdout.write(`${options.json ? JSON.stringify(json, null, 2) : lines().join('\n')}\n`);
}

export function warn(message: string): void {
  progress.clear();
  process.stderr.write(`Warning: ${safe(message)}\n`);
}

export function printError(error: LodeError, asJson: boolean): void {
  const { message, code, details } = error;
  // A command outside the bundle has a `progress` of its own.
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  if (asJson) {
    print({ json: true }, { error: message, code, ...details }, () => []);
    return;
  }
  const { query, suggestions = [], candidates = [], meta, violations = [] } = detailsOf(error);
  const lines = (code === 'NOT_FOUND' && query !== undefined ? `${message}: ${query}` : message).split('\n').map(safe);
  // Only an id tells apart two of one kind on one line.
  const needsId = new Set(candidates.map((symbol) => symbol.kind + placeOf(symbol))).size < candidates.length;
  lines.push(
    ...table(
      candidates.map((symbol) => ['', symbol.kind, safe(symbol.fqn), placeOf(symbol), needsId ? symbol.id : '']),
    ),
  );
  if (code === 'REFUSED') lines.push(...violationLines(violations).map(safe));
  if (suggestions.length > 0) lines.push('Did you mean:', ...suggestions.map((fqn) => `  ${safe(fqn)}`));
  if (meta && gapsToShow(meta).length > 0) lines.push(...footer(meta));
  process.stderr.write(`${lines.join('\n')}\n`);
}

/** One line on standard error: rewritten in place on a terminal, and elsewhere printed only for slow steps. */
export const progress = {
  shown: '',
  update(message: string): void {
    if (!process.stderr.isTTY) return;
    progress.shown = message;
    process.stderr.write(`\r\x1b[K${safe(message).slice(0, (process.stderr.columns || 80) - 1)}`);
  },
  step(message: string): void {
    if (process.stderr.isTTY) {
      progress.update(message);
      return;
    }
    // A log gets a step once, however its counts go on.
    const step = message.replace(/\d+/g, '');
    if (step !== progress.shown) process.stderr.write(`${safe(message)}\n`);
    progress.shown = step;
  },
  clear(): void {
    if (process.stderr.isTTY && progress.shown !== '') process.stderr.write('\r\x1b[K');
    progress.shown = '';
  },
};

/** What an answer rests on. */
export function footer(meta: Meta): string[] {
  const { project, dataset, snapshot, complete } = meta;
  const state = stateOf(meta);
  const line = dim(
    safe(
      `${dataset === 'sot' ? `From ${project}` : `Snapshot ${snapshot} of ${project}/${dataset}`}, ${state}, ${complete ? 'complete' : 'may be incomplete:'}`,
    ),
  );
  return ['', line, ...gapLines(gapsToShow(meta))];
}

export function gapLines(gaps: readonly Pick<GapFragment, 'message'>[]): string[] {
  const rest = gaps.length - MAX_GAPS_SHOWN;
  return [
    ...gaps.slice(0, MAX_GAPS_SHOWN).map(({ message }) => `  ! ${safe(message)}`),
    ...(rest > 0 ? ['  ! There are more; --json lists them.'] : []),
  ];
}

export function placeOf({ file, line }: Pick<SymbolFragment, 'file' | 'line'>): string {
  return file === null ? '(external)' : safe(line === null ? file : `${file}:${line}`);
}

/** `Cache.save`, where the file is shown beside it anyway. */
export function shortName({ fqn, file, kind }: SymbolFragment): string {
  return kind === 'File'
    ? '(top level)'
    : safe(file !== null && fqn.startsWith(`${file}:`) ? fqn.slice(file.length + 1) : fqn);
}

/** Pads the columns, but lets no one long cell push the others off the screen. */
export function table(rows: readonly string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, Math.min(row[column]?.length ?? 0, 56)), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Says that a page was cut, and how to get the next. */
export function moreLine(
  { total, truncated }: { total: number; truncated: boolean },
  { offset, limit }: { offset: number; limit: number },
): string[] {
  return truncated
    ? [
        `  … ${(total - offset - limit).toLocaleString('en-US')} more: ${limit > 0 ? `add --offset ${offset + limit}, or ` : ''}raise --limit`,
      ]
    : [];
}

/** How to run this program again. `npm start` sets LODE_PROGRAM, as `lode` is then not on the PATH. */
export function programName(): string {
  return process.env.LODE_PROGRAM ? `node ${quoted(process.env.LODE_PROGRAM)}` : 'lode';
}

export function heading(symbol: SymbolFragment): string {
  const isLibrary = symbol.kind === 'File' && symbol.file === null;
  return `${bold(safe(symbol.fqn))}  ${dim(isLibrary ? 'Library' : `${symbol.kind}, ${placeOf(symbol)}`)}`;
}

/** `src/a.ts:3, 9`: the sites of one entry share a file. */
export function sitesText(sites: readonly Pick<SiteFragment, 'file' | 'line'>[]): string {
  const lines = [...new Set(sites.map(({ line }) => line))];
  return `${safe(sites[0]?.file ?? '')}:${lines.slice(0, MAX_LINES_SHOWN).join(', ')}${lines.length > MAX_LINES_SHOWN ? ', …' : ''}`;
}

/** A text under the numbers of its lines. */
export function numbered(text: string, startLine: number, startColumn = 1): string[] {
  const lines = (' '.repeat(Math.min(startColumn - 1, 40)) + text.trimEnd()).split(/\r\n?|\n/);
  const width = String(startLine + lines.length).length;
  return lines.map((line, at) => `${dim(String(startLine + at).padStart(width))}  ${safe(line)}`);
}
