import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { output } from '../support/programs.js';
import { shuffled } from '../support/random.js';

const SYMBOLS = 200;
const KINDS = ['Function', 'Method', 'Class', 'Interface', 'Trait', 'Enum', 'EnumCase', 'Const', 'Property'];
const GRAMMARS = {
  py: 'python',
  go: 'go',
  java: 'java',
  rs: 'rust',
  ts: 'typescript',
  tsx: 'tsx',
  js: 'tsx',
  mjs: 'tsx',
};
const PROSE = /\.(md|rst|txt|css|po|pot)$|(^|\/)(LICENSE|PKG-INFO|NOTICE)[^/]*$/;

const PLACES = 'possible { total items { file line } } meta { complete }';
const QUERY = `query ($symbol: String!) {
  usages(symbol: $symbol, limit: 2000) { items { sites { file line } } ${PLACES} }
}`;
const CALLERS = `query ($symbol: String!) { callers(symbol: $symbol) { unresolved { items { sites { line } } } ${PLACES} } }`;

const require = createRequire(import.meta.url);
const { Language, Parser } = require('@vscode/tree-sitter-wasm');

/**
 * Sorts the lines that `git grep -w` finds for some symbols' names. `reader` is the graph's export. It only tells whether
 * a name was tied to another declaration, and a parser of its own tells a comment from a string or from code.
 */
export async function compareWithGrep(root, graph, reader) {
  const all = (await graph.symbols(KINDS, 'id fqn name kind file')).filter(
    ({ file, name }) => file && /^\w{2,}$/.test(name),
  );
  const trees = new Trees(root);
  const counts = { listed: 0, possible: 0, namesake: 0, words: 0, incomplete: 0 };
  const unaccounted = [];
  const sample = shuffled(all).slice(0, SYMBOLS);
  for (const symbol of sample) {
    const { usages } = await graph.ask(QUERY, { symbol: symbol.id });
    const listed = new Set(usages.items.flatMap(({ sites }) => sites).map(keyOf));
    const [possible, others] = [new Set(usages.possible.items.map(keyOf)), await namesakeLines(reader, symbol.name)];
    for (const hit of hitsOf(root, symbol.name)) {
      const place = keyOf(hit);
      const account =
        (listed.has(place) && 'listed') ||
        (possible.has(place) && 'possible') ||
        (others.has(place) && 'namesake') ||
        (await trees.account(hit, symbol)) ||
        (!usages.meta.complete && 'incomplete');
      if (account) counts[account]++;
      else unaccounted.push(`${symbol.fqn} at ${place}: ${hit.text.trim().slice(0, 120)}`);
    }
  }
  const callable = shuffled(all.filter(({ kind }) => kind === 'Function' || kind === 'Method')).slice(0, SYMBOLS);
  const doubts = [];
  for (const { id } of callable) {
    const { possible, unresolved, meta } = (await graph.ask(CALLERS, { symbol: id })).callers;
    if (!meta.complete) doubts.push(possible.total + unresolved.items.flatMap(({ sites }) => sites).length);
  }
  return { symbols: sample.length, counts, unaccounted, asked: callable.length, doubts };
}

const keyOf = ({ file, line }) => `${file}:${line}`;

function hitsOf(root, name) {
  return output(root, 'git', 'grep', '-wnIz', '-F', '-e', name)
    .split('\n')
    .map((row) => row.split('\0'))
    .map(([file, line, text]) => ({ file, line: Number(line), text }));
}

/** The lines that declare something of this name, or refer to it. A local variable has all the lines of its function. */
async function namesakeLines(reader, name) {
  const [nodes, variables] = [await reader.named([name]), await reader.variablesNamed([name])];
  const uses = await reader.links(
    nodes.map(({ id }) => id),
    ['uses'],
    'in',
  );
  const owners = await reader.nodes(
    [...variables, ...nodes.filter(({ kind }) => kind === 'Argument')].map(({ parent }) => parent),
  );
  const declared = new Set([
    ...nodes.map(({ file, range }) => `${file}:${range?.[0]}`),
    ...uses.flatMap(({ node, sites = [] }) => sites.map(([line]) => `${node.file}:${line}`)),
  ]);
  const isLocal = (place) =>
    owners.some(({ file, span = [1, 1, Infinity] }) => {
      const line = place.startsWith(`${file}:`) ? Number(place.slice(file.length + 1)) : 0;
      return span[0] <= line && line <= span[2];
    });
  return { has: (place) => declared.has(place) || isLocal(place) };
}

class Trees {
  #root;
  #trees = new Map();
  #parsers = new Map();

  constructor(root) {
    this.#root = root;
  }

  /** `words` if the name is only a word of prose there, and `namesake` if the syntax alone shows that it means something else. */
  async account({ file, line, text }, { name, kind }) {
    if (PROSE.test(file)) return 'words';
    const tree = await this.#treeOf(file);
    if (!tree) return undefined;
    const accounts = [...text.matchAll(new RegExp(String.raw`\b${name}\b`, 'g'))].map(({ index }) => {
      const node = tree.rootNode.descendantForPosition(
        { row: line - 1, column: index },
        { row: line - 1, column: index + 1 },
      );
      const types = `${node.type} ${node.parent?.type}`;
      if (
        /comment/.test(types) ||
        /^(string_(content|fragment)|\w*string_literal(_content)?|regex_pattern|jsx_text) /.test(types)
      )
        return node.text === name && /[a-z][A-Z]|\w_\w/.test(name) ? undefined : 'words';
      if (!node.isNamed || /^(true|false|null|none|this|super)$/.test(node.type)) return 'namesake';
      const isKey = [node.parent.childForFieldName('key'), node.parent.childForFieldName('name')].some(
        (each) => each?.id === node.id,
      );
      return isKey && kind !== 'Property' ? 'namesake' : undefined;
    });
    return accounts.includes(undefined) ? undefined : (accounts[0] ?? 'words');
  }

  async #treeOf(file) {
    const grammar = GRAMMARS[path.extname(file).slice(1)];
    if (!grammar) return undefined;
    if (!this.#parsers.has(grammar)) {
      await Parser.init();
      const language = await Language.load(
        require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`),
      );
      this.#parsers.set(grammar, new Parser().setLanguage(language));
    }
    if (!this.#trees.has(file))
      this.#trees.set(file, this.#parsers.get(grammar).parse(readFileSync(path.join(this.#root, file), 'utf8')));
    return this.#trees.get(file);
  }
}
