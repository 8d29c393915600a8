import { compareText, groupBy } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { outliningOf } from '../languages/all.ts';

/*
 * A partial type or member is written in several parts. Each is a node of its own file, and all references lead to the main one.
 */

export function isPart(node: GraphNode): boolean {
  return node.detail?.startsWith('partial ') === true || outliningOf(node.file)?.isPart?.(node) === true;
}

/** The same for the parts of one whole, and for nothing else. Without an index, only the name can tell. */
export function wholeOf(node: GraphNode): string {
  return isPart(node) ? (node.symbol ?? `${node.kind} ${node.fqn}`) : node.id;
}

/** The parts of each whole among some things, with the main one first. */
export function byWhole<Thing>(things: readonly Thing[], nodeOf: (thing: Thing) => GraphNode): Thing[][] {
  const groups = groupBy(things, (thing) => wholeOf(nodeOf(thing)));
  return [...groups.values()].map((parts) => parts.sort((a, b) => byRank(nodeOf(a), nodeOf(b))));
}

/** A member's main part has its code. A type's lies in the file that is named after it, or else in the first. */
function byRank(a: GraphNode, b: GraphNode): number {
  const plain = (text: string): string => text.replaceAll('_', '').toLowerCase();
  const rankOf = ({ detail, file, name }: GraphNode): number =>
    detail === 'partial declaration'
      ? 2
      : plain(`/${file}`)
            .replace(/\.\w+$/, '')
            .endsWith(plain(`/${name}`))
        ? 0
        : 1;
  return rankOf(a) - rankOf(b) || compareText(a.file ?? '', b.file ?? '') || compareText(a.id, b.id);
}
