import { groupBy } from '../../core/collections.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { type GraphNode, isTypeOnly } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { explore, reach } from '../closure.ts';
import { Loaders } from '../loaders.ts';
import { fieldsOfModels, isDecorated } from '../possible/unnamed.ts';
import { isCallable, isMember } from '../symbols.ts';
import { isTitled } from '../test-files.ts';
import { type AffectedNode, affected, type ImpactStep, step } from './affected.ts';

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
  const loaders = new Loaders(reader);
  const [parents, overrides, uses, decorated, ofModels] = await Promise.all([
    reader.nodes(held.map(({ symbol }) => symbol.parent as NodeId)),
    reader.links(idsOf(held), ['overrides'], 'out'),
    reader.links(idsOf(held.filter(mayInitialize)), ['uses'], 'out'),
    Promise.all(held.map(({ symbol }) => isMember(symbol) && isDecorated(loaders, symbol))),
    fieldsOfModels(
      reader,
      held.map(({ symbol }) => symbol),
    ),
  ]);
  const holders = new Map(parents.map((node) => [node.id, node]));
  const usesBy = groupBy(uses, ({ source }) => source);
  const ofLibrary = new Set(overrides.filter(({ node }) => node.file === null).map(({ source }) => source));

  const holding = held.flatMap((entry, at) => {
    const { symbol, steps } = entry;
    const holder = holders.get(symbol.parent as NodeId);
    if (!holder || holder.kind === 'Interface') return [];
    const own = usesBy.get(symbol.id) ?? [];
    const calls = own.some(({ sites }) => sites?.some(([, , role]) => role === 'call'));
    if (mayInitialize(entry) && (calls || isRunning(steps[0]))) return affected(entry, [step('runs', holder, symbol)]);
    if (holder.kind === 'File' || !isMember(symbol)) return [];
    const isHook =
      ofLibrary.has(symbol.id) ||
      ofModels.has(symbol.id) ||
      rulesOf(symbol.file).indirection.implicit?.test(symbol.name) ||
      decorated[at];
    // An object is passed around whole, and so is a class that others construct.
    const isOfClass = holder.kind === 'Class' || holder.kind === 'Trait' || holder.kind === 'Enum';
    const isHandedOut = !named.has(symbol.id) && (!isOfClass || symbol.detail === 'constructor');
    return isHook || isHandedOut ? affected(entry, [step('contains', holder, symbol)]) : [];
  });
  return [
    ...holding,
    ...(await mayConstruct(reader, held, holders)),
    ...(await usersOfModels(
      reader,
      held.filter(({ symbol, depth }) => depth === 0 && ofModels.has(symbol.id)),
    )),
    ...(await runOnLoad(reader, level)),
    ...(await declaredTogether(reader, held)),
  ];
}

/** A test runs wherever the function or File that declares it does. Its suites are passed over, as their other tests do not run it. */
export async function declarersOf(reader: GraphReader, tests: readonly AffectedNode[]): Promise<AffectedNode[]> {
  const { nodes } = new Loaders(reader);
  const around = async (node: GraphNode): Promise<GraphNode> =>
    isTitled(node) ? around((await nodes.load(node.parent as NodeId)) as GraphNode) : node;
  return Promise.all(
    tests.map(async (entry) => affected(entry, [step('declares', await around(entry.symbol), entry.symbol)])),
  );
}

function isRunning(first: ImpactStep | undefined): boolean {
  return first?.type === 'runs' || first?.type === 'declares';
}

/** A model's field is as much a part of each heir. Whoever uses one of those classes has a library read or fill it. */
async function usersOfModels(reader: GraphReader, fields: readonly AffectedNode[]): Promise<AffectedNode[]> {
  const byClass = groupBy(fields, ({ symbol }) => symbol.parent as NodeId);
  const classes = await reader.nodes([...byClass.keys()]);
  const heirs = await explore(reader, classes, ['extends'], 'in');
  const models = new Map<NodeId, [GraphNode, AffectedNode]>();
  for (const own of classes)
    for (const model of [own, ...reach(heirs, [own], ({ id }) => models.has(id))])
      models.set(model.id, [model, byClass.get(own.id)?.[0] as AffectedNode]);
  return (await reader.links([...models.keys()], ['uses'], 'in')).flatMap(({ node, target, sites }) => {
    const [model, field] = models.get(target) as [GraphNode, AffectedNode];
    const steps = [step('uses', node, model, sites), step('contains', model, field.symbol)];
    return node.kind === 'File' ? [] : affected(field, steps);
  });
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
  const runs = first ? isRunning(first) || first.sites.some(({ role }) => !isTypeOnly(role)) : isEdited === true;
  return runs && (kind === 'Const' || kind === 'Property');
}

/** A function such as Go's `init` runs when its file is loaded. */
async function runOnLoad(reader: GraphReader, level: readonly AffectedNode[]): Promise<AffectedNode[]> {
  const initializers = level.filter(
    ({ symbol }) => rulesOf(symbol.file).indirection.entryPoint?.(symbol, [], false) === 'init',
  );
  const files = await reader.nodes(initializers.map(({ symbol }) => symbol.parent as NodeId));
  return initializers.map((entry, at) => affected(entry, [step('runs', files[at] as GraphNode, entry.symbol)]));
}

/** In `low, high = bounds()`, the uses of the statement are kept with its first name, and hold for all. */
async function declaredTogether(reader: GraphReader, held: readonly AffectedNode[]): Promise<AffectedNode[]> {
  const firsts = held.filter(
    ({ symbol, steps }) => steps.length > 0 && !isCallable(symbol) && /^[^=(]*,/.test(symbol.signature ?? ''),
  );
  const siblings = await reader.declarationsIn(firsts.map(({ symbol }) => symbol.parent as NodeId));
  const statementOf = ({ parent, span }: GraphNode): string => `${parent} ${span}`;
  const byStatement = groupBy(siblings, statementOf);
  return firsts.flatMap((entry) =>
    (byStatement.get(statementOf(entry.symbol)) ?? []).flatMap((other) =>
      other.id === entry.symbol.id ? [] : affected(entry, [step('uses', other, entry.symbol)]),
    ),
  );
}
