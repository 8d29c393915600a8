import { groupBy } from '../../core/collections.ts';
import type { EdgeType, GraphNode, Range } from '../../core/graph/model.ts';
import { THROWN } from '../../core/graph/model.ts';
import type { Direction } from '../../core/graph/reader.ts';
import { isCallable } from '../symbols.ts';
import {
  fills,
  isAccess,
  isClosure,
  isCondition,
  isObject,
  isOperator,
  isPropertyAccess,
  isWrapper,
  keeps,
} from './calls.ts';
import { contains, fieldsOf, heldBy, isObjectAt } from './fields.ts';
import type { Dispatched, FlowGraph } from './graph.ts';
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

/** Where the value at a hop comes from, one step back. */
export async function sourcesOf(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const [{ hops, end }, contents] = await Promise.all([givenTo(graph, hop), putInto(graph, hop)]);
  return { hops: [...hops, ...contents], end: contents.length > 0 && end === 'unassigned' ? undefined : end };
}

/** What is added later to the collection or object that a variable, constant or property holds. */
async function putInto(graph: FlowGraph, hop: Hop): Promise<Hop[]> {
  const { node } = hop;
  const isVariable = node.detail === 'local' || (node.kind === 'Value' && node.detail === 'parameter');
  if (node.file === null || !(isVariable || node.kind === 'Const' || node.kind === 'Property')) return [];
  const from = isVariable ? hop : { ...hop, stack: [] };
  const all = async (nodes: GraphNode[], type: EdgeType, direction: Direction): Promise<GraphNode[]> =>
    (await Promise.all(nodes.map((each) => graph.across(each, type, direction)))).flat();
  const reads = isVariable
    ? [node]
    : [
        ...(await all([node], 'assigned_from', 'in')),
        ...(await all(await all([node], 'calls', 'in'), 'produces', 'out')),
      ];
  const changes = (await all(reads, 'receiver', 'in')).filter((call) => isAccess(call) || keeps(call));
  const key = hop.keys.at(-1);
  const hops = changes.map(async (call) => {
    const [callees, values] = await Promise.all([
      graph.across(call, 'calls', 'out'),
      graph.across(call, 'argument', 'out'),
    ]);
    const isOwn = callees.some(({ file }) => file !== null);
    const isKeyed = isPropertyAccess(call);
    // A declared property that is asked for has its writes already.
    const isWanted = isKeyed ? key === undefined || (key === call.name && !isOwn) : !isOwn;
    const more = { via: call, ...(isKeyed && outOf(hop, call.name)) };
    return Promise.all((isWanted ? values : []).map((value) => toValue(graph, from, value, 'part', more)));
  });
  return (await Promise.all(hops)).flat();
}

async function givenTo(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const { node, keys } = hop;
  if (node.file === null) return { hops: [], end: 'external' };
  if (node.name === THROWN && (await graph.across(node, 'assigned_from', 'out')).length === 0)
    return { hops: [], end: 'exception' };
  if (isCallable(node) || isClosure(node)) {
    // A function is its own origin, unless it is what it returns that is wanted.
    if (keys.at(-1) !== RETURNED) return { hops: [], end: 'literal' };
    return orEnd(await assigned(graph, { ...hop, ...outOf(hop, RETURNED) }, 'return'), 'unassigned');
  }
  if (node.kind === 'Property') return orEnd(await writesTo(graph, hop), 'unassigned');
  if (node.kind === 'Argument' || node.detail === 'parameter') return ofParameter(graph, hop);
  if (node.detail === 'result') return ofResult(graph, hop);
  if (node.detail === 'literal') return ofLiteral(graph, hop);
  const isVariable = node.kind === 'Const' || node.kind === 'Value';
  return isVariable ? orEnd(await assigned(graph, hop, 'assignment'), 'unassigned') : { hops: [], end: 'literal' };
}

/** An interface's property is mostly set by object literals, which name no property. Its reads lead back to them. */
export async function readsOf(graph: FlowGraph, hop: Hop): Promise<Hop[]> {
  if (hop.node.kind !== 'Property' || !(await isOfType(graph, hop.node))) return [];
  const hops = (await graph.across(hop.node, 'calls', 'in')).map(async (call) => {
    return (await graph.isWrite(call)) ? [] : receiverOf(graph, hop, call, 'property');
  });
  return (await Promise.all(hops)).flat();
}

async function assigned(graph: FlowGraph, hop: Hop, step: FlowStep): Promise<Hop[]> {
  const values = await graph.across(hop.node, 'assigned_from', 'out');
  return Promise.all(values.map((value) => toValue(graph, hop, value, step)));
}

/** The Value of a constant only stands for its declaration. */
async function toValue(
  graph: FlowGraph,
  hop: Hop,
  value: GraphNode,
  step: FlowStep,
  more?: Partial<Hop>,
): Promise<Hop> {
  const [declaration] = value.detail === 'constant' ? await graph.across(value, 'assigned_from', 'out') : [];
  return hopTo(hop, declaration ?? value, step, more);
}

