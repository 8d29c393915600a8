import { countLeading } from '../../core/collections.ts';
import { bodyId, boundedName, declarationId, fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { Occurrence, ScipDocument, ScipRange, SymbolInformation } from '../formats/scip.ts';
import type { Dialect } from '../languages/dialect.ts';
import { isAnonymous, pathOf } from './descriptors.ts';
import { compareStarts, DEFINITION, type Document } from './documents.ts';
import { describe, isCallable, isClassLike, kindOf } from './kinds.ts';
import { type Descriptor, keyOf, type ScipSymbol } from './symbol.ts';

/** A node, with what the index says of it. */
export interface Declaration {
  node: GraphNode;
  /** What its symbol names as its owner, in this file. */
  parent?: Declaration;
  children: Declaration[];
  information?: SymbolInformation;
  /** Where its name is, in the index's units. */
  at?: ScipRange;
  symbol?: ScipSymbol;
}

interface Extent {
  range: ScipRange;
  declaration: Declaration;
  outer?: Extent;
}

const END: ScipRange = [Number.MAX_SAFE_INTEGER, 0, Number.MAX_SAFE_INTEGER, 0];

/** The declarations of one file, and which of them holds any position. */
export class Outline {
  readonly file: Declaration;
  /** Parents first. */
  readonly declarations: Declaration[] = [];
  /** By the index's own symbol strings. */
  readonly bySymbol = new Map<string, Declaration>();
  /** The symbols of the modules that this file is. */
  readonly modules: string[] = [];
  readonly dialect: Dialect;
  private readonly byKey = new Map<string, Declaration>();
  private readonly ordinals = new Map<string, number>();
  private readonly extents: Extent[] = [];

  constructor(
    readonly document: Document,
    parts: readonly ScipDocument[],
    parse: (symbol: string) => ScipSymbol | undefined,
  ) {
    this.dialect = document.dialect;
    this.file = { node: { ...fileIdentity(document.path), detail: this.dialect.language }, children: [] };
    const informations = new Map(
      parts.flatMap(({ symbols }) => symbols.map((information) => [information.symbol, information] as const)),
    );
    const definitions = document.occurrences.flatMap((occurrence) => {
      const symbol = occurrence.roles & DEFINITION ? parse(occurrence.symbol) : undefined;
      return symbol ? [{ occurrence, symbol, ...pathOf(symbol) }] : [];
    });
    // An owner is declared before its members. Those of an anonymous one come last, as its place is found by position.
    const isNameless = (path: Descriptor[]): boolean => path.some((part) => isAnonymous(part, this.dialect));
    const named = definitions.filter(({ path }) => !isNameless(path)).sort((a, b) => a.path.length - b.path.length);
    for (const { occurrence, symbol, namespaces, path } of named) {
      if (path.length === 0) this.modules.push(occurrence.symbol);
      else this.declare(occurrence, symbol, namespaces, path, informations.get(occurrence.symbol));
    }
    this.indexExtents(named.map(({ occurrence }) => occurrence));
    const nameless = definitions.filter(({ path }) => isNameless(path)).sort((a, b) => a.path.length - b.path.length);
    for (const { occurrence, symbol, namespaces, path } of nameless) {
      if (path.length === 1 && path[0]?.name === this.dialect.moduleName) this.modules.push(occurrence.symbol);
      else this.declare(occurrence, symbol, namespaces, path, informations.get(occurrence.symbol));
    }
    if (nameless.length > 0) this.indexExtents(definitions.map(({ occurrence }) => occurrence));
    for (const declaration of this.declarations.filter(({ node }) => isCallable(node.kind)))
      this.numberArguments(declaration);
  }

  /** The innermost declaration around a position. */
  ownerAt(position: readonly number[]): Declaration {
    let extent = this.extents[countLeading(this.extents, ({ range }) => compareStarts(range, position) <= 0) - 1];
    while (extent && compareStarts(extent.range.slice(2), position) <= 0) extent = extent.outer;
    return extent?.declaration ?? this.file;
  }

  private declare(
    occurrence: Occurrence,
    symbol: ScipSymbol,
    namespaces: string[],
    path: Descriptor[],
    information: SymbolInformation | undefined,
  ): void {
    const { dialect } = this;
    const last = path.at(-1) as Descriptor;
    if (this.bySymbol.has(occurrence.symbol) || last.suffix === 'typeParameter' || last.suffix === 'namespace') return;
    const scope = `${namespaces.join('/')}\0`;
    const key = scope + keyOf(path);
    // An indexer may define a type again where a block of its members opens.
    if (this.byKey.has(key) && last.suffix === 'type') return;
    const owners = path.slice(0, -1);
    let parent = this.byKey.get(scope + keyOf(owners));
    if (!parent && owners.length === 1 && dialect.anonymous?.(owners[0]?.name ?? '') === 'class')
      parent = this.declareAnonymousClass(scope + keyOf(owners), occurrence);
    const described = describe(information);
    const ownerKind =
      parent?.node.kind ?? (owners.at(-1)?.suffix === 'method' ? 'Function' : owners.length > 0 ? 'Class' : undefined);
    const [kind, detail] = kindOf(last, ownerKind, information, described.signature ?? '', dialect);
    // The parameter of a closure is a Value, and only calls data makes those.
    if (kind === 'Argument' && !(parent && isCallable(parent.node.kind))) return;
    if (detail === 'parameter property') parent = parent?.parent;
    if (parent?.node.kind === 'Argument') return;

    const isNameless = !parent && owners.some((owner) => isAnonymous(owner, dialect));
    const holder = parent ?? (isNameless || isAnonymous(last, dialect) ? this.ownerAt(occurrence.range) : this.file);
    const own: Descriptor = {
      ...last,
      name: boundedName(dialect.nameOf?.(last) ?? last.name),
      suffix: detail === 'parameter property' ? 'term' : last.suffix,
    };
    const { prefix, spell } = dialect;
    // A method may be written away from its type. Its fqn still names the type, and its File holds it.
    const unheld = parent ? [] : owners.filter((owner) => !isAnonymous(owner, dialect));
    const fqn =
      holder === this.file
        ? prefix(namespaces, symbol) + [...unheld, own].map((part, at) => spell(part, at === 0)).join('')
        : holder.node.fqn + spell(own, false);
    const node = {
      kind,
      name: own.name,
      fqn: fqn.toWellFormed(),
      detail,
      ...described,
      symbol: symbol.versionless.toWellFormed(),
    };
    const declaration = this.add(
      holder,
      node,
      holder === this.file ? scope + keyOf([...unheld, own]) : keyOf([own]),
      occurrence.range,
    );
    Object.assign(declaration, { information, symbol });
    this.byKey.set(key, declaration);
    this.bySymbol.set(occurrence.symbol, declaration);
  }

  private declareAnonymousClass(key: string, member: Occurrence): Declaration {
    const holder = this.ownerAt(member.range);
    const name = '(anonymous)';
    const declaration = this.add(
      holder,
      { kind: 'Class', name, fqn: `${holder.node.fqn}${holder === this.file ? ':' : '.'}${name}`, detail: 'class' },
      name,
      member.enclosing ?? member.range,
    );
    this.byKey.set(key, declaration);
    return declaration;
  }

  private add(holder: Declaration, described: Omit<GraphNode, 'id' | 'file'>, key: string, at: ScipRange): Declaration {
    const { kind } = described;
    const idOf = (ordinal: number) =>
      kind === 'Argument'
        ? bodyId(holder.node.id, `Argument ${key}${ordinal}`)
        : declarationId(holder.node.id, kind, `${key}${ordinal}`);
    const name = `${holder.node.id}${kind}${key}`;
    const ordinal = this.ordinals.get(name) ?? 0;
    this.ordinals.set(name, ordinal + 1);
    const range = this.document.range(at);
    const node: GraphNode = {
      id: idOf(ordinal),
      ...described,
      file: this.document.path,
      parent: holder.node.id,
      range,
      span: range,
    };
    const declaration: Declaration = { node, parent: holder, children: [], at };
    holder.children.push(declaration);
    this.declarations.push(declaration);
    return declaration;
  }

  /** Takes the index's enclosing ranges, or where a file has none, lets each callable and type run on to the next declaration. */
  private indexExtents(definitions: readonly Occurrence[]): void {
    const found = definitions.flatMap(({ symbol, range, enclosing }) => {
      const declaration = this.bySymbol.get(symbol);
      return declaration && declaration.node.kind !== 'Argument'
        ? [{ declaration, name: range, range: enclosing }]
        : [];
    });
    found.sort((a, b) => compareStarts(a.name, b.name));
    const isStated = found.some(({ range }) => range);
    const extents = isStated
      ? found.flatMap(({ declaration, range }): Extent[] => (range ? [{ declaration, range }] : []))
      : this.extentsByOrder(found);
    extents.sort((a, b) => compareStarts(a.range, b.range) || compareStarts(b.range.slice(2), a.range.slice(2)));
    this.extents.length = 0;
    for (const extent of extents) {
      extent.outer = this.extents.at(-1);
      while (extent.outer && compareStarts(extent.outer.range.slice(2), extent.range) <= 0)
        extent.outer = extent.outer.outer;
      this.extents.push(extent);
      const { node, at } = extent.declaration;
      // Overloads have an extent each, and the one with the name stands for them.
      if (at && compareStarts(extent.range, at) <= 0 && compareStarts(at, extent.range.slice(2)) < 0)
        node.span = this.document.range(extent.range);
    }
  }

  private extentsByOrder(found: readonly { declaration: Declaration; name: ScipRange }[]): Extent[] {
    const { occurrences } = this.document;
    const lastLine = (occurrences.at(-1)?.range[2] ?? 0) + 1;
    const extents: Extent[] = [];
    const open: Extent[] = [];
    let previous: ScipRange | undefined;
    for (const { declaration, name } of [...found, { declaration: this.file, name: END }]) {
      // An implicit constructor is defined on its class's name.
      if (previous && compareStarts(previous, name) === 0) continue;
      // A promoted parameter defines a property in the middle of its constructor.
      const top = open.at(-1)?.declaration.node;
      if (
        top?.detail === 'constructor' &&
        declaration.node.kind === 'Property' &&
        top.signature?.includes(` ${declaration.node.name}`) &&
        this.dialect.promotesParameters
      )
        continue;
      // A type is written before the name, so a declaration starts with its line, unless it shares that with another.
      const start = name === END ? [lastLine, 0] : [name[0], previous?.[0] === name[0] ? name[1] : 0];
      while (open.length > 0 && !isWithin(declaration.parent, open.at(-1)?.declaration))
        (open.pop() as Extent).range.splice(2, 2, ...start);
      previous = name;
      if (!isCallable(declaration.node.kind) && !isClassLike(declaration.node.kind)) continue;
      const extent: Extent = { declaration, range: [...start, ...start] as ScipRange };
      open.push(extent);
      extents.push(extent);
    }
    return extents;
  }

  /** Gives Arguments their positions. A promoted parameter is defined only as a property, and gets its Argument here. */
  private numberArguments(callable: Declaration): void {
    const { node, parent } = callable;
    const promoted =
      node.detail === 'constructor'
        ? (parent?.children ?? []).filter(
            (child) => child.node.kind === 'Property' && child.at && this.ownerAt(child.at) === callable,
          )
        : [];
    for (const { node: property, at, information } of promoted.filter(
      ({ node }) => this.dialect.promotesParameters || node.detail === 'parameter property',
    )) {
      const { name, signature } = property;
      const argument = this.add(
        callable,
        { kind: 'Argument', name, fqn: `${node.fqn}.${name}`, detail: 'parameter', signature },
        keyOf([{ name, suffix: 'parameter' }]),
        at as ScipRange,
      );
      argument.information = information;
    }
    const parameters = callable.children
      .filter((child) => child.node.kind === 'Argument')
      .sort((a, b) => compareStarts(a.at as ScipRange, b.at as ScipRange));
    for (const [position, parameter] of parameters.entries()) parameter.node.position = position;
  }
}

/** Whether a declaration is another, or lies in it. */
export function isWithin(declaration: Declaration | undefined, outer: Declaration | undefined): boolean {
  return declaration !== undefined && (declaration === outer || isWithin(declaration.parent, outer));
}
