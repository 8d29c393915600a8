import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { isExact, isPropertyAccess, passesOn } from '../flow/calls.ts';
import { byPlace, isCallable, isType, lineOf } from '../symbols.ts';
import { typeNameOf } from './arguments.ts';
import { callFacts, isWrite } from './describe.ts';
import { type Call, type Explorer, gather, groupsOf } from './explorer.ts';
import { factsOf } from './facts.ts';
import { declaredType, isImport, placeKey, plainType, type Reference, referencesFrom } from './references.ts';
import type { Branch } from './tree.ts';

/** The types in a signature are in the definition already. */
const IN_SIGNATURE = new Set(['parameter_type', 'return_type']);

interface Step {
  line: number;
  column: number;
  branch: Branch;
}

/** What a declaration's own code does: the types that it names, then its calls in source order. */
export async function bodyUses(graph: Explorer, owner: GraphNode): Promise<Branch[]> {
  if (owner.file === null) return [];
  const [inside, references] = await Promise.all([graph.from(owner, 'contains'), referencesFrom(graph, owner)]);
  const callNodes = inside.filter(({ kind }) => kind === 'Call');
  const called = new Set(callNodes.map(({ file, range }) => placeKey(file, range)));
  const isBare = ({ line, column }: Reference): boolean => !called.has(placeKey(owner.file, [line, column]));
  // A named argument is shown with its call.
  const bare = references.filter((reference) => isBare(reference) && reference.target.kind !== 'Argument');
  const isTypeName = (reference: Reference): boolean => isImport(reference) || plainType(reference) === 'type_hint';
  const built = new Set(
    references.flatMap((reference) => (isBare(reference) && isTypeName(reference) ? [] : reference.target.id)),
  );
  const written = new Set(
    references.flatMap(({ role, line, column }) => (role === 'write' ? placeKey(owner.file, [line, column]) : [])),
  );
  const [types, steps] = await Promise.all([
    namedTypes(
      graph,
      bare.filter((reference) => isTypeName(reference) && (isImport(reference) || !built.has(reference.target.id))),
    ),
    callSteps(graph, callNodes, inside, written),
  ]);
  const rest = bareSteps(
    graph,
    bare.filter((reference) => !isTypeName(reference)),
  );
  const ordered = [...steps, ...rest].sort((a, b) => a.line - b.line || a.column - b.column);
  return [...types, ...ordered.map(({ branch }) => branch)];
}

/** With `impl`, the methods that override this one at any remove, each with what it uses. */
export async function implementationsOf(graph: Explorer, method: GraphNode): Promise<Branch[]> {
  if (!graph.switches.impl || method.kind !== 'Method') return [];
  return (await graph.closure(method, 'in', 'overrides')).map((node) => ({
    subject: node,
    once: true,
    free: true,
    describe: () => ({ ...factsOf(node), isDetailed: true, isDispatched: true }),
    children: () => bodyUses(graph, node),
  }));
}

async function namedTypes(graph: Explorer, references: readonly Reference[]): Promise<Branch[]> {
  return gather(
    groupsOf(references, (reference) => `${reference.target.id}${isImport(reference)}`),
    async ([first]): Promise<Branch[]> => {
      const { source, target, line } = first;
      const { type } = await declaredType(graph, first);
      const facts = { ...factsOf(target, source.file, line), isDetailed: true, target, relation: type };
      return IN_SIGNATURE.has(type) ? [] : [{ subject: target, describe: () => facts }];
    },
  );
}

