import { countLeading } from '../../core/collections.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';
import { languageOf } from '../../extract/languages/all.ts';
import { type Node, parserFor, type Tree } from '../../extract/languages/tree.ts';
import { scriptsIn } from '../../extract/languages/typescript/sketch.ts';
import { sketchRulesOf } from '../../extract/sketch/sketch.ts';
import { ownRanges } from '../impact/own-code.ts';
import { extentOf } from '../source.ts';
import { isCallable } from '../symbols.ts';

const COMPONENT = /\.(vue|svelte|astro)$/;
/** The nodes in which a space is part of the value. */
const VERBATIM = /^((template_)?string|string_fragment|regex|text_block|\w*(string|char|character|rune)_literal)$/;
/** The comments that a compiler obeys. */
const DIRECTIVE = /^\/\/(go:|export )/;
/** The tree says where a statement or a list ends, so a semicolon and a last comma are layout. */
const WORD = /[\p{L}\p{N}_$]+|,(?!\s*[)\]}>])|[^\s,;]/gu;

interface Token {
  at: number;
  text: string;
}

/** A file's code in a form that stays the same when only its comments, layout or quotes change. */
export class Tokens {
  private constructor(
    readonly lines: Lines,
    /** In order. Without a sound parse there are none, and texts are compared as they are. */
    private readonly all?: Token[],
    private readonly bodies: Node[] = [],
  ) {}

  static async of(file: string, lines: Lines): Promise<Tokens> {
    if (!sketchRulesOf(file)) return new Tokens(lines);
    const grammar =
      (await languageOf(file)?.syntax())?.grammar ?? (/\.([cm]?js|[jt]sx)$/.test(file) ? 'tsx' : 'typescript');
    const code = COMPONENT.test(file) ? scriptsIn(lines.text) : lines.text;
    const tree = (await parserFor(grammar))(code);
    if (tree.errorAt !== undefined) return new Tokens(lines);
    const { tokens, bodies } = tokensIn(tree, languageOf(file) !== undefined);
    const markup = [...(code === lines.text ? [] : lines.text.matchAll(/\S+/g))]
      .filter(({ index }) => code[index] === ' ')
      .map(({ 0: text, index }) => ({ at: index, text }));
    return new Tokens(
      lines,
      [...tokens, ...markup].sort((a, b) => a.at - b.at),
      bodies,
    );
  }

  /** The code of a File or declaration, without that of these declarations in it. */
  codeOf(node: GraphNode, children: readonly GraphNode[]): string {
    return ownRanges(node, children, this.lines)
      .map((range) => this.between(...this.offsetsOf(range)))
      .join('');
  }

  /** Its whole signature, of which the graph keeps only the start if it is long, with the overloads before it. */
  headOf(node: GraphNode): string {
    const { signature = '', name } = node;
    const [first, last] = this.offsetsOf(extentOf(node, this.lines));
    const text = this.lines.text.slice(first, last);
    const stored = signature.replace(/ ?…$/, '');
    const found = new RegExp(
      stored
        .replace(/[^\p{L}\p{N}_ ]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`)
        .replaceAll(' ', '\\s+'),
      'u',
    ).exec(text);
    if (!found || !this.all) return signature.replace(/\s/g, '');
    const [start, end] = [first + found.index, first + found.index + found[0].length];
    const hasOverloads =
      isCallable(node) && [`${name}(`, `${name}<`].some((each) => text.slice(0, found.index).includes(each));
    const body =
      stored === signature
        ? end
        : (this.bodies.find((each) => each.start >= end && (each.parent as Node).start < end)?.start ?? last);
    return this.between(hasOverloads ? first : start, Math.min(body, last), false);
  }

  private offsetsOf([line, column, endLine, endColumn]: Range): [start: number, end: number] {
    return [this.lines.offset(line, column), this.lines.offset(endLine, endColumn)];
  }

  private between(start: number, end: number, withNesting = true): string {
    if (!this.all) return this.lines.text.slice(start, end).replace(/\s*[\r\n]/g, '\n');
    const [from, to] = [start, end].map((edge) => countLeading(this.all as Token[], ({ at }) => at < edge));
    return this.all
      .slice(from, to)
      .map(({ text }) => (withNesting || !text.startsWith('\0') ? `${text} ` : ''))
      .join('');
  }
}

/** Each node's nesting is among its tokens, so that an indentation or a line break counts where it changes the meaning. */
function tokensIn({ root, text, comments }: Tree, hasDocStrings: boolean): { tokens: Token[]; bodies: Node[] } {
  const [tokens, bodies]: [Token[], Node[]] = [[], []];
  let [code, end] = ['', 0];
  for (const comment of comments.filter(({ text }) => !DIRECTIVE.test(text))) {
    code += text.slice(end, comment.start).padEnd(comment.end - end);
    end = comment.end;
  }
  code += text.slice(end);
  const words = (start: number, end: number): void => {
    for (const { 0: text, index } of code.slice(start, end).matchAll(WORD)) tokens.push({ at: start + index, text });
  };
  const visit = (node: Node): void => {
    const { type, children, start, end } = node;
    if (node.field === 'body') bodies.push(node);
    if (VERBATIM.test(type) || type === 'jsx_text') {
      const text = type === 'jsx_text' ? node.text.replace(/\s+/g, ' ').trim() : node.text.replaceAll('\r\n', '\n');
      if (text) tokens.push({ at: start, text: text.replace(/^(\w*)'(.*)'$/s, '$1"$2"') });
    } else if (type === 'parenthesized_expression') children.forEach(visit);
    else if (
      !(hasDocStrings && type === 'expression_statement' && children.length === 1 && children[0]?.type === 'string')
    ) {
      const isNested = children.length > 0 && node !== root;
      const opening = isNested ? tokens.push({ at: start, text: `\0${type}` }) : 0;
      let at = start;
      for (const child of children) {
        words(at, child.start);
        visit(child);
        at = child.end;
      }
      words(at, end);
      if (isNested && tokens.length === opening) tokens.pop();
      else if (isNested) {
        (tokens[opening - 1] as Token).at = (tokens[opening] as Token).at;
        tokens.push({ at: (tokens.at(-1) as Token).at, text: '\0' });
      }
    }
  };
  visit(root);
  return { tokens, bodies };
}
