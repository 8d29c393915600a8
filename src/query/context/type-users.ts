import { compareText } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { byPlace, isCallable, isType, lineOf } from '../symbols.ts';
import { type Call, type Explorer, gather, groupsOf } from './explorer.ts';
import { factsOf } from './facts.ts';
import { calleeBranches, callsThrough, heirsOf } from './members.ts';
import { isImport, placeKey, plainType, type Reference, referencesTo } from './references.ts';
import type { Branch } from './tree.ts';
import { briefUserFacts, callersOf, callsOf, onePerPlace } from './users.ts';

/** A property that holds the type, or a relative of it. */
interface Holder {
  property: GraphNode;
  via?: GraphNode;
}

/**
 * Who uses a class, interface, trait or enum from outside: instantiations, heirs, properties that hold it, calls,
 * property accesses, then signatures and imports.
 */
export async function typeUsers(graph: Explorer, type: GraphNode): Promise<Branch[]> {
  const outside = async (): Promise<Reference[]> => {
    const members = await graph.declarationsIn(type);
    const inside = new Set([type, ...members].map(({ id }) => id));
    const asked = members.filter(({ detail }) => !graph.switches.direct || detail === 'constructor');
    return onePerPlace(await referencesTo(graph, [type, ...asked])).filter(({ source }) => !inside.has(source.id));
  };
  const [references, heirs, holders] = await Promise.all([outside(), heirsOf(graph, type), holdersOf(graph, type)]);

  const made = references.filter((reference) => plainType(reference) === 'instantiation');
  const named = references.filter((reference) => reference.target === type && plainType(reference) === 'type_hint');
  const taken = new Set([...made, ...named]);
  const rest = references.filter((reference) => !taken.has(reference) && !isImport(reference));
  const accesses = rest.filter(({ target }) => target.kind === 'Property');
  const makers = new Set(made.map(({ source }) => source.id));
  const [calls, mentions] = await Promise.all([
    notThroughHolders(
      graph,
      rest.filter(({ target }) => target.kind !== 'Property'),
      holders,
    ),
    mentionsOf(
      graph,
      type,
      named.filter(({ source }) => !makers.has(source.id)),
    ),
  ]);
  return [
    ...made.map((reference) => userBranch(graph, reference)),
    ...heirs,
    ...holders.map((holder) => holderBranch(graph, holder, type)),
    ...calls.map((reference) => userBranch(graph, reference)),
    ...accessGroups(graph, accesses),
    ...mentions,
    ...references.filter(isImport).map((reference) => userBranch(graph, reference)),
  ];
}

function userBranch(graph: Explorer, reference: Reference): Branch {
  return {
    subject: reference.source,
    describe: async () => briefUserFacts(graph, await withInheritedCall(graph, reference)),
    children: () => callsOf(graph, reference.source),
  };
}

/** `new Child()` may run an ancestor's constructor, and then its Call is not among the class's own. */
async function withInheritedCall(graph: Explorer, reference: Reference): Promise<Reference> {
  const { source, line, column, role, call } = reference;
  if (call || role !== 'call') return reference;
  const place = placeKey(source.file, [line, column]);
  const inside = await graph.from(source, 'contains');
  return {
    ...reference,
    call: inside.find((node) => node.kind === 'Call' && placeKey(node.file, node.range) === place),
  };
}

/** Properties of the type itself, of an interface that it implements, or of an heir if they use its methods. */
async function holdersOf(graph: Explorer, type: GraphNode): Promise<Holder[]> {
  const typedWith = async (hint: GraphNode): Promise<Holder[]> =>
    (await graph.into(hint, 'type_hint'))
      .filter(({ kind, parent }) => kind === 'Property' && parent !== type.id)
      .map((property) => ({ property, via: hint === type ? undefined : hint }));
  const ofRelatives = async (): Promise<Holder[]> => {
    if (graph.switches.direct) return [];
    if (type.kind !== 'Interface') {
      const contracts = await graph.from(type, 'implements');
      return gather(
        contracts.filter(({ file }) => file !== null),
        typedWith,
      );
    }
    const candidates = await gather(await graph.closure(type, 'in', 'extends', 'implements'), typedWith);
    return gather(candidates, async (holder) => ((await heldCalls(graph, holder, type)).length > 0 ? [holder] : []));
  };
  const found = await Promise.all([typedWith(type), ofRelatives()]);
  return groupsOf(found.flat(), ({ property }) => property.id)
    .map(([holder]) => holder)
    .sort((a, b) => Number(!!a.via) - Number(!!b.via) || byPlace(a.property, b.property));
}

