import path from 'node:path';
import * as ts from 'typescript/ast';
import {
  type APIRequestGenerator,
  all,
  type NodeHandle,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags,
} from 'typescript/sync';
import { distinctById, groupBy, remembered } from '../../core/collections.ts';
import { defaultExportName } from '../../core/graph/ids.ts';
import type { Identity } from '../../core/graph/model.ts';
import { autoImportedBy } from './bundlers/declared-globals.ts';
import { exportedAt, exportNames } from './counterparts.ts';
import { externalOf, untypedExternal } from './externals.ts';
import type { CheckedProgram } from './program.ts';
import { isExportsObject } from './shapes.ts';
import {
  choicesIn,
  dottedPath,
  isAssignment,
  isInJavaScript,
  loadedSpecifier,
  nameText,
  referringName,
  requiredSpecifier,
  takenKey,
  unwrap,
} from './syntax.ts';

const K = ts.SyntaxKind;
const MAX_UNION = 16;
/** Past this many namesakes in a union, an edge to each from every reference would grow with the square of the source. */
const MAX_NAMESAKES = 100;

/** One name can be a value, a type and a namespace at once; where it stands says which is meant. */
export type Meaning = 'value' | 'type' | 'namespace' | 'any';

export type Declared = Identity & { detail?: string };

/** What a name refers to. With nothing set, it is something that has no node, such as a type parameter. */
export interface Target {
  /** Several for a member of a union. */
  nodes: readonly Declared[];
  /** The parameter or local variable. */
  local?: ts.Node;
  /** It only holds names: a module, a namespace or an enum. */
  isNamespace?: boolean;
  /** The checker does not know it. This is the name that it was exported under, or else written with. */
  unknown?: string;
  alsoUnknown?: string;
  /** It is `unknown` only because it may be any of very many members. */
  isCrowd?: boolean;
  /** It comes from a package without types. */
  untyped?: { library: string; specifier: string; names: string[] };
}

export const NOTHING: Target = { nodes: [] };

/** A copy with other nodes. It is written out because each spread copy gets a shape of its own, which slows all that reads it. */
export function withNodes(target: Target, nodes: readonly Declared[], isNamespace = target.isNamespace): Target {
  const { local, unknown, alsoUnknown, isCrowd, untyped } = target;
  return { nodes, local, isNamespace, unknown, alsoUnknown, isCrowd, untyped };
}

/** A reference to members of a union. One to very many is kept by name, so that answers about each show it as possible. */
export function toMembers(nodes: readonly Declared[]): Target {
  const name = nodes[0]?.name;
  // A function that a member only hands on would not be found by that name.
  const isByName =
    nodes.length > MAX_NAMESAKES &&
    nodes.every((node) => node.name === name && (node.kind === 'Method' || node.kind === 'Property'));
  return isByName ? { nodes: [], unknown: name, isCrowd: true } : { nodes };
}

export function withoutFiles(target: Target): Target {
  return withNodes(
    target,
    target.nodes.filter(({ kind }) => kind !== 'File'),
  );
}

/** Turns the checker's symbols and types into nodes of the graph. */
export class Targets {
  private readonly aliased = new Map<TsSymbol, TsSymbol>();
  private readonly known: Record<Meaning, Map<TsSymbol, Target>> = {
    value: new Map(),
    type: new Map(),
    namespace: new Map(),
    any: new Map(),
  };
  private readonly types = new Map<Type, readonly Declared[]>();
  private readonly properties = new Map<Type, Map<string, TsSymbol[]>>();
  private readonly ownProperties = new Map<Type, readonly TsSymbol[] | undefined>();
  private readonly parents = new Map<ts.Node, Type | undefined>();
  private readonly bindings = new Map<ts.Node, readonly [holder: Type, property: TsSymbol | undefined]>();
  private readonly choices = new Map<TsSymbol, ts.Node[]>();
  private readonly exportNames = new Map<string, Map<string, string[]>>();

  constructor(private readonly program: CheckedProgram) {}

  /** Follows the imports among these symbols in one trip. */
  prefetch(symbols: Iterable<TsSymbol | undefined>): void {
    const aliases = [...new Set(symbols)].filter(
      (symbol): symbol is TsSymbol => isAlias(symbol) && !this.aliased.has(symbol as TsSymbol),
    );
    const found = this.program.batch(aliases.map((alias) => this.program.checker.getAliasedSymbol.gen(alias)));
    for (const [at, alias] of aliases.entries()) this.aliased.set(alias, found[at] as TsSymbol);
  }

