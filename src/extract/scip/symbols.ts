import { remembered } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { Identity, NodeKind } from '../../core/graph/model.ts';
import type { ScipIndex } from '../formats/scip.ts';
import { dialectOf } from '../languages/all.ts';
import { descriptorKey } from './descriptors.ts';
import { documentsOf } from './documents.ts';
import { externalOf } from './externals.ts';
import { describe, isClassLike, kindOf } from './kinds.ts';
import { type Declaration, Outline } from './outline.ts';
import { parseSymbol, type ScipSymbol } from './symbol.ts';

/** Every declaration of an index, and the way from a symbol to its node. */
export class Symbols {
  readonly outlines: Outline[];
  /** The symbols that do not follow SCIP's grammar. */
  readonly malformed = new Set<string>();
  private readonly parsed = new Map<string, ScipSymbol | undefined>();
  private readonly defined = new Map<string, Declaration>();
  private readonly byDescriptors = new Map<string, Declaration>();
  private readonly byFqn = new Map<string, Declaration>();
  private readonly byName = new Map<string, Identity | null>();
  private readonly byId = new Map<string, Declaration>();
  private readonly modules = new Map<string, Outline | null>();
  private readonly packages = new Set<string>();
  private readonly externalKinds = new Map<string, NodeKind>();
  private readonly externals = new Map<string, Identity | undefined>();

  constructor(index: ScipIndex, gaps: Gap[]) {
    this.outlines = documentsOf(index, gaps).map(
      ({ document, parts }) => new Outline(document, parts, (symbol) => this.parse(symbol)),
    );
    for (const outline of this.outlines) {
      // A module that several files define is none of them.
      for (const symbol of outline.modules)
        this.modules.set(symbol, this.modules.has(symbol) || outline.dialect.sharesModules ? null : outline);
      for (const [symbol, declaration] of outline.bySymbol) this.register(symbol, declaration);
      for (const declaration of outline.declarations) this.byId.set(declaration.node.id, declaration);
    }
    for (const information of index.externalSymbols) {
      const last = this.parse(information.symbol)?.descriptors.at(-1);
      const { signature = '' } = describe(information);
      if (last?.suffix === 'type' && (information.kind !== 0 || signature !== ''))
        this.externalKinds.set(information.symbol, kindOf(last, undefined, information, signature)[0]);
    }
  }

  parse(symbol: string): ScipSymbol | undefined {
    return remembered(this.parsed, symbol, () => parseSymbol(symbol));
  }

  /** Of a symbol that several files define, the one in `from` comes first. */
  declarationOf(symbol: string, from?: Outline): Declaration | undefined {
    const found = from?.bySymbol.get(symbol) ?? this.defined.get(symbol);
    if (found) return found;
    // An indexer may give one of the project's symbols another version or no package, or name a type by its `impl`.
    const parsed = this.parse(symbol);
    return parsed && (parsed.package === '' || this.packages.has(parsed.package))
      ? this.byDescriptors.get(descriptorKey(parsed))
      : undefined;
  }

  /** The declaration, File or external that a symbol stands for. Namespaces and type parameters stand for none. */
  nodeOf(symbol: string, from?: Outline): Identity | undefined {
    const own = this.declarationOf(symbol, from)?.node ?? this.modules.get(symbol)?.file.node;
    return own ?? remembered(this.externals, symbol, () => this.externalOf(symbol));
  }

  declarationWith({ id }: Identity): Declaration | undefined {
    return this.byId.get(id);
  }

  classNamed(fqn: string): Declaration | undefined {
    return this.byFqn.get(fqn);
  }

  /** The project's class-like of this short name, if it has just one. */
  onlyClassCalled(name: string): Identity | undefined {
    return this.byName.get(name) ?? undefined;
  }

  /** Records what a library's type must be, from how the project uses it. It must precede the first `nodeOf` of it. */
  learnKind(symbol: string, kind: NodeKind): void {
    if (!this.externalKinds.has(symbol)) this.externalKinds.set(symbol, kind);
  }

  private register(symbol: string, declaration: Declaration): void {
    if (this.defined.has(symbol)) return;
    const parsed = declaration.symbol as ScipSymbol;
    this.defined.set(symbol, declaration);
    this.packages.add(parsed.package);
    const key = descriptorKey(parsed);
    if (!this.byDescriptors.has(key)) this.byDescriptors.set(key, declaration);
    const { node } = declaration;
    if (!isClassLike(node.kind) || this.byFqn.has(node.fqn)) return;
    this.byFqn.set(node.fqn, declaration);
    this.byName.set(node.name, this.byName.has(node.name) ? null : node);
  }

  private externalOf(text: string): Identity | undefined {
    const symbol = this.parse(text);
    if (text === '' || dialectOf(text).madeUp?.test(text)) return undefined;
    if (!symbol) this.malformed.add(text);
    return symbol && externalOf(symbol, this.externalKinds.get(text));
  }
}
