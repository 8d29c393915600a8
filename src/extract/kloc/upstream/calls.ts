import { append, groupBy } from '../../../core/collections.ts';
import * as field from '../own/fields.ts';
import { type Item, type ItemEdge, type ItemFile, type Place, targetsOf } from './items.ts';

/** What stands between the start of a constructor's Call and the name of its class. */
const NEW = 'new ';

/**
 * Upstream has a Call at the start of its expression, and one `uses` a pair, at the first name. This moves a Call to
 * the name where that is known, and gives its owner a mention wherever it is, so that the two pair by position.
 */
export function placeCalls({ items }: ItemFile): void {
  const placed = items.filter(({ kind, range }) => kind === 'Call' && range);
  for (const [owner, calls] of groupBy(placed, ({ parent }) => parent)) {
    if (!owner) continue;
    const names = namesOf(owner, calls);
    owner.mentions = calls.flatMap((call) => settle(call, names.get(call) ?? []));
  }
}

export function placeOf({ row }: ItemEdge): Place | undefined {
  if (!field.isGiven(row.location)) return undefined;
  const { line, col } = field.row(row.location, "a use's location");
  return [field.count(line, "a location's line") + 1, field.count(col ?? 0, "a location's col") + 1];
}

/** Gives each of the owner's `uses` to the last Call of its target that starts before it. */
function namesOf(owner: Item, calls: readonly Item[]): Map<Item, ItemEdge[]> {
  const byCallee = new Map<Item, Item[]>();
  for (const call of calls) for (const callee of targetsOf(call, 'calls')) append(byCallee, callee, call);
  const names = new Map<Item, ItemEdge[]>();
  for (const edge of owner.edges) {
    const place = edge.type === 'uses' ? placeOf(edge) : undefined;
    const call = place && byCallee.get(edge.target)?.findLast((other) => order(startOf(other), place) <= 0);
    if (call) append(names, call, edge);
  }
  return names;
}

function settle(call: Item, names: readonly ItemEdge[]): NonNullable<Item['mentions']> {
  const start = startOf(call);
  const callees = [...new Set(targetsOf(call, 'calls'))];
  const isNew = call.detail === 'constructor';
  const nameOf = (callee: Item | undefined): Place | undefined => {
    const edge = names.find(({ target }) => target === callee);
    return edge && placeOf(edge);
  };
  // Of the links of a chain that became one Call, it keeps the one that it is named after. The rest are references.
  const own = callees.find(({ name }) => bare(name) === bare(call.name)) ?? callees[0];
  call.edges = call.edges.filter(({ type, target }) => type !== 'calls' || target === own);
  const at: Place = isNew ? [start[0], start[1] + NEW.length] : (nameOf(own) ?? start);
  if (order(at, start) !== 0) {
    const named = isNew && own?.kind === 'Method' ? own.parent : own;
    call.range = [...at, at[0], at[1] + (named?.name.length ?? 0)];
    call.span = [...start, call.range[2], call.range[3]];
  }
  const mentions = callees.map((target) => ({ target, place: target === own ? at : (nameOf(target) ?? start) }));
  // `new` names the class and runs its constructor.
  return isNew && own?.kind === 'Method' && own.parent ? [...mentions, { target: own.parent, place: at }] : mentions;
}

function startOf({ range }: Item): Place {
  return [range?.[0] ?? 0, range?.[1] ?? 0];
}

function order(a: Place, b: Place): number {
  return a[0] - b[0] || a[1] - b[1];
}

function bare(name: string): string {
  return name.replace(/^\$|\(\)$/g, '');
}
