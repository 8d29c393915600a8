import * as ts from 'typescript/ast';
import type { APIRequestGenerator, Symbol as TsSymbol } from 'typescript/sync';
import { distinctById } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { componentKindOf } from '../../workspace/files/kinds.ts';
import type { FileContext } from './context.ts';
import { declaredTypeFor } from './expected.ts';
import { indexOf, nameText } from './syntax.ts';
import { type Declared, toMembers } from './targets.ts';

const PICKERS = /^(Pick|Omit)$/;

/**
 * Ties the keys of an object literal, or the attributes of a JSX element, to the type that is expected of it. A method
 * implements the member of its name, and any other key writes it.
 */
export function recordKeys(
  context: FileContext,
  owner: GraphNode,
  object: ts.ObjectLiteralExpression | ts.JsxAttributes,
): void {
  const { program, outline, graph, later } = context;
  const members = [...object.properties].filter((member) => 'name' in member && member.name !== undefined);
  if (members.length === 0 || context.names.isGivenToUnknown(object)) return;
  const indexes = new Set(members.map(indexOf));
  const isOwn = ({ declarations: [first] }: TsSymbol): boolean =>
    first !== undefined && indexes.has(first.index) && program.outlineAt(first) === outline;
  later.push(
    (function* (): APIRequestGenerator<void> {
      const contextual = yield* program.checker.getContextualType.gen(object);
      let expected = contextual && (yield* context.targets.propertiesOf(contextual));
      // A type parameter has been given the literal's own type, so its constraint is what is expected.
      if (expected && [...expected.values()].some((symbols) => symbols.some(isOwn))) {
        const declared = yield* declaredTypeFor(context, object);
        expected = declared && (yield* context.targets.propertiesOf(declared));
      }
      for (const member of expected?.size ? members : []) {
        const { name } = member as { name: ts.Node };
        // A symbol's key has no spelling, so it is matched through the checker's own name for it.
        const key = ts.isComputedPropertyName(name)
          ? (yield* program.checker.getSymbolAtLocation.gen(name))?.name
          : nameText(name);
        const declared = outline.declared.get(indexOf(member));
        const nodes = membersOf(context, expected?.get(key ?? '')?.filter((symbol) => !isOwn(symbol)) ?? []);
        if (declared?.kind === 'Method') for (const node of nodes) graph.link('overrides', declared.id, node);
        else if (!ts.isComputedPropertyName(name))
          context.use(
            owner,
            toMembers(nodes.filter(({ file, detail }) => file !== null && detail !== 'accessor')),
            name,
            'write',
          );
      }
    })(),
  );
}

/** The properties that `Label['wraps']` and `Pick<Label, 'wraps'>` name. */
export function recordTypeKeys(
  context: FileContext,
  owner: GraphNode,
  node: ts.IndexedAccessTypeNode | ts.TypeReferenceNode,
): void {
  const isPick = ts.isTypeReferenceNode(node) && ts.isIdentifier(node.typeName) && PICKERS.test(node.typeName.text);
  const [holder, keys] = ts.isIndexedAccessTypeNode(node)
    ? [node.objectType, node.indexType]
    : isPick
      ? [...(node.typeArguments ?? [])]
      : [];
  const names = (keys && ts.isUnionTypeNode(keys) ? [...keys.types] : [keys]).flatMap((key) =>
    key && ts.isLiteralTypeNode(key) && ts.isStringLiteral(key.literal) ? key.literal : [],
  );
  if (!holder || names.length === 0) return;
  context.later.push(
    (function* (): APIRequestGenerator<void> {
      const properties = yield* context.targets.propertiesOf(
        yield* context.program.checker.getTypeFromTypeNode.gen(holder),
      );
      for (const name of names) {
        const found = (properties.get(name.text) ?? []).map((symbol) => context.targets.of(symbol, 'value'));
        const nodes = distinctById(found.flatMap((target) => target.nodes)).filter(({ file }) => file !== null);
        context.use(owner, found.find(({ isCrowd }) => isCrowd) ?? toMembers(nodes), name, 'type');
      }
    })(),
  );
}

function membersOf({ targets }: FileContext, symbols: readonly TsSymbol[]): Declared[] {
  const nodes = symbols.flatMap(({ declarations }) => declarations.flatMap((handle) => targets.at(handle) ?? []));
  // A Svelte component's props may be its variables.
  return distinctById(nodes).filter(
    ({ kind, file }) => kind === 'Method' || kind === 'Property' || componentKindOf(file ?? ''),
  );
}
