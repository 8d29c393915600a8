import { groupBy } from '../../core/collections.ts';
import type { EdgeType, GraphNode, Range } from '../../core/graph/model.ts';
import type { Direction } from '../../core/graph/reader.ts';
import { isCallable } from '../symbols.ts';
import { contains, fieldsOf, heldBy, isObjectAt } from './fields.ts';
import {
  CHILDREN,
  entering,
  type FlowStep,
  type Hop,
  hopTo,
  type Onward,
  orEnd,
  outOf,
  RETURNED,
  under,
} from './hop.ts';
import {
  fills,
  isAccess,
  isClosure,
  isCondition,
  isObject,
  isOperator,
  isWrapper,
  type Joined,
  keeps,
  type Ways,
} from './ways.ts';

/** Where the value at a hop comes from, one step back. */
export async function sourcesOf(ways: Ways, hop: Hop): Promise<Onward> {
  const [{ hops, end }, contents] = await Promise.all([givenTo(ways, hop), putInto(ways, hop)]);
  return { hops: [...hops, ...contents], end: contents.length > 0 && end === 'unassigned' ? undefined : end };
}

/** What is added later to the collection or object that a variable, constant or property holds. */
async function putInto(ways: Ways, hop: Hop): Promise<Hop[]> {
  const { node } = hop;
  const isVariable = node.detail === 'local' || (node.kind === 'Value' && node.detail === 'parameter');
  if (node.file === null || !(isVariable || node.kind === 'Const' || node.kind === 'Property')) return [];
  const from = isVariable ? hop : { ...hop, stack: [] };
  const all = async (nodes: GraphNode[], type: EdgeType, direction: Direction): Promise<GraphNode[]> =>
    (await Promise.all(nodes.map((each) => ways.across(each, type, direction)))).flat();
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
      ways.across(call, 'calls', 'out'),
      ways.across(call, 'argument', 'out'),
    ]);
    const isOwn = callees.some(({ file }) => file !== null);
    const isKeyed = isAccess(call) && call.detail !== 'access_array';
    // A declared property that is asked for has its writes already.
    const isWanted = isKeyed ? key === undefined || (key === call.name && !isOwn) : !isOwn;
    const more = { via: call, ...(isKeyed && outOf(hop, call.name)) };
    return Promise.all((isWanted ? values : []).map((value) => toValue(ways, from, value, 'part', more)));
  });
  return (await Promise.all(hops)).flat();
}

async function givenTo(ways: Ways, hop: Hop): Promise<Onward> {
  const { node, keys } = hop;
  if (node.file === null) return { hops: [], end: 'external' };
  if (isCallable(node) || isClosure(node)) {
    // A function is its own origin, unless it is what it returns that is wanted.
    if (keys.at(-1) !== RETURNED) return { hops: [], end: 'literal' };
    return orEnd(await assigned(ways, { ...hop, ...outOf(hop, RETURNED) }, 'return'), 'unassigned');
  }
  if (node.kind === 'Property') return orEnd(await writesTo(ways, hop), 'unassigned');
  if (node.kind === 'Argument' || node.detail === 'parameter') return ofParameter(ways, hop);
  if (node.detail === 'result') return ofResult(ways, hop);
  if (node.detail === 'literal') return ofLiteral(ways, hop);
  const isVariable = node.kind === 'Const' || node.kind === 'Value';
  return isVariable ? orEnd(await assigned(ways, hop, 'assignment'), 'unassigned') : { hops: [], end: 'literal' };
}

/** An interface's property is mostly set by object literals, which name no property. Its reads lead back to them. */
export async function readsOf(ways: Ways, hop: Hop): Promise<Hop[]> {
  if (hop.node.kind !== 'Property' || !(await isOfType(ways, hop.node))) return [];
  const hops = (await ways.across(hop.node, 'calls', 'in')).map(async (call) => {
    return (await ways.isWrite(call)) ? [] : receiverOf(ways, hop, call, 'property', under(hop, hop.node.name));
  });
  return (await Promise.all(hops)).flat();
}

async function assigned(ways: Ways, hop: Hop, step: FlowStep): Promise<Hop[]> {
  const values = await ways.across(hop.node, 'assigned_from', 'out');
  return Promise.all(values.map((value) => toValue(ways, hop, value, step)));
}

/** The Value of a constant only stands for its declaration. */
async function toValue(ways: Ways, hop: Hop, value: GraphNode, step: FlowStep, more?: Partial<Hop>): Promise<Hop> {
  const [declaration] = value.detail === 'constant' ? await ways.across(value, 'assigned_from', 'out') : [];
  return hopTo(hop, declaration ?? value, step, more);
}

