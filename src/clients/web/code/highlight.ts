import type { RootContent } from 'hast';
import { refractor } from 'refractor/core';
import cpp from 'refractor/cpp';
import csharp from 'refractor/csharp';
import go from 'refractor/go';
import java from 'refractor/java';
import kotlin from 'refractor/kotlin';
import markdown from 'refractor/markdown';
import php from 'refractor/php';
import python from 'refractor/python';
import ruby from 'refractor/ruby';
import rust from 'refractor/rust';
import tsx from 'refractor/tsx';
import { countLeading, remembered } from '../../../core/collections.ts';

for (const grammar of [cpp, csharp, go, java, kotlin, markdown, php, python, ruby, rust, tsx])
  refractor.register(grammar);

const LANGUAGES: [RegExp, string][] = [
  [/\.[cm]?ts$/, 'typescript'],
  [/\.(tsx|jsx|[cm]?js)$/, 'tsx'],
  [/\.pyi?$/, 'python'],
  [/\.go$/, 'go'],
  [/\.java$/, 'java'],
  [/\.kts?$/, 'kotlin'],
  [/\.rs$/, 'rust'],
  [/\.php$/, 'php'],
  [/\.cs$/, 'csharp'],
  [/\.([ch](pp|xx|\+\+)?|cc|hh|cuh?|inl|[it]pp|tcc)$/, 'cpp'],
  [/\.(rb|rake|ru|gemspec|jbuilder)$/, 'ruby'],
  [/\.mdx?$/, 'markdown'],
];
const BLOCK_LINES = 400;
/** Beyond this many characters, a block would hold the page up, and is left plain. */
const MAX_BLOCK = 200_000;

export interface Token {
  text: string;
  /** The grammar's name for it. Empty for plain text. */
  type: string;
}

export function linesOf(text: string): string[] {
  return text.replace(/(\r\n?|\n)$/, '').split(/\r\n?|\n/);
}

/**
 * Gives the tokens of a line, by its index. A long text is read a block at a time, as it is scrolled to. A block starts
 * at an unindented line after a blank one, which is seldom inside a comment or a string.
 */
export function highlighter(lines: string[], file: string): (index: number) => Token[] {
  const language = LANGUAGES.find(([pattern]) => pattern.test(file))?.[1];
  const starts = [0];
  for (let at = BLOCK_LINES; at < lines.length; at++) {
    if (lines[at - 1] !== '' || !/^\S/.test(lines[at] ?? '')) continue;
    starts.push(at);
    at += BLOCK_LINES;
  }
  const blocks = new Map<number, Token[][]>();
  return (index) => {
    const next = countLeading(starts, (start) => start <= index);
    const start = starts[next - 1] ?? 0;
    return remembered(blocks, start, () => tokenise(lines.slice(start, starts[next]), language))[index - start] ?? [];
  };
}

function tokenise(lines: string[], language: string | undefined): Token[][] {
  const text = lines.join('\n');
  if (!language || text.length > MAX_BLOCK) return lines.map((line) => [{ text: line, type: '' }]);
  const result: Token[][] = [[]];
  function visit(node: RootContent, type: string): void {
    if (node.type === 'element') {
      const [, own = type] = node.properties.className as string[];
      for (const child of node.children) visit(child, own);
    } else if (node.type === 'text') {
      for (const [at, piece] of node.value.split('\n').entries()) {
        if (at > 0) result.push([]);
        if (piece) result.at(-1)?.push({ text: piece, type });
      }
    }
  }
  for (const node of refractor.highlight(text, language).children) visit(node, '');
  return result;
}
