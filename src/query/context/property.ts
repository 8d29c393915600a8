import type { GraphNode } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { isExact } from '../flow/calls.ts';
import { lineOf } from '../symbols.ts';
import { isPromotedBy } from './arguments.ts';
import { objectChain, receiverOf, textOf } from './chain.ts';
import { briefFacts, calleeFacts } from './describe.ts';
import { type Explorer, gather, groupsOf } from './explorer.ts';
import { type Facts, factsOf, placeFacts } from './facts.ts';
import { plainType, type Reference, referencesTo } from './references.ts';
import type { Branch } from './tree.ts';
import { callersOf } from './users.ts';
import { intoCallee, originsOf, passersOf, takingsOf } from './values.ts';

/** The reads and the writes of a property, grouped by the declaration that makes them, with where the value goes below. */
export async function propertyUsers(graph: Explorer, property: GraphNode): Promise<Branch[]> {
  const overridden = graph.switches.impl ? await graph.closure(property, 'out', 'overrides') : [];
  const references = (await referencesTo(graph, [property, ...overridden])).filter(
    ({ target, call }) => target === property || !isExact(call, target),
  );
  return groupsOf(references, ({ source, target, role }) => `${source.id}${target.id}${role === 'write'}`).map(
    (group) => {
      const [{ source, target }] = group;
      return {
        subject: source,
        describe: async () => ({
          ...(await accessFacts(graph, group)),
          via: target === property ? undefined : target,
        }),
        children: async () => {
          const takers = await takersOf(graph, group);
          return takers.length > 0 ? takers : callersOf(graph, source);
        },
      };
    },
  );
}

/** What fills a property: the constructor's arguments if it is promoted, and whatever else is assigned to it. */
export async function propertyOrigins(graph: Explorer, property: GraphNode): Promise<Branch[]> {
  graph.askedForUses.add(property.id);
  return (await Promise.all([declaredOrigins(graph, property), writesOf(graph, property)])).flat();
}

async function writesOf(graph: Explorer, property: GraphNode): Promise<Branch[]> {
  const [references, declared] = await Promise.all([
    referencesTo(graph, [property]),
    graph.from(property, 'assigned_from'),
  ]);
  const writes = references.filter(({ role }) => role === 'write');
  return gather(writes, async ({ source, line, call }): Promise<Branch[]> => {
    const value = call && (await graph.call(call)).passed.get(0);
    // In JavaScript an assignment can be the declaration.
    if (declared.some(({ id }) => id === value?.id)) return [];
    const describe = async (): Promise<Facts> => ({
      ...factsOf(source, source.file, line),
      relation: 'assignment',
      expression: value && (await textOf(graph, value)),
    });
    return [{ subject: call ?? source, describe, children: async () => (value ? originsOf(graph, [value]) : []) }];
  });
}

async function declaredOrigins(graph: Explorer, property: GraphNode): Promise<Branch[]> {
  const values = await graph.from(property, 'assigned_from');
  return gather(values, async (value): Promise<Branch[]> => {
    const owner = await graph.parentOf(value);
    if (!owner || owner.id === property.id) return originsOf(graph, [value]);
    if (value.position === undefined || !isPromotedBy(property, owner, value)) {
      const describe = async (): Promise<Facts> => ({
        ...factsOf(owner, owner.file, lineOf(value)),
        relation: 'assignment',
        expression: value.detail === 'result' ? undefined : await textOf(graph, value),
      });
      return [{ subject: owner, describe, children: () => originsOf(graph, [value]) }];
    }
    return (await passersOf(graph, value)).map(({ caller, call, position, text, values }) => ({
      subject: call,
      describe: () => ({
        ...factsOf(caller, caller.file, lineOf(call)),
        arguments: [{ position, text, name: value.name, fqn: value.fqn }],
      }),
      children: () => originsOf(graph, values, false),
    }));
  });
}

async function accessFacts(graph: Explorer, group: readonly [Reference, ...Reference[]]): Promise<Facts> {
  const [first] = group;
  const { source, target } = first;
  const receivers = await gather(group, async ({ call: node }) => {
    if (!node) return [];
    const call = await graph.call(node);
    const receiver = await receiverOf(graph, call);
    if (receiver.kind !== 'self') return objectChain(call, receiver) === undefined ? [] : [receiver];
    const access = rulesOf(node.file).member(receiver.chain as string, target.name, false);
    return [{ chain: `${access} (${target.fqn})`, kind: 'property' as const }];
  });
  return {
    ...factsOf(source),
    ...placeFacts(group.map(({ line }) => ({ method: source.fqn, line }))),
    relation: plainType(first),
    receiver: {
      chain: [...new Set(receivers.map(({ chain }) => chain))].join(', ') || undefined,
      kind: receivers[0]?.kind,
    },
    write: first.role === 'write',
  };
}

async function takersOf(graph: Explorer, group: readonly [Reference, ...Reference[]]): Promise<Branch[]> {
  const results = await gather(group, async ({ call }) => {
    const result = call && (await graph.call(call)).result;
    return result ? [result] : [];
  });
  return (await takingsOf(graph, results)).map((taking) => {
    const { call, whole } = taking;
    return {
      subject: call.node,
      describe: async () => ({
        ...calleeFacts(call),
        ...(await briefFacts(
          graph,
          call,
          whole.length > 0 ? new Set(whole.map(({ position }) => position as number)) : undefined,
        )),
      }),
      children: async () => (await Promise.all([intoCallee(graph, taking), callersOf(graph, group[0].source)])).flat(),
    };
  });
}