async function receiverOf(ways: Ways, hop: Hop, call: GraphNode, step: FlowStep, more?: Partial<Hop>): Promise<Hop[]> {
  const receivers = await ways.across(call, 'receiver', 'out');
  return Promise.all(receivers.map((value) => toValue(ways, hop, value, step, more)));
}

/** Which object is written to is not told apart, so a property has the values of all its writes. */
async function writesTo(ways: Ways, from: Hop): Promise<Hop[]> {
  const hop = { ...from, stack: [] };
  const writes = (await ways.callsOf(hop.node))
    .filter(({ node }) => isAccess(node))
    .map(async ({ node, dynamic }) => {
      const values = await ways.across(node, 'argument', 'out');
      return Promise.all(values.map((value) => toValue(ways, hop, value, 'assignment', { dynamic, via: node })));
    });
  return (await Promise.all([assigned(ways, hop, 'assignment'), ...writes])).flat();
}

async function ofParameter(ways: Ways, hop: Hop): Promise<Onward> {
  const { node, stack } = hop;
  const [own, callee] = await Promise.all([assigned(ways, hop, 'assignment'), ways.ownerOf(node)]);
  if (node.position === undefined) return { hops: [...own, ...(await handedToClosure(ways, hop))], end: 'callback' };
  const frame = stack.at(-1)?.callee === callee.id ? stack.at(-1) : undefined;
  const [calls, parameters, isPassed] = await Promise.all([
    frame ? [{ node: frame.call, dynamic: false }] : ways.callsOf(callee),
    ways.parametersOf(callee),
    !frame && ways.isPassedAsValue(callee),
  ]);
  const isRest = parameters.some(({ value, isRest }) => isRest && value.position === node.position);
  const outside = frame ? { ...hop, stack: stack.slice(0, -1) } : { ...hop, stack: [], depth: hop.depth + 1 };
  const passed = await Promise.all(calls.map((call) => passedBy(ways, outside, call, isRest)));
  const hops = [...own, ...passed.flat()];
  if (isPassed || calls.length === 0) return { hops, end: isPassed ? 'passed_as_value' : 'no_callers' };
  return orEnd(hops, 'not_passed');
}

async function passedBy(ways: Ways, hop: Hop, { node: call, dynamic }: Joined, isRest: boolean): Promise<Hop[]> {
  const given = groupBy(await ways.links(call.id, 'argument', 'out'), ({ position }) => position ?? 0);
  let positions = [...new Set([...(call.arguments ?? []).keys(), ...given.keys()])].filter((position) =>
    fills(call, given.get(position)?.[0] ?? { position }, hop.node.position as number, isRest),
  );
  let from = hop;
  if (call.detail === 'jsx' && hop.keys.length > 0 && positions.length > 0) {
    const hasContent = !(await ways.lines(call.file))?.slice(call.span as Range).endsWith('/>');
    const wantsContent = hasContent && hop.keys.at(-1) === CHILDREN;
    positions = positions.filter((position) => position > 0 === wantsContent);
    if (wantsContent) from = { ...hop, ...outOf(hop, CHILDREN) };
    // Plain text between the tags is no Value.
    if (positions.length === 0) return [hopTo(hop, call, 'argument', { dynamic, end: 'literal' })];
  }
  const hops = positions.flatMap((position) => {
    const [values = [], text] = [given.get(position), call.arguments?.[position]];
    const more = { dynamic, via: call, text: values.length > 1 ? undefined : text };
    if (values.length > 0 || !text) return values.map(({ node }) => toValue(ways, from, node, 'argument', more));
    return Promise.resolve(hopTo(from, call, 'argument', { ...more, end: 'this' }));
  });
  return Promise.all(hops);
}

/** A library's method, such as `map` or `then`, hands its callback what its receiver holds. */
async function handedToClosure(ways: Ways, hop: Hop): Promise<Hop[]> {
  const { node } = hop;
  const around = (await ways.across(await ways.ownerOf(node), 'contains', 'out')).filter(
    (each) => isClosure(each) && node.span && contains(each.span as Range, node.span),
  );
  const parameters = await Promise.all(around.map((each) => ways.parametersOfClosure(each)));
  const closure = around.findLast((_, at) => parameters[at]?.some(({ id }) => id === node.id));
  if (!closure) return [];
  const [call] = await ways.across(closure, 'argument', 'in');
  if (!call) return [];
  const isLibrarys = (await ways.across(call, 'calls', 'out')).some(({ file }) => file === null);
  const received = isLibrarys ? await receiverOf(ways, hop, call, 'callback') : [];
  return received.length > 0 ? received : [hopTo(hop, call, 'callback', { end: 'callback' })];
}

