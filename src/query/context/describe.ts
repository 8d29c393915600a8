import { isPropertyAccess } from '../flow/calls.ts';
import { lineOf } from '../symbols.ts';
import { passingsOf, tracedPassings } from './arguments.ts';
import { heirBuiltBy, objectChain, receiverOf } from './chain.ts';
import type { Call, Explorer } from './explorer.ts';
import { type Facts, factsOf } from './facts.ts';
import { isSuperConstructor, relationOf } from './spelling.ts';

/** A call in full: its callee, its receiver, and the source of each argument. */
export async function callFacts(graph: Explorer, call: Call): Promise<Facts> {
  const { node } = call;
  const [receiver, passed, instantiates] = await Promise.all([
    receiverOf(graph, call),
    tracedPassings(graph, call),
    heirBuiltBy(graph, call),
  ]);
  const facts = calleeFacts(call);
  return {
    ...facts,
    isDetailed: true,
    isCall: true,
    relation: relationOf(node),
    target: facts.symbol,
    receiver: node.detail === 'access_static' && !call.receiver ? undefined : receiver,
    arguments: passed,
    write: isWrite(call),
    instantiates,
  };
}

/** What a summary says of a call. `only` picks among its arguments. */
export async function briefFacts(graph: Explorer, call: Call, only?: ReadonlySet<number>): Promise<Partial<Facts>> {
  const { node, callees } = call;
  const [receiver, passed, instantiates] = await Promise.all([
    receiverOf(graph, call),
    passingsOf(graph, call),
    heirBuiltBy(graph, call),
  ]);
  const isNamed = isWrite(call) || (!isPropertyAccess(node) && node.detail !== 'constructor');
  const target = isSuperConstructor(node) ? node : isNamed ? (callees[0] ?? node) : undefined;
  return {
    relation: relationOf(node),
    target,
    receiver: { ...receiver, chain: objectChain(call, receiver) },
    arguments: passed.filter(({ position }) => only?.has(position) ?? true),
    instantiates,
    ...(isWrite(call) && { write: true }),
  };
}

/** Whether a Call stores a Value in a property. A write of no Value, as `n++` is, shows only in its reference's role. */
export function isWrite({ node, passed }: Call): boolean {
  return isPropertyAccess(node) && passed.has(0);
}

/** Names what a call reaches, at the call. */
export function calleeFacts({ node, callees: [callee = node] }: Call): Facts {
  return factsOf(callee, node.file, lineOf(node));
}
