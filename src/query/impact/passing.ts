import { groupBy } from '../../core/collections.ts';
import { ownerId } from '../../core/graph/ids.ts';
import type { EdgeType, GraphNode, NodeId } from '../../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../../core/graph/reader.ts';
import { idsOf } from '../possible/subject.ts';
import { isMember } from '../symbols.ts';

/** A value that is given to a parameter, with the types that the value has. */
interface Passing {
  value: GraphNode;
  types: NodeId[];
}

/**
 * The declarations that pass a value where its type and the parameter's fit only by their members: a value of another type
 * to a parameter of one of `family`, or the reverse. They name no member, and break when one of these `names` changes.
 */
export async function passersOf(
  reader: GraphReader,
  family: readonly GraphNode[],
  names: readonly string[],
): Promise<GraphNode[]> {
  const own = new Set(idsOf(family));
  const isOwn = ({ types }: Passing): boolean => types.some((id) => own.has(id));
  const parameters = await reader.links([...own], ['type_hint'], 'in');
  // The keys of an object literal are references already.
  const into = (await givenTo(reader, parameters)).filter((each) => !isOwn(each) && each.value.detail !== 'literal');
  const from = await passedOff(reader, own, names);
  return reader.nodes([...new Set([...into.map(({ value }) => value.id), ...from].map(ownerId))]);
}

/** The calls that give a value of one of some types to a parameter of another type, which has a member of one of these names. */
async function passedOff(reader: GraphReader, own: ReadonlySet<NodeId>, names: readonly string[]): Promise<NodeId[]> {
  const follow = (from: readonly Link[], type: EdgeType, direction: Direction): Promise<Link[]> =>
    reader.links(idsOf(from.map(({ node }) => node)), [type], direction);
  const uses = await follow(await reader.links([...own], ['type_of'], 'in'), 'argument', 'in');
  const callees = await follow(uses, 'calls', 'out');
  const parameters = (await follow(callees, 'contains', 'out')).filter(({ node }) => node.kind === 'Argument');
  const hints = (await follow(parameters, 'type_hint', 'out')).filter(({ target }) => !own.has(target));
  const members = await reader.declarationsIn(idsOf(hints.map(({ node }) => node)));
  const alike = new Set(members.flatMap((each) => (isMember(each) && names.includes(each.name) ? [each.parent] : [])));
  const hinted = new Set(hints.flatMap(({ source, target }) => (alike.has(target) ? source : [])));
  const wanted = new Set(
    parameters.flatMap(({ source, node }) => (hinted.has(node.id) ? `${source} ${node.position}` : [])),
  );
  const calleesOf = groupBy(callees, ({ source }) => source);
  return uses.flatMap(({ source, position }) =>
    calleesOf.get(source)?.some(({ target }) => wanted.has(`${target} ${position}`)) ? source : [],
  );
}

/** What calls give to the parameters among the sources of some links. */
async function givenTo(reader: GraphReader, hints: readonly Link[]): Promise<Passing[]> {
  const parameters = hints.map(({ node }) => node).filter(({ kind }) => kind === 'Argument');
  const byCallee = groupBy(parameters, ({ parent }) => parent as NodeId);
  const calls = await reader.links([...byCallee.keys()], ['calls'], 'in');
  const wanted = new Set(
    calls.flatMap(({ source, target }) => byCallee.get(target)?.map(({ position }) => `${source} ${position}`) ?? []),
  );
  const operands = await reader.links(
    calls.map(({ source }) => source),
    ['argument'],
    'out',
  );
  const values = operands.filter(({ source, position }) => wanted.has(`${source} ${position}`)).map(({ node }) => node);
  const types = groupBy(await reader.links(idsOf(values), ['type_of'], 'out'), ({ source }) => source);
  return values.map((value) => ({ value, types: types.get(value.id)?.map(({ target }) => target) ?? [] }));
}
