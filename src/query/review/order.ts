import type { GraphNode, NodeId, Range } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Comparison } from '../diff.ts';
import type { Edit } from '../impact/edited.ts';
import { ownRanges } from '../impact/own-code.ts';
import { changeInPlace } from '../pairing.ts';
import { extentOf } from '../source.ts';
import { isType } from '../symbols.ts';
import type { Side, Sides } from './side.ts';

/** A declaration, or a word of the code between declarations. */
interface Step {
  text: string;
  isDeclaration: boolean;
}

/** The Files and declarations whose parts have changed places. Order decides what runs first, and what a position means. */
export async function reorderings({ from, to }: Sides, { declarations, files }: Comparison): Promise<Edit[]> {
  const pairs = [
    ...declarations.flatMap(({ previous, symbol }) =>
      previous && previous.hash !== symbol.hash ? { previous, symbol } : [],
    ),
    ...files.flatMap(({ before, after }) =>
      before && after && before.hash !== after.hash ? { previous: before, symbol: after } : [],
    ),
  ].filter(({ symbol }) => symbol.kind !== 'Interface');
  const [oldChildren, children] = await Promise.all([
    from.childrenOf(pairs.map(({ previous }) => previous)),
    to.childrenOf(pairs.map(({ symbol }) => symbol)),
  ]);
  const edits: Edit[] = [];
  for (const { previous, symbol } of pairs)
    if (isReordered(await stepsOf(from, previous, oldChildren), await stepsOf(to, symbol, children)))
      edits.push(changeInPlace('changed', symbol, previous));
  return edits;
}

function isReordered(before: readonly Step[], after: readonly Step[]): boolean {
  const [old, current] = [before, after].map((steps) => new Set(steps.map(({ text }) => text)));
  const isKept = ({ text, isDeclaration }: Step): boolean =>
    isDeclaration && old?.has(text) === true && current?.has(text) === true;
  const isWord = ({ isDeclaration }: Step): boolean => !isDeclaration;
  const differs = (counts: (step: Step) => boolean): boolean => {
    const [a, b] = [before, after].map((steps) => steps.flatMap((step) => (counts(step) ? step.text : [])).join(' '));
    return a !== b;
  };
  // Other code between the declarations is a change already.
  return differs(isKept) || (!differs(isWord) && differs((step) => isKept(step) || isWord(step)));
}

async function stepsOf(side: Side, holder: GraphNode, children: Map<NodeId | undefined, GraphNode[]>): Promise<Step[]> {
  const own = (children.get(holder.id) ?? []).filter(({ file, span }) => span && file === holder.file);
  const tokens = own.length > 0 ? await side.tokensOf(holder) : undefined;
  if (!tokens) return [];
  const { lines } = tokens;
  // The keys of an object have an order, whatever they hold.
  const layout = holder.kind === 'File' || isType(holder) ? rulesOf(holder.file).layout : undefined;
  const parts: { range: Range; node?: GraphNode }[] = [
    ...ownRanges(holder, own, lines).map((range) => ({ range })),
    ...own.map((node) => ({ range: extentOf(node, lines), node })),
  ].sort(({ range: a }, { range: b }) => a[0] - b[0] || a[1] - b[1]);
  let reached = 0;
  return parts.flatMap(({ range, node }): Step | Step[] => {
    if (!node) return tokens.wordsIn(range).map((text) => ({ text, isDeclaration: false }));
    // A field that a method assigns is part of that method's code.
    const isInner = lines.offset(range[2], range[3]) <= reached;
    reached = Math.max(reached, lines.offset(range[2], range[3]));
    if (isInner || layout?.isMovable?.(node, lines.slice(range))) return [];
    return { text: `${node.kind}:${node.name}`, isDeclaration: true };
  });
}
