import { countLeading } from '../../core/collections.ts';
import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';
import { languageOf, rulesOf } from '../../extract/languages/all.ts';
import type { Layout } from '../../extract/languages/layout.ts';
import { namingOf } from '../../extract/languages/namings.ts';
import { type Node, parserFor, type Tree } from '../../extract/languages/tree.ts';
import { onlyScripts, scriptsIn } from '../../extract/texts/scripts.ts';
import { componentKindOf, isBareTemplate } from '../../workspace/files/kinds.ts';
import { ownRanges } from '../impact/own-code.ts';
import { extentOf } from '../source.ts';
import { isCallable } from '../symbols.ts';

/** The nodes in which a space is part of the value. */
const VERBATIM = /^((template_)?string|string_fragment|regex|text_block|\w*(string|char|character|rune)_literal)$/;
const WORD = /[\p{L}\p{N}_$]+|\S/gu;
/** In `[,]` it makes a hole. */
const LAST_COMMA = /(?<!\[\s*),\s*[)\]}>]/y;
const LOOP = /^for_(statement|clause)$/;

interface Token {
  at: number;
  text: string;
  /** Whether it is no part of a signature that it stands in. */
  isInner?: boolean;
}

/** A file's code in a form that stays the same when only its comments, layout or quotes change. */
export class Tokens {
  private constructor(
    readonly lines: Lines,
    /** In order. Without a sound parse or a `Layout` there are none, and texts are compared as they are. */
    private readonly all?: Token[],
    private readonly bodies: Node[] = [],
  ) {}

  static async of(file: string, lines: Lines): Promise<Tokens> {
    const { layout } = rulesOf(file);
    if (!layout || isBareTemplate(file)) return new Tokens(lines);
    const scripts = componentKindOf(file) && scriptsIn(file, lines.text);
    const grammar = (await languageOf(file)?.syntax())?.grammar ?? namingOf(file)?.grammar(file, scripts ?? []);
    if (!grammar) return new Tokens(lines);
    const code = scripts ? onlyScripts(lines.text, scripts) : lines.text;
    const tree = (await parserFor(grammar))(code);
    if (tree.errorAt !== undefined) return new Tokens(lines);
    const { tokens, bodies } = tokensIn(tree, layout);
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

  /** The names and values in a stretch of code. */
  wordsIn(range: Range): string[] {
    return this.between(...this.offsetsOf(range), false).match(/[\p{L}\p{N}_$]+/gu) ?? [];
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

  private between(start: number, end: number, isWhole = true): string {
    if (!this.all) return this.lines.text.slice(start, end).replace(/\s*[\r\n]/g, '\n');
    const [from, to] = [start, end].map((edge) => countLeading(this.all as Token[], ({ at }) => at < edge));
    return this.all
      .slice(from, to)
      .map(({ text, isInner }) => (isWhole || !(isInner || text.startsWith('\0')) ? `${text} ` : ''))
      .join('');
  }
}

/** Each node's nesting is among its tokens, so that an indentation or a line break counts where it changes the meaning. */
function tokensIn({ root, text, comments }: Tree, layout: Layout): { tokens: Token[]; bodies: Node[] } {
  const [tokens, bodies]: [Token[], Node[]] = [[], []];
  let [code, end] = ['', 0];
  for (const comment of comments.filter(({ text }) => !layout.directive?.test(text))) {
    code += text.slice(end, comment.start).padEnd(comment.end - end);
    end = comment.end;
  }
  code += text.slice(end);
  const withComma = new Set<Node>();
  const isLayout = (word: string, at: number, node: Node): boolean => {
    if (word === ';') return layout.hasOptionalSemicolons === true && !isInLoopHead(node);
    if (word !== ',') return false;
    const isOnly = withComma.size < withComma.add(node).size;
    LAST_COMMA.lastIndex = at;
    return layout.hasLastCommas === true && LAST_COMMA.test(code) && !(isOnly && layout.tuples?.test(node.type));
  };
  const words = (start: number, end: number, node: Node): void => {
    for (const { 0: text, index } of code.slice(start, end).matchAll(WORD))
      if (!isLayout(text, start + index, node)) tokens.push({ at: start + index, text });
  };
  // Beside a tag, a space shows unless it has a line break.
  const prose = (start: number, end: number): void => {
    const shown = text.slice(start, end).split(/[\r\n]/);
    const lines = shown
      .map((line, at) => (at > 0 ? line.trimStart() : line))
      .map((line, at) => (at < shown.length - 1 ? line.trimEnd() : line));
    const joined = lines.filter(Boolean).join(' ').replace(/ +/g, ' ');
    if (joined) tokens.push({ at: start, text: JSON.stringify(joined) });
  };
  const visit = (node: Node): void => {
    const { type, start, end } = node;
    if (node.field === 'body') bodies.push(node);
    if (VERBATIM.test(type)) {
      const text = node.text.replaceAll('\r\n', '\n');
      tokens.push({ at: start, text: layout.hasEqualQuotes ? text.replace(/^(\w*)'([^']*)'$/, '$1"$2"') : text });
    } else if (layout.isGrouping?.(node)) node.children.forEach(visit);
    else if (!layout.isDocumentation?.(node)) {
      const tags = layout.tagsIn?.(node);
      const [children, between] = tags ? [tags, prose] : [node.children, words];
      const isNested = children.length > 0 && node !== root;
      const first = tokens.length;
      const opening = isNested ? tokens.push({ at: start, text: `\0${type}` }) : 0;
      let at = start;
      for (const child of children) {
        between(at, child.start, node);
        visit(child);
        at = child.end;
      }
      between(at, end, node);
      const inner = layout.innerPartOf?.(node);
      for (const token of inner ? tokens.slice(first) : [])
        token.isInner ||= inner && token.at >= inner[0] && token.at < inner[1];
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

/** There a semicolon says which part an expression is. */
function isInLoopHead({ type, field, parent }: Node): boolean {
  return LOOP.test(type) || (field !== 'body' && LOOP.test(parent?.type ?? ''));
}
