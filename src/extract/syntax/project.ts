import { append, groupBy, remembered } from '../../core/collections.ts';
import type { Identity, NodeId, NodeKind } from '../../core/graph/model.ts';
import type { Heritage, Syntax } from '../languages/syntax.ts';
import { descriptorKey, pathOf } from '../scip/descriptors.ts';
import { externalOf } from '../scip/externals.ts';
import { isClassLike, linkBetween } from '../scip/kinds.ts';
import { isLocal, parseSymbol, type ScipSymbol } from '../scip/symbol.ts';
import { Aliases } from './aliases.ts';
import type { Declaration, Outline } from './outline.ts';
import { byWhole } from './parts.ts';

/** How many of a type's ancestors are searched for a member, so that no hierarchy takes quadratic time. */
export const MAX_ANCESTORS = 100;

export interface Parent {
  link: Heritage;
  node: Identity;
}

/** The declarations of one language's files, and the way from a symbol to its node. */
export class Project {
  readonly aliases: Aliases;
  private readonly defined = new Map<string, Declaration>();
  private readonly byDescriptors = new Map<string, Declaration>();
  private readonly byId = new Map<NodeId, Declaration>();
  private readonly files = new Map<string, Identity>();
  private readonly packages = new Set<string>();
  private readonly parsed = new Map<string, ScipSymbol | undefined>();
  private readonly targets = new Map<string, Identity | undefined>();
  private readonly externalKinds = new Map<string, NodeKind>();
  private readonly owners = new Map<Declaration, Declaration>();
  private readonly members = new Map<Declaration, Declaration[]>();
  private readonly namesakes = new Map<string, Declaration[]>();
  /** The blocks that hold members apart from their type, by their symbols, each with one of those members. */
  private readonly blocks = new Map<string, Declaration>();
  private readonly types = new Map<Declaration, Identity[]>();
  private readonly definedTwice = new Set<NodeId>();
  private readonly parents = new Map<Declaration, Parent[]>();
  /** For each part of something partial, all its parts, with the main one first. */
  private readonly parts = new Map<Declaration, Declaration[]>();

  constructor(
    outlines: readonly Outline[],
    private readonly syntax: Syntax,
  ) {
    this.aliases = new Aliases(outlines, syntax);
    const partial = outlines.flatMap(({ declarations }) => declarations.filter(({ isPartial }) => isPartial));
    for (const parts of byWhole(partial, ({ node }) => node)) for (const part of parts) this.parts.set(part, parts);
    for (const outline of outlines.toSorted((a, b) => Number(isTestOrProgram(a)) - Number(isTestOrProgram(b))))
      this.register(outline);
    const named = outlines.flatMap((outline) => this.namedParents(outline));
    for (const { symbol, link, child } of named)
      if (link === 'implements' || (link && child.node.kind !== 'Class'))
        this.externalKinds.set(symbol, syntax.contract ?? 'Interface');
    for (const { declarations } of outlines) {
      for (const member of declarations) {
        const owner = member.memberOf
          ? this.firstOf(member.memberOf, member.outline)
          : member.parent && this.mainOf(member.parent);
        if (!owner || !isClassLike(owner.node.kind)) continue;
        this.owners.set(member, owner);
        append(this.members, owner, member);
        if (member.key !== undefined)
          append(this.namesakes, `${owner.node.id}${member.node.name}\0${member.key}`, member);
        append(this.namesakes, owner.node.id + member.node.name, member);
      }
    }
    for (const { child, symbol, link, from } of named) {
      const node = this.targetOf(symbol, from);
      if (
        !node ||
        node.id === child.node.id ||
        !isClassLike(node.kind) ||
        this.parentsOf(child).some((each) => each.node.id === node.id)
      )
        continue;
      // A member is known by the part that holds it, so each part inherits from each.
      const parent = this.declarationOf(node);
      for (const each of parent ? this.partsOf(parent).map((part) => part.node) : [node])
        append(this.parents, this.mainOf(child), { node: each, link: link ?? linkBetween(child.node.kind, node.kind) });
    }
    for (const [type, { node }] of this.implicitImplementations(outlines.flatMap(({ declarations }) => declarations)))
      append(this.parents, type, { node, link: 'implements' });
  }

  /** The declaration, File or external that a symbol stands for. Variables, packages and type parameters stand for none. */
  targetOf(symbol: string, from?: Outline): Identity | undefined {
    const own = from?.bySymbol.get(symbol);
    if (own) return this.mainOf(own).node;
    return isLocal(symbol) ? undefined : remembered(this.targets, symbol, () => this.find(symbol));
  }

  /** The parts of a partial type or member, with the main one first. Any other declaration is its own only part. */
  partsOf(declaration: Declaration): readonly Declaration[] {
    return this.parts.get(declaration) ?? [declaration];
  }

  /** Whether a symbol is a package's or module's. */
  isNamespace(text: string): boolean {
    const suffix = this.parse(text)?.descriptors.at(-1)?.suffix;
    return suffix === 'namespace' || suffix === 'meta';
  }

