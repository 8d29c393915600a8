import type { GraphNode } from '../../core/graph/model.ts';
import { passesOn } from '../flow/calls.ts';
import { byPlace, lineOf } from '../symbols.ts';
import { briefFacts, calleeFacts } from './describe.ts';
import { type Call, type Explorer, gather, groupsOf } from './explorer.ts';
import { factsOf, placeFacts } from './facts.ts';
import type { Branch } from './tree.ts';

/** The calls made on a property, in order of place. */
export async function callsThrough(graph: Explorer, property: GraphNode): Promise<Call[]> {
  const nodes = await gather(await graph.into(property, 'calls'), async (access) => {
    const { result } = await graph.call(access);
    return result ? graph.into(result, 'receiver') : [];
  });
  return Promise.all(
    nodes
      .filter((node) => !passesOn(node))
      .sort(byPlace)
      .map((node) => graph.call(node)),
  );
}

/** One entry for each callee among the calls of one file. */
export function calleeBranches(
  graph: Explorer,
  calls: readonly Call[],
  below: (call: Call) => Promise<Branch[]>,
  holder?: GraphNode,
): Branch[] {
  return groupsOf(calls, ({ node, callees }) => `${node.file} ${callees[0]?.id ?? node.name}`).map((group) => {
    const [first] = group;
    return {
      subject: first.node,
      describe: async () => {
        const [facts, sites] = await Promise.all([
          briefFacts(graph, first),
          Promise.all(
            group.map(async ({ node }) => ({
              method: (await graph.parentOf(node))?.name ?? '',
              line: lineOf(node) ?? 0,
            })),
          ),
        ]);
        const target = first.callees[0] ?? first.node;
        return { ...calleeFacts(first), ...placeFacts(sites), ...facts, target, crossedFrom: holder };
      },
      children: async () => groupsOf(await gather(group, below), ({ subject }) => subject.id).map(([branch]) => branch),
    };
  });
}

/** The methods of a type that override another. */
export async function overridesIn(
  graph: Explorer,
  type: GraphNode,
  below?: (method: GraphNode) => Promise<Branch[]>,
): Promise<Branch[]> {
  return gather(await methodsOf(graph, type), async (method) =>
    (await graph.from(method, 'overrides')).length > 0 ? [methodBranch(method, 'override', below)] : [],
  );
}

export async function methodsOf(graph: Explorer, type: GraphNode): Promise<GraphNode[]> {
  return (await graph.membersOf(type)).filter(({ kind, detail }) => kind === 'Method' && detail !== 'constructor');
}

export function methodBranch(
  method: GraphNode,
  relation: 'override' | 'inherited' | 'own_method',
  below?: (method: GraphNode) => Promise<Branch[]>,
): Branch {
  return {
    subject: method,
    once: true,
    describe: () => ({ ...factsOf(method), relation }),
    children: below && (() => below(method)),
  };
}

/** The types that extend, implement or use a type. Below each are its methods, then all of its own heirs. */
export async function heirsOf(graph: Explorer, type: GraphNode): Promise<Branch[]> {
  return (await graph.links(type, 'in', 'extends', 'implements', 'uses_trait')).map(({ node, type: relation }) => ({
    subject: node,
    describe: async () => {
      // A trait is named in the body, and a parent in the header.
      const uses = relation === 'uses_trait' ? await graph.links(node, 'out', 'uses') : [];
      return { ...factsOf(node, node.file, uses.find(({ target }) => target === type.id)?.sites?.[0]?.[0]), relation };
    },
    children: async () => (await Promise.all([contributionOf(graph, node), descendantsOf(graph, node)])).flat(),
  }));
}

/** The types that extend a type, at any remove. */
export async function descendantsOf(graph: Explorer, type: GraphNode): Promise<Branch[]> {
  const descendants = await graph.closure(type, 'in', 'extends');
  return descendants.sort(byPlace).map((node) => ({
    subject: node,
    describe: () => ({ ...factsOf(node), relation: 'extends' }),
    children: () => contributionOf(graph, node),
  }));
}

async function contributionOf(graph: Explorer, heir: GraphNode): Promise<Branch[]> {
  if (heir.kind !== 'Interface') return overridesIn(graph, heir);
  return (await methodsOf(graph, heir)).map((method) => methodBranch(method, 'own_method'));
}