  /** Finds what the elements of these patterns take, in two trips. */
  prefetchBindings(patterns: ts.ObjectBindingPattern[]): void {
    const { program, bindings } = this;
    const types = patterns.length > 0 ? program.checker.getTypeAtLocation(patterns) : [];
    program.batch(
      types.flatMap((type, at) =>
        (patterns[at] as ts.ObjectBindingPattern).elements.map(function* (element): APIRequestGenerator<void> {
          const key = takenKey(element);
          if (key) bindings.set(element, [type, yield* program.checker.getPropertyOfType.gen(type, nameText(key))]);
        }),
      ),
    );
  }

  of(symbol: TsSymbol, meaning: Meaning): Target {
    const known = this.known[meaning];
    let target = known.get(symbol);
    if (!target) {
      // `{ a: b.a }` and `{ a: a }` can lead in a circle.
      known.set(symbol, NOTHING);
      const source = autoImportedBy(this.program, symbol, meaning);
      if (source) target = this.of(source, meaning);
      else target = isAlias(symbol) ? this.ofAlias(symbol, meaning) : this.ofDeclarations(symbol, meaning);
      known.set(symbol, target);
    }
    return target;
  }

  /** For the symbols of a program, which may be another. */
  in(reader: CheckedProgram): Targets {
    return reader === this.program ? this : remembered(targetsByProgram, reader, () => new Targets(reader));
  }

  at(handle: NodeHandle): Declared | undefined {
    if (handle.kind === K.SourceFile) return this.program.fileAt(handle);
    const outline = this.program.outlineAt(handle);
    if (outline) return outline.declared.get(handle.index);
    const node = handle.resolve();
    return node && externalOf(node, this.program.host.sources);
  }

  /** The classes, interfaces and enums that each type is, or is a union of. */
  ofTypes(types: readonly Type[]): (readonly Declared[])[] {
    const fresh = [...new Set(types)].filter((type) => !this.types.has(type));
    const symbols = this.program.batch(fresh.map((type) => namesOf(type)));
    for (const [at, type] of fresh.entries()) {
      const nodes = (symbols[at] as TsSymbol[]).flatMap((symbol) => this.of(symbol, 'type').nodes);
      this.types.set(type, nodes.filter(isClassLike));
    }
    return types.map((type) => this.types.get(type) ?? []);
  }

  /** A type's properties by name. Those of a union's members all count, since a literal may be for any of them. */
  *propertiesOf(type: Type): APIRequestGenerator<ReadonlyMap<string, TsSymbol[]>> {
    const known = this.properties.get(type);
    if (known) return known;
    const parts = type.isUnionType() ? yield* type.getTypes.gen() : [type];
    const objects = parts.filter(
      ({ flags }) => flags & (TypeFlags.Object | TypeFlags.Intersection | TypeFlags.TypeParameter),
    );
    const lists = yield* all(...objects.map((part) => this.ownPropertiesOf(part)));
    return remembered(this.properties, type, () => groupBy(lists.flat(), ({ name }) => name));
  }

  /** A type's properties as the checker lists them. */
  ownPropertiesOf(type: Type): APIRequestGenerator<readonly TsSymbol[]> {
    return askedOnce(this.ownProperties, type, () => this.program.checker.getPropertiesOfType.gen(type));
  }

  /** The type that a heritage clause names. */
  parentType(written: ts.Node): APIRequestGenerator<Type> {
    return askedOnce(this.parents, written, () => this.program.checker.getTypeAtLocation.gen(written));
  }

  /** The objects or modules that a variable is set to one of, as in `const db = isLive ? live : fake`. */
  choicesOf(symbol: TsSymbol): ts.Node[] {
    return remembered(this.choices, symbol, () => {
      const [handle] = (isAlias(symbol) ? (this.aliased.get(symbol) ?? symbol) : symbol).declarations;
      const isOwn = handle?.kind === K.VariableDeclaration && this.program.outlineAt(handle);
      return isOwn ? choicesIn(handle.resolve() as ts.VariableDeclaration) : [];
    });
  }

  /** The property that a binding takes, as in `const { save } = cache`. */
  ofBinding(element: ts.BindingElement): Target {
    const key = takenKey(element);
    if (!key) return NOTHING;
    const { checker } = this.program;
    const [type, property] = remembered(this.bindings, element, () => {
      const holder = checker.getTypeAtLocation(element.parent);
      return [holder, checker.getPropertyOfType(holder, nameText(key))] as const;
    });
    return this.ofProperty(type, property, key);
  }

  ofProperty(type: Type, property: TsSymbol | undefined, key: ts.Node): Target {
    if (property) return this.of(property, 'value');
    const [name, element] = [nameText(key), key.parent];
    if (requiredSpecifier(element)) return this.ofFailedImport(element, name);
    return type.flags & TypeFlags.Any ? { nodes: [], unknown: name } : NOTHING;
  }