  isVariable(text: string): boolean {
    if (isLocal(text)) return true;
    const descriptors = this.parse(text)?.descriptors ?? [];
    const [outer, own] = [descriptors.at(-2)?.suffix, descriptors.at(-1)?.suffix];
    return own === 'parameter' || (own === 'term' && outer === 'method');
  }

  /** What else a reference to a target means: its twins, and the field behind an accessor that is generated. */
  besides(target: Identity): Identity[] {
    const { separator, fieldOfAccessor } = this.syntax;
    const isGenerated =
      fieldOfAccessor && target.kind === 'Method' && !this.declarationOf(target)?.node.signature?.includes('(');
    const owner = target.fqn.slice(0, target.fqn.lastIndexOf(separator) + separator.length);
    const fields = isGenerated
      ? fieldOfAccessor(target.name).flatMap((name) => this.aliases.named(owner + name) ?? [])
      : [];
    return [...this.aliases.twinsOf(target), ...fields.filter(({ kind }) => kind === 'Property')];
  }

  /** The member of a name that a type has or inherits. */
  memberOf(type: Identity, name: string): Declaration | undefined {
    const declaration = this.declarationOf(type);
    return declaration && this.ancestryOf(declaration).flatMap((each) => this.membersNamed(each, name))[0];
  }

  /** Whether another file defines its symbol too, as a crate's library and its program can. */
  isDefinedTwice({ id }: Identity): boolean {
    return this.definedTwice.has(id);
  }

  /** Stands for the libraries' types that are taken for interfaces, which their ids depend on, and for which parts are main ones. */
  contracts(): string {
    const mains = [...new Set(this.parts.values())].flatMap(([main, other]) => (main && other ? main.node.id : []));
    return [...this.externalKinds.keys(), ...mains].sort().join('\n');
  }

  declarationOf(node: Identity | undefined): Declaration | undefined {
    return node && this.byId.get(node.id);
  }

  /** The type that a member is of, wherever it is written. */
  ownerOf(member: Declaration): Declaration | undefined {
    return this.owners.get(member);
  }

  membersOf(type: Declaration): readonly Declaration[] {
    return this.members.get(this.mainOf(type)) ?? [];
  }

  /** With a key, only the overloads that have it. */
  membersNamed(type: Declaration, name: string, key?: string): readonly Declaration[] {
    return this.namesakes.get(this.mainOf(type).node.id + name + (key === undefined ? '' : `\0${key}`)) ?? [];
  }

  parentsOf(type: Declaration): readonly Parent[] {
    return this.parents.get(this.mainOf(type)) ?? [];
  }

  /** The types that its annotation names. */
  typesOf(declaration: Declaration | undefined): Identity[] {
    if (!declaration) return [];
    return remembered(this.types, declaration, () => {
      const named = [...new Set(declaration.types)].flatMap(
        (symbol) => this.targetOf(symbol, declaration.outline) ?? [],
      );
      return named.filter(({ kind }) => isClassLike(kind));
    });
  }

  /** A type, then its ancestors in the project, from left to right, and each after all that inherit from it. */
  ancestryOf(type: Declaration): Declaration[] {
    const seen = new Set<Declaration>();
    const ancestry: Declaration[] = [];
    const visit = (next: Declaration | undefined): void => {
      if (!next || seen.has(next) || seen.size > MAX_ANCESTORS) return;
      seen.add(next);
      for (const { node } of this.parentsOf(next).toReversed()) visit(this.declarationOf(node));
      ancestry.push(next);
    };
    visit(type);
    return ancestry.reverse();
  }

  private mainOf(declaration: Declaration): Declaration {
    return this.parts.get(declaration)?.[0] ?? declaration;
  }

  private register(outline: Outline): void {
    for (const declaration of outline.declarations) this.byId.set(declaration.node.id, declaration);
    for (const text of this.syntax.importsFiles ? outline.modules : []) {
      const symbol = this.parse(text) as ScipSymbol;
      this.packages.add(symbol.package);
      for (const key of [symbol.versionless, pathOf(symbol).namespaces.join('/')])
        if (!this.files.has(key)) this.files.set(key, outline.file);
    }
    for (const [text, part] of outline.bySymbol) {
      const [symbol, declaration] = [this.parse(text), this.mainOf(part)];
      if (!symbol) continue;
      this.packages.add(symbol.package);
      if (declaration.memberOf) this.blocks.set(text.slice(0, text.lastIndexOf(declaration.node.name)), declaration);
      const first = this.defined.get(symbol.versionless);
      // A stub describes the file of its own name.
      const isSecond = first && !isTestOrProgram(outline) && !outline.file.fqn.startsWith(first.outline.file.fqn);
      if (isSecond && first !== declaration) this.definedTwice.add(first.node.id);
      if (!first) this.defined.set(symbol.versionless, declaration);
      if (!this.byDescriptors.has(descriptorKey(symbol))) this.byDescriptors.set(descriptorKey(symbol), declaration);
    }
  }