/** What a Call is made on. Of an object only the key that is read is wanted, and of a function what it returns. */
async function receiverOf(graph: FlowGraph, hop: Hop, call: GraphNode, step: FlowStep): Promise<Hop[]> {
  const [receivers, callees] = await Promise.all([
    graph.across(call, 'receiver', 'out'),
    graph.across(call, 'calls', 'out'),
  ]);
  const isKeyed = isPropertyAccess(call) && callees.every(({ file }) => file !== null);
  const part = isKeyed ? under(hop, call.name) : call.detail === 'function' ? under(hop, RETURNED) : {};
  return Promise.all(receivers.map((value) => toValue(graph, hop, value, step, part)));
}

/** Which object is written to is not told apart, so a property has the values of all its writes. */
async function writesTo(graph: FlowGraph, from: Hop): Promise<Hop[]> {
  const hop = { ...from, stack: [] };
  const writes = (await graph.callsOf(hop.node))
    .filter(({ node }) => isAccess(node))
    .map(async ({ node, dynamic }) => {
      const values = await graph.across(node, 'argument', 'out');
      return Promise.all(values.map((value) => toValue(graph, hop, value, 'assignment', { dynamic, via: node })));
    });
  return (await Promise.all([assigned(graph, hop, 'assignment'), ...writes])).flat();
}

async function ofParameter(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const { node, stack } = hop;
  const [own, callee] = await Promise.all([assigned(graph, hop, 'assignment'), graph.ownerOf(node)]);
  if (node.position === undefined) return { hops: [...own, ...(await handedToClosure(graph, hop))], end: 'callback' };
  const frame = stack.at(-1)?.callee === callee.id ? stack.at(-1) : undefined;
  const [calls, parameters, isPassed] = await Promise.all([
    frame ? [{ node: frame.call, dynamic: false }] : graph.invocationsOf(callee),
    graph.parametersOf(callee),
    !frame && graph.isPassedAsValue(callee),
  ]);
  const isRest = parameters.some(({ value, isRest }) => isRest && value.position === node.position);
  const outside = frame ? { ...hop, stack: stack.slice(0, -1) } : { ...hop, stack: [], depth: hop.depth + 1 };
  const passed = await graph.hopsOf(calls, outside.depth, (call) => passedBy(graph, outside, call, isRest));
  const hops = [...own, ...passed];
  if (isPassed || calls.length === 0) return { hops, end: isPassed ? 'passed_as_value' : 'no_callers' };
  return orEnd(hops, 'not_passed');
}

async function passedBy(
  graph: FlowGraph,
  hop: Hop,
  { node: call, dynamic }: Dispatched,
  isRest: boolean,
): Promise<Hop[]> {
  const given = groupBy(await graph.links(call.id, 'argument', 'out'), ({ position }) => position ?? 0);
  let positions = [...new Set([...(call.arguments ?? []).keys(), ...given.keys()])].filter((position) =>
    fills(call, given.get(position)?.[0] ?? { position }, hop.node.position as number, isRest),
  );
  let from = hop;
  if (call.detail === 'jsx' && hop.keys.length > 0 && positions.length > 0) {
    const hasContent = !(await graph.lines(call.file))?.slice(call.span as Range).endsWith('/>');
    const wantsContent = hasContent && hop.keys.at(-1) === CHILDREN;
    positions = positions.filter((position) => position > 0 === wantsContent);
    if (wantsContent) from = { ...hop, ...outOf(hop, CHILDREN) };
    // Plain text between the tags is no Value.
    if (positions.length === 0) return [hopTo(hop, call, 'argument', { dynamic, end: 'literal' })];
  }
  const hops = positions.flatMap((position) => {
    const [values = [], text] = [given.get(position), call.arguments?.[position]];
    const more = { dynamic, via: call, position, text: values.length > 1 ? undefined : text };
    if (values.length > 0 || !text) return values.map(({ node }) => toValue(graph, from, node, 'argument', more));
    return Promise.resolve(hopTo(from, call, 'argument', { ...more, end: 'this' }));
  });
  return Promise.all(hops);
}

/** A library's method, such as `map` or `then`, hands its callback what its receiver holds. */
async function handedToClosure(graph: FlowGraph, hop: Hop): Promise<Hop[]> {
  const { node } = hop;
  const around = (await graph.across(await graph.ownerOf(node), 'contains', 'out')).filter(
    (each) => isClosure(each) && node.span && contains(each.span as Range, node.span),
  );
  const parameters = await Promise.all(around.map((each) => graph.parametersOfClosure(each)));
  const closure = around.findLast((_, at) => parameters[at]?.some(({ id }) => id === node.id));
  if (!closure) return [];
  const [call] = await graph.across(closure, 'argument', 'in');
  if (!call) return [];
  const isExternal = (await graph.across(call, 'calls', 'out')).some(({ file }) => file === null);
  const received = isExternal ? await receiverOf(graph, hop, call, 'callback') : [];
  return received.length > 0 ? received : [hopTo(hop, call, 'callback', { end: 'callback' })];
}