async function callSteps(
  graph: Explorer,
  nodes: readonly GraphNode[],
  inside: readonly GraphNode[],
  written: ReadonlySet<string>,
): Promise<Step[]> {
  const locals = inside.filter(({ kind, detail }) => kind === 'Value' && detail === 'local');
  const [all, assignments] = await Promise.all([
    Promise.all(nodes.map((node) => graph.call(node))),
    gather(locals, async (local) =>
      (await graph.from(local, 'assigned_from')).map((value, at) => ({ local, value, isFirst: at === 0 })),
    ),
  ]);
  const calls = all.filter(({ node }) => !passesOn(node));
  const keptIn = new Map(assignments.toReversed().map((assignment) => [assignment.value.id, assignment]));
  const producers = new Map<NodeId, Call>();
  for (const call of calls) if (call.result && !keptIn.has(call.result.id)) producers.set(call.result.id, call);

  // Each call is folded into one other at most, so that no index can make the folding loop.
  const feeders = new Map<Call, Call[]>();
  const consumers = new Map<Call, Call>();
  const feeds = (from: Call | undefined, into: Call): boolean => {
    for (let at = from; at; at = consumers.get(at)) if (at === into) return true;
    return false;
  };
  for (const call of calls) {
    const own: Call[] = [];
    for (const value of [call.receiver, ...call.passed.values()]) {
      const feeder = value && producers.get(value.id);
      if (!feeder || consumers.has(feeder) || feeds(call, feeder)) continue;
      consumers.set(feeder, call);
      own.push(feeder);
    }
    feeders.set(call, own);
  }
  const foldedInto = (call: Call): Call[] => {
    const found = [call];
    for (const inner of found) found.push(...(feeders.get(inner) ?? []));
    return found
      .slice(1)
      .filter(runsOwnCode)
      .sort((a, b) => byPlace(a.node, b.node));
  };

  const read = new Set<string>();
  return calls.flatMap((call): Step[] => {
    if (consumers.has(call)) return [];
    const { node, callees, result } = call;
    const [line = 0, column = 0] = node.range ?? [];
    const folded = foldedInto(call);
    const writes = isWrite(call) || (isPropertyAccess(node) && written.has(placeKey(node.file, node.range)));
    const branch = callBranch(graph, call, folded, writes);
    const kept = result && keptIn.get(result.id);
    if (kept) return [{ line, column, branch: keptBranch(graph, branch, kept.local, kept.isFirst ? undefined : line) }];
    // A property is listed where it is first read, and wherever it is written.
    if (isPropertyAccess(node) && !writes && folded.length === 0) {
      const key = callees[0]?.id ?? node.name;
      if (read.has(key)) return [];
      read.add(key);
    }
    return [{ line, column, branch }];
  });
}

function callBranch(graph: Explorer, call: Call, folded: readonly Call[], writes = false): Branch {
  const [callee] = call.callees;
  return {
    subject: callee ?? call.node,
    once: true,
    describe: async () => ({ ...(await callFacts(graph, call)), write: writes }),
    children: () => gather(call.callees.filter(isCallable), (callable) => bodyUses(graph, callable)),
    aside: async () => ({
      folded: folded.map((inner) => callBranch(graph, inner, [])),
      implementations: callee && (isExact(call.node, callee) ? [] : await implementationsOf(graph, callee)),
    }),
  };
}

/** A call under the variable that keeps its result. `line` is that of an assignment after the first. */
function keptBranch(graph: Explorer, branch: Branch, local: GraphNode, line: number | undefined): Branch {
  return {
    ...branch,
    describe: async () => {
      const [call, type] = await Promise.all([branch.describe(), typeNameOf(graph, local)]);
      return { ...call, ...factsOf(local, local.file, line ?? lineOf(local)), kept: { call, type } };
    },
  };
}

/** References that have no Call: constants, functions passed on, and everything in an index without calls data. */
function bareSteps(graph: Explorer, references: readonly Reference[]): Step[] {
  const wanted = references.filter(({ target, role }) => target.file !== null || role === 'call');
  const groups = groupsOf(wanted, ({ target, role, line, column }) =>
    role === 'call' || role === 'write' ? `${line}:${column}` : target.id,
  );
  return groups.map((group) => {
    const reference = group.find(({ target }) => !isType(target)) ?? group[0];
    const { source, target, line, column, role } = reference;
    const branch: Branch = {
      subject: target,
      once: true,
      describe: () => ({
        ...factsOf(target, source.file, line),
        isDetailed: true,
        isCall: role === 'call',
        target,
        relation: plainType(reference),
        write: role === 'write',
      }),
      children: async () => (isCallable(target) ? bodyUses(graph, target) : []),
      aside: async () => ({ implementations: await implementationsOf(graph, target) }),
    };
    return { line, column, branch };
  });
}

function runsOwnCode({ node, callees }: Call): boolean {
  return !isPropertyAccess(node) && callees.some((callee) => callee.file !== null && isCallable(callee));
}
