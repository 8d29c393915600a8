import * as ts from 'typescript/ast';
import { type APIRequestGenerator, type Symbol as TsSymbol, type Type, TypeFlags } from 'typescript/sync';
import { ANY_NAME } from '../../core/graph/mentions.ts';
import type { GraphNode, NodeId, Role } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import { isInvocable } from './targets.ts';

/** A key that could be more members than this says nothing about any one of them. */
const MAX_MEMBERS = 200;

/**
 * Records what `object[key]` reaches. A key whose type names members, as a constant, enum member, unique symbol or
 * union does, uses those. Any other string may pick any function of the object, which is then used as a value.
 */
export function recordComputed(
  context: FileContext,
  owner: GraphNode,
  access: ts.ElementAccessExpression,
  role: Role,
  call: NodeId,
): void {
  const { program, targets, graph } = context;
  const { checker } = program;
  const key = access.argumentExpression;
  if (ts.isNumericLiteral(key)) return;
  context.later.push(
    (function* (): APIRequestGenerator<void> {
      const keyType = yield* checker.getTypeAtLocation.gen(key);
      if (keyType.flags & TypeFlags.Number) return;
      const object = yield* checker.getNonNullableType.gen(yield* checker.getTypeAtLocation.gen(access.expression));
      const names = yield* namesOfKey(keyType);
      const isNamed = names !== undefined;
      if (object.flags & TypeFlags.Any) {
        if (isNamed) for (const name of names) context.use(owner, { nodes: [], unknown: spelled(name) }, key, role);
        else if (role === 'call') context.use(owner, { nodes: [], unknown: ANY_NAME }, key, role);
        return;
      }
      if (
        !isNamed &&
        (role === 'write' || (yield* checker.isArrayLikeType.gen(object)) || object.flags & TypeFlags.StringLike)
      )
        return;
      const all = yield* targets.ownPropertiesOf(object);
      const members: readonly TsSymbol[] = isNamed
        ? all.filter(({ name, escapedName }) => names.includes(name) || names.includes(escapedName as string))
        : all;
      for (const member of members.length <= MAX_MEMBERS ? members : []) {
        const { nodes, isCrowd, unknown: shared } = targets.of(member, 'value');
        const reached = isNamed ? nodes : nodes.filter((node) => node.file !== null && isInvocable(node));
        const unknown =
          isNamed && role === 'call' && member.declarations.length === 0 ? spelled(member.name) : undefined;
        context.use(owner, { nodes: reached, unknown: isCrowd ? shared : unknown }, key, isNamed ? role : 'read');
        if (isNamed) for (const node of reached) graph.link('calls', call, node);
      }
    })(),
  );
}

/** The members that a key of this type names. Undefined if it could be any. */
export function* namesOfKey(type: Type): APIRequestGenerator<string[] | undefined> {
  const names = (type.isUnionType() ? yield* type.getTypes.gen() : [type]).map(nameOfKey);
  return names.length <= MAX_MEMBERS && names.every((name) => name !== undefined) ? names : undefined;
}

function nameOfKey(type: Type): string | undefined {
  if (type.isStringLiteralType() || type.isNumberLiteralType()) return String(type.value);
  return type.isUniqueESSymbolType() ? (type.escapedName as string) : undefined;
}

/** The checker's name for a symbol's key has a number that differs from run to run. Declarations call it `[key]`. */
function spelled(name: string): string {
  return name.replace(/^__@(.*)@\d+$/, '[$1]');
}
