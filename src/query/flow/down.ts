import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';
import { THROWN } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { isCallable } from '../symbols.ts';
import {
  fills,
  isAccess,
  isClosure,
  isCondition,
  isItemAccess,
  isObject,
  isOperator,
  isWrapper,
  keeps,
  returnsCount,
} from './calls.ts';
import { fieldsOf, holds, isObjectAt } from './fields.ts';
import type { FlowGraph } from './graph.ts';
import {
  CHILDREN,
  entering,
  type FlowStep,
  type Hop,
  hopTo,
  type NextHops,
  orEnd,
  outOf,
  RETURNED,
  under,
} from './hop.ts';

/** One thing that code does with a Value. */
export interface ValueUse {
  /** The Call that takes it. Without one, it is stored or returned. */
  call?: GraphNode;
  /** Which argument it is. The receiver has none. */
  position?: number;
  /** Where it goes from there. */
  hops(): Promise<Hop[]>;
}

/** Where the value at a hop goes, one step on. */
export async function sinksOf(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const { node } = hop;
  if (node.name === THROWN) return { hops: [], end: 'exception' };
  if (isCallable(node)) return returnedBy(graph, hop);
  if (node.kind !== 'Value') return orEnd(await readersOf(graph, { ...hop, stack: [] }), 'no_further');
  const hops = await Promise.all((await usesOfValue(graph, hop)).map((use) => use.hops()));
  return orEnd(hops.flat(), 'no_further');
}

export async function usesOfValue(graph: FlowGraph, hop: Hop): Promise<ValueUse[]> {
  const { node } = hop;
  const [places, passings, receptions] = await Promise.all([
    graph.across(node, 'assigned_from', 'in'),
    graph.links(node.id, 'argument', 'in'),
    graph.across(node, 'receiver', 'in'),
  ]);
  return [
    ...places.map((place) => ({ hops: () => storedIn(graph, hop, place) })),
    ...passings.map((link) => ({
      call: link.node,
      position: link.position ?? 0,
      hops: () => passedTo(graph, hop, link),
    })),
    ...receptions.map((call) => ({ call, hops: () => receivedBy(graph, hop, call) })),
  ];
}

async function resultOf(
  graph: FlowGraph,
  hop: Hop,
  call: GraphNode,
  step: FlowStep,
  more?: Partial<Hop>,
): Promise<Hop[]> {
  const [result = call] = await graph.across(call, 'produces', 'out');
  return [hopTo(hop, result, step, more)];
}

/** A method that keeps its argument may also return its object, as in a chain, or a part of that. */
async function usedResultOf(graph: FlowGraph, hop: Hop, call: GraphNode): Promise<Hop[]> {
  if (returnsCount(call)) return [];
  const [result] = await resultOf(graph, hop, call, 'operand', { doubt: 'external' });
  return result && (await usesOfValue(graph, result)).length > 0 ? [result] : [];
}

async function returnedBy(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const { node, stack } = hop;
  const frame = stack.at(-1);
  if (frame?.callee === node.id)
    return { hops: await resultOf(graph, hop, frame.call, 'call', { stack: stack.slice(0, -1) }) };
  const [calls, isPassed] = await Promise.all([graph.invocationsOf(node), graph.isPassedAsValue(node)]);
  const depth = hop.depth + 1;
  const hops = await graph.hopsOf(calls, depth, ({ node: call, dynamic }) =>
    resultOf(graph, hop, call, 'call', { dynamic, stack: [], depth }),
  );
  return isPassed ? { hops, end: 'passed_as_value' } : orEnd(hops, 'no_callers');
}

/** Which object is read from is not told apart, so a property goes to all its reads. */
async function readersOf(graph: FlowGraph, hop: Hop): Promise<Hop[]> {
  const [constants, calls] = await Promise.all([
    graph.across(hop.node, 'assigned_from', 'in'),
    graph.callsOf(hop.node),
  ]);
  const reads = await graph.hopsOf(calls, hop.depth, async ({ node: call, dynamic }) => {
    if (!isAccess(call)) return invoked(graph, { ...hop, dynamic: hop.dynamic || dynamic }, call);
    return (await graph.isWrite(call)) ? [] : resultOf(graph, hop, call, 'property', { dynamic });
  });
  return [...constants.map((value) => hopTo(hop, value, 'assignment')), ...reads];
}

async function storedIn(graph: FlowGraph, hop: Hop, place: GraphNode): Promise<Hop[]> {
  if (isCallable(place)) return [hopTo(hop, place, 'return')];
  if (isClosure(place)) return [hopTo(hop, place, 'return', under(hop, RETURNED))];
  if (place.detail !== 'literal') return [hopTo(hop, place, 'assignment')];
  const lines = isObject(place) ? await graph.lines(place.file) : undefined;
  const paths = lines ? keysOf(lines, place.span as Range, hop.node) : [];
  return (paths.length > 0 ? paths : [[]]).map((keys) => hopTo(hop, place, 'part', under(hop, ...keys)));
}