  private ofAlias(alias: TsSymbol, meaning: Meaning): Target {
    const symbol = this.aliased.get(alias) ?? this.program.checker.getAliasedSymbol(alias);
    const [first] = symbol.declarations;
    // `declare module '@/*';` makes every name of such a module `any`, whichever file a bundler takes it for.
    const isShorthand = first?.kind === K.ModuleDeclaration && !(first.resolve() as ts.ModuleDeclaration).body;
    if (first && !isShorthand) return this.of(this.inPlaceOfBuiltin(alias, first) ?? symbol, meaning);
    const declaration = alias.declarations[0]?.resolve();
    return declaration ? this.ofFailedImport(declaration, alias.name) : { nodes: [], unknown: alias.name };
  }

  /** A bundler can take `util` for a folder of the project, where the checker prefers the module that Node's types declare. */
  private inPlaceOfBuiltin(alias: TsSymbol, found: NodeHandle): TsSymbol | undefined {
    const { program } = this;
    const [own] = alias.declarations;
    const declaration = found.path.includes('/@types/node/') && own && program.fileAt(own) && own.resolve();
    const { specifier, name = 'default' } = declaration ? importOf(declaration) : ({} as ReturnType<typeof importOf>);
    const file = declaration && specifier && redirectedScript(program, specifier, declaration.getSourceFile());
    const module = file && program.has(file) ? program.checker.getSymbolOfSourceFile(file) : undefined;
    return (
      module && (own?.kind === K.NamespaceImport ? module : program.checker.getMemberInModuleExports(module, name))
    );
  }

  private ofFailedImport(declaration: ts.Node, localName: string): Target {
    const { specifier, name } = importOf(declaration);
    const library =
      specifier === undefined ? undefined : this.program.libraryOf(specifier, declaration.getSourceFile());
    if (specifier === undefined) return { nodes: [], unknown: name ?? localName };
    // A default export may be imported under any name, so the module's is the only clue.
    if (library === undefined)
      return {
        nodes: [],
        unknown: name ?? localName,
        alsoUnknown: name === undefined ? defaultExportName(specifier) : undefined,
      };
    const untyped = { library, specifier, names: name === undefined ? [] : [name] };
    return { nodes: [untypedExternal(library, specifier, [name ?? 'default'])], untyped };
  }

  private ofDeclarations(symbol: TsSymbol, meaning: Meaning): Target {
    const handles = symbol.declarations;
    const first = handles[0];
    if (!first) return NOTHING;
    if (first.kind === K.TypeParameter && meaning !== 'value') return NOTHING;
    if (symbol.flags & SymbolFlags.ModuleExports) return NOTHING;
    // After `module.exports = create`, the module is that function.
    const assigned =
      first.kind === K.SourceFile && meaning === 'value' && this.mayAssignExports(first)
        ? symbol.getExports().get('export=' as ts.__String)
        : undefined;
    if (assigned) return this.of(assigned, meaning);
    const isMember = (symbol.flags & SymbolFlags.ClassMember) !== 0;
    const nodes = new Map<string, Declared>();
    let rest: Target = NOTHING;
    for (const handle of withMeaning(handles, meaning)) {
      const node = handle.kind === K.Parameter && !isMember ? undefined : this.at(handle);
      // A merged interface is one target, but a member of a union may be any of its declarations.
      if (node && (isMember || meaning === 'any' ? !hasTwin(nodes, node, isMember) : nodes.size === 0))
        nodes.set(node.id, node);
      if (!PASSES_ON.has(handle.kind) || !this.program.outlineAt(handle)) continue;
      const onward = this.passedOn(handle.resolve() as ts.Node, node, isMember);
      for (const next of onward.nodes) nodes.set(next.id, next);
      if (onward !== NOTHING) rest = onward;
    }
    const found = distinctById([...nodes.values()].flatMap((node) => [node, ...this.implementationsOf(node)]));
    if (isMember && rest === NOTHING && found.length > MAX_NAMESAKES) return toMembers(found);
    const holdsNames = ({ kind, detail }: Declared): boolean =>
      kind === 'File' || kind === 'Enum' || detail === 'namespace';
    const isModule =
      (symbol.flags & SymbolFlags.Module) !== 0 &&
      !(symbol.flags & (SymbolFlags.Function | SymbolFlags.Class | SymbolFlags.Variable));
    const isNamespace = rest.isNamespace || isModule || (found.length > 0 && found.every(holdsNames));
    // An ambient module has no node: its members name it in their fqn.
    const isAmbient = isModule && symbol.name.startsWith('"');
    return withNodes(rest, isAmbient ? found.filter(({ kind }) => kind === 'File') : found, isNamespace);
  }

