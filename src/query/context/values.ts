import type { GraphNode } from '../../core/graph/model.ts';
import { isPropertyAccess, passesOn } from '../flow/calls.ts';
import { usesOfValue, type ValueUse } from '../flow/down.ts';
import { type Hop, startAt } from '../flow/hop.ts';
import { sourcesOf } from '../flow/up.ts';
import { byPlace, lineOf } from '../symbols.ts';
import { passingsOf } from './arguments.ts';
import { heirBuiltBy } from './chain.ts';
import { briefFacts, calleeFacts, callFacts } from './describe.ts';
import { type Call, type Explorer, gather, groupsOf, spread } from './explorer.ts';
import { factsOf } from './facts.ts';
import type { Branch } from './tree.ts';

// `flow` shows every step of a value. These take the same steps, and show only the calls.

/** A call that takes a value. */
export interface Taking {
  call: Call;
  /** The arguments that are the value itself. */
  whole: ValueUse[];
}

/** What one call passes for a parameter. */
interface Passer {
  caller: GraphNode;
  call: GraphNode;
  position: number;
  text: string;
  values: GraphNode[];
}

/** Where a value goes: the calls that take it, then the callee's parameter and the variable that keeps the result. */
export async function destinationsOf(graph: Explorer, value: GraphNode): Promise<Branch[]> {
  const takings = await graph.remember(`takings ${value.id}`, async () =>
    takingsOf(graph, await withCopies(graph, value)),
  );
  return takings.map((taking) => takingBranch(graph, taking));
}

/** Where values come from: the call that produced each or, for a parameter, what each caller passes. */
export async function originsOf(graph: Explorer, values: readonly GraphNode[], isDetailed = true): Promise<Branch[]> {
  return gather(await copiedFrom(graph, values), async (source): Promise<Branch[]> => {
    if (source.position !== undefined) return passedFor(graph, source);
    if (source.kind !== 'Value' && source.kind !== 'Call')
      return [{ subject: source, describe: () => factsOf(source) }];
    const call = source.kind === 'Call' ? await graph.call(source) : await graph.producerOf(source);
    return call && (source.kind === 'Call' || !passesOn(call.node)) ? [producerBranch(graph, call, isDetailed)] : [];
  });
}

/** The calls that take these values. Reading a property only to pass it on counts as passing the value. */
export async function takingsOf(graph: Explorer, values: readonly GraphNode[]): Promise<Taking[]> {
  const callsTaking = async (value: GraphNode): Promise<(ValueUse & { call: GraphNode })[]> =>
    (await usesOfValue(graph.flow, startAt(value))).flatMap(({ call, ...use }) =>
      call && !passesOn(call) ? { ...use, call } : [],
    );
  const found = await gather(await gather(values, callsTaking), async (use) => {
    if (use.position !== undefined) return [{ node: use.call, whole: [use] }];
    const { result } = isPropertyAccess(use.call) && !graph.switches.direct ? await graph.call(use.call) : {};
    const onward = (result ? await callsTaking(result) : []).filter(({ position }) => position !== undefined);
    return (onward.length > 0 ? onward : [use]).map(({ call }) => ({ node: call, whole: [] }));
  });
  const groups = groupsOf(
    found.sort((a, b) => byPlace(a.node, b.node)),
    ({ node }) => node.id,
  );
  return Promise.all(
    groups.map(async (group) => ({
      call: await graph.call(group[0].node),
      whole: group.flatMap(({ whole }) => whole),
    })),
  );
}

/** Follows the arguments of a call into the parameters that they fill. */
export async function intoCallee(graph: Explorer, { whole }: Taking): Promise<Branch[]> {
  const entered = (await gather(whole, (use) => use.hops())).filter(({ step }) => step === 'parameter');
  return gather(
    groupsOf(entered, ({ node }) => node.id),
    async ([{ node: parameter }]) =>
      (await destinationsOf(graph, parameter)).map((branch) => ({
        ...branch,
        describe: async () => ({ ...(await branch.describe()), crossedFrom: parameter }),
      })),
  );
}

/** What the calls of a function pass for one of its parameters. A rest parameter can take several from each. */
export async function passersOf(graph: Explorer, parameter: GraphNode): Promise<Passer[]> {
  const { hops } = await sourcesOf(graph.flow, startAt(parameter));
  const passed = hops
    .filter((hop): hop is Hop & { via: GraphNode; position: number } => hop.position !== undefined)
    .sort((a, b) => byPlace(a.via, b.via) || a.position - b.position);
  return Promise.all(
    groupsOf(passed, ({ via, position }) => `${via.id} ${position}`).map(async (group) => {
      const [{ via: call, position, node }] = group;
      return {
        caller: await graph.flow.ownerOf(call),
        call,
        position,
        text: call.arguments?.[position] || node.name,
        values: group.flatMap((hop) => (hop.end ? [] : hop.node)),
      };
    }),
  );
}

function takingBranch(graph: Explorer, taking: Taking): Branch {
  const { call } = taking;
  return {
    subject: call.node,
    describe: async () => ({ ...calleeFacts(call), ...(await briefFacts(graph, call)) }),
    children: async () => {
      const [inward, onward] = await Promise.all([
        intoCallee(graph, taking),
        call.result ? destinationsOf(graph, call.result) : [],
      ]);
      return [...inward, ...onward];
    },
  };
}

function producerBranch(graph: Explorer, call: Call, isDetailed: boolean): Branch {
  const inputs = [...(call.receiver ? [call.receiver] : []), ...call.passed.values()];
  return {
    subject: call.node,
    describe: async () => {
      if (isDetailed) return callFacts(graph, call);
      const [passed, instantiates] = await Promise.all([passingsOf(graph, call), heirBuiltBy(graph, call)]);
      return { ...calleeFacts(call), isCall: true, arguments: passed, instantiates };
    },
    children: async () => {
      // The access chain already spells out a receiver that is only a property.
      const producer = await graph.producerOf(call.receiver);
      const isSpelt = producer !== undefined && isPropertyAccess(producer.node) && !producer.receiver;
      return gather([...new Set(inputs.slice(isSpelt ? 1 : 0))], (input) => originsOf(graph, [input], isDetailed));
    },
  };
}

async function passedFor(graph: Explorer, parameter: GraphNode): Promise<Branch[]> {
  return (await passersOf(graph, parameter)).map(({ caller, call, text, values }) => ({
    subject: call,
    describe: () => ({
      ...factsOf(caller, caller.file, lineOf(call)),
      isDetailed: true,
      crossedFrom: parameter,
      expression: text,
    }),
    children: () => originsOf(graph, values),
  }));
}

/** The value, and all that hold it unchanged or as a part: variables, literals and the results of operators. */
function withCopies(graph: Explorer, value: GraphNode): Promise<GraphNode[]> {
  return spread([value], async (each) => {
    const uses = (await usesOfValue(graph.flow, startAt(each))).filter(({ call }) => !call || passesOn(call));
    return (await gather(uses, (use) => use.hops())).map(({ node }) => node).filter(({ kind }) => kind === 'Value');
  });
}

/** The values, and all that they were copied from within their own function. */
function copiedFrom(graph: Explorer, values: readonly GraphNode[]): Promise<GraphNode[]> {
  return spread(values, async (value) => {
    const producer = await graph.producerOf(value);
    if (value.kind !== 'Value' || (producer && !passesOn(producer.node))) return [];
    if (value.detail === 'constant') return graph.from(value, 'assigned_from');
    const { hops } = await sourcesOf(graph.flow, startAt(value));
    return hops.flatMap(({ node, step, end }) => (end || step === 'argument' ? [] : node));
  });
}
