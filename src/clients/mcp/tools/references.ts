import { groupBy } from '../../../core/collections.ts';
import { POSSIBLE_REASONS } from '../../../core/graph/mentions.ts';
import { isCall } from '../../../core/graph/model.ts';
import type { Origin } from '../../shared/origins.ts';
import type { Meta } from '../../shared/words.ts';
import { entryPointWords } from '../../shared/words.ts';
import type { List } from '../fit.ts';
import type {
  CallersFragment,
  DeclarationTreeFragment,
  PossibleFragment,
  ReferenceFragment,
  TreeEntryFragment,
  UserTreeFragment,
} from '../generated/operations.ts';
import {
  amount,
  declarationRow,
  declarationsList,
  labelOf,
  oneLine,
  originOf,
  type Row,
  useRow,
  usesList,
} from '../rows.ts';

/* The lists that `context` and `trace` share. */

/** All the ways in which something may be called. */
export function callerLists({
  items,
  total,
  indirect,
  indirectCallers: { items: through },
  passedAsValue,
  unresolved,
  possible,
}: CallersFragment): List<Row>[] {
  const list = (
    name: string,
    title: string,
    references: ReferenceFragment[],
    count: number,
    via?: boolean,
  ): List<Row> => {
    const rows = references.map((each) => ({
      ...useRow(each.symbol, each.sites, via && each.via ? `via ${labelOf(each.via)}` : undefined),
      ...originOf(each),
    }));
    const sites = references.reduce((sum, each) => sum + each.sites.length, 0);
    return usesList(name, `${title} (${amount(rows, count, sites)})`, rows, count);
  };
  const [only, ...others] = new Set(through.flatMap(({ via }) => (via ? labelOf(via) : [])));
  const isOne = only !== undefined && others.length === 0 && through.length === indirect;
  return [
    list('callers', 'Direct callers', items, total),
    list(
      'indirect',
      `May call it through ${isOne ? `${only}, which` : 'what'} it overrides`,
      through,
      indirect,
      !isOne,
    ),
    list('values', 'Use it as a value, so may call it later', passedAsValue.items, passedAsValue.total),
    list('unresolved', 'Call its name on an unknown type, so may call it', unresolved.items, unresolved.total),
    possibleList(possible),
  ];
}

export function possibleList({ items, total }: PossibleFragment): List<Row> {
  const rows = items.map((place: PossibleFragment['items'][number] & Origin) => ({
    file: place.file,
    name: POSSIBLE_REASONS[place.reason],
    lines: [place],
    ...originOf(place),
  }));
  return usesList('possible', `May use it, so check these (${total})`, rows, total);
}

/** "No callers" is said only when nothing could be one. */
export function noteOnNoCallers(
  { total, indirect, passedAsValue, unresolved, possible, entryPoints, meta }: CallersFragment,
  path?: string,
): string[] {
  const ways = entryPoints.slice(0, 5).map((each) => oneLine(`${entryPointWords(each)}.`));
  if (total > 0 || entryPoints.some(({ kind }) => kind !== 'export')) return ways;
  if (indirect + passedAsValue.total + unresolved.total + possible.total > 0)
    return [...ways, 'No direct call is known, but it may be called as follows.'];
  return [...ways, none('callers', meta, path)];
}

export function none(what: string, { complete }: Meta, path?: string): string {
  const where = path === undefined ? '' : ` in ${path}`;
  return complete ? `No ${what}${where}.` : `Found none${where}, but the gaps below may hide ${what}.`;
}

export function usersList(tree: UserTreeFragment): List<Row> {
  const rows = inTree(tree.items, 'uses', (entry, note) => ({
    ...useRow(entry.symbol, entry.sites, note),
    ...originOf(entry),
  }));
  return usesList('usages', `Used by (${amount(rows, tree.total)})`, rows, tree.total);
}

/** `relation` is what an entry does to the one above it. */
export function treeList(name: string, title: string, relation: string, tree: DeclarationTreeFragment): List<Row> {
  const rows = inTree(tree.items, relation, ({ symbol, sites }, note) => {
    const lines = [...new Set(sites.map(({ line }) => line))];
    const verb = sites.some(({ role }) => isCall(role)) ? 'called at' : 'at';
    const at = lines.length === 0 ? [] : [`${verb} ${lines.slice(0, 5).join(',')}${lines.length > 5 ? ',…' : ''}`];
    return declarationRow(symbol, [...(note ? [note] : []), ...at].join(', '));
  });
  return declarationsList(name, `${title} (${tree.total})`, rows, tree.total);
}

function inTree<Entry extends TreeEntryFragment & Origin>(
  items: Entry[],
  relation: string,
  rowOf: (entry: Entry, note?: string) => Row,
): Row[] {
  const byId = groupBy(items, ({ symbol }) => symbol.id);
  const isDeep = items.some(({ depth }) => depth > 1);
  return items.map((entry) => {
    // Two projects may have the same id.
    const above = byId.get(entry.parent ?? '')?.filter(({ depth }) => depth === entry.depth - 1) ?? [];
    const parent = (above.find(({ project }) => project === entry.project) ?? above[0])?.symbol;
    return {
      ...rowOf(entry, parent && `${relation} ${labelOf(parent)}`),
      heading: isDeep ? `depth ${entry.depth}` : undefined,
    };
  });
}