/** Each place of a value in an object literal, as keys from the innermost out. */
function keysOf(lines: Lines, object: Range, value: GraphNode): string[][] {
  return fieldsOf(lines, object)
    .filter((field) => holds(lines, field, value))
    .flatMap(({ key, value: range }) => {
      const inner = isObjectAt(lines, range) ? keysOf(lines, range, value) : [];
      return (inner.length > 0 ? inner : [[]]).map((keys) => (key === undefined ? keys : [...keys, key]));
    });
}

async function passedTo(graph: FlowGraph, hop: Hop, link: Link): Promise<Hop[]> {
  const { node: call, position = 0 } = link;
  if (isOperator(call)) return isCondition(call, link) ? [] : resultOf(graph, hop, call, 'operand');
  const callees = await graph.calleesOf(call);
  const own = callees.filter(({ node }) => node.file !== null);
  const isChild = call.detail === 'jsx' && position > 0;
  const inside = own.map(async ({ node: callee, dynamic }) => {
    if (isAccess(call) && !isCallable(callee)) return [hopTo(hop, callee, 'property', { dynamic, via: call })];
    return (await graph.parametersOf(callee))
      .filter(({ value, isRest }) => fills(call, { position, node: hop.node }, value.position as number, isRest))
      .map(({ value }) =>
        hopTo(hop, value, 'parameter', {
          ...entering(hop, call, callee),
          ...(isChild && under(hop, CHILDREN)),
          dynamic,
          via: call,
        }),
      );
  });
  const hops = (await Promise.all(inside)).flat();
  if (hops.length > 0) return hops;
  if (call.detail === 'constructor' && own.length > 0 && (await isWrittenToField(graph, hop.node, call))) return [];
  if (own.some(({ node }) => isWrapper(node))) return resultOf(graph, hop, call, 'operand');

  const [receiver] = await graph.across(call, 'receiver', 'out');
  const isExternal = callees.length > own.length;
  if (isAccess(call) && receiver && !isExternal) {
    const key = isItemAccess(call) ? {} : under(hop, call.name);
    return [hopTo(hop, await holderOf(graph, receiver), 'property', { ...key, via: call })];
  }
  const isOfVariable = call.detail === 'function' && receiver !== undefined;
  if (own.length > 0 || isOfVariable) return [hopTo(hop, call, 'argument', { end: 'callback' })];
  if (!isExternal) graph.unresolvedCalls.set(call.id, call);
  if (isExternal && receiver && keeps(call))
    return [
      hopTo(hop, await holderOf(graph, receiver), 'part', { via: call }),
      ...(await usedResultOf(graph, hop, call)),
    ];
  return resultOf(graph, hop, call, 'argument', { doubt: isExternal ? 'external' : 'unresolved' });
}

/** Then the write is the way to follow, and not the construction. */
async function isWrittenToField(graph: FlowGraph, value: GraphNode, construction: GraphNode): Promise<boolean> {
  const writes = (await graph.across(value, 'argument', 'in')).filter(isAccess);
  const objects = await Promise.all(writes.map((write) => graph.constructionOf(write)));
  return objects.some((object) => `${object?.span}` === `${construction.span}`);
}

/** The variable, constant or property that a changed object stays in. */
async function holderOf(graph: FlowGraph, value: GraphNode): Promise<GraphNode> {
  if (value.detail === 'constant') return (await graph.across(value, 'assigned_from', 'out'))[0] ?? value;
  const [access] = (await graph.across(value, 'produces', 'in')).filter(isAccess);
  const [property] = access ? await graph.across(access, 'calls', 'out') : [];
  return property?.kind === 'Property' && property.file !== null ? property : value;
}

async function receivedBy(graph: FlowGraph, hop: Hop, call: GraphNode): Promise<Hop[]> {
  if (call.detail === 'function') return invoked(graph, hop, call);
  const key = hop.keys.at(-1);
  const isExternal = (await graph.across(call, 'calls', 'out')).some(({ file }) => file === null);
  if (isAccess(call)) {
    const isOfOtherKey = key !== undefined && key !== call.name && !isItemAccess(call);
    return isOfOtherKey || (await graph.isWrite(call))
      ? []
      : resultOf(graph, hop, call, 'property', outOf(hop, call.name));
  }
  if (key === call.name) return invoked(graph, { ...hop, ...outOf(hop, key) }, call);
  if (!isExternal) return key === undefined ? [hopTo(hop, call, 'call', { end: 'this' })] : [];
  if (keeps(call)) return usedResultOf(graph, hop, call);
  const closures = (await graph.across(call, 'argument', 'out')).filter(isClosure);
  const parameters = (await Promise.all(closures.map((closure) => graph.parametersOfClosure(closure)))).flat();
  return [
    ...parameters.map((value) => hopTo(hop, value, 'callback')),
    ...(await resultOf(graph, hop, call, 'operand', { doubt: 'external' })),
  ];
}

/** A function is called. If it holds the value as what it returns, that comes out. */
async function invoked(graph: FlowGraph, hop: Hop, call: GraphNode): Promise<Hop[]> {
  if (hop.keys.at(-1) === RETURNED) return resultOf(graph, hop, call, 'call', outOf(hop, RETURNED));
  return [hopTo(hop, call, 'call', { end: 'no_further' })];
}
