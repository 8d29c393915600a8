import { isLikeMacro, type Token } from './tokens.ts';

/** A part of a declaration's head: a mark, or a name with its qualifiers, and the parentheses after it. */
export interface Item {
  /** The mark, or the last word of the name. */
  text: string;
  isWord: boolean;
  isMacro: boolean;
  /** The words of the name. */
  path: string[];
  start: number;
  end: number;
  groups: Group[];
}

/** The tokens between two brackets, by their places in the list. */
export interface Group {
  open: number;
  close: number;
}

const OPENING: Record<string, string> = { ')': '(', ']': '[', '}': '{' };
const ENDS_HEAD = new Set([';', '{', '}', '=']);
const MAX_TYPE_ARGUMENTS = 300;

/** Reads the heads of declarations from a file's tokens. */
export class Heads {
  private readonly closers = new Map<number, number>();

  constructor(readonly tokens: readonly Token[]) {
    const open: Record<string, number[]> = { '(': [], '[': [], '{': [] };
    for (const [at, { kind, text }] of tokens.entries()) {
      if (kind !== 'mark') continue;
      const opening = open[OPENING[text] ?? '']?.pop();
      if (opening === undefined) open[text]?.push(at);
      else this.closers.set(opening, at);
    }
  }

  text(at: number): string {
    return this.tokens[at]?.text ?? '';
  }

  /** The place after a token, or after all that it opens. */
  after(at: number): number {
    return (this.closers.get(at) ?? at) + 1;
  }

  /** The items from a place on, and the place of the token that ends them. */
  from(first: number): { items: Item[]; end: number } {
    const items: Item[] = [];
    let at = first;
    while (at < this.tokens.length && !ENDS_HEAD.has(this.text(at))) {
      const token = this.tokens[at] as Token;
      if (token.text === ':' && /^(public|private|protected|signals|slots|Q_S[A-Z]+)$/.test(this.text(at - 1))) break;
      // An attribute, which the grammar reads.
      if (token.text === '[' && this.text(at + 1) === '[') {
        at = this.after(at);
        continue;
      }
      const isWord = token.kind === 'word' || token.text === '~';
      const path: string[] = [];
      if (isWord) at = this.afterName(at, path);
      else if (token.text !== '(' || !this.closers.has(at)) at = this.after(at);
      const groups: Group[] = [];
      for (; (isWord || token.text === '(') && this.text(at) === '(' && this.closers.has(at); at = this.after(at))
        groups.push({ open: at, close: this.after(at) - 1 });
      const text = path.at(-1) ?? token.text;
      const isMacro = path.length === 1 && isLikeMacro(text);
      items.push({ text, isWord, isMacro, path, start: token.start, end: (this.tokens[at - 1] as Token).end, groups });
    }
    return { items, end: at };
  }

  private afterName(first: number, path: string[]): number {
    for (let at = first; ; at++) {
      const tilde = this.text(at) === '~' ? this.text(at++) : '';
      if (this.tokens[at]?.kind !== 'word') return at;
      path.push(tilde + this.text(at++));
      if (path.at(-1) === 'operator') return this.afterOperator(at);
      if (this.text(at) === '<') at = this.afterTypeArguments(at);
      const isApart = isLikeMacro(this.text(at - 1)) && this.tokens[at]?.start !== this.tokens[at - 1]?.end;
      if (this.text(at) !== '::' || isApart) return at;
    }
  }

  private afterOperator(first: number): number {
    let at = this.text(first) === '(' ? this.after(first) : first;
    while (at < this.tokens.length && !/^[(;{]$/.test(this.text(at))) at++;
    return at;
  }

  private afterTypeArguments(first: number): number {
    let depth = 0;
    for (let at = first, left = MAX_TYPE_ARGUMENTS; left > 0 && !/^[;}]?$/.test(this.text(at)); left--) {
      depth += Number(this.text(at) === '<') - Number(this.text(at) === '>');
      at = this.after(at);
      if (depth === 0) return at;
    }
    return first;
  }
}