  /** A module's exports make a long answer, and its own syntax mostly says that it has no `export =`. */
  private mayAssignExports(handle: NodeHandle): boolean {
    if (!this.program.fileAt(handle)) return true;
    const source = handle.resolve() as ts.SourceFile;
    return isInJavaScript(source) || source.statements.some(ts.isExportAssignment);
  }

  /** The compiler stops at a hand-written `lib.d.ts`, but what runs is what the `lib.js` beside it defines or hands on. */
  private implementationsOf({ file, fqn, kind }: Declared): Declared[] {
    const { sources } = this.program.host;
    const script = file && kind !== 'Interface' ? sources.scriptBehind(file) : undefined;
    if (!file || !script) return [];
    const reader = this.program.readerOf(script);
    const twin = script + fqn.slice(file.length);
    const namesakes = reader
      .outline(sources.absolute(script))
      .nodes.filter((node) => node.fqn === twin && node.kind !== 'Argument');
    const [top, ...inner] = fqn.slice(file.length + 1).split('.');
    const names = remembered(this.exportNames, file, () => exportNames(this.program, file)).get(`${file}:${top}`) ?? [];
    const targets = this.in(reader);
    const exported = names
      .flatMap((each) => exportedAt(reader, script, each, inner) ?? [])
      .flatMap((symbol) => targets.of(symbol, 'value').nodes)
      .filter((node) => node.file && node.file !== file && node.kind !== 'File');
    return [...namesakes, ...exported];
  }

  /** Where a declaration that only hands something on leads: `{ save }`, `exports.save = save`, `const { save } = cache`. */
  private passedOn(node: ts.Node, own: Declared | undefined, isMember: boolean): Target {
    const { checker } = this.program;
    if (ts.isParameterDeclaration(node)) return isMember ? NOTHING : { nodes: [], local: node };
    if (ts.isBindingElement(node)) {
      const taken = this.ofBinding(node);
      if (requiredSpecifier(node)) return taken;
      return { nodes: taken.nodes.filter(isInvocable), local: own ? undefined : node, unknown: taken.unknown };
    }
    if (ts.isVariableDeclaration(node)) {
      const specifier = requiredSpecifier(node);
      if (!specifier) return own ? NOTHING : { nodes: [], local: node };
      const name = referringName(node.initializer as ts.Node);
      const symbol = checker.getSymbolAtLocation(name ?? specifier);
      return symbol ? this.of(symbol, 'value') : this.ofFailedImport(node, nameText(node.name));
    }
    const value = ts.isBinaryExpression(node)
      ? node.right
      : ts.isPropertyAssignment(node)
        ? node.initializer
        : undefined;
    if (value && isExportsObject(unwrap(value))) {
      return { nodes: [this.program.outline(node.getSourceFile().fileName).file], isNamespace: true };
    }
    const name = value && referringName(value);
    const loaded = value && loadedSpecifier(unwrap(value));
    const symbol = loaded
      ? this.program.moduleAt(loaded)
      : value
        ? name && checker.getSymbolAtLocation(name)
        : checker.getShorthandAssignmentValueSymbol(node);
    const source = symbol ? this.of(symbol, 'value') : NOTHING;
    if (source.isNamespace && !own) return { nodes: source.nodes, isNamespace: true };
    // A field that starts out as some function may hold another by the time that it is called.
    const isField = isAssignment(node) && dottedPath(node.left)?.[0] === 'this';
    return isField ? NOTHING : { nodes: own ? source.nodes.filter(isInvocable) : source.nodes };
  }
}

/** The script that a bundler's alias makes of a specifier. */
export function redirectedScript(program: CheckedProgram, specifier: string, from: ts.SourceFile): string | undefined {
  const { sources, workspace } = program.host;
  const redirects = workspace.bundlers.redirectsOf(specifier, path.posix.dirname(from.fileName));
  const file = redirects.some(({ isFallback }) => !isFallback) ? program.resolveModule(specifier, from) : undefined;
  return file !== undefined && sources.has(file) ? file : undefined;
}

/** For questions from other programs. There is one for each, so that re-exports in a circle come to an end. */
const targetsByProgram = new WeakMap<CheckedProgram, Targets>();

