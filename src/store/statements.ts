import { readdirSync, readFileSync } from 'node:fs';
import { packageFile } from '../core/host/package.ts';
import { BARE_TYPES } from './facts.ts';

/** Runs a statement in a transaction. */
export type RunStatement = <Row>(name: string, parameters?: Record<string, unknown>) => Promise<Row[]>;

const FOLDER = packageFile('cypher/');
/** By name. All are read at once, as the package may be replaced or deleted while a service runs. */
const FILES = new Map(
  readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.cypher'))
    .map((file) => file.replaceAll('\\', '/'))
    .map((file) => [file.replace(/\.cypher$/, ''), readFileSync(new URL(file, FOLDER), 'utf8')]),
);
const loaded = new Map<string, string>();

/**
 * The text of `cypher/<name>.cypher`, with its shorthands written out: `visible(x)`, `{{name}}` for a part,
 * `{{edge}}`, a pattern made from our own list of edge types, and `{{space}}`, the name that we made from a model's hash.
 * Users' text is only ever a parameter.
 */
export function statement(name: string, edge = '', isOverlay = false, space = ''): string {
  const key = `${name} ${edge} ${isOverlay} ${space}`;
  let text = loaded.get(key);
  if (text === undefined) {
    const file = FILES.get(name);
    if (file === undefined) throw new Error(`There is no statement ${name}.`);
    text = file
      .replace(/^\/\/.*\r?\n/gm, '')
      .replaceAll('{{edge}}', edge)
      .replaceAll('{{space}}', space)
      .replace(/{{(\w+)}}/g, (_, part: string) => statement(`store/parts/${part}`, '', isOverlay))
      .replace(/\bvisible\((\w+)\)/g, (_, fact: string, __, whole: string) =>
        mayBeBare(fact, whole) ? visibleOrBare(fact, isOverlay) : visible(fact, isOverlay),
      );
    loaded.set(key, text);
  }
  return text;
}

/**
 * Writes out the label that a statement matches as `$($label)`, which Neo4j 5.26 would otherwise plan as a scan of every
 * node. It holds a project's name, so it stays a parameter unless it is as plain as the names that we make.
 */
export function withLabel(text: string, label: unknown): string {
  const isPlain = typeof label === 'string' && /^[\p{L}\p{M}\p{N}_.:-]+$/u.test(label);
  return isPlain ? text.replaceAll(':$($label)', `:\`${label}\``) : text;
}

export function statementsIn(folder: string): string[] {
  return [...FILES.keys()].filter((name) => name.startsWith(`${folder}/`)).sort();
}

/**
 * The one test of whether a node or edge is part of a snapshot, with the parameters of `visibility`. A visible edge has
 * visible ends. An overlay also sees the facts of its base's snapshot, until it hides them.
 */
function visible(x: string, isOverlay: boolean): string {
  const holds = (at: string): string => `${x}.validFrom <= ${at} AND ${x}.validTo > ${at}`;
  if (!isOverlay) return `(${x}.scope = $scope AND ${holds('$snapshot')})`;
  const inBase = `${holds('$baseSnapshot')} AND coalesce(${x}[$hiddenKey] > $snapshot, true)`;
  return `(${x}.scope IN [$scope, $baseScope] AND CASE ${x}.scope WHEN $scope THEN ${holds('$snapshot')} ELSE ${inBase} END)`;
}

/** Whether a variable stands for an edge of a type that Calls and Values have. */
function mayBeBare(x: string, text: string): boolean {
  const patterns = [...text.matchAll(new RegExp(`-\\[${x}\\b(?::([^\\s\\]]+))?`, 'g'))];
  return patterns.some(
    ([, types = '!']) => types.startsWith('!') || types.split('|').some((type) => BARE_TYPES.has(type)),
  );
}

/** A bare edge has been there since its dataset's first snapshot, and still is. An overlay has none of its own. */
function visibleOrBare(x: string, isOverlay: boolean): string {
  const isShown = isOverlay ? ` AND coalesce(${x}[$hiddenKey] > $snapshot, true)` : '';
  return `(${x}.scope IS NULL${isShown} OR ${visible(x, isOverlay)})`;
}