  private namedParents(from: Outline): { child: Declaration; symbol: string; link?: Heritage; from: Outline }[] {
    const written = from.declarations.flatMap((child) => {
      const implied =
        this.syntax.isStructural && child.node.kind === 'Class'
          ? [{ symbols: child.related, link: 'implements' as const }]
          : [];
      return [...child.parents, ...implied].map((parent) => ({ child, ...parent }));
    });
    const apart = from.impls.flatMap(({ type, trait }) => {
      const child = this.firstOf(type, from);
      return child ? { child, symbols: trait, link: 'implements' as const } : [];
    });
    return [...written, ...apart].flatMap(({ symbols, ...rest }) =>
      symbols.map((symbol) => ({ ...rest, symbol: typeIn(symbol), from })),
    );
  }

  /**
   * Pairs classes with the interfaces that they implement without naming them, where the index does not. Only the names
   * of the methods are compared, so it errs towards too many.
   */
  private implicitImplementations(declarations: readonly Declaration[]): [type: Declaration, contract: Declaration][] {
    const isMethod = ({ node }: Declaration): boolean => node.kind === 'Method';
    const methods = groupBy(declarations.filter(isMethod), ({ node }) => node.name);
    return declarations
      .filter(({ isImplementedImplicitly }) => isImplementedImplicitly)
      .flatMap((contract) => {
        const names = this.ancestryOf(contract)
          .flatMap((each) => this.membersOf(each).filter(isMethod))
          .map(({ node }) => node.name);
        const owners = new Set(
          names.flatMap((name) => methods.get(name) ?? []).flatMap((method) => this.ownerOf(method) ?? []),
        );
        return [...owners].flatMap((type): [Declaration, Declaration][] => {
          const ancestry = type.node.kind === 'Interface' ? [] : this.ancestryOf(type);
          const has = (name: string): boolean => ancestry.some((each) => this.membersNamed(each, name).length > 0);
          return !ancestry.includes(contract) && names.every(has) ? [[type, contract]] : [];
        });
      });
  }

  private firstOf(symbols: readonly string[], from: Outline): Declaration | undefined {
    return symbols.flatMap((symbol) => from.bySymbol.get(symbol) ?? this.definitionOf(symbol) ?? [])[0];
  }

  private definitionOf(text: string): Declaration | undefined {
    const symbol = this.parse(text);
    return (
      symbol &&
      (this.defined.get(symbol.versionless) ??
        (this.isOwn(symbol) ? this.byDescriptors.get(descriptorKey(symbol)) : undefined))
    );
  }

  /** An indexer may give one of the project's symbols no package. */
  private isOwn(symbol: ScipSymbol): boolean {
    return symbol.package === '' || this.packages.has(symbol.package);
  }

  private find(text: string): Identity | undefined {
    const symbol = this.parse(text);
    if (!symbol) return undefined;
    if (this.isNamespace(text)) {
      const file =
        this.files.get(symbol.versionless) ??
        (this.isOwn(symbol) ? this.files.get(pathOf(symbol).namespaces.join('/')) : undefined);
      const alias = this.isOwn(symbol)
        ? this.aliases.named(pathOf(symbol).namespaces.join(this.syntax.separator))
        : undefined;
      return file ?? this.defined.get(symbol.versionless)?.node ?? (alias?.kind === 'File' ? alias : undefined);
    }
    const found = this.definitionOf(text);
    if (found || this.isVariable(text)) return found?.node;
    // A block's symbol, which is how `Self` is indexed, stands for the type that its header names.
    const member = this.blocks.get(text);
    const [type] = member?.memberOf?.filter((each) => !this.blocks.has(each)) ?? [];
    if (type) return this.targetOf(type, member?.outline);
    // A member that is used and never defined, such as a record's accessor, is the one of that name.
    const owner =
      text.includes('#') && !text.endsWith('#')
        ? this.definitionOf(text.slice(0, text.lastIndexOf('#') + 1))
        : undefined;
    const name = pathOf(symbol).path.at(-1)?.name;
    const [namesake] = owner && name ? this.membersNamed(owner, name) : [];
    if (namesake) return namesake.node;
    // The index may define it under another module name, or in a file that it made from ours, as with cgo.
    const external = externalOf(symbol, this.externalKinds.get(text));
    const alias = external && this.isOwn(symbol) ? this.aliases.named(external.fqn) : undefined;
    return alias && alias.kind !== 'File' ? alias : external;
  }

  private parse(text: string): ScipSymbol | undefined {
    return remembered(this.parsed, text, () => parseSymbol(text));
  }
}

/** Tests and programs may share a namespace with their library, which is what other files mean. */
function isTestOrProgram({ file }: Outline): boolean {
  return /(^|\/)(tests?|benches|examples|bin)\//.test(file.fqn);
}

/** Where a type is constructed, an index may name only the constructor. */
function typeIn(symbol: string): string {
  return symbol.replace(/`<init>`\([^()]*\)\.$/, '');
}
