import * as ts from 'typescript/ast';
import type { APIRequestGenerator, Type } from 'typescript/sync';
import type { GraphNode } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import { hasModifier, indexOf, nameText, referringName } from './syntax.ts';

const K = ts.SyntaxKind;

/** Records what a class or interface extends and implements, and what its members override. */
export function recordHeritage(context: FileContext, owner: GraphNode, clause: ts.HeritageClause): void {
  const { checker } = context.program;
  const { members } = clause.parent as ts.ClassDeclaration;
  for (const parent of clause.types) {
    const isValue = ts.isExpressionWithTypeArguments(parent);
    const name = referringName(isValue ? parent.expression : parent.typeName);
    const runs = clause.token === K.ExtendsKeyword && !ts.isInterfaceDeclaration(clause.parent);
    for (const node of name ? context.names.targetOf(name, runs ? 'value' : 'type').nodes : []) {
      context.graph.link(clause.token === K.ExtendsKeyword ? 'extends' : 'implements', owner.id, node);
    }
    // The parent's type already knows the nearest declaration of each member on its line.
    const isStatic = (member: ts.Node): boolean => hasModifier(member, ts.ModifierFlags.Static);
    const own = members.flatMap((member): readonly ts.Node[] =>
      ts.isConstructorDeclaration(member) ? member.parameters : [member],
    );
    recordOverrides(
      context,
      own.filter((member) => !isStatic(member)),
      () => checker.getTypeAtLocation.gen(parent),
    );
    if (runs && isValue)
      recordOverrides(context, own.filter(isStatic), () => checker.getTypeAtLocation.gen(parent.expression));
  }
}

function recordOverrides(
  context: FileContext,
  members: readonly ts.Node[],
  parentType: () => APIRequestGenerator<Type | undefined>,
): void {
  const { program, outline, graph, targets } = context;
  const candidates = members.flatMap((member) => {
    const node = outline.declared.get(indexOf(member));
    const { name } = member as { name?: ts.Node };
    const isHidden = !name || ts.isPrivateIdentifier(name) || hasModifier(member, ts.ModifierFlags.Private);
    return node && !isHidden ? [{ node, name }] : [];
  });
  if (candidates.length === 0) return;
  context.later.push(
    (function* (): APIRequestGenerator<void> {
      const type = yield* parentType();
      if (!type) return;
      const inherited = new Map((yield* targets.ownPropertiesOf(type)).map((symbol) => [symbol.name, symbol]));
      for (const { node, name } of candidates) {
        // A symbol's key has no spelling, so it is matched through the checker's own name for it.
        const key = ts.isComputedPropertyName(name)
          ? (yield* program.checker.getSymbolAtLocation.gen(name))?.name
          : nameText(name);
        for (const handle of inherited.get(key ?? '')?.declarations ?? []) {
          const parent = targets.at(handle);
          if (parent?.kind === 'Method' || parent?.kind === 'Property') graph.link('overrides', node.id, parent);
        }
      }
    })(),
  );
}
