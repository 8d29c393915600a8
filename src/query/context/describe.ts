import type { GraphNode } from '../../core/graph/model.ts';
import { lineOf } from '../symbols.ts';
import { argsOf, argumentsOf } from './arguments.ts';
import { heirBuiltBy, objectChain, receiverOf } from './chain.ts';
import type { Call, Explorer } from './explorer.ts';
import type { Facts, MemberRef } from './shapes.ts';
import { isAccess, isSuperConstructor, labelOf, referenceTypeOf, signatureOf } from './spelling.ts';
import { factsOf } from './tree.ts';

/** A call in the long form: its callee, its receiver, and the source of each argument. */
export async function callFacts(graph: Explorer, call: Call): Promise<Facts> {
  const { node, callees } = call;
  const [{ chain, kind, property, variable }, passed, instantiates] = await Promise.all([
    receiverOf(graph, call),
    argumentsOf(graph, call),
    heirBuiltBy(graph, call),
  ]);
  const facts = calleeFacts(call);
  return {
    ...facts,
    signature: callees[0] && signatureOf(callees[0]),
    member_ref: {
      ...memberRef(callees[0] ?? node, node.file, lineOf(node), referenceTypeOf(node)),
      target_fqn: facts.fqn,
      target_kind: facts.kind,
      access_chain: node.detail === 'access_static' && !call.receiver ? undefined : chain,
      access_chain_symbol: property?.fqn,
      on_kind: kind,
      on_file: variable?.file,
      on_line: variable && lineOf(variable),
    },
    arguments: passed,
    entry_type: 'call',
    write: isWrite(call) || undefined,
    instantiates,
  };
}

/** What the short form adds to an entry about a call. `only` picks among its arguments. */
export async function briefFacts(graph: Explorer, call: Call, only?: ReadonlySet<number>): Promise<Partial<Facts>> {
  const { node, callees } = call;
  const [receiver, args, instantiates] = await Promise.all([
    receiverOf(graph, call),
    argsOf(graph, call, only),
    heirBuiltBy(graph, call),
  ]);
  const isNamed = isWrite(call) || (!isAccess(node) && node.detail !== 'constructor');
  return {
    args,
    refType: referenceTypeOf(node),
    callee: isSuperConstructor(node) ? labelOf(node) : isNamed ? labelOf(callees[0] ?? node) : undefined,
    on: objectChain(call, receiver),
    onKind: receiver.kind,
    instantiates,
    ...(isWrite(call) ? { write: true } : {}),
  };
}

/** Whether a Call stores a Value in a property. A write of no Value, as `n++` is, shows only in its reference's role. */
export function isWrite({ node, passed }: Call): boolean {
  return isAccess(node) && passed.has(0);
}

/** Names what a call reaches, at the call. An unknown callee has only the name and kind of the Call. */
export function calleeFacts({ node, callees: [callee] }: Call): Facts {
  if (callee) return factsOf(callee, node.file, lineOf(node));
  return { ...factsOf(node), fqn: isAccess(node) ? node.name : labelOf(node), kind: node.detail ?? node.kind };
}

export function memberRef(target: GraphNode, file: string | null, line: number | null, type: string): MemberRef {
  return {
    target_name: labelOf(target),
    target_fqn: target.fqn,
    target_kind: target.kind,
    file,
    line,
    reference_type: type,
  };
}
