import { countLeading } from '../../core/collections.ts';
import type { Tree } from '../languages/tree.ts';

/** The comments on the lines just above an offset, without their marks. */
export function commentsAbove({ comments, text }: Tree, offset: number): string {
  let at = countLeading(comments, ({ start }) => start < offset);
  const found: string[] = [];
  for (let next = offset, comment = comments[--at]; comment; next = comment.start, comment = comments[--at]) {
    const own = comment.text.trimEnd();
    if (!/^[ \t]*(\r?\n[ \t]*)?$/.test(text.slice(comment.start + own.length, next))) break;
    let before = comment.start - 1;
    while (text[before] === ' ' || text[before] === '\t') before--;
    if (before >= 0 && text[before] !== '\n') break;
    found.push(own.replace(/^\/\/[/!]? ?|^\/\*+|\*\/$/g, '').replace(/^[ \t]*\* ?/gm, ''));
  }
  return found.reverse().join('\n').replace(/\r\n?/g, '\n');
}
