import { groupBy } from '../../core/collections.ts';
import { ownerId } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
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

  const others = new Set((await reader.named(names)).flatMap((each) => (isMember(each) && each.parent) || []));
  const values = await reader.links([...own], ['type_of'], 'in');
  const uses = await reader.links(idsOf(values.map(({ node }) => node)), ['argument'], 'in');
  const callees = await reader.links(
    uses.map(({ source }) => source),
    ['calls'],
    'out',
  );
  const theirs = await reader.links(
    [...others].filter((id) => !own.has(id)),
    ['type_hint'],
    'in',
  );
  const called = new Set(callees.map(({ target }) => target));
  const from = (
    await givenTo(
      reader,
      theirs.filter(({ node }) => node.parent && called.has(node.parent)),
    )
  ).filter(isOwn);
  return reader.nodes([...new Set([...into, ...from].map(({ value }) => ownerId(value.id)))]);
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
