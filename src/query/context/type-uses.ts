import type { GraphNode } from '../../core/graph/model.ts';
import { isCallable, isMember, isType, lineOf } from '../symbols.ts';
import { bodyUses } from './body.ts';
import { type Call, type Explorer, gather, groupsOf } from './explorer.ts';
import { factsOf } from './facts.ts';
import { calleeBranches, callsThrough, descendantsOf, methodBranch, methodsOf, overridesIn } from './members.ts';
import { bySite, declaredType, isImport, type Reference, referencesFrom } from './references.ts';
import { modifiersOf } from './spelling.ts';
import type { Branch } from './tree.ts';

/** Which relation an entry shows, when there are several. `member` stands for any type not listed. */
const BY_STRENGTH = [
  'extends',
  'implements',
  'uses_trait',
  'property_type',
  'instantiation',
  'parameter_type',
  'return_type',
  'member',
  'type_hint',
  'import',
];
/** The order of the entries. Parameters and results share a place. */
const BY_LISTING = [
  'extends',
  'implements',
  'uses_trait',
  'property_type',
  'parameter_type',
  'instantiation',
  'type_hint',
  'member',
  'import',
];
const PARENTS = new Set(['extends', 'implements', 'uses_trait']);

interface Dependency {
  /** The outside type, function or constant. */
  node: GraphNode;
  type: string;
  reference: Reference;
  property?: GraphNode;
}

/** One entry for each thing outside that a type depends on, by its strongest relation. For a file, that its declarations do. */
export async function typeUses(graph: Explorer, owner: GraphNode, except?: GraphNode): Promise<Branch[]> {
  if (owner.file === null) return [];
  const [own, inherited, implementors] = await Promise.all([
    dependenciesOf(graph, owner),
    inheritedDependencies(graph, owner),
    graph.switches.impl && owner.kind === 'Interface' && !except ? graph.into(owner, 'implements') : [],
  ]);
  const known = new Set([owner.id, ...own.map(({ node }) => node.id)]);
  const dependencies = [...own, ...inherited.filter(({ node }) => !known.has(node.id))];
  const closest = groupsOf(dependencies.sort(by(BY_STRENGTH)), ({ node, type }) => `${node.id}${type === 'import'}`)
    .filter(([{ node }]) => node.id !== except?.id)
    .sort(([a], [b]) => by(BY_LISTING)(a, b));
  const branches = closest.map((group): Branch => {
    const [{ node, type, reference, property }] = group;
    return {
      subject: node,
      describe: () => ({ ...factsOf(node, owner.file, reference.line), relation: type, property }),
      children: () => below(graph, owner, group),
    };
  });
  const parents = closest.filter(([{ type }]) => PARENTS.has(type)).length;
  return branches.toSpliced(
    parents,
    0,
    ...implementors.map((node) => ({
      subject: node,
      describe: () => ({ ...factsOf(node), relation: 'implements' }),
      children: () => typeUses(graph, node, owner),
    })),
  );
}

