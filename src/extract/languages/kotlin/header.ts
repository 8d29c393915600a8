import { isName, type Token, tokensIn } from './tokens.ts';

/** What stands before a file's first declaration. */
export interface Header {
  package: string;
  imports: { path: Token[]; isWildcard: boolean; alias?: string }[];
  /** The offsets of the package's name and the imports. */
  start: number;
  end: number;
}

export const DECLARES = /^(class|interface|object|fun|va[lr]|typealias)$/;

export function headerOf(text: string): Header {
  const tokens: Token[] = [];
  for (const token of tokensIn(text)) {
    if (token.kind === 'word' && DECLARES.test(token.text) && !/^(::|\.)$/.test(tokens.at(-1)?.text ?? '')) break;
    tokens.push(token);
  }
  const header: Header = { package: '', imports: [], start: 0, end: 0 };
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text: keyword, start } = tokens[at] as Token;
    if (kind !== 'word' || !/^(package|import)$/.test(keyword) || !isName(tokens[at + 1])) continue;
    const path = [tokens[++at] as Token];
    for (; tokens[at + 1]?.text === '.' && isName(tokens[at + 2]); at += 2) path.push(tokens[at + 2] as Token);
    const isWildcard = tokens[at + 1]?.text === '.';
    const alias = tokens[at + 1]?.text === 'as' ? tokens[at + 2]?.text : undefined;
    if (isWildcard || alias) at += 2;
    if (keyword === 'package') header.package = dotted(path);
    else header.imports.push({ path, isWildcard, alias });
    if (header.end === 0) header.start = start;
    header.end = tokens[at]?.end ?? text.length;
  }
  return header;
}

export function dotted(path: readonly Token[]): string {
  return path.map(({ text }) => text).join('.');
}