/** The calls that a property's own file makes through it. For an interface, only those of its members. */
async function heldCalls(graph: Explorer, { property }: Holder, type: GraphNode): Promise<Call[]> {
  const [calls, members] = await Promise.all([callsThrough(graph, property), graph.membersOf(type)]);
  const names = new Set(members.map(({ name }) => name));
  return calls.filter(
    ({ node, callees }) =>
      node.file === property.file && (type.kind !== 'Interface' || names.has((callees[0] ?? node).name)),
  );
}

function holderBranch(graph: Explorer, holder: Holder, type: GraphNode): Branch {
  const { property, via } = holder;
  return {
    subject: property,
    describe: () => ({ ...factsOf(property), relation: 'property_type', via }),
    children: async () => {
      const [calls, owner] = await Promise.all([heldCalls(graph, holder, type), graph.parentOf(property)]);
      const below = async ({ node }: Call): Promise<Branch[]> => {
        const caller = await graph.parentOf(node);
        return caller ? callersOf(graph, caller) : [];
      };
      return calleeBranches(graph, calls, below, owner);
    },
  };
}

/** A call that a class makes on its own property is listed under that property. */
async function notThroughHolders(
  graph: Explorer,
  references: readonly Reference[],
  holders: readonly Holder[],
): Promise<Reference[]> {
  const owners = new Set(holders.map(({ property }) => property.parent));
  const properties = new Set(holders.map(({ property }) => property.id));
  return gather(references, async (reference) => {
    if (!reference.call || !owners.has(reference.source.parent)) return [reference];
    const access = await graph.producerOf((await graph.call(reference.call)).receiver);
    return access?.callees.some(({ id }) => properties.has(id)) ? [] : [reference];
  });
}

function accessGroups(graph: Explorer, accesses: readonly Reference[]): Branch[] {
  const sorted = accesses.toSorted((a, b) => compareText(a.target.name, b.target.name));
  return groupsOf(sorted, ({ target }) => target.id).map((group) => {
    const [{ target }] = group;
    const users = groupsOf(group, ({ source }) => source.id).map(([first]) => first);
    return {
      subject: target,
      files: users.map(({ source }) => source.file),
      describe: () => ({
        ...factsOf(target, null, null),
        relation: 'property_access',
        accesses: { count: group.length, users: users.length },
      }),
      children: async () =>
        users.map((reference) => ({
          subject: reference.source,
          describe: () => briefUserFacts(graph, reference),
          children: () => callsOf(graph, reference.source, 'caller'),
        })),
    };
  });
}

/** A method that returns the type is named itself. For any other mention in a class, the class is. */
async function mentionsOf(graph: Explorer, named: GraphNode, references: readonly Reference[]): Promise<Branch[]> {
  // These come from the type's own edges, as a common type has too many users to read each one's signature.
  const [hinted, heirs] = await Promise.all([
    graph.into(named, 'type_hint'),
    graph.into(named, 'extends', 'implements', 'uses_trait'),
  ]);
  const properties = hinted.filter(({ kind }) => kind === 'Property');
  const listed = new Set([...heirs, ...properties].map(({ id }) => id));
  const declared = new Set(properties.map((property) => `${property.file}:${lineOf(property)}`));
  const takers = new Set(hinted.flatMap(({ kind, parent }) => (kind === 'Argument' ? [parent] : [])));
  const givers = new Set(hinted.filter(isCallable).map(({ id }) => id));
  const mentions = await gather(
    groupsOf(references, ({ source }) => source.id),
    async ([{ source, line }]) => {
      const mayDeclare = isType(source) || source.detail === 'constructor';
      if (listed.has(source.id) || (mayDeclare && declared.has(`${source.file}:${line}`))) return [];
      const type = takers.has(source.id) ? 'parameter_type' : givers.has(source.id) ? 'return_type' : 'type_hint';
      const parent = type === 'return_type' || isType(source) ? undefined : await graph.parentOf(source);
      return [
        { user: parent && isType(parent) ? parent : source, type, line: source.kind === 'File' ? line : undefined },
      ];
    },
  );
  return groupsOf(
    mentions.sort((a, b) => byPlace(a.user, b.user)),
    ({ user }) => user.id,
  ).map((group) => {
    const { user, type, line } = group.find((mention) => mention.type !== 'type_hint') ?? group[0];
    return { subject: user, describe: () => ({ ...factsOf(user, user.file, line), relation: type }) };
  });
}
