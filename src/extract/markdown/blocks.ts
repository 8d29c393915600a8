import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';

/** A paragraph, list, fence or the like that lies in no other. */
export interface Block {
  /** The offset of its first line. */
  start: number;
  heading?: { level: number; source: string };
}

const FRONT_MATTER = /^---[ \t]*\n(?:.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
/** These rules take quadratic time on some texts. Without them, their blocks are read as paragraphs. */
const SLOW_RULES = ['blockquote', 'table', 'reference'];
/** A line of such a block. Dashes under it make no heading. */
const NO_PARAGRAPH = /(?:^|\n) {0,3}(?:[>|]|\[[^\]\n]*\]:)/;

const parser = new MarkdownIt({ html: true }).disable(SLOW_RULES);
parser.block.ruler.before('code', 'record', recordBlock, { alt: ['list'] });

/** The blocks of a text with `\n` line ends, after its front matter. */
export function blocksOf(text: string): Block[] {
  const offset = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  const blocks: Block[] = [];
  const tokens: Token[] = [];
  parser.block.parse(text.slice(offset), parser, { blocks, offset }, tokens);
  markHeading(blocks, tokens);
  return blocks;
}

/** A rule that is asked at each block and list item. It takes the tokens as they come, since a file can have millions. */
function recordBlock({ env, tokens, level, bMarks }: StateBlock, line: number): boolean {
  const { blocks, offset } = env as { blocks: Block[]; offset: number };
  markHeading(blocks, tokens.splice(0));
  if (level === 0) blocks.push({ start: offset + (bMarks[line] as number) });
  return false;
}

/** Marks the last block as a heading, if these tokens of it say so. */
function markHeading(blocks: Block[], [first, inline]: Token[]): void {
  if (first?.type !== 'heading_open' || first.level > 0 || !inline) return;
  if (first.markup.startsWith('#') || !NO_PARAGRAPH.test(inline.content))
    (blocks.at(-1) as Block).heading = { level: Number(first.tag.slice(1)), source: inline.content };
}
