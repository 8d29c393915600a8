import { append, distinctById, groupBy } from '../../core/collections.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { explore, reach } from '../closure.ts';
import { passersOf } from '../impact/passing.ts';
import { idsOf, type Place } from '../possible/subject.ts';
import { libraryBasesOf } from '../possible/unnamed.ts';
import { isMember, isType } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { ownPlace, type Plan } from './plan.ts';

/* One type can stand in for another by the names of its members. Such code breaks, though it does not spell the name. */

/** The code that passes a type off as another which has the member too. */
export async function passingPlaces({ finder: { reader, naming }, symbols, target }: Plan): Promise<Place[]> {
  const members = naming.followsValues ? symbols.filter(({ kind }) => kind === 'Property') : [];
  const types = (await reader.nodes(members.flatMap(({ parent }) => parent ?? []))).filter(isType);
  const passers = types.length > 0 ? await passersOf(reader, types, [target.name]) : [];
  return passers.map((user) => ({ ...ownPlace(user, 'object_passed'), target, user }));
}

/** The members of that name in other types and objects, if some code deals with both. A class is seldom given for another. */
export async function alikePlaces(
  { finder: { reader, naming }, symbols, target }: Plan,
  namesakes: readonly GraphNode[],
): Promise<Place[]> {
  const own = naming.followsValues ? symbols.filter(isMember) : [];
  const ids = new Set(idsOf(own));
  const others = namesakes.filter(
    (node) => isMember(node) && !ids.has(node.id) && node.file !== null && mayReferTo(node.file, target.file),
  );
  if (own.length === 0 || others.length === 0) return [];
  const holders = await outermostHolders(reader, [...own, ...others]);
  const ours = own.flatMap(({ id }) => holders.get(id) ?? []);
  const areClasses = ours.every(({ kind }) => kind === 'Class');
  const candidates = others.filter(({ id }) => !(areClasses && holders.get(id)?.kind === 'Class'));
  const theirs = candidates.flatMap(({ id }) => holders.get(id) ?? []);
  const usersOf = await usersNear(reader, distinctById([...ours, ...theirs]));
  const near = (ids: readonly NodeId[]): NodeId[] => [
    ...new Set([...ids, ...ids.flatMap((id) => usersOf.get(id) ?? [])]),
  ];
  const dealers = new Set(near(near(idsOf(ours))));
  const isDealtWith = (id: NodeId): boolean =>
    dealers.has(id) || usersOf.get(id)?.some((user) => dealers.has(user)) === true;
  const fitting = await fittingAmong(reader, own, candidates);
  return candidates
    .filter(({ id }) => fitting.has(id) || near([holders.get(id)?.id ?? id]).some(isDealtWith))
    .map((node) => ({ ...ownPlace(node, 'same_shape'), target }));
}

/** Those of some methods that stand beside all the other methods of an interface, and so may implement it from anywhere. */
async function fittingAmong(
  reader: GraphReader,
  members: readonly GraphNode[],
  namesakes: readonly GraphNode[],
): Promise<Set<NodeId>> {
  const parentsOf = (nodes: readonly GraphNode[]): NodeId[] => [
    ...new Set(nodes.flatMap(({ parent }) => parent ?? [])),
  ];
  const types = (await reader.nodes(parentsOf(members))).filter(({ kind }) => kind === 'Interface');
  const methods = types.length > 0 ? namesakes.filter(({ kind }) => kind === 'Method') : [];
  if (methods.length === 0) return new Set();
  const inside = groupBy(await reader.declarationsIn([...idsOf(types), ...parentsOf(methods)]), ({ parent }) => parent);
  const isRequired = ({ name, signature = '' }: GraphNode): boolean => !signature.includes(`${name}?`);
  const wanted = types.map(({ id }) => (inside.get(id) ?? []).filter(isRequired)).filter((all) => all.length > 1);
  const fits = ({ parent }: GraphNode): boolean =>
    wanted.some((all) => all.every(({ name }) => inside.get(parent)?.some((each) => each.name === name)));
  return new Set(idsOf(methods.filter(fits)));
}

/** The heirs that bring in a library's type, whose members the graph does not list. One may be served by an inherited method. */
export async function heirPlaces({ finder: { reader, naming }, symbols, target }: Plan): Promise<Place[]> {
  const methods = symbols.filter(
    ({ kind, signature = '' }) => kind === 'Method' && !/^(\w+ )*(private|static) /.test(signature),
  );
  const types = (await reader.nodes(methods.flatMap(({ parent }) => parent ?? []))).filter(
    ({ kind }) => kind === 'Class',
  );
  const heirs = reach(await explore(reader, types, ['extends'], 'in'), types);
  if (heirs.length === 0) return [];
  const bases = await libraryBasesOf(reader, distinctById([...types, ...heirs]));
  const known = new Set(types.flatMap(({ id }) => [...(bases.get(id) ?? [])]));
  const harmless = naming.markerTypes ?? rulesOf(target.file).indirection.plainBases;
  return heirs
    .filter(({ id }) => [...(bases.get(id) ?? [])].some((name) => !known.has(name) && !harmless?.test(name)))
    .map((heir) => ({ ...ownPlace(heir, 'library'), target }));
}

/** The types and objects that hold some members, their users, and the users of those. */
export async function dealersWith(reader: GraphReader, members: readonly GraphNode[]): Promise<GraphNode[]> {
  const holders = distinctById([...(await outermostHolders(reader, members)).values()]);
  const usersOf = await usersNear(reader, holders);
  return reader.nodes([...new Set([...idsOf(holders), ...[...usersOf.values()].flat()])]);
}

/** For each member, the type, constant or function that it is written in. */
async function outermostHolders(reader: GraphReader, members: readonly GraphNode[]): Promise<Map<NodeId, GraphNode>> {
  const holders = new Map(members.map((node) => [node.id, node]));
  for (let open = [...holders]; open.length > 0; open = open.filter(([, node]) => isMember(node))) {
    const found = await reader.nodes([...new Set(open.flatMap(([, { parent }]) => parent ?? []))]);
    const parents = new Map(found.map((node) => [node.id, node]));
    open = open.flatMap(([id, { parent }]) => {
      const holder = parent && parents.get(parent);
      return holder ? [[id, holder] as [NodeId, GraphNode]] : [];
    });
    for (const [id, holder] of open) holders.set(id, holder);
  }
  return holders;
}

/** The users of some declarations, and of those. A value of a type reaches code that names only the function which gives it. */
async function usersNear(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Map<NodeId, NodeId[]>> {
  const usersOf = new Map<NodeId, NodeId[]>();
  const read = async (ids: readonly NodeId[]): Promise<GraphNode[]> => {
    const uses = (await reader.links(ids, ['uses'], 'in')).filter(({ sites = [] }) =>
      sites.some(([, , role]) => !isImport(role)),
    );
    for (const { source, target } of uses) append(usersOf, target, source);
    return uses.flatMap(({ node }) => (node.kind === 'File' ? [] : node));
  };
  const asked = new Set(idsOf(nodes));
  await read(idsOf(await read([...asked])).filter((id) => !asked.has(id)));
  return usersOf;
}
