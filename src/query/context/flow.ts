import type { GraphNode } from '../../core/graph/model.ts';
import { byPlace } from '../symbols.ts';
import { argsOf, parameterAt } from './arguments.ts';
import { heirBuiltBy, isExact, variableKind } from './chain.ts';
import { briefFacts, calleeFacts, callFacts } from './describe.ts';
import { type Call, type Explorer, gather, groupsOf, spread } from './explorer.ts';
import { isAccess, isOperator, signatureOf } from './spelling.ts';
import { type Branch, factsOf } from './tree.ts';
import { callingReferences } from './users.ts';

/** A call that takes a value. */
export interface Taking {
  call: Call;
  /** The positions at which it passes the value itself. */
  whole: Set<number>;
}

/** Where a value goes: the calls that take it, then the callee's parameter and the variable that keeps the result. */
export async function destinationsOf(graph: Explorer, value: GraphNode): Promise<Branch[]> {
  const takings = await graph.remember(`takings ${value.id}`, async () =>
    takingsOf(graph, await withCopies(graph, [value])),
  );
  return takings.map((taking) => takingBranch(graph, taking));
}

/** Where a value comes from: the call that produced it or, for a parameter, what each caller passes. */
export async function originsOf(graph: Explorer, value: GraphNode, form: 'long' | 'short' = 'long'): Promise<Branch[]> {
  return gather(await sourcesOf(graph, [value]), async (source): Promise<Branch[]> => {
    if (source.position !== undefined) return passedFor(graph, source);
    if (source.kind !== 'Value' && source.kind !== 'Call')
      return [{ subject: source, describe: () => factsOf(source) }];
    const call = source.kind === 'Call' ? await graph.call(source) : await graph.producerOf(source);
    return call ? [producerBranch(graph, call, form)] : [];
  });
}

/** The calls that take these values. Reading a property only to pass it on counts as passing the value. */
export async function takingsOf(graph: Explorer, values: readonly GraphNode[]): Promise<Taking[]> {
  const found = await gather(values, async (value) =>
    gather(await graph.links(value, 'in', 'receiver', 'argument'), async ({ node, position }) => {
      if (isOperator(node)) return [];
      if (position !== undefined) return [{ node, position, isWhole: true }];
      const { result } = isAccess(node) && !graph.switches.direct ? await graph.call(node) : { result: undefined };
      const onward = (result ? await graph.links(result, 'in', 'argument') : []).filter(
        (link) => !isOperator(link.node),
      );
      const takers = onward.length > 0 ? onward : [{ node, position }];
      return takers.map((taker) => ({ node: taker.node, position: taker.position, isWhole: false }));
    }),
  );
  const groups = groupsOf(
    found.sort((a, b) => byPlace(a.node, b.node)),
    ({ node }) => node.id,
  );
  return Promise.all(
    groups.map(async (group) => ({
      call: await graph.call(group[0].node),
      whole: new Set(group.flatMap(({ position, isWhole }) => (isWhole ? (position ?? []) : []))),
    })),
  );
}

/** Follows the arguments of a call into the parameters that they fill. */
export async function intoCallee(graph: Explorer, { call, whole }: Taking): Promise<Branch[]> {
  if (whole.size === 0) return [];
  const callees = await gather(call.callees, async (callee) => [
    callee,
    ...(graph.switches.impl && !isExact(call.node, callee) ? await graph.closure(callee, 'in', 'overrides') : []),
  ]);
  return gather(callees, async (callee) => {
    const parameters = await graph.argumentsOf(callee);
    const filled = new Set([...whole].flatMap((position) => parameterAt(parameters, position) ?? []));
    return gather([...filled], async (parameter) => {
      const value = await graph.valueOfArgument(parameter);
      return (value ? await destinationsOf(graph, value) : []).map((branch) => ({
        ...branch,
        describe: async (depth) => ({ ...(await branch.describe(depth)), crossed_from: parameter.fqn }),
      }));
    });
  });
}

/** What the calls of a callable pass for the parameter at a position. A rest parameter can take several from each. */
export async function passersOf(
  graph: Explorer,
  callable: GraphNode,
  position: number,
): Promise<{ caller: GraphNode; line: number; call: GraphNode; text: string; at: number }[]> {
  const [references, parameters] = await Promise.all([
    graph.remember(`passers ${callable.id}`, () => callingReferences(graph, callable, graph.switches.impl === true)),
    graph.argumentsOf(callable),
  ]);
  const fills = (at: number): boolean => at === position || parameterAt(parameters, at)?.position === position;
  return references.flatMap(({ source: caller, line, call }) =>
    call
      ? (call.arguments ?? []).flatMap((text, at) => (text && fills(at) ? { caller, line, call, text, at } : []))
      : [],
  );
}

/** Where the value that a call passes at a position comes from. */
export async function originsAt(
  graph: Explorer,
  call: GraphNode,
  position: number,
  form: 'long' | 'short',
): Promise<Branch[]> {
  const value = (await graph.call(call)).passed.get(position);
  return value ? originsOf(graph, value, form) : [];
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

function producerBranch(graph: Explorer, call: Call, form: 'long' | 'short'): Branch {
  const inputs = [...(call.receiver ? [call.receiver] : []), ...call.passed.values()];
  return {
    subject: call.node,
    describe: async () => {
      if (form === 'long') return callFacts(graph, call);
      const [args, instantiates] = await Promise.all([argsOf(graph, call), heirBuiltBy(graph, call)]);
      return { ...calleeFacts(call), args, entry_type: 'call', instantiates };
    },
    children: async () => {
      // The access chain already spells out a receiver that is only a property.
      const producer = await graph.producerOf(call.receiver);
      const isSpelt = producer !== undefined && isAccess(producer.node) && !producer.receiver;
      return gather([...new Set(inputs.slice(isSpelt ? 1 : 0))], (input) => originsOf(graph, input, form));
    },
  };
}

async function passedFor(graph: Explorer, parameter: GraphNode): Promise<Branch[]> {
  const callable = await graph.parentOf(parameter);
  const position = parameter.position as number;
  return (callable ? await passersOf(graph, callable, position) : []).map(({ caller, line, call, text, at }) => ({
    subject: call,
    describe: () => ({
      ...factsOf(caller, caller.file, line),
      signature: signatureOf(caller),
      crossed_from: parameter.fqn,
      expression: text,
    }),
    children: () => originsAt(graph, call, at, 'long'),
  }));
}

/** The values, and all that hold them unchanged or as a part: variables, literals and the results of operators. */
async function withCopies(graph: Explorer, values: readonly GraphNode[]): Promise<GraphNode[]> {
  return spread(values, async (value) =>
    gather(await graph.links(value, 'in', 'assigned_from', 'argument', 'receiver'), async ({ type, node }) => {
      if (type === 'assigned_from') return node.kind === 'Value' ? [node] : [];
      const { result } = isOperator(node) ? await graph.call(node) : { result: undefined };
      return result ? [result] : [];
    }),
  );
}

/** The parameters, results and declarations that the values were copied from. */
async function sourcesOf(graph: Explorer, values: readonly GraphNode[]): Promise<GraphNode[]> {
  const passedOn = new Set<GraphNode>();
  const all = await spread(values, async (value) => {
    if (value.kind !== 'Value') return [];
    const producer = await graph.producerOf(value);
    if (!producer) return graph.from(value, 'assigned_from');
    if (!isOperator(producer.node)) return [];
    passedOn.add(value);
    return [...(producer.receiver ? [producer.receiver] : []), ...producer.passed.values()];
  });
  return all.filter((node) => !passedOn.has(node) && variableKind(node) !== 'local');
}
