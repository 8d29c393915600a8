import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('../../cypher/', import.meta.url);
const loaded = new Map<string, string>();

/**
 * The text of `cypher/<name>.cypher`, with its shorthands written out: `visible(x)`, `{{describe}}`, and `{{edge}}`,
 * a pattern made from our own list of edge types. Users' text is only ever a parameter.
 */
export function statement(name: string, edge = ''): string {
  let text = loaded.get(name + edge);
  if (text === undefined) {
    text = readFileSync(new URL(`${name}.cypher`, FOLDER), 'utf8')
      .replace(/^\/\/.*\r?\n/gm, '')
      .replaceAll('{{edge}}', edge)
      .replaceAll('{{describe}}', () => statement('parts/describe'))
      .replace(/\bvisible\((\w+)\)/g, (_, fact: string) => visible(fact));
    loaded.set(name + edge, text);
  }
  return text;
}

export function statementsIn(folder: string): string[] {
  return readdirSync(new URL(folder, FOLDER)).map((file) => `${folder}/${file.replace(/\.cypher$/, '')}`);
}

/** The one test of whether a node or edge is part of a snapshot. A visible edge has visible ends. */
function visible(fact: string): string {
  return `(${fact}.scope = $scope AND ${fact}.validFrom <= $snapshot AND ${fact}.validTo > $snapshot)`;
}