async function dependenciesOf(graph: Explorer, owner: GraphNode): Promise<Dependency[]> {
  const [members, parents, file] = await Promise.all([
    graph.declarationsIn(owner),
    graph.links(owner, 'out', 'extends', 'implements', 'uses_trait'),
    graph.switches.withImports && isType(owner) ? graph.parentOf(owner) : undefined,
  ]);
  const inside = new Set([owner, ...members].map(({ id }) => id));
  // The code of a file or constant itself is listed call by call.
  const references = await gather(isType(owner) ? [owner, ...members] : members, (node) => referencesFrom(graph, node));
  const named = new Set(references.map(({ target }) => target.id));
  const imports = (file?.kind === 'File' ? await referencesFrom(graph, file) : []).filter(
    (reference) => isImport(reference) && named.has(reference.target.id),
  );
  const outward = [...references, ...imports].filter(({ target }) => !inside.has(target.id));
  const distinct = groupsOf(outward, ({ source, target, role, line }) =>
    isType(target) ? `${source.id}${target.id}${role}${line}` : `${target.id}${role}`,
  );
  const dependencies = await gather(distinct, async ([reference]): Promise<Dependency[]> => {
    const { target, role } = reference;
    // A library is listed by the types and functions that the code names, not by every member that it touches.
    if (target.file === null && !isType(target) && (isMember(target) || role !== 'call') && !isImport(reference))
      return [];
    if (isMember(target) && graph.switches.direct) return [];
    const [declared, holder] = await Promise.all([
      declaredType(graph, reference),
      isMember(target) ? graph.parentOf(target) : undefined,
    ]);
    return [{ node: holder ?? target, reference, ...declared }];
  });
  const declared = parents.map(({ node, type }): Dependency => {
    const [line, column] = [lineOf(owner) ?? 0, Number.MAX_SAFE_INTEGER];
    return { node, type, reference: { source: owner, target: node, line, column, role: 'type' } };
  });
  return [
    ...dependencies,
    ...declared.filter(
      ({ node }) => !dependencies.some((dependency) => dependency.node.id === node.id && PARENTS.has(dependency.type)),
    ),
  ];
}

/** An interface also offers the signatures of its parents. Their types are placed at its own name. */
async function inheritedDependencies(graph: Explorer, owner: GraphNode): Promise<Dependency[]> {
  if (owner.kind !== 'Interface' || graph.switches.direct) return [];
  const parents = (await graph.closure(owner, 'out', 'extends')).filter(({ file }) => file !== null);
  return (await gather(parents, (parent) => dependenciesOf(graph, parent)))
    .filter(({ type }) => type === 'parameter_type' || type === 'return_type')
    .map((dependency) => ({
      ...dependency,
      reference: { ...dependency.reference, source: owner, line: lineOf(owner) ?? 0 },
    }));
}

async function below(
  graph: Explorer,
  owner: GraphNode,
  group: readonly [Dependency, ...Dependency[]],
): Promise<Branch[]> {
  const [{ node, type }] = group;
  const body = (callable: GraphNode): Promise<Branch[]> => bodyUses(graph, callable);
  if (type === 'import') return [];
  if (PARENTS.has(type) && owner.kind !== 'Interface') {
    const [overrides, rest] = await Promise.all([
      overridesIn(graph, owner, body),
      type === 'implements' ? descendantsOf(graph, owner) : inheritedFrom(graph, owner, node),
    ]);
    return [...overrides, ...rest];
  }
  if (type !== 'property_type') return isCallable(node) ? body(node) : isType(node) ? typeUses(graph, node, owner) : [];
  const properties = groupsOf(
    group.flatMap(({ property }) => property ?? []),
    ({ id }) => id,
  );
  const calls = await gather(properties, ([property]) => callsThrough(graph, property));
  return calleeBranches(
    graph,
    calls.filter((call) => call.node.file === owner.file),
    ({ callees }: Call) => gather(callees.filter(isCallable), body),
  );
}

async function inheritedFrom(graph: Explorer, heir: GraphNode, parent: GraphNode): Promise<Branch[]> {
  const [own, offered] = await Promise.all([methodsOf(graph, heir), methodsOf(graph, parent)]);
  const names = new Set(own.map(({ name }) => name));
  return offered
    .filter(
      (method) => !names.has(method.name) && (parent.kind === 'Trait' || !modifiersOf(method).includes('private')),
    )
    .map((method) => methodBranch(method, 'inherited', (callable) => bodyUses(graph, callable)));
}

function rankOf(type: string, ranking: readonly string[]): number {
  const rank = ranking.indexOf(type === 'return_type' && ranking === BY_LISTING ? 'parameter_type' : type);
  return rank >= 0 ? rank : ranking.indexOf('member');
}

function by(ranking: readonly string[]): (a: Dependency, b: Dependency) => number {
  return (a, b) => rankOf(a.type, ranking) - rankOf(b.type, ranking) || bySite(a.reference, b.reference);
}
