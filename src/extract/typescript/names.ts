import * as ts from 'typescript/ast';
import type { APIRequestGenerator, Symbol as TsSymbol } from 'typescript/sync';
import type { Outline } from './outline.ts';
import type { CheckedProgram } from './program.ts';
import { indexOf, isLiteralKey, loadedSpecifier, nameText } from './syntax.ts';
import { type Declared, type Meaning, NOTHING, ownGlobal, type Target, type Targets } from './targets.ts';

const K = ts.SyntaxKind;
const BUILT_IN = new Set(['undefined', 'arguments', 'globalThis', 'require', 'module', 'exports', 'const']);

/** The syntax that can declare a name for what it holds. */
const SCOPES = new Set([
  K.Block,
  K.ModuleBlock,
  K.CaseBlock,
  K.CatchClause,
  K.ForStatement,
  K.ForInStatement,
  K.ForOfStatement,
  K.EnumDeclaration,
  K.FunctionDeclaration,
  K.FunctionExpression,
  K.ArrowFunction,
  K.MethodDeclaration,
  K.Constructor,
  K.GetAccessor,
  K.SetAccessor,
  K.MethodSignature,
  K.CallSignature,
  K.ConstructSignature,
  K.IndexSignature,
  K.FunctionType,
  K.ConstructorType,
  K.ClassDeclaration,
  K.ClassExpression,
  K.InterfaceDeclaration,
  K.TypeAliasDeclaration,
  K.ConditionalType,
  K.MappedType,
]);

/** What each name in one file refers to. The checker is asked about the whole file in a few trips. */
export class Names {
  private readonly symbols = new Map<ts.Node, TsSymbol | undefined>();
  private readonly typeParameterUses = new Set<ts.Node>();
  private readonly bindings = new Map<ts.Node, Target>();
  private readonly globals = new Map<string, Declared>();

  constructor(
    private readonly program: CheckedProgram,
    private readonly targets: Targets,
    source: ts.SourceFile,
    outline: Outline,
  ) {
    if (!source.externalModuleIndicator && !source.commonJsModuleIndicator && !source.isDeclarationFile) {
      const isGlobal = ({ parent, kind, detail }: Outline['file']): boolean =>
        parent === outline.file.id && kind !== 'Interface' && kind !== 'Method' && detail !== 'namespace';
      for (const node of outline.nodes.filter(isGlobal)) this.globals.set(node.name, node);
    }
    this.prefetch(source);
  }

  symbolAt(name: ts.Node): TsSymbol | undefined {
    if (!this.symbols.has(name)) this.symbols.set(name, this.program.checker.getSymbolAtLocation(name));
    return this.symbols.get(name);
  }

  targetOf(name: ts.Node, meaning: Meaning): Target {
    if (this.typeParameterUses.has(name)) return NOTHING;
    const symbol = this.symbolAt(name);
    const isLexical = name.kind === K.Identifier && !isMemberName(name);
    if (symbol && (symbol.declarations.length > 0 || !isLexical)) {
      const target = this.targets.of(symbol, meaning);
      return isLexical && this.globals.size > 0 ? ownGlobal(target, nameText(name), this.globals) : target;
    }
    const text = nameText(name);
    return text === '' || (isLexical && BUILT_IN.has(text)) ? NOTHING : { nodes: [], unknown: text };
  }

  /** The property that an element of an object pattern takes. */
  takenBy(element: ts.BindingElement): Target {
    return this.bindings.get(element) ?? NOTHING;
  }

