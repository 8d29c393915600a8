import * as ts from 'typescript/ast';
import { SymbolFlags, type Symbol as TsSymbol } from 'typescript/sync';
import { isDeclarationFile } from '../configs.ts';
import { Names } from '../names.ts';
import type { Outline } from '../outline.ts';
import type { CheckedProgram } from '../program.ts';
import { isCallable, isLiteralKey, isMemberName, nameText, referringName } from '../syntax.ts';
import { type Meaning, NOTHING, type Target, type Targets } from '../targets.ts';
import type { Origin } from './origin.ts';

/** What the names that a component's author wrote refer to, where the checker stops at scaffolding. */
export class ComponentNames extends Names {
  constructor(
    private readonly checked: CheckedProgram,
    private readonly allTargets: Targets,
    source: ts.SourceFile,
    private readonly outline: Outline,
    private readonly origin: Origin,
  ) {
    super(checked, allTargets, source, source.statements, outline, (name) => origin.isWritten(name));
  }

  override targetOf(name: ts.Node, meaning: Meaning): Target {
    const { origin, outline } = this;
    if (!origin.isWritten(name)) return NOTHING;
    const target = super.targetOf(name, meaning);
    const { local, unknown } = target;
    if (local && !origin.hasWritten((local as ts.VariableDeclaration).name)) return this.behind(local, name, target);
    const isOfScaffolding =
      isMemberName(name) && !origin.hasWritten((name.parent as ts.CallExpression).expression ?? name);
    if (!isOfScaffolding) return target;
    if (unknown === undefined) return this.registered(name, target) ?? target;
    // A Vue component may use itself without an import, and its template sees what a bundler imports for it.
    if (unknown === outline.component?.name) return { nodes: [outline.component] };
    const global = this.seenFrom(name.getSourceFile(), unknown);
    return global?.nodes.some(({ file }) => file !== null && file !== origin.file) ? global : target;
  }

  /** The checker would take a tag for the component, and not for what that renders. */
  override isUnknown(expression: ts.Node): boolean {
    return super.isUnknown(expression) || this.origin.tagAt(expression) !== undefined;
  }

  /** What a declaration file gives all templates, as with `Card: typeof import('./Card.vue')['default']`. */
  private registered(name: ts.Node, { nodes }: Target): Target | undefined {
    const isDeclaredOnly = nodes.every(({ kind, file }) => kind === 'Property' && (!file || isDeclarationFile(file)));
    const declaration = isDeclaredOnly && this.symbolAt(name)?.declarations[0]?.resolve();
    const symbol =
      declaration && ts.isPropertySignatureDeclaration(declaration) ? this.queriedIn(declaration) : undefined;
    return symbol && this.allTargets.of(symbol, 'value');
  }

  /** What the first `typeof` in a declaration names. */
  private queriedIn(node: ts.Node): TsSymbol | undefined {
    const { checked } = this;
    if (ts.isTypeLiteralNode(node) || ts.isFunctionTypeNode(node)) return undefined;
    if (ts.isTypeQueryNode(node)) return checked.checker.getSymbolAtLocation(referringName(node.exprName) as ts.Node);
    if (!ts.isImportTypeNode(node) || !node.isTypeOf) return node.forEachChild((child) => this.queriedIn(child));
    let whole = node.parent;
    while (ts.isParenthesizedTypeNode(whole)) whole = whole.parent;
    const [specifier, key] = [node.argument, ts.isIndexedAccessTypeNode(whole) && whole.indexType].map(
      (type) => type && ts.isLiteralTypeNode(type) && isLiteralKey(type.literal) && type.literal,
    );
    const [module, name] = [specifier && checked.moduleAt(specifier), key || node.qualifier];
    return module && name ? checked.checker.getMemberInModuleExports(module, nameText(name)) : undefined;
  }

  /** A variable of the scaffolding may stand for the author's: Svelte's `$count` for a store, or Vue's narrowed ref. */
  private behind(local: ts.Node, name: ts.Node, { nodes }: Target): Target {
    const { initializer } = local as ts.VariableDeclaration;
    const store = initializer && ts.isCallExpression(initializer) ? initializer.arguments[0] : undefined;
    if (store && `$${nameText(store)}` === nameText(name)) return super.targetOf(store, 'value');
    let holder = local;
    while (holder.parent && !isCallable(holder)) holder = holder.parent;
    const hidden = ts.isBindingElement(local) && holder.parent && this.seenFrom(holder.parent, nameText(name));
    return hidden && !hidden.local ? hidden : { nodes };
  }

  private seenFrom(place: ts.Node, name: string): Target | undefined {
    const symbol = this.checked.checker.resolveName(name, SymbolFlags.Value, place);
    return symbol && this.allTargets.of(symbol, 'value');
  }
}
