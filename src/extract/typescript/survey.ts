import * as ts from 'typescript/ast';
import type { Outline } from './outline.ts';
import { indexOf, isLiteralKey, isMemberName, loadedSpecifier, requiredSpecifier } from './syntax.ts';
import { NOTHING, type Target } from './targets.ts';

const K = ts.SyntaxKind;

/**
 * The syntax in which only the checker can say what a name means. A namespace or enum may have names from other blocks,
 * and a decorator or computed key does not see the parameters of the method that it is written on.
 */
const OPEN_SCOPES = new Set([K.ModuleBlock, K.EnumDeclaration, K.Decorator, K.ComputedPropertyName]);
/** The syntax that can change what a name means for what it holds. */
const SCOPES = new Set([
  ...OPEN_SCOPES,
  K.Block,
  K.CaseBlock,
  K.CatchClause,
  K.ForStatement,
  K.ForInStatement,
  K.ForOfStatement,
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
  K.JSTypeAliasDeclaration,
  K.ConditionalType,
  K.MappedType,
]);
/** Their name is declared in the scope that it stands in. */
const BINDS_INSIDE = new Set([
  K.Parameter,
  K.TypeParameter,
  K.FunctionExpression,
  K.ClassExpression,
  K.NamespaceImport,
  K.ImportClause,
  K.ImportSpecifier,
  K.ImportEqualsDeclaration,
  K.ModuleDeclaration,
  K.VariableDeclaration,
  K.BindingElement,
]);
/** They are a scope themselves, and their name is declared outside it. */
const BINDS_OUTSIDE = new Set([
  K.FunctionDeclaration,
  K.ClassDeclaration,
  K.InterfaceDeclaration,
  K.TypeAliasDeclaration,
  K.JSTypeAliasDeclaration,
  K.EnumDeclaration,
]);
/** The places where the checker looks a name up in a way of their own. */
const SPECIAL_PLACES = new Set([
  K.TypeReference,
  K.TypePredicate,
  K.ExportAssignment,
  K.ImportEqualsDeclaration,
  K.ExpressionWithTypeArguments,
  K.JsxOpeningElement,
  K.JsxSelfClosingElement,
  K.JsxClosingElement,
  K.LabeledStatement,
  K.BreakStatement,
  K.ContinueStatement,
  K.Decorator,
  K.ComputedPropertyName,
]);

/** What to ask the checker about a file. Its answers are the bulk of an index's cost, so none is asked for twice. */
export interface Survey {
  /** Each holds names that must mean the same, so the first stands for all. */
  questions: [ts.Node, ...ts.Node[]][];
  /** The names after a dot that mean what the type before it says. */
  members: ts.Node[];
  /** Uses of parameters, plain locals and type parameters, which scope alone settles. */
  plain: Map<ts.Node, Target>;
  shorthands: ts.ShorthandPropertyAssignment[];
  patterns: ts.ObjectBindingPattern[];
}

interface Scope {
  index: number;
  parent?: Scope;
  /** The declaration of each name, or null where there are several or it is hoisted. */
  names?: Map<string, ts.Node | null>;
  isOpen?: boolean;
}

export function surveyNames(statements: readonly ts.Statement[], outline: Outline): Survey {
  const survey: Survey = { questions: [], members: [], plain: new Map(), shorthands: [], patterns: [] };
  const uses: { name: ts.Identifier; scope: Scope }[] = [];

  function visitName(name: ts.Identifier, scope: Scope): void {
    const { parent } = name;
    if (isMemberName(name)) {
      // What follows a plain name is asked together with that name.
      if (memberAfter(leftOf(parent)) !== name) survey.members.push(name);
    } else if ((parent as { name?: ts.Node }).name !== name) {
      if (parent.kind === K.ImportType || parent.kind === K.ImportSpecifier || parent.kind === K.ExportSpecifier)
        survey.questions.push([name]);
      else if (parent.kind !== K.BindingElement || (parent as ts.BindingElement).initializer === name)
        uses.push({ name, scope });
    } else {
      if (parent.kind === K.ShorthandPropertyAssignment) uses.push({ name, scope });
      else if (
        parent.kind === K.ImportSpecifier ||
        parent.kind === K.ExportSpecifier ||
        parent.kind === K.ImportClause ||
        parent.kind === K.NamespaceImport
      )
        survey.questions.push([name]);
      declare(name, scope);
    }
  }

  function visitIn(scope: Scope): (node: ts.Node) => void {
    return function visit(node) {
      const { kind } = node;
      if (kind === K.Identifier || kind === K.PrivateIdentifier) visitName(node as ts.Identifier, scope);
      else if (SCOPES.has(kind))
        node.forEachChild(visitIn({ index: indexOf(node), parent: scope, isOpen: OPEN_SCOPES.has(kind) }));
      else if (isLiteralKey(node)) {
        if (isReferringText(node)) survey.questions.push([node]);
      } else {
        if (kind === K.ObjectBindingPattern) survey.patterns.push(node as ts.ObjectBindingPattern);
        node.forEachChild(visit);
      }
    };
  }
  const visit = visitIn({ index: 0 });
  for (const statement of statements) visit(statement);

  const groups = new Map<string, Survey['questions'][number]>();
  function ask(key: string, name: ts.Node): void {
    const group = groups.get(key);
    if (group) group.push(name);
    else groups.set(key, [name]);
  }
  for (const { name, scope: inner } of uses) {
    const { text, parent } = name;
    let scope = inner;
    while (scope.parent && !scope.isOpen && !scope.names?.has(text)) scope = scope.parent;
    const declaration = scope.names?.get(text);
    const place = placeOf(name);
    const plain = declaration && plainTarget(declaration, place, outline);
    const key = `${scope.index} ${place} ${text}`;
    if (plain) survey.plain.set(name, plain);
    else if (ts.isShorthandPropertyAssignment(parent) && parent.name === name) survey.shorthands.push(parent);
    // `#brand in object` and `typeof this` mean something else in each class.
    else if (ts.isPrivateIdentifier(name) || text === 'this') survey.questions.push([name]);
    else ask(key, name);
    const member = memberAfter(name);
    // A module's exports are the same at every use. A value's members are not, as its type narrows.
    if (member && declaration?.kind === K.NamespaceImport)
      ask(`${key}.${(member as ts.Identifier).text} ${placeOf(parent)}`, member);
    else if (member) survey.members.push(member);
  }
  for (const group of groups.values()) survey.questions.push(group);
  return survey;
}

