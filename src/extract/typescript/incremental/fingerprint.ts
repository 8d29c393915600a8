import * as ts from 'typescript/ast';
import {
  type Checker,
  type Signature,
  SignatureKind,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags,
  TypeFormatFlags,
} from 'typescript/sync';
import type { CheckedProgram } from '../program.ts';
import { type Callable, isCallable } from '../syntax.ts';
import { Targets } from '../targets.ts';

/** Past this many types, extracting the function's dependents again is the cheaper way to know. */
const MAX_TYPES = 400;
const NAMED = SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.Enum | SymbolFlags.ValueModule;
const K = ts.SyntaxKind;
const MARKUP = new Set([K.JsxElement, K.JsxSelfClosingElement, K.JsxFragment, K.NullKeyword]);

class Indescribable extends Error {}

/**
 * Describes what a function is inferred to return, by all that another file's graph could take from it: its structure,
 * and the nodes that its members lead to. Two programs' descriptions can be compared. Undefined if it cannot be told.
 */
export function fingerprintOf(program: CheckedProgram, callable: Callable): string | undefined {
  const { checker } = program;
  // A callback's type is settled by the call around it. Asked first, it would seem to depend on itself.
  let call: ts.Node | undefined;
  for (let around = callable.parent; around; around = around.parent)
    if (ts.isCallLikeExpression(around) || ts.isJsxElement(around)) call = around;
  if (call) checker.getTypeAtLocation(call);
  const signature = checker.getSignatureFromDeclaration(callable);
  const returned = signature.getReturnType();
  // Functions that are inferred from each other in a circle all return `any`, and the edit may have closed one.
  if (returned.flags & TypeFlags.Any && !resultsOf(callable).every(isMarkup)) return undefined;
  try {
    const structure = new Describer(program).result(signature);
    return `${structure} ${checker.typeToString(returned, undefined, TypeFormatFlags.NoTruncation)}`;
  } catch (error) {
    if (error instanceof Indescribable) return undefined;
    throw error;
  }
}

/** What a function returns and yields. */
export function resultsOf({ body }: Callable): ts.Node[] {
  const results: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isYieldExpression(node)) results.push(node);
    else if (ts.isReturnStatement(node) && node.expression) results.push(node.expression);
    if (!isCallable(node)) node.forEachChild(visit);
  };
  if (body && !ts.isBlock(body)) return [body];
  body?.forEachChild(visit);
  return results;
}

/** JSX is `any` where its library is not installed, whatever it holds, so it closes no circle. */
function isMarkup(node: ts.Node): boolean {
  if (ts.isParenthesizedExpression(node)) return isMarkup(node.expression);
  return MARKUP.has(node.kind);
}

class Describer {
  private readonly checker: Checker;
  private readonly targets: Targets;
  private readonly seen = new Map<Type, number>();

  constructor(program: CheckedProgram) {
    this.checker = program.checker;
    this.targets = new Targets(program);
  }

  result(signature: Signature): string {
    const guard = this.checker.getTypePredicateOfSignature(signature);
    return this.list([signature.getReturnType(), guard?.type], guard?.kind, guard?.parameterIndex);
  }

  private type(type: Type): string {
    if (type.isIntrinsicType()) return `${type.flags} ${type.intrinsicName}`;
    if (this.seen.has(type)) return `#${this.seen.get(type)}`;
    if (this.seen.set(type, this.seen.size).size > MAX_TYPES) throw new Indescribable();
    const alias = type.getAliasSymbol();
    // One that is a component's scaffolding has no node, and stands for its structure.
    if (alias && !this.isScaffolding(alias)) return this.list(type.getAliasTypeArguments(), this.named(alias));
    const symbol = type.getSymbol();
    // A fresh literal widens where a regular one does not.
    if (type.isLiteralType())
      return this.list(
        [],
        type.flags,
        String(type.value),
        type.getRegularType() === type,
        symbol && this.named(symbol),
      );
    if (type.isUnionType() || type.isIntersectionType()) return this.list(type.getTypes(), type.flags);
    if (type.isTypeParameter())
      return this.list([type.getConstraint(), type.getDefault()], symbol?.name, type.isThisType);
    if (type.isTupleType()) {
      const { elementFlags, readonly } = type.getTarget();
      return this.list(this.checker.getTypeArguments(type), elementFlags.join(), readonly);
    }
    if (symbol && (symbol.flags & NAMED || type.isUniqueESSymbolType())) {
      const isInstance = type.isTypeReference() || type.isClassOrInterface();
      return this.list(
        type.isTypeReference() ? this.checker.getTypeArguments(type) : [],
        this.named(symbol),
        type.flags,
        isInstance,
      );
    }
    if (!type.isObjectType() || type.isMappedType()) throw new Indescribable();
    return this.list(
      [],
      symbol?.flags,
      ...type.getProperties().map((property) => this.member(property)),
      ...[SignatureKind.Call, SignatureKind.Construct].map((kind) =>
        this.list([], ...this.checker.getSignaturesOfType(type, kind).map((signature) => this.signature(signature))),
      ),
      ...type.getIndexInfos().map(({ keyType, valueType, isReadonly }) => this.list([keyType, valueType], isReadonly)),
    );
  }

  private signature(signature: Signature): string {
    const self = signature.getThisParameter();
    const parameters = [...(self ? [self] : []), ...signature.getParameters()];
    const types = [...signature.getTypeParameters(), ...parameters.map((each) => this.checker.getTypeOfSymbol(each))];
    const { declaration } = signature;
    return this.list(types, declaration && this.targets.at(declaration)?.id) + this.result(signature);
  }

  private member(property: TsSymbol): string {
    const { nodes, local, unknown, isNamespace } = this.targets.of(property, 'value');
    return this.list(
      [this.checker.getTypeOfSymbol(property)],
      property.escapedName as string,
      property.flags & ~SymbolFlags.Transient,
      JSON.stringify([nodes.map(({ id }) => id), local !== undefined, unknown, isNamespace]),
      ...property.declarations.map((handle) => this.targets.at(handle)?.id),
    );
  }

  private isScaffolding({ declarations: [handle] }: TsSymbol): boolean {
    return handle !== undefined && this.targets.at(handle) === undefined;
  }

  /** One at the top of a file is compared where it is declared. One inside a function may have changed with its body. */
  private named(symbol: TsSymbol): string {
    const [handle] = symbol.declarations;
    const node = handle && this.targets.at(handle);
    if (!handle || !node) throw new Indescribable();
    for (let around = node.file === null ? undefined : handle.resolve()?.parent; around; around = around.parent)
      if (isCallable(around)) throw new Indescribable();
    return node.id;
  }

  private list(types: readonly (Type | undefined)[], ...facts: (string | number | boolean | undefined)[]): string {
    return `(${[...facts, ...types.map((type) => type && this.type(type))].join()})`;
  }
}