const PASSES_ON = new Set([
  K.Parameter,
  K.VariableDeclaration,
  K.BindingElement,
  K.PropertyAssignment,
  K.ShorthandPropertyAssignment,
  K.BinaryExpression,
]);
const ONLY_TYPES = new Set([K.InterfaceDeclaration, K.TypeAliasDeclaration, K.JSTypeAliasDeclaration, K.TypeParameter]);
const TYPES = new Set([...ONLY_TYPES, K.ClassDeclaration, K.ClassExpression, K.EnumDeclaration, K.EnumMember]);

function withMeaning(handles: readonly NodeHandle[], meaning: Meaning): readonly NodeHandle[] {
  if (handles.length === 1 || meaning === 'any') return handles;
  const fits = handles.filter(({ kind }) => {
    if (meaning === 'namespace')
      return kind === K.SourceFile || kind === K.ModuleDeclaration || kind === K.EnumDeclaration;
    return meaning === 'type' ? TYPES.has(kind) : !ONLY_TYPES.has(kind) && kind !== K.ModuleDeclaration;
  });
  // An interface that is merged into a class only adds members to it.
  const classes = fits.filter(({ kind }) => kind === K.ClassDeclaration);
  return [classes, fits, handles].find((choice) => choice.length > 0) as readonly NodeHandle[];
}

/** An import of a merged interface names it once, however many files add to it. */
function hasTwin(nodes: Map<string, Declared>, node: Declared, isMember: boolean): boolean {
  return !isMember && [...nodes.values()].some(({ kind, detail }) => kind === node.kind && detail === node.detail);
}

/** The answer to a question, which the questions of one batch share too. */
function* askedOnce<Key, Answer>(
  answers: Map<Key, Answer | undefined>,
  key: Key,
  ask: () => APIRequestGenerator<Answer>,
): APIRequestGenerator<Answer> {
  // Asking nothing waits for one round, which brings the answer that is under way.
  if (answers.has(key) && !answers.get(key)) yield [];
  const known = answers.get(key);
  if (known) return known;
  answers.set(key, undefined);
  const answer = yield* ask();
  answers.set(key, answer);
  return answer;
}

function* namesOf(type: Type): APIRequestGenerator<TsSymbol[]> {
  if (
    !(type.flags & (TypeFlags.Object | TypeFlags.UnionOrIntersection | TypeFlags.EnumLike)) ||
    type.flags & TypeFlags.Boolean
  )
    return [];
  const symbol = (yield* type.getAliasSymbol.gen()) ?? (yield* type.getSymbol.gen());
  if (symbol)
    return symbol.flags & SymbolFlags.EnumMember
      ? [(yield* symbol.getParent.gen()) ?? symbol]
      : symbol.flags & SymbolFlags.Type
        ? [symbol]
        : [];
  if (!type.isUnionType() && !type.isIntersectionType()) return [];
  const members = yield* type.getTypes.gen();
  const names: TsSymbol[] = [];
  if (members.length <= MAX_UNION) for (const member of members) names.push(...(yield* namesOf(member)));
  return names;
}

/** The module that an import binding reads, and the export, unless it takes the whole module or its default. */
function importOf(declaration: ts.Node): { specifier?: string; name?: string } {
  const { propertyName, name, initializer } = declaration as {
    propertyName?: ts.Node;
    name?: ts.Node;
    initializer?: ts.Node;
  };
  const isNamed =
    declaration.kind === K.ImportSpecifier ||
    declaration.kind === K.ExportSpecifier ||
    declaration.kind === K.BindingElement;
  const key = isNamed ? (propertyName ?? name) : initializer && referringName(initializer);
  let statement = declaration;
  while (statement.parent && !ts.isStatement(statement)) statement = statement.parent;
  const reference = ts.isImportEqualsDeclaration(statement) ? statement.moduleReference : undefined;
  const specifier =
    requiredSpecifier(declaration) ??
    (reference && ts.isExternalModuleReference(reference)
      ? reference.expression
      : (statement as ts.ImportDeclaration).moduleSpecifier);
  const exported = key && nameText(key);
  return { specifier: specifier && nameText(specifier), name: exported === 'default' ? undefined : exported };
}

function isAlias(symbol: TsSymbol | undefined): boolean {
  return (
    symbol !== undefined &&
    (symbol.flags & SymbolFlags.Alias) !== 0 &&
    !(symbol.flags & (SymbolFlags.Value | SymbolFlags.Type))
  );
}

export function isClassLike({ kind, detail }: Declared): boolean {
  return (kind === 'Class' && detail !== 'namespace') || kind === 'Interface' || kind === 'Enum';
}

export function isInvocable({ kind, detail }: Declared): boolean {
  return (
    kind === 'Function' || (kind === 'Method' && detail !== 'accessor') || (kind === 'Class' && detail !== 'namespace')
  );
}
