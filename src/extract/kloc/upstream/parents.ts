import type { Range } from '../../../core/graph/model.ts';
import { type Item, type ItemFile, isOwner, targetsOf } from './items.ts';

/**
 * Gives each item one parent in its file: the one that upstream names, else the innermost declaration around it, else
 * the File. An Argument that no callable holds is a closure's, which our model has only as a Value, and gets none.
 */
export function placeItems({ root, items }: ItemFile): void {
  const owners = items.filter(isOwner);
  for (const owner of [...owners, root]) {
    for (const child of targetsOf(owner, 'contains')) {
      const fits = child.kind !== 'Argument' || owner.kind === 'Method' || owner.kind === 'Function';
      if (fits && child.path === root.path && child !== root) child.parent ??= owner;
    }
  }
  const adopt = (item: Item): Item => (item.parent ??= innermostAround(item, owners) ?? root);
  for (const call of items.filter(({ kind }) => kind === 'Call')) {
    const owner = adopt(call);
    for (const result of targetsOf(call, 'produces'))
      if (result.kind === 'Value' && result.path === root.path) result.parent = owner;
  }
  for (const item of items) if (item.kind !== 'Argument') adopt(item);
  breakCycles(root, owners);
}

/** Owners come in source order, so the last that fits is the innermost. */
function innermostAround(item: Item, owners: readonly Item[]): Item | undefined {
  const { range } = item;
  return range && owners.findLast((owner) => owner !== item && owner.span && holds(owner.span, range));
}

function holds([line, column, endLine, endColumn]: Range, at: Range): boolean {
  return (at[0] - line || at[1] - column) >= 0 && (at[0] - endLine || at[1] - endColumn) < 0;
}

function breakCycles(root: Item, owners: readonly Item[]): void {
  /** The owner from which each was first reached. */
  const reached = new Map<Item, Item>();
  for (const owner of owners) {
    let at = owner;
    for (; at !== root && !reached.has(at); at = at.parent as Item) reached.set(at, owner);
    if (reached.get(at) === owner) at.parent = root;
  }
}
