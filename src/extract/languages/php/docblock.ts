import type { Node } from '../tree.ts';

/** One `@name …` of a comment. */
export interface Tag {
  /** Without `phpstan-`, `psalm-` or the like. */
  name: string;
  /** Where its name is in the file. */
  at: number;
  /** All up to the next tag, with spaces in place of the stars that open its lines. */
  text: string;
  /** Where that is. */
  start: number;
  /** Whether it is written for a checker, and so says more than a plain one beside it. */
  isForChecker: boolean;
}

/** A member that a class's docblock declares. */
export interface TaggedMember {
  kind: 'Method' | 'Property';
  name: string;
  /** Where its name is. */
  at: number;
  tag: Tag;
  /** Its type, or that of what it returns, and where that is written. */
  type: string;
  typeAt: number;
  isStatic: boolean;
}

const FRAME = /^\/\*+|\*+\/$|^[ \t]*\*(?!\/)/gm;
const TAG = /^[ \t]*@(?:(phpstan|psalm|phan)-)?(?:template-(?=extends|implements|use))?([\w\\-]+)/gm;
const MAX_LINE = 2000;
const METHOD = /(?<![\w\\$-])(?!(?:callable|Closure)\([^()]*\)[:\s|]+\S+.*\()([\p{L}_][\p{L}\p{N}_]*)(?:<[^()]*>)?\(/u;

/** The plain tags come first, so that the last of a kind is the best. */
export function tagsIn(comment: Node | undefined): Tag[] {
  if (!comment?.text.includes('@')) return [];
  const text = comment.text.replace(FRAME, (frame) => ' '.repeat(frame.length));
  const found = [...text.matchAll(TAG)];
  return found
    .map(({ 0: whole, 1: checker, 2: name = '', index }, at): Tag => {
      const end = index + whole.length;
      return {
        name,
        at: comment.start + end - name.length,
        text: text.slice(end, found[at + 1]?.index).trimEnd(),
        start: comment.start + end,
        isForChecker: checker !== undefined,
      };
    })
    .sort((a, b) => Number(a.isForChecker) - Number(b.isForChecker));
}

/** The members that `@method` and `@property` declare. */
export function taggedMembersIn(tags: readonly Tag[]): TaggedMember[] {
  return tags.flatMap((tag): TaggedMember | [] => {
    const isMethod = tag.name === 'method';
    if (!isMethod && !/^property(-read|-write)?$/.test(tag.name)) return [];
    const text = tag.text.slice(0, MAX_LINE);
    const found = isMethod ? METHOD.exec(text) : /(\$(?!this\b)[\p{L}_][\p{L}\p{N}_]*)/u.exec(text);
    if (!found) return [];
    // A `static` with no type after it is the type.
    const [modifier = ''] = /^\s*static\s+(?=\S)/.exec(text.slice(0, found.index)) ?? [];
    return {
      kind: isMethod ? 'Method' : 'Property',
      name: found[1] as string,
      at: tag.start + found.index,
      tag,
      type: text.slice(modifier.length, found.index),
      typeAt: tag.start + modifier.length,
      isStatic: modifier !== '',
    };
  });
}
