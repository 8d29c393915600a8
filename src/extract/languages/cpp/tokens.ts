import { DOUBLE_QUOTED, SLASH_COMMENTS } from '../indirection.ts';

export interface Token {
  kind: 'word' | 'literal' | 'mark' | 'directive';
  text: string;
  start: number;
  end: number;
}

export const CHARACTER = String.raw`'(?:[^'\\\r\n]|\\.[^'\r\n]{0,8}){1,4}'`;
export const RAW_STRING = String.raw`(?<=\b(?:u8|[uUL])?R)"(?<fence>[^\s()\\]{0,16})\([\s\S]*?(?:\)\k<fence>"|$(?![\s\S]))`;
const DIRECTIVE = String.raw`#(?<=^[ \t\f]*#)(?:[^\r\n\\/"']+|\\[ \t]*(?:\r\n?|\n)|${SLASH_COMMENTS}|${DOUBLE_QUOTED}|${CHARACTER}|[\\/"'])*`;
const LITERAL = String.raw`(?:u8R?|[uUL]R?|R)(?=["'])|${RAW_STRING}|${DOUBLE_QUOTED}|${CHARACTER}|\d(?:[\w.]|'\w)*`;
const REST = String.raw`(?<literal>${LITERAL})|(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|(?<mark>::|->|##|[^\s\\])`;
const IN_FILE = new RegExp(`${SLASH_COMMENTS}|(?<directive>${DIRECTIVE})|${REST}`, 'gmu');
const IN_DIRECTIVE = new RegExp(`${SLASH_COMMENTS}|${REST}`, 'gmu');

/** The tokens of a file, without its comments. Each directive is one. */
export function tokensIn(text: string): Token[] {
  return split(text, IN_FILE, 0);
}

/** A directive's own word, such as `define`, and the tokens after that. */
export function partsOfDirective({ text, start }: Token): { command: string; operands: Token[] } {
  const [, command, ...operands] = split(text, IN_DIRECTIVE, start);
  return { command: command?.text ?? '', operands };
}

/** A macro's parameters and its body, from the operands of its `#define`. */
export function macroOf([name, ...rest]: readonly Token[]): { parameters: Set<string>; body: Token[] } {
  const end = rest[0]?.text === '(' && rest[0].start === name?.end ? rest.findIndex(({ text }) => text === ')') : -1;
  const parameters = new Set(['__VA_ARGS__', ...rest.slice(0, end + 1).map(({ text }) => text)]);
  return { parameters, body: rest.slice(end + 1) };
}

/** By custom, a macro's name is in capitals, and a compiler's own words start with two underscores. */
export function isLikeMacro(word: string): boolean {
  return /^(?:_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w+_)$/.test(word);
}

function split(text: string, pattern: RegExp, shift: number): Token[] {
  const tokens: Token[] = [];
  for (const { 0: whole, index, groups = {} } of text.matchAll(pattern)) {
    const { word, mark, literal, directive } = groups;
    const kind = word ? 'word' : mark ? 'mark' : literal ? 'literal' : directive ? 'directive' : undefined;
    if (kind) tokens.push({ kind, text: whole, start: shift + index, end: shift + index + whole.length });
  }
  return tokens;
}
