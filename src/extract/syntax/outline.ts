import path from 'node:path';
import { append, countLeading, remembered } from '../../core/collections.ts';
import { bodyId, boundedName, declarationId, digest, fileIdentity, ownerId } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { dialectOf } from '../languages/all.ts';
import type { FileFixtures } from '../languages/fixtures.ts';
import type { Declared, FunctionForm, Heritage, Parameter } from '../languages/syntax.ts';
import type { Tree } from '../languages/tree.ts';
import { pathOf } from '../scip/descriptors.ts';
import { isCallable, isClassLike } from '../scip/kinds.ts';
import { isLocal, parseSymbol } from '../scip/symbol.ts';
import { cut, excerpt, MAX_DOC, MAX_SIGNATURE } from '../text.ts';
import type { Mention } from './mentions.ts';
import { collectRawDeclarations, type Impl, mainOf, type RawDeclaration } from './raw-declarations.ts';
import { placeOf, type Source } from './source.ts';
import { undeclared } from './undeclared.ts';

/** A declaration, with the symbols that it names. It holds no syntax, so that all of a project's fit in memory. */
export interface Declaration
  extends Pick<
    Declared,
    | 'isFinal'
    | 'isImplementedImplicitly'
    | 'isStatic'
    | 'takesFields'
    | 'isUnfilled'
    | 'hasAccessor'
    | 'isPartial'
    | 'key'
  > {
  node: GraphNode;
  outline: Outline;
  parent?: Declaration;
  /** `types` are the symbols of those that a comment gives it. */
  parameters: { node: GraphNode; rest?: Parameter['rest']; types: string[] }[];
  /** The position of each parameter that can be named, and of those that take the rest. */
  places: Map<string, number>;
  rests: Partial<Record<NonNullable<Parameter['rest']>, number>>;
  takesSelf?: boolean;
  parents: { symbols: string[]; link?: Heritage }[];
  memberOf?: string[];
  trait?: string[];
  /** Those in its annotation. */
  types: string[];
  /** Those that the index says it implements or overrides, or the reverse. */
  related: string[];
}

/** The declarations of one file. */
export interface Outline {
  file: GraphNode;
  /** What the fqns at its top start with. */
  prefix: string;
  /** Parents first. */
  declarations: Declaration[];
  bySymbol: Map<string, Declaration>;
  /** Those in functions, by their symbols, which an indexer may share among all of one name. */
  inner: Map<string, Declaration[]>;
  /** By the offset of each name that declares one. */
  byName: Map<number, Declaration>;
  /** By the place of the syntax whose contents are its own. */
  scopes: Map<string, Declaration>;
  /** The symbols of the modules that the file is. */
  modules: string[];
  /** The traits that it has types implement, wherever those are declared. */
  impls: Impl[];
  fixtures?: FileFixtures;
}

export function outlineOf(source: Source, language: string): Outline {
  const { lines, file } = source;
  const { rawDeclarations, impls } = collectRawDeclarations(source);
  const { rawDeclarations: more, modules } = undeclared(source, rawDeclarations);
  const outline: Outline = {
    file: {
      ...fileIdentity(file.path),
      detail: language.toLowerCase(),
      span: lines.range(0, lines.text.length),
      hash: digest(lines.text),
    },
    prefix: prefixOf(source, rawDeclarations),
    declarations: [],
    bySymbol: new Map(),
    inner: new Map(),
    byName: new Map(),
    scopes: new Map(),
    modules,
    impls,
    fixtures: source.syntax.fixturesIn?.(source.tree, file.path),
  };
  new Outliner(source, outline, rawDeclarations).addAll([...rawDeclarations, ...more]);
  return outline;
}

/** Gives raw declarations their ids, names and places. */
class Outliner {
  private readonly made = new Map<RawDeclaration, Declaration>();
  private readonly ordinals = new Map<string, number>();
  private readonly adopted = new Set<NodeId>();
  private readonly types = new Map<RawDeclaration | undefined, Map<string, RawDeclaration>>();
  private readonly hashes = new Map<string, string>();
  private readonly informations: ReturnType<Source['informations']>;

  constructor(
    private readonly source: Source,
    private readonly outline: Outline,
    rawDeclarations: readonly RawDeclaration[],
  ) {
    this.informations = source.informations();
    for (const raw of rawDeclarations.toReversed()) {
      const { kind, memberOf, name } = mainOf(raw).declared;
      if (isClassLike(kind) && !memberOf) remembered(this.types, raw.parent, () => new Map()).set(name.text, raw);
    }
  }

  addAll(rawDeclarations: readonly RawDeclaration[]): void {
    for (const raw of rawDeclarations) this.declarationOf(raw);
  }

