import * as ts from 'typescript/ast';
import { type APIRequestGenerator, IndexKind, SignatureKind, type Type } from 'typescript/sync';
import type { FileContext } from './context.ts';
import { isCallable, nameText, wrapped } from './syntax.ts';

type Expected = APIRequestGenerator<Type | undefined>;

/**
 * The type that a function of the project's was declared to take where an expression stands, before any type argument
 * was put in. The expression may be the argument, or lie in it: under a key, in an array, or as a function's result.
 */
export function* declaredTypeFor(context: FileContext, expression: ts.Node): Expected {
  const { checker } = context.program;
  const outer = wrapped(expression);
  const { parent } = outer;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return yield* parameterType(context, parent, outer);
  if (ts.isConditionalExpression(parent) || ts.isBinaryExpression(parent) || ts.isAwaitExpression(parent))
    return yield* declaredTypeFor(context, parent);
  if (ts.isPropertyAssignment(parent)) return yield* memberType(context, parent);
  if (ts.isArrayLiteralExpression(parent)) {
    const array = yield* constraintOf(context, yield* declaredTypeFor(context, parent));
    return array && (yield* checker.getIndexTypeOfType.gen(array, IndexKind.Number));
  }
  const giver = ts.isReturnStatement(parent)
    ? ts.findAncestor(parent, isCallable)
    : ts.isArrowFunction(parent) && parent;
  return giver ? yield* resultType(context, giver) : undefined;
}

function* parameterType(
  { program }: FileContext,
  call: ts.CallExpression | ts.NewExpression,
  argument: ts.Node,
): Expected {
  const { declaration } = yield* program.checker.getResolvedSignature.gen(call);
  const signature = declaration && program.outlineAt(declaration) && (declaration.resolve() as ts.SignatureDeclaration);
  const written = signature?.parameters?.[[...(call.arguments ?? [])].indexOf(argument as ts.Expression)]?.type;
  return written && (yield* program.checker.getTypeFromTypeNode.gen(written));
}

function* memberType(context: FileContext, member: ts.PropertyAssignment | ts.MethodDeclaration): Expected {
  const { checker } = context.program;
  const holder = yield* constraintOf(context, yield* declaredTypeFor(context, member.parent));
  if (!holder) return undefined;
  const [symbol] = (yield* context.targets.propertiesOf(holder)).get(nameText(member.name)) ?? [];
  return symbol
    ? yield* checker.getTypeOfSymbol.gen(symbol)
    : yield* checker.getIndexTypeOfType.gen(holder, IndexKind.String);
}

function* resultType(context: FileContext, giver: ts.Node): Expected {
  const { checker } = context.program;
  const isMember = ts.isMethodDeclaration(giver) && ts.isObjectLiteralExpression(giver.parent);
  const declared = yield* isMember ? memberType(context, giver) : declaredTypeFor(context, giver);
  const callable = yield* constraintOf(context, declared);
  const [signature] = callable ? yield* checker.getSignaturesOfType.gen(callable, SignatureKind.Call) : [];
  const result = signature && (yield* constraintOf(context, yield* checker.getReturnTypeOfSignature.gen(signature)));
  return result && (yield* checker.getAwaitedType.gen(result));
}

/** What a type parameter must be, or else the type itself, and never `undefined` or `null`. */
function* constraintOf({ program: { checker } }: FileContext, type: Type | undefined): Expected {
  if (!type) return undefined;
  return yield* checker.getNonNullableType.gen((yield* checker.getBaseConstraintOfType.gen(type)) ?? type);
}
