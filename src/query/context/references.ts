import { compareText } from '../../core/collections.ts';
import { type GraphNode, isImport as isImportRole, type Role, type Site } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { isCallable, isType } from '../symbols.ts';
import { type Explorer, gather } from './explorer.ts';
import { relationOf } from './spelling.ts';

/** One place where a declaration names another. */
export interface Reference {
  source: GraphNode;
  target: GraphNode;
  line: number;
  column: number;
  role: Role;
  /** The Call made there, if the index has one. */
  call?: GraphNode;
}

/** The references to these nodes, in order of place. */
export async function referencesTo(graph: Explorer, targets: readonly GraphNode[]): Promise<Reference[]> {
  for (const target of targets) graph.askedForUsers.add(target);
  const linksOf = (type: 'uses' | 'calls'): Promise<(Link & { to: GraphNode })[]> =>
    gather(targets, async (to) => (await graph.links(to, 'in', type)).map((link) => ({ ...link, to })));
  const [uses, calls] = await Promise.all([linksOf('uses'), linksOf('calls')]);
  const callAt = new Map(calls.map(({ node }) => [placeKey(node.file, node.range), node]));
  const references = uses.flatMap(({ node, to, sites = [] }) =>
    sites.map((site) => referenceAt(node, to, site, callAt.get(placeKey(node.file, site)))),
  );
  const paired = new Set(references.map(({ call }) => call?.id));
  const alone = await gather(
    calls.filter(({ node }) => !paired.has(node.id)),
    async ({ node, to }) => {
      const source = await graph.parentOf(node);
      const [line = 0, column = 0] = node.range ?? [];
      return source ? [referenceAt(source, to, [line, column, 'call'], node)] : [];
    },
  );
  return [...references, ...alone].filter((reference) => isShown(graph, reference)).sort(bySite);
}

/** The references that a declaration makes, in source order and without their Calls. */
export async function referencesFrom(graph: Explorer, source: GraphNode): Promise<Reference[]> {
  graph.askedForUses.add(source.id);
  return (await graph.links(source, 'out', 'uses'))
    .flatMap(({ node, sites = [] }) => sites.map((site) => referenceAt(source, node, site)))
    .filter((reference) => isShown(graph, reference))
    .sort(bySite);
}

/** What a reference does, as far as its Call or its role tells. */
export function plainType(reference: Reference): string {
  const { target, role, call } = reference;
  if (isImport(reference)) return 'import';
  if (call) return relationOf(call);
  if (isType(target)) return role === 'call' ? 'instantiation' : 'type_hint';
  if (target.kind === 'Property') return 'property_access';
  if (role !== 'call') return isCallable(target) || target.kind === 'File' ? 'reference' : 'constant_access';
  if (target.detail === 'constructor') return 'instantiation';
  return target.kind === 'Method' ? 'method_call' : 'function_call';
}

/** Tells what the declaration makes of a type that it names: a parent, or the type of a property, parameter or result. */
export async function declaredType(
  graph: Explorer,
  reference: Reference,
): Promise<{ type: string; property?: GraphNode }> {
  const { source, target, line } = reference;
  const plain = plainType(reference);
  if (plain !== 'type_hint') return { type: plain };
  const isHinted = async (node: GraphNode): Promise<boolean> =>
    (await graph.from(node, 'type_hint')).some(({ id }) => id === target.id);
  const pick = (nodes: GraphNode[]): Promise<GraphNode[]> =>
    gather(nodes, async (node) => ((await isHinted(node)) ? [node] : []));

  const holder = source.detail === 'constructor' ? await graph.parentOf(source) : isType(source) ? source : undefined;
  const [parents, properties, parameters, isOwn] = await Promise.all([
    isType(source) ? graph.links(source, 'out', 'extends', 'implements', 'uses_trait') : [],
    (holder ? graph.membersOf(holder) : Promise.resolve([])).then((members) =>
      pick(members.filter(({ kind, range }) => kind === 'Property' && range?.[0] === line)),
    ),
    graph.argumentsOf(source).then(pick),
    isHinted(source),
  ]);
  // Of several on one line, a type belongs to the nearest name.
  const away = ({ range }: GraphNode): number => Math.abs((range?.[1] ?? 0) - reference.column);
  const property = source.kind === 'Property' && isOwn ? source : properties.sort((a, b) => away(a) - away(b))[0];
  if (property) return { type: 'property_type', property };
  const parent = parents.find(({ node }) => node.id === target.id);
  if (parent) return { type: parent.type };
  if (parameters.length > 0) return { type: 'parameter_type' };
  return { type: isOwn && isCallable(source) ? 'return_type' : plain };
}

export function isImport({ role }: Reference): boolean {
  return isImportRole(role);
}

export function placeKey(file: string | null, place: readonly [number, number, ...unknown[]] | undefined): string {
  return `${file}:${place?.[0]}:${place?.[1]}`;
}

export function bySite(a: Reference, b: Reference): number {
  return (
    compareText(a.source.file ?? '', b.source.file ?? '') ||
    a.line - b.line ||
    a.column - b.column ||
    compareText(a.target.fqn, b.target.fqn)
  );
}

function referenceAt(source: GraphNode, target: GraphNode, [line, column, role]: Site, call?: GraphNode): Reference {
  return { source, target, line, column, role, call };
}

function isShown(graph: Explorer, reference: Reference): boolean {
  // In `Order.parse()` the member says it all, unless members are left out.
  if (reference.role === 'qualifier') return graph.switches.direct === true;
  return graph.switches.withImports === true || !isImport(reference);
}