  private declarationOf(raw: RawDeclaration): Declaration {
    const known = this.made.get(raw);
    if (known) return known;
    const { source, outline } = this;
    const { node: syntax, declared } = mainOf(raw);
    const { memberOf, trait, parents = [] } = declared;
    // A member that is written apart from its type is held by it, if they share a file.
    const home = memberOf && this.types.get(raw.parent)?.get(memberOf.text);
    const holder = home ?? raw.parent;
    const parent = holder && this.declarationOf(holder);
    const definitions = raw.pieces
      .flatMap((piece) => source.mentions.of(piece.declared.name))
      .filter((each) => each.isDefinition);
    const node = this.identified(this.nodeOf(raw, parent?.node, home ? undefined : memberOf?.text), definitions);
    const form = isCallable(node.kind) ? source.formOf(syntax) : undefined;
    const parameters = form?.is === 'function' ? this.parametersOf(node, form) : [];
    const declaration: Declaration = {
      node,
      outline,
      parent,
      parameters,
      places: new Map(parameters.flatMap(({ node, rest }, at) => (rest ? [] : [[node.name, at]]))),
      rests: Object.fromEntries(parameters.flatMap(({ rest }, at) => (rest ? [[rest, at]] : []))),
      takesSelf: form?.is === 'function' && form.takesSelf,
      parents: parents.map(({ name, link }) => ({ symbols: source.symbolsOf(name), link })),
      memberOf: memberOf && source.symbolsOf(memberOf),
      trait: trait && source.symbolsOf(trait),
      types: raw.pieces
        .flatMap(({ declared: { type } }) => (type ? source.mentions.within(type) : []))
        .flatMap(({ symbol, isDefinition }) => (isDefinition ? [] : symbol))
        .concat(this.documentedTypes(definitions)),
      related: definitions
        .flatMap(({ symbol }) => this.informations.get(symbol)?.relationships ?? [])
        .flatMap(({ symbol, isImplementation }) => (isImplementation ? symbol : []))
        .sort(),
      isFinal: declared.isFinal,
      isImplementedImplicitly: declared.isImplementedImplicitly,
      isStatic: declared.isStatic,
      takesFields: declared.takesFields,
      isUnfilled: declared.isUnfilled,
      hasAccessor: declared.hasAccessor,
      isPartial: declared.isPartial,
      key: declared.key,
    };
    this.made.set(raw, declaration);
    outline.declarations.push(declaration);
    for (const { symbol } of definitions) if (!outline.bySymbol.has(symbol)) outline.bySymbol.set(symbol, declaration);
    if (parent && isCallable(parent.node.kind))
      for (const { symbol } of definitions) append(outline.inner, symbol, declaration);
    for (const piece of raw.pieces) {
      const { name, whole = piece.node } = piece.declared;
      if (name.end > name.start) outline.byName.set(name.start, declaration);
      if (whole && !outline.scopes.has(placeOf(whole))) outline.scopes.set(placeOf(whole), declaration);
    }
    return declaration;
  }

  private documentedTypes(definitions: readonly Mention[]): string[] {
    return (this.source.syntax.docOf ? definitions : [])
      .flatMap(({ symbol }) => this.informations.get(symbol)?.relationships ?? [])
      .flatMap(({ symbol, isTypeDefinition }) => (isTypeDefinition ? symbol : []));
  }

  private identified(node: GraphNode, definitions: readonly Mention[]): GraphNode {
    const { identities } = this.source.file;
    const symbols = definitions.map(({ symbol }) => symbol).filter((symbol) => !isLocal(symbol));
    const known = symbols
      .flatMap((symbol) => identities?.get(symbol) ?? [])
      .find(({ id, name }) => name === node.name && !this.adopted.has(id));
    if (known) this.adopted.add(known.id);
    const symbol = parseSymbol(symbols[0] ?? '')?.versionless.toWellFormed();
    const isSame = known && (node.kind !== 'Argument' || ownerId(known.id) === node.parent);
    return { ...node, ...(isSame && { id: known.id, kind: known.kind, fqn: known.fqn }), symbol };
  }

