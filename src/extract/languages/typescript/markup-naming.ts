import { countLeading } from '../../../core/collections.ts';
import { codeInMarkup } from '../../texts/markup.ts';
import type { Script } from '../../texts/scripts.ts';
import { type NameUse, type Shorthand, withColon } from '../naming.ts';

const TAG = /<!--[\s\S]*?-->|<(\/?)([A-Za-z][\w$.:-]*)/g;
const ATTRIBUTE = /\s*([^\s=<>{}"'/]+)?(\s*=\s*)?("[^"]*"|'[^']*'|[^\s<>{}"'=/]+(?<==\s*[^\s=]+))?/dy;
/** The directives that take the variable of their own name if they have no value. */
const SAME_NAME = /^(?::|v-bind:|bind:|class:|style:)$/;
/** Those that name a function. */
const CALLING = /^(?:use|transition|in|out|animate):$/;
/** What stands before a brace that opens an object, and not an expression. */
const BEFORE_OBJECT = /(?:[([,:?]|\{\s*\{|[=\s]\{|=\s*["']|\s=|=>|\b(?:as|then|const|in|return))\s*$/;
const SURROUNDINGS = 2000;

/** The name of a tag or of an attribute, or a whole attribute in braces. */
interface Piece {
  is: 'tag' | 'attribute' | 'braces';
  start: number;
  end: number;
  hasValue?: boolean;
  /** Where the tag is named that a closing one ends. */
  opening?: number;
}

/** Tells how a name is used in the template of a component. No grammar reads those, so the graph must confirm it. */
export class Markup {
  private readonly pieces: Piece[] = [];
  private readonly code: [start: number, end: number, isPath: boolean][];

  constructor(
    private readonly file: string,
    private readonly text: string,
    scripts: readonly Script[],
  ) {
    this.code = codeInMarkup(text);
    const open = new Map<string, number>();
    for (const { 0: whole, 1: slash, 2: name, index } of text.matchAll(TAG)) {
      if (!name || scripts.some(({ start, end }) => start <= index && index < end)) continue;
      const [start, end] = [index + whole.length - name.length, index + whole.length];
      this.pieces.push({ is: 'tag', start, end, opening: slash ? open.get(name) : undefined });
      if (slash) continue;
      open.set(name, start);
      this.readAttributes(end);
    }
    this.pieces.sort((a, b) => a.start - b.start);
  }

  /** `unhyphenated` is the name, if the word is another spelling of it. That counts only in a tag or attribute. */
  useAt(start: number, end: number, unhyphenated?: string): NameUse | undefined {
    const piece = this.pieces[countLeading(this.pieces, (each) => each.start <= start) - 1];
    if (piece && end <= piece.end) {
      const [before, after] = [this.text.slice(piece.start, start), this.text.slice(end, piece.end)];
      if (/-$/.test(before) || /^-/.test(after)) return undefined;
      if (piece.is === 'tag') {
        if (piece.opening !== undefined) return { form: 'other', sameAs: piece.opening + before.length };
        return /^[a-z]\w*$/.test(this.text.slice(piece.start, piece.end))
          ? { form: 'other' }
          : { form: before ? 'member' : 'unsure', isTag: !before && !after && !this.file.endsWith('.vue') };
      }
      if (piece.is === 'attribute') return this.attributeUse(piece, before, after);
      if (/^\{\s*$/.test(before) && /^\s*\}$/.test(after) && !unhyphenated) {
        const spell: Shorthand['spell'] = (key, value) => `${key}={${value}}`;
        return { form: 'unsure', shorthand: { isPattern: false, from: piece.start, to: piece.end, spell } };
      }
    }
    return unhyphenated ? undefined : this.expressionUse(start, end);
  }

  private attributeUse({ hasValue, end }: Piece, before: string, after: string): NameUse {
    if (CALLING.test(before) || before.endsWith('[')) return { form: 'unsure' };
    if (hasValue || !SAME_NAME.test(before)) return { form: 'key' };
    const spell: Shorthand['spell'] = (key, value) =>
      this.file.endsWith('.vue') ? `${key}${after}="${value}"` : `${key}${after}={${value}}`;
    return { form: 'unsure', shorthand: { isPattern: false, to: end, spell } };
  }

  private expressionUse(start: number, end: number): NameUse {
    const [before, after] = [this.text.slice(Math.max(0, start - SURROUNDINGS), start), this.text.slice(end, end + 80)];
    const stretch = this.code[countLeading(this.code, ([from]) => from <= start) - 1];
    if (!stretch || end > stretch[1]) return { form: 'prose' };
    if (/(?<!=)['`]$/.test(before.slice(-2)) && /^['`]/.test(after)) return { form: 'string' };
    if (/(?<!\.)\.$/.test(before.slice(-2))) return { form: 'member' };
    if (!/[{,]\s*$/.test(before) || !/^\s*(?:[,}:]|=[^=>])/.test(after)) return { form: 'unsure' };
    const brace = openingIn(before);
    const lead = before.slice(Math.max(0, brace - 40), brace);
    const isMustache = !/\.(svelte|astro|mdx)$/.test(this.file) && /(?<!\{\s*)\{$/.test(lead);
    if (before[brace] !== '{' || isMustache || !BEFORE_OBJECT.test(lead)) return { form: 'unsure' };
    if (/^\s*:/.test(after)) return { form: 'key' };
    const isPattern = /(?:\b(?:as|then|const)|(?:v-for|v-slot\S*|#\S*)=["']\(?|snippet \w+\()\s*$/.test(lead);
    return { form: 'unsure', shorthand: { isPattern, spell: withColon } };
  }

  private readAttributes(from: number): void {
    const { text } = this;
    for (let at = from; ; ) {
      ATTRIBUTE.lastIndex = at;
      const { 0: whole, 2: equals, indices } = ATTRIBUTE.exec(text) as RegExpExecArray;
      const [start, end] = indices?.[1] ?? [];
      if (start !== undefined && end) this.pieces.push({ is: 'attribute', start, end, hasValue: equals !== undefined });
      at += whole.length;
      if (text[at] === '{') {
        const closing = closingOf(text, at);
        if (whole.trim() === '') this.pieces.push({ is: 'braces', start: at, end: closing });
        at = closing;
      } else if (whole.trim() === '') return;
    }
  }
}

/** Where the innermost bracket is that a text leaves open. */
function openingIn(text: string): number {
  for (let at = text.length - 1, depth = 0; at >= 0; at--) {
    if (')]}'.includes(text[at] as string)) depth++;
    else if ('([{'.includes(text[at] as string) && depth-- === 0) return at;
  }
  return -1;
}

/** The offset after the brace that closes the one at `start`. */
function closingOf(text: string, start: number): number {
  let at = start;
  for (let depth = 0; at < text.length; at++) {
    if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth === 0) break;
  }
  return at + 1;
}