async function ofResult(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const [call] = await graph.across(hop.node, 'produces', 'in');
  if (!call) return { hops: [], end: 'unassigned' };
  if (isOperator(call)) {
    const operands = (await graph.links(call.id, 'argument', 'out')).filter((link) => !isCondition(call, link));
    return orEnd(await Promise.all(operands.map(({ node }) => toValue(graph, hop, node, 'operand'))), 'this');
  }
  const callees = await graph.calleesOf(call);
  const own = callees.filter(({ node }) => node.file !== null);
  if (isAccess(call)) return ofAccess(graph, hop, call, own, callees.length > own.length);
  if (own.some(({ node }) => isWrapper(node))) return orEnd(await inputsOf(graph, hop, call), 'new');
  if (own.length > 0 && call.detail === 'constructor') return { hops: [], end: 'new' };
  if (own.length > 0) return { hops: await declarationsOf(graph, hop, call, own) };
  const variable = call.detail === 'function' ? await receiverOf(graph, hop, call, 'call') : [];
  if (variable.length > 0) return { hops: variable };
  if (callees.length === 0) graph.unresolvedCalls.set(call.id, call);
  return { hops: await inputsOf(graph, hop, call), end: callees.length > 0 ? 'external' : 'unresolved' };
}

async function ofAccess(
  graph: FlowGraph,
  hop: Hop,
  call: GraphNode,
  own: Dispatched[],
  isExternal: boolean,
): Promise<NextHops> {
  if (own.length === 0 && !isExternal && isPropertyAccess(call)) graph.unresolvedCalls.set(call.id, call);
  const isOfObject = own.length === 0 || (await isOfType(graph, (own[0] as Dispatched).node));
  const received = isOfObject ? await receiverOf(graph, hop, call, 'property') : [];
  const declared = await declarationsOf(graph, hop, call, own, received.length > 0);
  return orEnd([...received, ...declared], isExternal ? 'external' : 'unresolved');
}

/** A declaration that gives no value, as an interface's does not, is left out if another way is open. */
async function declarationsOf(
  graph: FlowGraph,
  hop: Hop,
  call: GraphNode,
  own: Dispatched[],
  hasOtherSource = false,
): Promise<Hop[]> {
  const hops = own.map(({ node, dynamic }) => {
    const runs = !isAccess(call) || node.detail === 'accessor';
    const inside = runs && isCallable(node) ? entering(hop, call, node) : {};
    return hopTo(hop, node, runs ? 'call' : 'property', { ...inside, ...(runs && under(hop, RETURNED)), dynamic });
  });
  if (hops.length === 1 && !hasOtherSource) return hops;
  const onward = await Promise.all(hops.map((each) => sourcesOf(graph, each)));
  const open = hops.filter((_, at) => onward[at]?.end !== 'unassigned');
  return open.length > 0 || hasOtherSource ? open : hops;
}

/** What a call that is not looked into is taken to make its result from. */
async function inputsOf(graph: FlowGraph, hop: Hop, call: GraphNode): Promise<Hop[]> {
  const [received, values] = await Promise.all([
    receiverOf(graph, hop, call, 'operand'),
    graph.across(call, 'argument', 'out'),
  ]);
  const passed = await Promise.all(values.map((value) => toValue(graph, hop, value, 'operand')));
  return [...received, ...passed]
    .filter(({ node }) => node.file !== null)
    .map((each) => {
      const isFunction = isClosure(each.node) || isCallable(each.node);
      return isFunction && each.keys === hop.keys ? { ...each, ...under(each, RETURNED) } : each;
    });
}

async function ofLiteral(graph: FlowGraph, hop: Hop): Promise<NextHops> {
  const { node, field } = hop;
  const key = hop.keys.at(-1);
  const [parts, lines] = await Promise.all([
    graph.across(node, 'assigned_from', 'out'),
    isObject(node) ? graph.lines(node.file) : undefined,
  ]);
  if (lines && key !== undefined && (!field || isObjectAt(lines, field.value))) {
    const fields = fieldsOf(lines, field?.value ?? (node.span as Range))
      .filter((each) => each.key === key || each.key === undefined)
      .map((each) => hopTo(hop, node, 'property', { field: each, ...(each.key !== undefined && outOf(hop, key)) }));
    return orEnd(fields, 'absent');
  }
  const held = lines && field ? heldBy(lines, field, parts) : parts;
  return orEnd(await Promise.all(held.map((part) => toValue(graph, hop, part, 'part'))), 'literal');
}

/** Whether a property is declared by a type, and not by a class or an object. */
async function isOfType(graph: FlowGraph, node: GraphNode): Promise<boolean> {
  const owner = await graph.ownerOf(node);
  return owner.kind === 'Interface' || (owner.kind === 'Property' && owner !== node && isOfType(graph, owner));
}
