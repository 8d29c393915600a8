import type { Page } from '../../../core/page.ts';
import type { Meta } from '../../../query/view.ts';
import { META } from '../../shared/selections.ts';
import type { List } from '../fit.ts';
import {
  amount,
  DECLARED,
  type Declared,
  declarationRow,
  declarationsList,
  labelOf,
  NAMED,
  type Named,
  type Row,
  SITES_WITH_TEXT,
  type Site,
  useRow,
  usesList,
} from '../rows.ts';

/* The selections and lists that `context` and `trace` share. */

export const ABOUT = 'symbol: $symbol, kind: $kind, path: $path, limit: $limit';
export const WITH_META = `meta { ${META} }`;

const REFERENCES = `total items { symbol { ${NAMED} } via { ${NAMED} } ${SITES_WITH_TEXT} }`;
export const CALLERS = `${REFERENCES} indirect passedAsValue { ${REFERENCES} } unresolved { ${REFERENCES} } ${WITH_META}`;
export const USERS = `total items { depth parent symbol { id ${NAMED} } ${SITES_WITH_TEXT} } ${WITH_META}`;
export const DECLARATIONS = `total items { depth parent symbol { id ${DECLARED} } sites { line role } } ${WITH_META}`;

interface Reference {
  symbol: Named;
  via: Named | null;
  sites: Site[];
}

export interface Callers extends Page<Reference> {
  indirect: number;
  passedAsValue: Page<Reference>;
  unresolved: Page<Reference>;
  meta: Meta;
}

export interface Tree extends Page<Branch> {
  meta: Meta;
}

interface Branch {
  depth: number;
  parent: string | null;
  symbol: Declared & { id: string };
  sites: Site[];
}

/** All the ways in which something may be called. It was asked for with `impl`. */
export function callerLists({ items, total, indirect, passedAsValue, unresolved }: Callers): List<Row>[] {
  const list = (name: string, title: string, references: Reference[], count: number, via?: boolean): List<Row> => {
    const rows = references.map((each) =>
      useRow(each.symbol, each.sites, via && each.via ? `via ${labelOf(each.via)}` : undefined),
    );
    const sites = references.reduce((sum, each) => sum + each.sites.length, 0);
    return usesList(name, `${title} (${amount(rows, count, sites)})`, rows, count);
  };
  const through = items.filter(({ via }) => via);
  const [only, ...others] = new Set(through.map(({ via }) => labelOf(via as Named)));
  const isOne = only !== undefined && others.length === 0 && through.length === indirect;
  return [
    list('callers', 'Direct callers', items.slice(0, total - indirect), total - indirect),
    list(
      'indirect',
      `May call it through ${isOne ? `${only}, which` : 'what'} it overrides`,
      through,
      indirect,
      !isOne,
    ),
    list('values', 'Use it as a value, so may call it later', passedAsValue.items, passedAsValue.total),
    list('unresolved', 'Call its name on an unknown type, so may call it', unresolved.items, unresolved.total),
  ];
}

/** "No callers" is said only when nothing could be one. */
export function noteOnNoCallers(
  { total, indirect, passedAsValue, unresolved, meta }: Callers,
  path?: string,
): string[] {
  if (total > indirect) return [];
  if (indirect + passedAsValue.total + unresolved.total > 0)
    return ['No direct call is known, but it may be called as follows.'];
  return [none('callers', meta, path)];
}

export function none(what: string, { complete }: Meta, path?: string): string {
  const where = path === undefined ? '' : ` in ${path}`;
  return complete ? `No ${what}${where}.` : `Found none${where}, but the gaps below may hide ${what}.`;
}

export function usersList(tree: Tree): List<Row> {
  const rows = inTree(tree, 'uses', ({ symbol, sites }, note) => useRow(symbol, sites, note));
  return usesList('usages', `Used by (${amount(rows, tree.total)})`, rows, tree.total);
}

/** `tie` is what an entry does to the one above it. */
export function treeList(name: string, title: string, tie: string, tree: Tree): List<Row> {
  const rows = inTree(tree, tie, ({ symbol, sites }, note) => {
    const lines = [...new Set(sites.map(({ line }) => line))];
    const verb = sites.some(({ role }) => role === 'call') ? 'called at' : 'at';
    const at = lines.length === 0 ? [] : [`${verb} ${lines.slice(0, 5).join(',')}${lines.length > 5 ? ',…' : ''}`];
    return declarationRow(symbol, [...(note ? [note] : []), ...at].join(', '));
  });
  return declarationsList(name, `${title} (${tree.total})`, rows, tree.total);
}

function inTree({ items }: Tree, tie: string, rowOf: (branch: Branch, note?: string) => Row): Row[] {
  const symbols = new Map(items.map(({ symbol }) => [symbol.id, symbol]));
  const isDeep = items.some(({ depth }) => depth > 1);
  return items.map((branch) => {
    const parent = symbols.get(branch.parent ?? '');
    return {
      ...rowOf(branch, parent && `${tie} ${labelOf(parent)}`),
      heading: isDeep ? `depth ${branch.depth}` : undefined,
    };
  });
}