  private nodeOf(raw: RawDeclaration, holder: GraphNode | undefined, awayFrom: string | undefined): GraphNode {
    const { source, outline } = this;
    const { text } = source.lines;
    const { separator } = source.syntax;
    const { node, declared } = mainOf(raw);
    const { kind, detail, exported, body } = declared;
    const name = boundedName(declared.label ?? declared.name.text);
    const own = (awayFrom === undefined ? '' : boundedName(awayFrom) + separator) + name;
    const fqn =
      source.syntax.fqnOf?.(declared, own, holder ?? outline.file) ??
      (holder ? holder.fqn + separator : (declared.prefix ?? outline.prefix)) + own;
    const parent = (holder ?? outline.file).id;
    const key = `${fqn}\0${declared.key ?? ''}\0`;
    const ordinal = this.ordinals.get(parent + kind + key) ?? 0;
    this.ordinals.set(parent + kind + key, ordinal + 1);

    const extents = raw.pieces.map((piece) => {
      const whole = piece.declared.whole ?? piece.node;
      return { start: (piece.declared.head ?? whole).start, end: whole.end };
    });
    // The span takes in the pieces that adjoin the main one, as overloads do.
    const at = raw.pieces.findIndex((piece) => piece.node === node);
    const adjoins = (left: number): boolean => text.slice(extents[left]?.end, extents[left + 1]?.start).trim() === '';
    let [first, last] = [at, at];
    while (first > 0 && adjoins(first - 1)) first--;
    while (last < extents.length - 1 && adjoins(last)) last++;
    const { start } = extents[first] as { start: number };
    const { end } = extents[last] as { end: number };
    const doc = (
      raw.pieces.map((piece) => piece.declared.doc).find(Boolean) ??
      declared.doc ??
      commentsAbove(source.tree, start)
    ).trim();
    const signature = excerpt(
      text,
      declared.opening ?? extents[at]?.start ?? start,
      body?.start ?? (declared.whole ?? node).end,
      MAX_SIGNATURE,
    );
    return {
      id: declarationId(parent, kind, key + ordinal),
      kind,
      name,
      fqn: fqn.toWellFormed(),
      file: outline.file.file,
      parent,
      detail,
      range: source.rangeOf(declared.name),
      span: source.lines.range(start, end),
      signature: declared.signature?.toWellFormed() ?? (signature.replace(/ ?[{=:;,]$/, '') || undefined),
      doc: doc ? cut(doc, MAX_DOC) : undefined,
      exported: (exported && !(holder && isCallable(holder.kind))) || undefined,
      // One statement may declare many names.
      hash: remembered(this.hashes, JSON.stringify([extents, doc.length]), () =>
        digest(doc + extents.map((each) => text.slice(each.start, each.end)).join('\n')),
      ),
    };
  }

  private parametersOf(owner: GraphNode, { parameters }: FunctionForm): Declaration['parameters'] {
    const { source } = this;
    const taken = new Set<string>();
    return parameters.map(({ node, name: pattern, rest, isField }, position) => {
      const own =
        pattern?.children.length === 0 && pattern.text !== '_' && !taken.has(pattern.text)
          ? pattern.text
          : `arg${position}`;
      const name = boundedName(own);
      taken.add(name);
      const argument: GraphNode = {
        id: bodyId(owner.id, `Argument ${name}${/^arg\d/.test(name) ? position : ''}`),
        kind: 'Argument',
        name,
        fqn: `${owner.fqn}.${name}`,
        file: owner.file,
        parent: owner.id,
        detail: rest === 'positional' && position === parameters.length - 1 ? 'rest' : 'parameter',
        range: source.rangeOf(pattern ?? node),
        span: source.rangeOf(node),
        signature: excerpt(source.lines.text, node.start, node.end, MAX_SIGNATURE),
        position,
      };
      const mentions = pattern && !isField ? source.mentions.of(pattern) : [];
      return { node: this.identified(argument, mentions), rest, types: this.documentedTypes(mentions) };
    });
  }
}

/** What the fqns at the top of a file start with. */
function prefixOf(source: Source, rawDeclarations: readonly RawDeclaration[]): string {
  const { file, syntax, tree, mentions } = source;
  for (const raw of rawDeclarations) {
    const { name, detail } = mainOf(raw).declared;
    const [definition] = raw.parent ? [] : mentions.of(name).filter(({ isDefinition }) => isDefinition);
    const symbol = definition && parseSymbol(definition.symbol);
    if (symbol)
      return dialectOf(symbol.scheme).prefix(
        pathOf(symbol).namespaces.slice(0, detail === 'namespace' ? -1 : undefined),
        symbol,
      );
  }
  return syntax.prefix(path.posix.relative(`/${file.module.folder}`, `/${file.path}`), file.module.name, tree);
}

/** The comments on the lines just above an offset, without their marks. */
function commentsAbove({ comments, text }: Tree, offset: number): string {
  let at = countLeading(comments, ({ start }) => start < offset);
  const found: string[] = [];
  for (let next = offset, comment = comments[--at]; comment; next = comment.start, comment = comments[--at]) {
    const own = comment.text.trimEnd();
    if (!/^[ \t]*(\r?\n[ \t]*)?$/.test(text.slice(comment.start + own.length, next))) break;
    let before = comment.start - 1;
    while (text[before] === ' ' || text[before] === '\t') before--;
    if (before >= 0 && text[before] !== '\n') break;
    found.push(own.replace(/^\/\/[/!]? ?|^\/\*+|\*\/$/g, '').replace(/^[ \t]*\* ?/gm, ''));
  }
  return found.reverse().join('\n').replace(/\r\n?/g, '\n');
}