async function ofResult(ways: Ways, hop: Hop): Promise<Onward> {
  const [call] = await ways.across(hop.node, 'produces', 'in');
  if (!call) return { hops: [], end: 'unassigned' };
  if (isOperator(call)) {
    const operands = (await ways.links(call.id, 'argument', 'out')).filter((link) => !isCondition(call, link));
    return orEnd(await Promise.all(operands.map(({ node }) => toValue(ways, hop, node, 'operand'))), 'this');
  }
  const callees = await ways.calleesOf(call);
  const own = callees.filter(({ node }) => node.file !== null);
  if (isAccess(call)) return ofAccess(ways, hop, call, own, callees.length > own.length);
  if (own.some(isWrapper)) return orEnd(await inputsOf(ways, hop, call), 'new');
  if (own.length > 0 && call.detail === 'constructor') return { hops: [], end: 'new' };
  if (own.length > 0) return { hops: await declarationsOf(ways, hop, call, own) };
  const variable = call.detail === 'function' ? await receiverOf(ways, hop, call, 'call', under(hop, RETURNED)) : [];
  if (variable.length > 0) return { hops: variable };
  if (callees.length === 0) ways.unknown.set(call.id, call);
  return { hops: await inputsOf(ways, hop, call), end: callees.length > 0 ? 'external' : 'unresolved' };
}

async function ofAccess(ways: Ways, hop: Hop, call: GraphNode, own: Joined[], isLibrarys: boolean): Promise<Onward> {
  const isOfObject = own.length === 0 || (await isOfType(ways, (own[0] as Joined).node));
  const key = isLibrarys || call.detail === 'access_array' ? {} : under(hop, call.name);
  const received = isOfObject ? await receiverOf(ways, hop, call, 'property', key) : [];
  const declared = await declarationsOf(ways, hop, call, own, received.length > 0);
  return orEnd([...received, ...declared], isLibrarys ? 'external' : 'unresolved');
}

/** A declaration that gives no value, as an interface's does not, is left out if another way is open. */
async function declarationsOf(
  ways: Ways,
  hop: Hop,
  call: GraphNode,
  own: Joined[],
  hasOtherWay = false,
): Promise<Hop[]> {
  const hops = own.map(({ node, dynamic }) => {
    const runs = !isAccess(call) || node.detail === 'accessor';
    const inside = runs && isCallable(node) ? entering(hop, call, node) : {};
    return hopTo(hop, node, runs ? 'call' : 'property', { ...inside, ...(runs && under(hop, RETURNED)), dynamic });
  });
  if (hops.length === 1 && !hasOtherWay) return hops;
  const onward = await Promise.all(hops.map((each) => sourcesOf(ways, each)));
  const open = hops.filter((_, at) => onward[at]?.end !== 'unassigned');
  return open.length > 0 || hasOtherWay ? open : hops;
}

/** What a call that cannot be looked into is taken to make its result from. */
async function inputsOf(ways: Ways, hop: Hop, call: GraphNode): Promise<Hop[]> {
  const values = (
    await Promise.all([ways.across(call, 'receiver', 'out'), ways.across(call, 'argument', 'out')])
  ).flat();
  const hops = await Promise.all(values.map((value) => toValue(ways, hop, value, 'operand')));
  return hops
    .filter(({ node }) => node.file !== null)
    .map((each) => (isClosure(each.node) || isCallable(each.node) ? { ...each, ...under(each, RETURNED) } : each));
}

async function ofLiteral(ways: Ways, hop: Hop): Promise<Onward> {
  const { node, field } = hop;
  const key = hop.keys.at(-1);
  const [parts, lines] = await Promise.all([
    ways.across(node, 'assigned_from', 'out'),
    isObject(node) ? ways.lines(node.file) : undefined,
  ]);
  if (lines && key !== undefined && (!field || isObjectAt(lines, field.value))) {
    const fields = fieldsOf(lines, field?.value ?? (node.span as Range))
      .filter((each) => each.key === key || each.key === undefined)
      .map((each) => hopTo(hop, node, 'property', { field: each, ...(each.key !== undefined && outOf(hop, key)) }));
    return orEnd(fields, 'absent');
  }
  const held = lines && field ? heldBy(lines, field, parts) : parts;
  return orEnd(await Promise.all(held.map((part) => toValue(ways, hop, part, 'part'))), 'literal');
}

/** Whether a property is declared by a type, and not by a class or an object. */
async function isOfType(ways: Ways, node: GraphNode): Promise<boolean> {
  const owner = await ways.ownerOf(node);
  return owner.kind === 'Interface' || (owner.kind === 'Property' && owner !== node && isOfType(ways, owner));
}
