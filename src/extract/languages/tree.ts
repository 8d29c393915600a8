import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { LRUCache } from 'lru-cache';
import { countLeading, remembered } from '../../core/collections.ts';
import { packageFile } from '../../core/host/package.ts';
import { parsable as parsableCSharp } from './csharp/parsable.ts';
import { parsable as parsableKotlin } from './kotlin/parsable.ts';

/** What lies deeper is left out, so that no walk runs out of stack. */
const MAX_DEPTH = 500;
/** Each child of a wider node may ask it the same question, so the answers are kept. */
const WIDE = 32;

/** A named node of a syntax tree, or a token that has a field. It is a plain copy, as each question to the parser is slow. */
export class Node {
  readonly children: Node[] = [];
  /** The sibling before it. */
  readonly previous: Node | undefined;
  private answers: Map<string, Node[]> | undefined;

  constructor(
    readonly tree: Tree,
    readonly type: string,
    /** In UTF-16 units. */
    readonly start: number,
    readonly end: number,
    readonly parent?: Node,
    readonly field?: string,
    readonly depth: number = (parent?.depth ?? 0) + 1,
  ) {
    this.previous = parent?.children.at(-1);
  }

  get text(): string {
    return this.tree.text.slice(this.start, this.end);
  }

  get(field: string): Node | undefined {
    return this.children.length > WIDE ? this.all(field)[0] : this.children.find((child) => child.field === field);
  }

  all(field: string): Node[] {
    return this.select(field, (child) => child.field === field);
  }

  ofType(...types: string[]): Node[] {
    return this.select(` ${types}`, ({ type }) => types.includes(type));
  }

  /** The nearest node above it that has one of these types. */
  within(...types: string[]): Node | undefined {
    let outer = this.parent;
    while (outer && !types.includes(outer.type)) outer = outer.parent;
    return outer;
  }

  /** Calls `visit` with it and all under it, in order, but for what is under a node that `visit` returns false for. */
  each(visit: (node: Node) => boolean): void {
    if (visit(this)) for (const child of this.children) child.each(visit);
  }

  /** The innermost node under it that holds an offset, or else itself. */
  leafAt(offset: number): Node {
    return holding(this.children, offset)?.leafAt(offset) ?? this;
  }

  private select(question: string, fits: (child: Node) => boolean): Node[] {
    if (this.children.length <= WIDE) return this.children.filter(fits);
    this.answers ??= new Map();
    return remembered(this.answers, question, () => this.children.filter(fits));
  }
}

/** The one of some nodes in order that holds an offset. */
export function holding(nodes: readonly Node[], offset: number): Node | undefined {
  const node = nodes[countLeading(nodes, ({ start }) => start <= offset) - 1];
  return node && offset < node.end ? node : undefined;
}

export class Tree {
  readonly root: Node;
  /** In order. They are no node's children. */
  readonly comments: Node[] = [];
  /** Where the parser first lost its way, or the nesting became too deep. */
  readonly errorAt: number | undefined;

  constructor(
    readonly parser: TreeSitter.Parser,
    readonly text: string,
    /** Gives what is parsed in place of the text. */
    readonly forParser?: (text: string) => string,
  ) {
    ({ root: this.root, errorAt: this.errorAt } = this.parse(forParser?.(text) ?? text, 0, 0, this.comments));
  }

  /**
   * Parses what is between a node's brackets again, between other words. Its nodes keep their places. Gives nothing if it
   * does not fit there.
   */
  reparse(before: string, { start, end, depth }: Node, after: string): Node | undefined {
    const text = before + this.text.slice(start + 1, end - 1) + after;
    const { root, errorAt } = this.parse(text, start + 1 - before.length, depth, []);
    return errorAt === undefined ? root : undefined;
  }

