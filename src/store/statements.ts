import { readdirSync, readFileSync } from 'node:fs';
import { packageFile } from '../core/host/package.ts';

/** Runs a statement in a transaction. */
export type RunStatement = <Row>(name: string, parameters?: Record<string, unknown>) => Promise<Row[]>;

const FOLDER = packageFile('cypher/');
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
    text = readFileSync(new URL(`${name}.cypher`, FOLDER), 'utf8')
      .replace(/^\/\/.*\r?\n/gm, '')
      .replaceAll('{{edge}}', edge)
      .replaceAll('{{space}}', space)
      .replace(/{{(\w+)}}/g, (_, part: string) => statement(`store/parts/${part}`, '', isOverlay))
      .replace(/\bvisible\((\w+)\)/g, (_, fact: string) => visible(fact, isOverlay));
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
  return readdirSync(new URL(folder, FOLDER)).map((file) => `${folder}/${file.replace(/\.cypher$/, '')}`);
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
