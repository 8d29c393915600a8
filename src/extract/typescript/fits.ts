import * as ts from 'typescript/ast';
import { type APIRequestGenerator, type Symbol as TsSymbol, type Type, TypeFlags } from 'typescript/sync';
import { distinctById, remembered } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import type { Declared, Targets } from './targets.ts';

const K = ts.SyntaxKind;

/** An object of the project's own that goes to a place with a type. */
export interface Passing {
  owner: GraphNode;
  node: ts.Node;
}

type Fit = [implementation: Declared, contract: Declared];

const knownFits = new WeakMap<Targets, Map<Type, Map<Type, Fit[]>>>();

/** Whether an expression stands where a type may be expected of it. */
export function isHandedOver(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return parent.type !== undefined;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression !== node;
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === K.EqualsToken && parent.right === node;
  return HANDING.has(parent.kind);
}

const HANDING = new Set([
  K.ReturnStatement,
  K.ArrowFunction,
  K.PropertyAssignment,
  K.ShorthandPropertyAssignment,
  K.ArrayLiteralExpression,
  K.JsxExpression,
  K.ConditionalExpression,
]);

/**
 * Records the methods that implement an interface only because their object is passed where that is expected. The fact
 * belongs to this file, so it is a pair of uses at one site: a `read` of the method, and a `type` of what it implements.
 */
export function recordFits(context: FileContext, passings: readonly Passing[]): void {
  const { program, targets } = context;
  const known = remembered(knownFits, targets, () => new Map());
  context.settle(
    passings.map(function* ({ owner, node }): APIRequestGenerator<void> {
      if (context.names.isGivenToUnknown(node)) return;
      const expected = yield* program.checker.getContextualType.gen(node as ts.Expression);
      if (!expected || expected.flags & TypeFlags.AnyOrUnknown) return;
      const actual = yield* program.checker.getTypeAtLocation.gen(node);
      const byActual = remembered(known, expected, () => new Map<Type, Fit[]>());
      const fits = actual === expected ? [] : (byActual.get(actual) ?? (yield* fitsOf(context, actual, expected)));
      byActual.set(actual, fits);
      for (const [implementation, contract] of fits) {
        context.use(owner, { nodes: [implementation] }, node, 'read');
        context.use(owner, { nodes: [contract] }, node, 'type');
      }
    }),
  );
}

function* fitsOf(context: FileContext, actual: Type, expected: Type): APIRequestGenerator<Fit[]> {
  const { program, targets } = context;
  const [have, wanted] = [yield* actual.getSymbol.gen(), yield* expected.getSymbol.gen()];
  if (!have || have === wanted || (wanted && !wanted.declarations.some((handle) => program.outlineAt(handle))))
    return [];
  const own = ({ declarations }: TsSymbol): Declared[] =>
    declarations.flatMap((handle) => (program.outlineAt(handle) && targets.at(handle)) || []);
  const contracts = yield* targets.propertiesOf(expected);
  const fits: Fit[] = [];
  for (const [name, [symbol]] of contracts.size > 0 ? yield* targets.propertiesOf(actual) : []) {
    const [method] = own(symbol as TsSymbol).filter(({ kind, detail }) => kind === 'Method' && detail !== 'accessor');
    for (const contract of method ? distinctById((contracts.get(name) ?? []).flatMap(own)) : [])
      if (contract.id !== method?.id && !(yield* inherits(context, have, contract)))
        fits.push([method as Declared, contract]);
  }
  return fits;
}

/** Whether a type says that it extends or implements something with this member, so that the graph has that already. */
function* inherits(
  context: FileContext,
  type: TsSymbol,
  member: Declared,
  seen = new Set<TsSymbol>(),
): APIRequestGenerator<boolean> {
  const { program, targets } = context;
  if (seen.size === seen.add(type).size) return false;
  const declarations = type.declarations.flatMap((handle) => (program.outlineAt(handle) && handle.resolve()) || []);
  for (const clause of declarations.flatMap((each) => [...((each as ts.ClassDeclaration).heritageClauses ?? [])])) {
    for (const written of clause.types) {
      const parent = yield* targets.parentType(written);
      const symbols = (yield* targets.propertiesOf(parent)).get(member.name) ?? [];
      if (symbols.some(({ declarations }) => declarations.some((handle) => targets.at(handle)?.id === member.id)))
        return true;
      const symbol = symbols.length > 0 ? yield* parent.getSymbol.gen() : undefined;
      if (symbol && (yield* inherits(context, symbol, member, seen))) return true;
    }
  }
  return false;
}
