import { groupBy } from '../../core/collections.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { type GraphNode, isTypeOnly } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { isMember } from '../symbols.ts';
import { type AffectedNode, affected, step } from './affected.ts';

/** The members that a language or its runtime calls with no name written. */
const IMPLICIT = /^(\[.*\]|__(?!init__)\w+|toString|toJSON|valueOf|then)$/;

/**
 * The classes, objects and Files that a change reaches through what they hold, though no reference says so.
 * `named` are the symbols that something refers to.
 */
export async function holdersOf(
  reader: GraphReader,
  level: readonly AffectedNode[],
  named: ReadonlySet<NodeId>,
): Promise<AffectedNode[]> {
  const held = level.filter(({ symbol }) => symbol.parent && (isMember(symbol) || symbol.kind === 'Const'));
  const idsOf = (entries: AffectedNode[]): NodeId[] => entries.map(({ symbol }) => symbol.id);
  const [parents, overrides, uses] = await Promise.all([
    reader.nodes(held.map(({ symbol }) => symbol.parent as NodeId)),
    reader.links(idsOf(held), ['overrides'], 'out'),
    reader.links(idsOf(held.filter((entry) => mayInitialize(entry) || mayBeDecorated(entry.symbol))), ['uses'], 'out'),
  ]);
  const holders = new Map(parents.map((node) => [node.id, node]));
  const usesBy = groupBy(uses, ({ source }) => source);
  const ofLibrary = new Set(overrides.filter(({ node }) => node.file === null).map(({ source }) => source));

  const holding = held.flatMap((entry) => {
    const { symbol, steps } = entry;
    const holder = holders.get(symbol.parent as NodeId);
    if (!holder || holder.kind === 'Interface') return [];
    const own = usesBy.get(symbol.id) ?? [];
    const calls = own.some(({ sites }) => sites?.some(([, , role]) => role === 'call'));
    if (mayInitialize(entry) && (calls || steps[0]?.type === 'runs'))
      return affected(entry, [step('runs', holder, symbol)]);
    if (holder.kind === 'File' || !isMember(symbol)) return [];
    const isHook =
      ofLibrary.has(symbol.id) || IMPLICIT.test(symbol.name) || own.some((use) => isDecorator(use, symbol));
    // An object is passed around whole, and so is a class that others construct.
    const isOfClass = holder.kind === 'Class' || holder.kind === 'Trait' || holder.kind === 'Enum';
    const isHandedOut = !named.has(symbol.id) && (!isOfClass || symbol.detail === 'constructor');
    return isHook || isHandedOut ? affected(entry, [step('contains', holder, symbol)]) : [];
  });
  return [...holding, ...(await mayConstruct(reader, held, holders))];
}

/** Whoever takes a class as a value may construct it under another name. */
async function mayConstruct(
  reader: GraphReader,
  held: readonly AffectedNode[],
  holders: Map<NodeId, GraphNode>,
): Promise<AffectedNode[]> {
  const constructors = groupBy(
    held.filter(({ symbol }) => symbol.detail === 'constructor'),
    ({ symbol }) => symbol.parent as NodeId,
  );
  return (await reader.links([...constructors.keys()], ['uses'], 'in')).flatMap(({ node, target, sites = [] }) => {
    const reads = sites.filter(([, , role]) => role === 'read');
    const type = holders.get(target) as GraphNode;
    return (reads.length > 0 ? (constructors.get(target) ?? []) : []).map((entry) =>
      affected(entry, [step('uses', node, type, reads), step('contains', type, entry.symbol)]),
    );
  });
}

/** Whether the change may lie in an initializer, which runs when its file is loaded or its class is constructed. */
function mayInitialize({ symbol: { kind }, steps: [first], isEdited }: AffectedNode): boolean {
  const runs = first ? first.type === 'runs' || first.sites.some(({ role }) => !isTypeOnly(role)) : isEdited === true;
  return runs && (kind === 'Const' || kind === 'Property');
}

/** Whether more stands before its name than its signature has. */
function mayBeDecorated({ range, span, signature, name }: GraphNode): boolean {
  return !!range && !!span && (range[0] > span[0] || range[1] - span[1] > (signature?.indexOf(name) ?? 0));
}

/** Nothing else is called before a member's name. */
function isDecorator({ node, sites: [site] = [] }: Link, { range, file }: GraphNode): boolean {
  if (rulesOf(file).inertDecorators?.test(node.fqn)) return false;
  return site?.[2] === 'call' && !!range && (site[0] - range[0] || site[1] - range[1]) < 0;
}
