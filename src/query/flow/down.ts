import type { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { isCallable } from '../symbols.ts';
import { fieldsOf, holds, isObjectAt } from './fields.ts';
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
import { fills, isAccess, isClosure, isCondition, isObject, isOperator, isWrapper, keeps, type Ways } from './ways.ts';

/** Where the value at a hop goes, one step on. */
export async function sinksOf(ways: Ways, hop: Hop): Promise<Onward> {
  const { node } = hop;
  if (isCallable(node)) return returnedBy(ways, hop);
  if (node.kind !== 'Value') return orEnd(await readersOf(ways, { ...hop, stack: [] }), 'no_further');
  const [places, passings, receptions] = await Promise.all([
    ways.across(node, 'assigned_from', 'in'),
    ways.links(node.id, 'argument', 'in'),
    ways.across(node, 'receiver', 'in'),
  ]);
  const hops = await Promise.all([
    ...places.map((place) => storedIn(ways, hop, place)),
    ...passings.map((link) => passedTo(ways, hop, link)),
    ...receptions.map((call) => receivedBy(ways, hop, call)),
  ]);
  return orEnd(hops.flat(), 'no_further');
}

async function resultOf(ways: Ways, hop: Hop, call: GraphNode, step: FlowStep, more?: Partial<Hop>): Promise<Hop[]> {
  const [result = call] = await ways.across(call, 'produces', 'out');
  return [hopTo(hop, result, step, more)];
}

async function returnedBy(ways: Ways, hop: Hop): Promise<Onward> {
  const { node, stack } = hop;
  const frame = stack.at(-1);
  if (frame?.callee === node.id)
    return { hops: await resultOf(ways, hop, frame.call, 'call', { stack: stack.slice(0, -1) }) };
  const [calls, isPassed] = await Promise.all([ways.callsOf(node), ways.isPassedAsValue(node)]);
  const results = calls
    .filter((call) => !isAccess(call.node) || node.detail === 'accessor')
    .map(({ node: call, dynamic }) => resultOf(ways, hop, call, 'call', { dynamic, stack: [], depth: hop.depth + 1 }));
  const hops = (await Promise.all(results)).flat();
  return isPassed ? { hops, end: 'passed_as_value' } : orEnd(hops, 'no_callers');
}

/** Which object is read from is not told apart, so a property goes to all its reads. */
async function readersOf(ways: Ways, hop: Hop): Promise<Hop[]> {
  const [constants, calls] = await Promise.all([ways.across(hop.node, 'assigned_from', 'in'), ways.callsOf(hop.node)]);
  const reads = calls.map(async ({ node: call, dynamic }) => {
    if (!isAccess(call)) return invoked(ways, { ...hop, dynamic: hop.dynamic || dynamic }, call);
    return (await ways.isWrite(call)) ? [] : resultOf(ways, hop, call, 'property', { dynamic });
  });
  return [...constants.map((value) => hopTo(hop, value, 'assignment')), ...(await Promise.all(reads)).flat()];
}

async function storedIn(ways: Ways, hop: Hop, place: GraphNode): Promise<Hop[]> {
  if (isCallable(place)) return [hopTo(hop, place, 'return')];
  if (isClosure(place)) return [hopTo(hop, place, 'return', under(hop, RETURNED))];
  if (place.detail !== 'literal') return [hopTo(hop, place, 'assignment')];
  const lines = isObject(place) ? await ways.lines(place.file) : undefined;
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

async function passedTo(ways: Ways, hop: Hop, link: Link): Promise<Hop[]> {
  const { node: call, position = 0 } = link;
  if (isOperator(call)) return isCondition(call, link) ? [] : resultOf(ways, hop, call, 'operand');
  const callees = await ways.calleesOf(call);
  const own = callees.filter(({ node }) => node.file !== null);
  const isChild = call.detail === 'jsx' && position > 0;
  const inside = own.map(async ({ node: callee, dynamic }) => {
    if (isAccess(call) && !isCallable(callee)) return [hopTo(hop, callee, 'property', { dynamic, via: call })];
    return (await ways.parametersOf(callee))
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
  if (call.detail === 'constructor' && own.length > 0 && (await isWrittenToField(ways, hop.node, call))) return [];
  if (own.some(isWrapper)) return resultOf(ways, hop, call, 'operand');

  const [receiver] = await ways.across(call, 'receiver', 'out');
  const isLibrarys = callees.length > own.length;
  if (isAccess(call) && receiver && !isLibrarys) {
    const key = call.detail === 'access_array' ? {} : under(hop, call.name);
    return [hopTo(hop, await holderOf(ways, receiver), 'property', { ...key, via: call })];
  }
  const isOfVariable = call.detail === 'function' && receiver !== undefined;
  if (own.length > 0 || isOfVariable) return [hopTo(hop, call, 'argument', { end: 'callback' })];
  if (!isLibrarys) ways.unknown.set(call.id, call);
  if (isLibrarys && receiver && keeps(call)) return [hopTo(hop, await holderOf(ways, receiver), 'part', { via: call })];
  return resultOf(ways, hop, call, 'argument', { doubt: isLibrarys ? 'external' : 'unresolved' });
}

/** Then the write is the way to follow, and not the construction. */
async function isWrittenToField(ways: Ways, value: GraphNode, construction: GraphNode): Promise<boolean> {
  const writes = (await ways.across(value, 'argument', 'in')).filter(isAccess);
  const objects = await Promise.all(writes.map((write) => ways.constructionOf(write)));
  return objects.some((object) => `${object?.span}` === `${construction.span}`);
}

/** The variable, constant or property that a changed object stays in. */
async function holderOf(ways: Ways, value: GraphNode): Promise<GraphNode> {
  if (value.detail === 'constant') return (await ways.across(value, 'assigned_from', 'out'))[0] ?? value;
  const [access] = (await ways.across(value, 'produces', 'in')).filter(isAccess);
  const [property] = access ? await ways.across(access, 'calls', 'out') : [];
  return property?.kind === 'Property' && property.file !== null ? property : value;
}

async function receivedBy(ways: Ways, hop: Hop, call: GraphNode): Promise<Hop[]> {
  if (call.detail === 'function') return invoked(ways, hop, call);
  const key = hop.keys.at(-1);
  const isLibrarys = (await ways.across(call, 'calls', 'out')).some(({ file }) => file === null);
  if (isAccess(call)) {
    const isOfOtherKey = key !== undefined && key !== call.name && call.detail !== 'access_array';
    return isOfOtherKey || (await ways.isWrite(call))
      ? []
      : resultOf(ways, hop, call, 'property', outOf(hop, call.name));
  }
  if (key === call.name) return invoked(ways, { ...hop, ...outOf(hop, key) }, call);
  if (!isLibrarys) return key === undefined ? [hopTo(hop, call, 'call', { end: 'this' })] : [];
  if (keeps(call)) return [];
  const closures = (await ways.across(call, 'argument', 'out')).filter(isClosure);
  const parameters = (await Promise.all(closures.map((closure) => ways.parametersOfClosure(closure)))).flat();
  return [
    ...parameters.map((value) => hopTo(hop, value, 'callback')),
    ...(await resultOf(ways, hop, call, 'operand', { doubt: 'external' })),
  ];
}

/** A function is called. If it holds the value as what it returns, that comes out. */
async function invoked(ways: Ways, hop: Hop, call: GraphNode): Promise<Hop[]> {
  if (hop.keys.at(-1) === RETURNED) return resultOf(ways, hop, call, 'call', outOf(hop, RETURNED));
  return [hopTo(hop, call, 'call', { end: 'no_further' })];
}