/** The part of a survey that is about some of its names. */
export function narrowed(survey: Survey, isWanted: (name: ts.Node) => boolean): Survey {
  return {
    questions: survey.questions.filter((names) => names.some(isWanted)),
    members: survey.members.filter(isWanted),
    plain: survey.plain,
    shorthands: survey.shorthands.filter(({ name }) => isWanted(name)),
    patterns: survey.patterns.filter(({ elements }) =>
      elements.some((each) => isWanted(each.propertyName ?? each.name ?? each)),
    ),
  };
}

function declare(name: ts.Identifier, inner: Scope): void {
  const { parent: declaration, text } = name;
  const { kind } = declaration;
  if (!BINDS_INSIDE.has(kind) && !BINDS_OUTSIDE.has(kind)) return;
  let root = declaration;
  while (root.kind === K.BindingElement) root = root.parent.parent;
  const isVar = root.parent.kind === K.VariableDeclarationList && !(root.parent.flags & ts.NodeFlags.BlockScoped);
  // Where these are declared takes the binder to say, so every scope that they might be in is marked.
  const isHoisted = isVar || kind === K.FunctionDeclaration || declaration.parent.kind === K.InferType;
  for (
    let scope = BINDS_OUTSIDE.has(kind) ? inner.parent : inner;
    scope;
    scope = isHoisted ? scope.parent : undefined
  ) {
    scope.names ??= new Map();
    scope.names.set(text, isHoisted || scope.names.has(text) ? null : declaration);
  }
}

function plainTarget(declaration: ts.Node, place: string, outline: Outline): Target | undefined {
  const { kind } = declaration;
  if (kind === K.TypeParameter) return place === String(K.TypeReference) ? NOTHING : undefined;
  if (place !== 'value') return undefined;
  const isLocal =
    kind === K.VariableDeclaration && !outline.declared.has(indexOf(declaration)) && !requiredSpecifier(declaration);
  return kind === K.Parameter || isLocal ? { nodes: [], local: declaration } : undefined;
}

function placeOf(name: ts.Node): string {
  let whole = name;
  while (whole.parent.kind === K.QualifiedName) whole = whole.parent;
  const { kind } = whole.parent;
  return whole !== name ? `qualifier ${kind}` : SPECIAL_PLACES.has(kind) ? String(kind) : 'value';
}

function leftOf(access: ts.Node): ts.Node {
  return ts.isQualifiedName(access) ? access.left : (access as ts.PropertyAccessExpression).expression;
}

/** `b`, for the `a` in `a.b`. */
function memberAfter(name: ts.Node): ts.Node | undefined {
  const { parent } = name;
  if (name.kind !== K.Identifier) return undefined;
  return ts.isQualifiedName(parent) ? parent.right : ts.isPropertyAccessExpression(parent) ? parent.name : undefined;
}

/** A module specifier, or the key in `a['b']`. */
function isReferringText(text: ts.Node): boolean {
  const { parent } = text;
  return (
    parent.kind === K.ElementAccessExpression ||
    parent.kind === K.ImportDeclaration ||
    parent.kind === K.ExportDeclaration ||
    loadedSpecifier(parent) === text
  );
}
