import type { GraphNode } from '../../core/graph/model.ts';
import { isExact } from '../flow/calls.ts';
import { isCallable } from '../symbols.ts';
import { tracedPassings } from './arguments.ts';
import { heirBuiltBy, objectChain, receiverOf } from './chain.ts';
import { briefFacts, isWrite } from './describe.ts';
import { type Explorer, groupsOf } from './explorer.ts';
import { type Facts, factsOf } from './facts.ts';
import { isImport, placeKey, plainType, type Reference, referencesTo } from './references.ts';
import type { Branch } from './tree.ts';

/** One entry for each reference to a callable, constant or file, with the users of each user below it. */
export async function usersOf(graph: Explorer, target: GraphNode): Promise<Branch[]> {
  const { impl, direct } = graph.switches;
  const hasMembers = (target.kind === 'File' || target.kind === 'Const') && !direct;
  const [members, overridden] = await Promise.all([
    hasMembers ? graph.declarationsIn(target) : [],
    impl && target.kind === 'Method' ? graph.closure(target, 'out', 'overrides') : [],
  ]);
  const inside = new Set(target.kind === 'File' || hasMembers ? [target, ...members].map(({ id }) => id) : []);
  const indirect = new Set(overridden.map(({ id }) => id));
  const references = (await referencesTo(graph, [target, ...members, ...overridden])).filter(
    ({ source, target: named, call }) =>
      !inside.has(source.id) && !(indirect.has(named.id) && (source.id === target.id || isExact(call, named))),
  );
  return onePerPlace(references).map((reference) => ({
    subject: reference.source,
    once: true,
    describe: async () => ({
      ...(await userFacts(graph, reference)),
      ...(indirect.has(reference.target.id) && { isDispatched: true, via: reference.target }),
    }),
    children: async () => (leadsOn(reference) ? usersOf(graph, reference.source) : []),
  }));
}

/** The calls of a method, as summaries. Below an access they are typed `caller`. */
export async function callsOf(graph: Explorer, callable: GraphNode, relation?: 'caller'): Promise<Branch[]> {
  const references = await callingReferences(graph, callable, graph.switches.impl === true);
  return references.map((reference) => ({
    subject: reference.source,
    describe: async () => ({
      ...(await briefUserFacts(graph, reference)),
      crossedFrom: callable,
      ...(relation && { relation, target: undefined }),
    }),
    children: () => callsOf(graph, reference.source, relation),
  }));
}

/** The declarations that call a method or what it overrides, each once and at its own line. */
export async function callersOf(graph: Explorer, callable: GraphNode): Promise<Branch[]> {
  const references = await callingReferences(graph, callable, !graph.switches.direct);
  return groupsOf(references, ({ source }) => source.id).map(([{ source }]) => ({
    subject: source,
    describe: () => ({ ...factsOf(source), crossedFrom: callable, relation: 'caller' }),
    children: () => callersOf(graph, source),
  }));
}

/** A summary of the user at the reference. */
export async function briefUserFacts(graph: Explorer, reference: Reference): Promise<Facts> {
  const { source, target, line, call } = reference;
  const relation = plainType(reference);
  const facts = { ...factsOf(source, source.file, line), relation, write: reference.role === 'write' };
  if (call) return { ...facts, ...(await briefFacts(graph, await graph.call(call))) };
  const isOfMember = !['instantiation', 'property_access', 'type_hint', 'import'].includes(relation);
  return { ...facts, target: isOfMember ? target : undefined };
}

/** `new Order()` names both the class and its constructor, and is one use. */
export function onePerPlace(references: readonly Reference[]): Reference[] {
  return groupsOf(references, ({ source, line, column }) => placeKey(source.file, [line, column])).map(
    (group) => group.find(({ call }) => call) ?? group[0],
  );
}

async function callingReferences(graph: Explorer, callable: GraphNode, withOverridden: boolean): Promise<Reference[]> {
  if (!isCallable(callable)) return [];
  const overridden = withOverridden ? await graph.closure(callable, 'out', 'overrides') : [];
  return onePerPlace(await referencesTo(graph, [callable, ...overridden])).filter(
    ({ source, target, role, call }) =>
      (call || role === 'call') && (target === callable || (source.id !== callable.id && !isExact(call, target))),
  );
}

async function userFacts(graph: Explorer, reference: Reference): Promise<Facts> {
  const { source, target, line } = reference;
  const facts = {
    ...factsOf(source, source.file, line),
    isDetailed: true,
    target,
    relation: plainType(reference),
    write: reference.role === 'write',
  };
  if (!reference.call) return facts;
  const call = await graph.call(reference.call);
  const [receiver, passed, instantiates] = await Promise.all([
    receiverOf(graph, call),
    tracedPassings(graph, call),
    heirBuiltBy(graph, call),
  ]);
  return {
    ...facts,
    receiver: { ...receiver, chain: objectChain(call, receiver) },
    arguments: passed,
    write: isWrite(call) || facts.write,
    instantiates,
  };
}

/** A type or an import passes nothing on to those who use the user. */
function leadsOn(reference: Reference): boolean {
  return reference.source.kind !== 'File' && reference.role !== 'type' && !isImport(reference);
}