  private parse(text: string, shift: number, depth: number, comments: Node[]): { root: Node; errorAt?: number } {
    const parsed = this.parser.parse(text) as TreeSitter.Tree;
    const cursor = parsed.walk();
    const root = new Node(this, cursor.nodeType, shift, shift + text.length, undefined, undefined, depth);
    const { hasError } = parsed.rootNode;
    let errorAt: number | undefined;
    let parent: Node | undefined = cursor.gotoFirstChild() ? root : undefined;
    const outer: Node[] = [];
    while (parent) {
      const { nodeType: type, currentFieldName: field } = cursor;
      if (hasError && (type === 'ERROR' || cursor.nodeIsMissing)) errorAt ??= cursor.startIndex + shift;
      // `a + b + c` is one node, so that a long sum is not deep.
      if (type === parent.type && type.startsWith('binary_') && cursor.gotoFirstChild()) {
        outer.push(parent);
        continue;
      }
      if (field || cursor.nodeIsNamed) {
        const isTooDeep: boolean = parent.depth >= MAX_DEPTH;
        if (isTooDeep) errorAt ??= cursor.startIndex + shift;
        const node: Node = new Node(
          this,
          isTooDeep ? 'ERROR' : type,
          cursor.startIndex + shift,
          cursor.endIndex + shift,
          parent,
          field ?? undefined,
        );
        const isComment = type.endsWith('comment');
        (isComment ? comments : parent.children).push(node);
        // PHP's `$a` is one word.
        if (!isComment && !isTooDeep && type !== 'variable_name' && cursor.gotoFirstChild()) {
          outer.push(parent);
          parent = node;
          continue;
        }
      }
      while (parent && !cursor.gotoNextSibling()) {
        cursor.gotoParent();
        parent = outer.pop();
      }
    }
    cursor.delete();
    parsed.delete();
    return { root, errorAt: hasError ? (errorAt ?? shift) : errorAt };
  }
}

const parsers = new Map<string, Promise<TreeSitter.Parser>>();
/** Several passes read the same text in turn. A tree takes about 40 times the size of that. */
const recent = new LRUCache<string, Tree>({
  maxSize: 2 ** 21,
  sizeCalculation: ({ text }) => text.length + 1,
  ttl: 120_000,
  ttlAutopurge: true,
});
let runtime: Promise<void> | undefined;

/** What makes up for the faults of a grammar. What still does not parse is an error. */
const REPAIRS: Record<string, Tree['forParser']> = { 'c-sharp': parsableCSharp, kotlin: parsableKotlin };

/** The file of a grammar that the build copies, as @vscode/tree-sitter-wasm does not hold it. */
function copiedGrammar(grammar: string): string | undefined {
  return grammar === 'kotlin' ? fileURLToPath(packageFile(`dist/grammars/tree-sitter-${grammar}.wasm`)) : undefined;
}

/** A build goes on without a grammar whose package could not be installed. */
export function lacksGrammar(grammar: string): boolean {
  const file = copiedGrammar(grammar);
  return file !== undefined && !existsSync(file);
}

export async function parserFor(
  grammar: string,
  forParser: Tree['forParser'] = REPAIRS[grammar],
): Promise<(text: string) => Tree> {
  if (lacksGrammar(grammar))
    return () => {
      throw new Error('Lodegraph was built without its grammar. Build it again after `npm ci --ignore-scripts`.');
    };
  const require = createRequire(import.meta.url);
  const { Parser, Language } = require('@vscode/tree-sitter-wasm') as typeof TreeSitter;
  const load = async (): Promise<TreeSitter.Parser> => {
    runtime ??= Parser.init();
    await runtime;
    const file = copiedGrammar(grammar) ?? require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
    return new Parser().setLanguage(await Language.load(file));
  };
  const parser = await remembered(parsers, grammar, load);
  return (text) => {
    const known = recent.get(text);
    const tree = known?.parser === parser && known.forParser === forParser ? known : new Tree(parser, text, forParser);
    recent.set(text, tree);
    return tree;
  };
}
