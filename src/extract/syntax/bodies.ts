import type { Language } from '../languages/language.ts';
import { entryFor, type Syntax } from '../languages/syntax.ts';
import { parserFor, type Tree } from '../languages/tree.ts';
import { isCallable } from '../scip/kinds.ts';
import { withoutMark } from '../text.ts';

/** Whether each pair of texts differs only inside the bodies of functions and methods. */
export async function differInBodies(language: Language, pairs: readonly [string, string][]): Promise<boolean> {
  const syntax = await language.syntax();
  const parse = await parserFor(syntax.grammar);
  const frameOf = (text: string): string => withoutBodies(parse(withoutMark(text)), syntax);
  return pairs.every(([before, after]) => frameOf(before) === frameOf(after));
}

function withoutBodies({ root, text }: Tree, { declarations }: Syntax): string {
  let [frame, end] = ['', 0];
  root.each((node) => {
    if (node.start < end) return false;
    const { body } = [entryFor(declarations, node) ?? []].flat().find(({ kind }) => isCallable(kind)) ?? {};
    if (body) {
      // Where indentation makes a block, a comment may stand between it and its head.
      frame += `${text.slice(end, body.start).trimEnd()}\0`;
      end = body.end;
    }
    return !body;
  });
  return frame + text.slice(end);
}
