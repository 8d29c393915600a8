import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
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
const PROSE = /\.(md|rst|txt|css|po|pot|svg|map|lock|sum|min\.js)$|(^|\/)(LICENSE|PKG-INFO|NOTICE)[^/]*$/;
const MEMBERS = ['Method', 'Property', 'EnumCase'];
const isDistinctive = (name) => /[a-z][A-Z]|[^_]_[^_]/.test(name);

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
  const all = (await graph.symbols(KINDS, 'id fqn name kind file exported')).filter(
    ({ file, name }) => file && /^[a-z_]\w+$/i.test(name),
  );
  const trees = new Trees(root);
  const counts = { listed: 0, possible: 0, namesake: 0, keys: 0, words: 0, incomplete: 0 };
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
  // It finds nothing for a name that is made up, as that of a default export is.
  const { stdout } = spawnSync('git', ['grep', '-wnIzF', '-e', name], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return stdout
    .split('\n')
    .filter(Boolean)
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

  /** What the syntax alone says that a hit is, if it is no use: a word of prose, the key of another object, or another name. */
  async account({ file, line, text }, symbol) {
    const { name } = symbol;
    const tree = await this.#treeOf(file);
    if (PROSE.test(file)) return 'words';
    // Outside code, only a name of several words is more than a word.
    if (!tree) return isDistinctive(name) && !/^\s*(#|\/\/|\*)/.test(text) ? undefined : 'words';
    const accounts = [...text.matchAll(new RegExp(String.raw`\b${name}\b`, 'g'))].map(({ index: column }) => {
      const node = tree.rootNode.descendantForPosition(
        { row: line - 1, column },
        { row: line - 1, column: column + 1 },
      );
      return accountOf(node, file, symbol);
    });
    return accounts.includes(undefined) ? undefined : (accounts[0] ?? 'words');
  }

  async #treeOf(file) {
    const grammar = GRAMMARS[endingOf(file)];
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

function accountOf(node, file, symbol) {
  const { name, kind, exported } = symbol;
  const { type, parent, text } = node;
  if (/comment/.test(type + parent?.type) || /string|regex_pattern|jsx_text|escape/.test(type))
    // Only a member is looked up by a string.
    return text === name &&
      !/interpolation|substitution/.test(node.nextSibling?.type) &&
      isDistinctive(name) &&
      MEMBERS.includes(kind)
      ? undefined
      : 'words';
  const isOfOtherLanguage = languageOf(file) !== languageOf(symbol.file);
  if (text !== name || !node.isNamed || !/identifier/.test(type) || isOfOtherLanguage) return 'namesake';
  const isField = (field) => parent.childForFieldName(field)?.id === node.id;
  if (isField('key') || /^(keyword_argument|shorthand_property_identifier)$/.test(isField('name') ? parent.type : type))
    return 'keys';
  const isRustPath = node.nextSibling?.type === '::' || (parent.type === 'attribute' && file.endsWith('.rs'));
  if (isRustPath && (kind === 'Function' || MEMBERS.includes(kind))) return 'namesake';
  const isAccessed = /^(\.|\?\.|::)$/.test(node.previousSibling?.type);
  const isScript = /\.[cm]?[jt]sx?$/.test(file);
  if (isScript && !exported && !MEMBERS.includes(kind) && file !== symbol.file) return 'namesake';
  // A module's path is no member, and every class has a constructor.
  if (isAccessed)
    return parent.type === 'dotted_name' || /^(constructor|__init__)$/.test(name) ? 'namesake' : undefined;
  // Only Java reaches a member by its bare name from another file.
  if (MEMBERS.includes(kind) && !file.endsWith('.java') && !/pattern|field/.test(type)) return 'namesake';
  return isField('name') && !/import|export|invocation|jsx/.test(parent.type) ? 'namesake' : undefined;
}

const endingOf = (file) => path.extname(file).slice(1);
const languageOf = (file) => GRAMMARS[endingOf(file)]?.replace('tsx', 'typescript');
