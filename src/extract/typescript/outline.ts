import * as ts from 'typescript/ast';
import { append } from '../../core/collections.ts';
import { bodyId, boundedName, declarationId, digest, fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { isBareTemplate } from '../../workspace/files/kinds.ts';
import { cut, MAX_DOC, MAX_SIGNATURE } from '../text.ts';
import { componentIn, declareStandIns, writtenShape } from './components/declarations.ts';
import { originOf } from './components/origin.ts';
import { type Shape, shapeOf } from './shapes.ts';
import { SourceText } from './source-text.ts';
import {
  type Callable,
  dottedPath,
  hasModifier,
  indexOf,
  isAssignment,
  isCallable,
  nameText,
  unwrap,
} from './syntax.ts';

const K = ts.SyntaxKind;
const PARAMETER_PROPERTY = ts.ModifierFlags.ParameterPropertyModifier;
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

/** The declarations of a file. It holds no syntax, so it outlives the program that read the file. */
export interface Outline {
  file: GraphNode;
  /** The default export of a Vue, Svelte or Astro file. */
  component?: GraphNode;
  /** The File, then its declarations and Arguments, parents first. */
  nodes: GraphNode[];
  /** By the index of any syntax node that the checker may name as the declaration. */
  declared: Map<number, GraphNode>;
  /** By the index of the syntax whose contents belong to the declaration. */
  scopes: Map<number, GraphNode>;
  /** By the index of the parameter. */
  arguments: Map<number, GraphNode>;
  /** The declarations in each statement at the top of the file, by its index. */
  byStatement: Map<number, GraphNode[]>;
  /** What `areCallable` said of each constant that it was asked about. */
  callableConstants: boolean[];
}

/** One declaration, which overloads, accessors and merged interfaces spread over several pieces of syntax. */
interface RawDeclaration {
  key: string;
  parent?: RawDeclaration;
  pieces: { node: ts.Node; shape: Shape; statement: number }[];
  graphNode?: GraphNode;
}

/** `areCallable` asks the checker about constants such as `const f = wrap(() => …)`, which syntax cannot judge. */
export function outlineOf(source: ts.SourceFile, path: string, areCallable: (names: ts.Node[]) => boolean[]): Outline {
  const origin = originOf(source, path);
  const rawDeclarations = collectRawDeclarations(source, origin ? (node) => writtenShape(node, origin) : shapeOf);
  const constants = rawDeclarations.flatMap(({ pieces }) =>
    pieces.filter(({ node, shape }) => shape.kind === 'Const' && mayHoldFunction(node, shape)),
  );
  const callableConstants = areCallable(constants.map(({ shape }) => shape.nameNode));
  callableConstants.forEach((isFunction, at) => {
    if (isFunction) (constants[at] as RawDeclaration['pieces'][number]).shape.kind = 'Function';
  });

  const written = origin ?? new SourceText(source.text);
  const file: GraphNode = {
    ...fileIdentity(path),
    detail: /\.[cm]?jsx?$/.test(source.fileName) ? 'javascript' : 'typescript',
    span: written.lines.range(0, written.text.length),
    hash: digest(written.text),
  };
  const component = origin && !isBareTemplate(path) ? componentIn(file) : undefined;
  const outline: Outline = {
    file,
    component,
    nodes: component ? [file, component] : [file],
    declared: new Map([[indexOf(source), file]]),
    scopes: new Map(),
    arguments: new Map(),
    byStatement: new Map(),
    callableConstants,
  };
  for (const raw of rawDeclarations) addDeclaration(outline, raw, written);
  if (origin) declareStandIns(outline, source, origin);
  const listed = listedExports(source);
  for (const node of outline.nodes)
    if (node.parent === file.id && node.kind !== 'Method' && listed.has(node.name)) node.exported = true;
  return outline;
}

/** The local names in `export { a }`, `export default a`, `exports.a = a` and `module.exports = { a }`. */
function listedExports(source: ts.SourceFile): Set<string> {
  const values = source.statements.flatMap((statement): (ts.Node | undefined)[] => {
    if (ts.isExportAssignment(statement)) return [statement.expression];
    if (
      ts.isExportDeclaration(statement) &&
      !statement.moduleSpecifier &&
      statement.exportClause &&
      ts.isNamedExports(statement.exportClause)
    ) {
      return statement.exportClause.elements.map((element) => element.propertyName ?? element.name);
    }
    if (!ts.isExpressionStatement(statement) || !isAssignment(statement.expression)) return [];
    const { left, right } = statement.expression;
    if (!/^(module\.)?exports\b/.test(dottedPath(left)?.join('.') ?? '')) return [];
    if (!ts.isObjectLiteralExpression(right)) return [right];
    return right.properties.map((property) =>
      ts.isPropertyAssignment(property)
        ? property.initializer
        : ts.isShorthandPropertyAssignment(property)
          ? property.name
          : undefined,
    );
  });
  return new Set(values.flatMap((value) => (value && ts.isIdentifier(value) ? [value.text] : [])));
}

function collectRawDeclarations(source: ts.SourceFile, shapeIn: typeof shapeOf): RawDeclaration[] {
  const rawDeclarations: RawDeclaration[] = [];
  const byName = new Map<RawDeclaration | undefined, Map<string, RawDeclaration[]>>();
  let statement = 0;

  function declare(node: ts.Node, shape: Shape, parent: RawDeclaration | undefined): RawDeclaration {
    const siblings = byName.get(parent) ?? new Map<string, RawDeclaration[]>();
    byName.set(parent, siblings);
    const isStatic = hasModifier(node, ts.ModifierFlags.Static);
    const name = `${isStatic ? 'static ' : ''}${shape.detail === 'namespace' ? 'namespace ' : ''}${shape.qualifier ?? ''}\0${shape.name}`;
    // `this.save = this.save.bind(this)` names the method again, and declares nothing new.
    // Nor does a member of an object whose variable spells out its type.
    const isMember =
      parent &&
      (ts.isClassLikeDeclaration(syntaxOf(parent)) ||
        ((shape.kind === 'Method' || shape.kind === 'Property') && ts.isVariableDeclaration(syntaxOf(parent))));
    const group = isMember ? name : `${shape.kind} ${name}`;
    const namesakes = siblings.get(group) ?? [];
    siblings.set(group, namesakes);
    const last = namesakes.at(-1);
    if (last && continues(last, node, shape)) {
      last.pieces.push({ node, shape, statement });
      return last;
    }
    const raw = { key: `${name}\0${namesakes.length}`, parent, pieces: [{ node, shape, statement }] };
    namesakes.push(raw);
    rawDeclarations.push(raw);
    return raw;
  }

  function visit(node: ts.Node, parent: RawDeclaration | undefined): void {
    const shape = shapeIn(node);
    let inner = parent;
    if (shape) {
      const raw = declare(node, shape, shape.ofClass ? enclosingClass(parent) : parent);
      if (ownsContents(node, shape)) inner = raw;
    } else if (ts.isParameterDeclaration(node) && hasModifier(node, PARAMETER_PROPERTY)) {
      declare(
        node,
        { kind: 'Property', name: nameText(node.name), nameNode: node.name, detail: 'parameter property' },
        parent?.parent,
      );
    }
    node.forEachChild((child) => visit(child, inner));
  }

  for (const child of source.statements) {
    statement = indexOf(child);
    visit(child, undefined);
  }
  return rawDeclarations;
}

/** The function or class that a declaration is bound to, else the declaration itself. */
function syntaxOf({ pieces: [first] }: RawDeclaration): ts.Node {
  const { node, shape } = first as RawDeclaration['pieces'][number];
  return shape.body ?? node;
}

function enclosingClass(raw: RawDeclaration | undefined): RawDeclaration | undefined {
  return !raw || ts.isClassLikeDeclaration(syntaxOf(raw)) ? raw : enclosingClass(raw.parent);
}

function ownsContents(node: ts.Node, shape: Shape): boolean {
  return node.kind !== K.BindingElement && node.kind !== K.Parameter && (!shape.ofClass || shape.body !== undefined);
}

/** Whether a namesake is more of the same declaration, and not another one in another block. */
function continues(raw: RawDeclaration, node: ts.Node, shape: Shape): boolean {
  const last = raw.pieces.at(-1) as RawDeclaration['pieces'][number];
  if (shape.ofClass || last.shape.ofClass || shape.detail === 'export') return true;
  if (ts.isTypeElement(node) && !ts.isObjectLiteralExpression(node.parent)) return true;
  if (ts.isTypeLiteralNode(last.node.parent) && ts.isObjectLiteralExpression(node.parent)) return true;
  if (node.parent !== last.node.parent) return ts.isModuleBlock(node.parent) && ts.isModuleBlock(last.node.parent);
  return !isCallable(node) || !(last.node as Callable).body || shape.detail === 'accessor';
}

function mayHoldFunction(node: ts.Node, shape: Shape): boolean {
  if (shape.detail === 'let' || shape.detail === 'var' || shape.nameNode === node) return false;
  const { initializer } = node as ts.VariableDeclaration;
  const kind = initializer && unwrap(initializer).kind;
  return (
    kind !== K.ObjectLiteralExpression &&
    kind !== K.ArrayLiteralExpression &&
    kind !== K.StringLiteral &&
    kind !== K.NumericLiteral
  );
}

function addDeclaration(outline: Outline, raw: RawDeclaration, text: SourceText): void {
  const hasValue = raw.pieces.some(({ node }) => ts.isObjectLiteralExpression(node.parent));
  const written = raw.pieces.filter(
    ({ node, shape }) => !shape.ofClass && !(hasValue && ts.isTypeLiteralNode(node.parent)),
  );
  const pieces = written.length > 0 ? written : raw.pieces.slice(0, 1);
  const first = pieces[0] as RawDeclaration['pieces'][number];
  // Overloads are named where their one body is.
  const main = pieces.find(({ shape }) => (shape.body as Callable | undefined)?.body) ?? first;
  const { shape } = main;
  // A component's props and options are its members.
  const isMember = shape.kind === 'Method' || shape.kind === 'Property';
  const parent = raw.parent?.graphNode ?? ((isMember && outline.component) || outline.file);

  const head = statementOf(first.node);
  const start = head.getStart();
  let { end } = head;
  // The span runs on through pieces that follow directly, as overloads do.
  for (const { node } of pieces) if (node.pos === end) end = node.end;
  if (end < main.node.end && isCallable(main.node)) end = main.node.end;

  const name = boundedName(shape.name);
  const path = boundedName(shape.qualifier ? `${shape.qualifier}.` : '') + name;
  const doc = docOf(text.trivia(head.pos, start));
  const nameStart = shape.nameNode === main.node ? keywordStart(main.node) : shape.nameNode.getStart();
  const graphNode: GraphNode = {
    id: declarationId(parent.id, shape.kind, raw.key),
    kind: shape.kind,
    name,
    fqn: `${parent.fqn}${parent === outline.file ? ':' : '.'}${path}`,
    file: parent.file,
    parent: parent.id,
    detail: shape.detail,
    range: text.range(
      nameStart,
      shape.nameNode === main.node ? wordEnd(main.node.getSourceFile().text, nameStart) : shape.nameNode.end,
    ),
    span: text.range(start, end),
    signature: signatureOf(main.node, shape, text),
    doc,
    exported: isExported(head, shape, parent) || undefined,
    hash: digest(`${doc ?? ''}${pieces.map(({ node }) => text.slice(node.getStart(), node.end)).join('\n')}`),
  };
  raw.graphNode = graphNode;
  outline.nodes.push(graphNode);
  for (const piece of raw.pieces) {
    outline.declared.set(indexOf(piece.node), graphNode);
    append(outline.byStatement, piece.statement, graphNode);
    if (piece.shape.body) outline.declared.set(indexOf(piece.shape.body), graphNode);
    if (ownsContents(piece.node, piece.shape)) outline.scopes.set(indexOf(piece.node), graphNode);
  }
  const callable =
    shape.detail === 'accessor' ? pieces.find(({ node }) => node.kind === K.SetAccessor)?.node : shape.body;
  if (callable && isCallable(callable)) addArguments(outline, graphNode, callable, text);
}

function addArguments(outline: Outline, owner: GraphNode, callable: Callable, text: SourceText): void {
  const parameters = callable.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this');
  const taken = new Set<string>();
  parameters.forEach((parameter, position) => {
    const own = ts.isIdentifier(parameter.name) ? parameter.name.text : '';
    const name = boundedName(own === '' || taken.has(own) ? `arg${position}` : own);
    const start = parameter.getStart();
    const argument: GraphNode = {
      id: bodyId(owner.id, `Argument ${name}${taken.has(name) ? position : ''}`),
      kind: 'Argument',
      name,
      fqn: `${owner.fqn}.${name}`,
      file: owner.file,
      parent: owner.id,
      detail: parameter.dotDotDotToken ? 'rest' : 'parameter',
      range: text.range(parameter.name.getStart(), parameter.name.end),
      span: text.range(start, parameter.end),
      signature: text.excerpt(start, parameter.end, MAX_SIGNATURE),
      position,
    };
    taken.add(name);
    outline.nodes.push(argument);
    outline.arguments.set(indexOf(parameter), argument);
  });
}

/** A lone variable or an assignment is documented and exported as its statement. */
function statementOf(node: ts.Node): ts.Node {
  if (ts.isBinaryExpression(node)) return ts.isExpressionStatement(node.parent) ? node.parent : node;
  if (!ts.isVariableDeclaration(node)) return node;
  const list = node.parent as ts.VariableDeclarationList;
  return list.declarations.length === 1 && ts.isVariableStatement(list.parent) ? list.parent : node;
}

/** Where a declaration starts, past its decorators. */
function undecoratedStart(node: ts.Node): number {
  const decorator = (node as ts.ModifiersBase).modifiers?.findLast(ts.isDecorator);
  return decorator ? ts.skipTrivia(node.getSourceFile().text, decorator.end) : node.getStart();
}

/** A declaration without a name is placed at its keyword. */
function keywordStart(node: ts.Node): number {
  const { modifiers } = node as ts.ModifiersBase;
  return modifiers?.length ? ts.skipTrivia(node.getSourceFile().text, modifiers.end) : node.getStart();
}

function wordEnd(text: string, start: number): number {
  return start + (/^\w*/.exec(text.slice(start, start + 20))?.[0].length ?? 0);
}

/** The declaration up to its body or initializer. */
function signatureOf(node: ts.Node, shape: Shape, text: SourceText): string {
  const piece = (shape.body ?? node) as ts.Node & {
    body?: ts.Node;
    members?: ts.NodeArray<ts.Node>;
    initializer?: ts.Node;
    right?: ts.Node;
    expression?: ts.Node;
  };
  const end = (piece.body ?? piece.members ?? piece.initializer ?? piece.right ?? piece.expression)?.pos ?? piece.end;
  return text.excerpt(undecoratedStart(statementOf(node)), end, MAX_SIGNATURE).replace(/ ?(=>|[{=:;,])$/, '');
}

/** The last doc comment before a declaration. Comments are read from the first, as one may hold a glob like `dist/**`. */
function docOf(trivia: string): string | undefined {
  const comment = trivia.match(COMMENT)?.findLast((each) => each.startsWith('/**') && each !== '/**/');
  const doc = comment
    ?.slice('/**'.length, Math.min(comment.length - '*/'.length, 2 * MAX_DOC))
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t]*\* ?/gm, '')
    .trim();
  return doc ? cut(doc, MAX_DOC) : undefined;
}

/** Whether it is marked for export, or is a public member of something that is. */
function isExported(node: ts.Node, shape: Shape, parent: GraphNode): boolean {
  if (parent.kind !== 'File' && parent.detail !== 'namespace') {
    const isMember = shape.kind === 'Method' || shape.kind === 'Property' || shape.kind === 'EnumCase';
    return (
      isMember &&
      parent.exported === true &&
      !hasModifier(node, ts.ModifierFlags.Private) &&
      !shape.name.startsWith('#')
    );
  }
  return (
    shape.detail === 'export' || (ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Export) !== 0
  );
}
