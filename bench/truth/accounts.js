// What a line that spells a name is, by programs that share nothing with our graph.

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Project, ts } from '../oracle/project.js';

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
const PROSE = /\.(md|rst|txt|css|po|pot|svg|snap|map|lock|sum|min\.js)$|(^|\/)(LICENSE|PKG-INFO|NOTICE)[^/]*$/;
const MEMBERS = ['Method', 'Property', 'EnumCase'];
const isDistinctive = (name) => /[a-z][A-Z]|[^_]_[^_]/.test(name);
const require = createRequire(import.meta.url);
const { Language, Parser } = require('@vscode/tree-sitter-wasm');

/** TypeScript 5, for what the graph has no node for, such as a module or a member of an unnamed type. */
class Checker {
  #project;
  #sources;

  constructor(root) {
    this.#project = new Project(root);
    this.#sources = new Map(this.#project.sources.map((source) => [this.#project.placeOf(source).file, source]));
  }

  /** Whether it resolves a name to something else than the symbol. */
  meansOther({ file, line }, column, symbol) {
    const [project, source] = [this.#project, this.#sources.get(file)];
    const token = source && ts.getTokenAtPosition(source, source.getPositionOfLineAndCharacter(line - 1, column));
    const named = token && ts.isIdentifier(token) ? project.checker.getSymbolAtLocation(token) : undefined;
    const meant = named?.flags & ts.SymbolFlags.Alias ? project.checker.getAliasedSymbol(named) : named;
    const places = meant?.declarations?.map((declaration) => project.placeOf(declaration.name ?? declaration)) ?? [];
    return places.length > 0 && !places.some((place) => place.file === symbol.file && place.line === symbol.line);
  }
}

/** Reads each file with tree-sitter. */
export class Accounts {
  #root;
  #checker;
  #trees = new Map();
  #parsers = new Map();

  constructor(root) {
    this.#root = root;
    this.#checker = existsSync(path.join(root, 'tsconfig.json')) ? new Checker(root) : undefined;
  }

  /** What a hit is, if it is no use: a word of prose, the key of another object, or another name. */
  async of({ file, line, text }, symbol) {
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
      return (
        accountOf(node, file, symbol) ??
        (this.#checker?.meansOther({ file, line }, column, symbol) ? 'namesake' : undefined)
      );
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
  const isRustPath =
    (node.nextSibling ?? parent.nextSibling)?.type === '::' || (parent.type === 'attribute' && file.endsWith('.rs'));
  if ((isRustPath || type === 'type_identifier') && (/Function|Const/.test(kind) || MEMBERS.includes(kind)))
    return 'namesake';
  const isAccessed = /^(\.|\?\.|::)$/.test(node.previousSibling?.type);
  const isScript = /\.[cm]?[jt]sx?$/.test(file);
  if (isScript && !exported && !MEMBERS.includes(kind) && file !== symbol.file) return 'namesake';
  // A module's path is no member, and every class has a constructor.
  if (isAccessed)
    return parent.type === 'dotted_name' || /^(constructor|__init__)$/.test(name) ? 'namesake' : undefined;
  // Only Java reaches a member by its bare name from another file.
  if (MEMBERS.includes(kind) && !file.endsWith('.java') && !/pattern|field/.test(type)) return 'namesake';
  return isField('name') && !/import|export|invocation|jsx_(opening|self)/.test(parent.type) ? 'namesake' : undefined;
}

const endingOf = (file) => path.extname(file).slice(1);
const languageOf = (file) => GRAMMARS[endingOf(file)]?.replace('tsx', 'typescript');