  private prefetch(source: ts.SourceFile): void {
    const { checker } = this.program;
    const asked: ts.Node[] = [];
    const lexical: { node: ts.Identifier; scope: number; module: number }[] = [];
    const declaredInside = new Set<string>();
    const shorthands: ts.ShorthandPropertyAssignment[] = [];
    const patterns: ts.ObjectBindingPattern[] = [];
    const typeParameters: string[] = [];

    const visit = (node: ts.Node, scope: number, module: number): void => {
      const { kind, parent } = node;
      if (kind === K.Identifier || kind === K.PrivateIdentifier) {
        if (isMemberName(node) || parent.kind === K.ImportSpecifier || parent.kind === K.ExportSpecifier)
          asked.push(node);
        else if ((parent as { name?: ts.Node }).name === node) {
          if (ts.isShorthandPropertyAssignment(parent)) shorthands.push(parent);
          else if (scope !== 0) declaredInside.add(nameText(node));
        } else if (parent.kind === K.TypeReference && typeParameters.includes(nameText(node)))
          this.typeParameterUses.add(node);
        else if (parent.kind === K.ImportType || parent.kind === K.BindingElement) asked.push(node);
        else lexical.push({ node: node as ts.Identifier, scope, module });
        return;
      }
      if (
        isLiteralKey(node) &&
        (parent.kind === K.ElementAccessExpression ||
          parent.kind === K.ImportDeclaration ||
          parent.kind === K.ExportDeclaration ||
          loadedSpecifier(parent) === node)
      )
        asked.push(node);
      else if (ts.isObjectBindingPattern(node)) patterns.push(node);
      if (!SCOPES.has(kind)) {
        node.forEachChild((child) => visit(child, scope, module));
        return;
      }
      const outer = typeParameters.length;
      for (const { name } of (node as ts.FunctionDeclaration).typeParameters ?? []) typeParameters.push(name.text);
      const index = indexOf(node);
      node.forEachChild((child) =>
        visit(child, index, kind === K.ModuleBlock || kind === K.EnumDeclaration ? index : module),
      );
      typeParameters.length = outer;
    };
    visit(source, 0, 0);

    // Uses of one name in one scope mean the same, as do all uses of a name that no inner scope declares.
    const askedAt = new Map<string, number>();
    const places = lexical.map(({ node, scope, module }) => {
      const { text } = node;
      const key = `${declaredInside.has(text) ? scope : module} ${position(node)} ${text}`;
      if (!askedAt.has(key)) askedAt.set(key, asked.push(node) - 1);
      return askedAt.get(key) as number;
    });
    const found = asked.length > 0 ? checker.getSymbolAtLocation(asked) : [];
    for (const [at, node] of asked.entries()) this.symbols.set(node, found[at]);
    for (const [at, { node }] of lexical.entries()) this.symbols.set(node, found[places[at] as number]);
    const values = this.program.batch(shorthands.map((node) => checker.getShorthandAssignmentValueSymbol.gen(node)));
    for (const [at, { name }] of shorthands.entries()) this.symbols.set(name, values[at]);
    this.targets.prefetch([...found, ...values]);
    this.prefetchBindings(patterns);
  }

  private prefetchBindings(patterns: ts.ObjectBindingPattern[]): void {
    const { program, targets, bindings } = this;
    const types = patterns.length > 0 ? program.checker.getTypeAtLocation(patterns) : [];
    program.batch(
      types.flatMap((type, at) =>
        (patterns[at] as ts.ObjectBindingPattern).elements.map(function* (element): APIRequestGenerator<void> {
          const key = element.propertyName ?? element.name;
          if (!key || element.dotDotDotToken || ts.isComputedPropertyName(key)) return;
          const property = yield* program.checker.getPropertyOfType.gen(type, nameText(key));
          bindings.set(element, targets.ofProperty(type, property, element));
        }),
      ),
    );
  }
}

function isMemberName(name: ts.Node): boolean {
  const { parent } = name;
  return (
    (ts.isPropertyAccessExpression(parent) && parent.name === name) ||
    (ts.isQualifiedName(parent) && parent.right === name)
  );
}

/** Tells apart the places where the checker looks a name up differently. */
function position(name: ts.Node): string {
  let whole = name;
  while (whole.parent.kind === K.QualifiedName) whole = whole.parent;
  const { kind } = whole.parent;
  if (whole !== name) return `qualifier${kind}`;
  switch (kind) {
    case K.TypeReference:
    case K.TypePredicate:
    case K.ExportAssignment:
    case K.ImportEqualsDeclaration:
    case K.ExpressionWithTypeArguments:
    case K.JsxOpeningElement:
    case K.JsxSelfClosingElement:
    case K.JsxClosingElement:
    case K.LabeledStatement:
    case K.BreakStatement:
    case K.ContinueStatement:
      return String(kind);
    default:
      return 'value';
  }
}
