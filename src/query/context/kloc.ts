import type { ContextDefinition, ContextMember } from '../../core/generated/answers.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { shortFqn } from '../../core/wording.ts';
import { isCallable, isType, lineOf } from '../symbols.ts';
import type { Passing } from './arguments.ts';
import { variableKind } from './chain.ts';
import type { Facts } from './facts.ts';
import { fqnOf, labelOf, signatureOf } from './spelling.ts';
import { byParameter } from './text.ts';
import type { Entry } from './tree.ts';

// An answer of `context` with kloc-cli's keys, as `--json` prints it. docs/reference/context.md lists them.
// A key that is undefined here is left out of the JSON.

export function klocEntries(entries: readonly Entry[], isInGroup = false): object[] {
  return entries.map((entry) => ({
    depth: entry.depth,
    ...keysOf(entry, entry.depth),
    ...((entry.accesses || isInGroup) && { fqn: shortFqn(entry.symbol.fqn) }),
    children: klocEntries(entry.children, entry.accesses !== undefined),
    folded: some(klocEntries(entry.folded)),
    implementations: some(klocEntries(entry.implementations)),
  }));
}

export function klocDefinition(definition: ContextDefinition): object {
  const { self, declaredIn: parent } = definition;
  const { symbol } = self;
  return {
    fqn: symbol.fqn,
    kind: symbol.kind,
    file: symbol.file,
    line: lineOf(symbol),
    signature: self.signature,
    declaration: isCallable(symbol) ? undefined : symbol.signature,
    doc: symbol.doc,
    ...detailsOf(definition),
    declaredIn:
      parent && !(isType(symbol) && parent.kind === 'File')
        ? { fqn: parent.fqn, file: parent.file, line: parent.kind === 'File' ? null : lineOf(parent) }
        : undefined,
  };
}

function keysOf(facts: Facts, depth: number): object {
  const { symbol, file, line, sites, kept, accesses } = facts;
  const kind = accesses ? 'PropertyGroup' : kindOf(symbol);
  const named = { id: symbol.id, fqn: fqnOf(symbol), kind, file, ...(sites ? { sites } : { line }) };
  if (kept)
    return {
      ...named,
      entry_type: 'local_variable',
      variable_name: symbol.name,
      variable_symbol: symbol.fqn,
      variable_type: kept.type,
      source_call: { depth, ...keysOf(kept.call, depth), children: [] },
    };
  return {
    ...named,
    ...(facts.isDetailed ? detailedKeys(facts) : briefKeys(facts)),
    entry_type: facts.isCall ? 'call' : undefined,
    write: facts.write || undefined,
    instantiates: facts.instantiates,
    via_interface: facts.isDispatched || undefined,
    via: facts.via?.fqn,
    crossed_from: facts.crossedFrom?.fqn,
    expression: facts.expression,
  };
}

function detailedKeys({ symbol, target, file, line, relation, receiver, isCall, arguments: passed }: Facts): object {
  const variable = receiver?.variable;
  return {
    signature: signatureOf(symbol),
    member_ref: target && {
      target_name: labelOf(target),
      target_fqn: fqnOf(target),
      target_kind: kindOf(target),
      file,
      line,
      reference_type: relation,
      access_chain: receiver?.chain,
      access_chain_symbol: receiver?.property?.fqn,
      ...(isCall && { on_kind: receiver?.kind, on_file: variable?.file, on_line: variable && lineOf(variable) }),
    },
    arguments: some(passed?.map(argumentKeys)),
  };
}

function briefKeys({ symbol, target, relation, receiver, property, accesses, arguments: passed }: Facts): object {
  const args = byParameter(passed).map(({ fqn, name, position, text }) => [
    fqn ? shortFqn(fqn) : (name ?? `#${position}`),
    text,
  ]);
  return {
    signature: relation === 'override' || relation === 'inherited' ? signatureOf(symbol) : undefined,
    refType: relation,
    callee: target && labelOf(target),
    on: receiver?.chain,
    onKind: receiver?.kind,
    args: some(args) && Object.fromEntries(args),
    property: property?.name,
    accessCount: accesses?.count,
    methodCount: accesses?.users,
  };
}

function argumentKeys({ position, name, text, value, fqn, type, producer }: Passing): object {
  const [callee, on] = [producer?.callees[0], producer?.receiver];
  return {
    position,
    param_name: name ?? null,
    value_expr: text,
    value_source: value?.detail ?? null,
    param_fqn: fqn,
    value_type: type,
    value_ref_symbol: value && variableKind(value) && value.fqn,
    source_chain: callee && [
      {
        fqn: callee.fqn,
        kind: callee.kind,
        reference_type: producer?.node.detail,
        ...(on && { on: on.fqn, on_kind: variableKind(on), on_file: on.file, on_line: lineOf(on) }),
      },
    ],
  };
}

function detailsOf(definition: ContextDefinition): object {
  const { self, members, sourceCall: call, sourceCallee: callee } = definition;
  const type = definition.type ? { fqn: definition.type.fqn, name: definition.type.name } : undefined;
  if (self.symbol.kind === 'Property') return propertyKeys(self);
  if (isCallable(self.symbol)) {
    const parameters = members.map(({ symbol, type }) => ({
      name: symbol.name,
      position: symbol.position ?? null,
      type,
    }));
    return { arguments: some(parameters), returnType: type };
  }
  if (self.symbol.kind !== 'Value') return containerKeys(definition);
  return {
    value_kind: self.symbol.detail,
    type,
    source: call && {
      call_fqn: call.fqn,
      method_fqn: fqnOf(callee ?? call),
      method_name: labelOf(callee ?? call),
      file: call.file,
      line: lineOf(call),
    },
  };
}

function containerKeys({ members, ...parents }: ContextDefinition): object {
  const properties = members.filter(({ symbol }) => symbol.kind === 'Property');
  const methods = members.filter(({ symbol }) => symbol.kind === 'Method' && symbol.detail !== 'constructor');
  const others = members.map(({ symbol }) => symbol).filter(({ kind }) => kind !== 'Property' && kind !== 'Method');
  const promoted = properties.filter(({ modifiers }) => modifiers.includes('promoted'));
  const fqns = (nodes: GraphNode[]): string[] | undefined => some(nodes.map(({ fqn }) => fqn));
  return {
    properties: some(properties.map((property) => ({ name: property.symbol.name, ...propertyKeys(property) }))),
    methods: some(
      methods.map(({ symbol, signature, modifiers }) => ({
        name: symbol.name,
        signature,
        tags: some(modifiers.filter((word) => word === 'override' || word === 'abstract')),
      })),
    ),
    members: some(others.map((member) => ({ name: member.name, kind: member.kind, line: lineOf(member) }))),
    extends: parents.extends[0]?.fqn,
    extendsAll: parents.extends.length > 1 ? fqns(parents.extends) : undefined,
    implements: fqns(parents.implements),
    uses_traits: fqns(parents.traits),
    constructorDeps: some(promoted.map(({ symbol, type }) => ({ name: symbol.name, type }))),
  };
}

function propertyKeys({ type, modifiers }: ContextMember): object {
  const has = (word: string): true | undefined => modifiers.includes(word) || undefined;
  return {
    type,
    visibility: ['public', 'protected', 'private'].find(has),
    promoted: has('promoted'),
    readonly: has('readonly'),
    static: has('static'),
  };
}

/** A callee that is unknown has only the kind of its Call. */
function kindOf({ kind, detail }: GraphNode): string {
  return kind === 'Call' ? (detail ?? kind) : kind;
}

function some<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}
