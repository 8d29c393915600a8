import { append, remembered } from '../../core/collections.ts';
import type { Identity } from '../../core/graph/model.ts';
import type { Occurrence } from '../formats/scip.ts';
import { dialectOf } from '../languages/all.ts';
import type { Dialect } from '../languages/dialect.ts';
import type { Heritage } from '../languages/syntax.ts';
import { pathOf } from './descriptors.ts';
import { compareStarts, DEFINITION } from './documents.ts';
import { isClassLike, linkBetween } from './kinds.ts';
import type { Declaration, Outline } from './outline.ts';
import type { Symbols } from './symbols.ts';

export interface Parent {
  type: Heritage;
  symbol: string;
  node: Identity;
}

/** The direct parents of each type, and what follows from them: overrides and inherited members. */
export class Hierarchy {
  private readonly parents = new Map<Declaration, Parent[]>();
  private readonly members = new Map<Declaration, Map<string, Declaration[]>>();
  private readonly owners = new Map<Declaration, Declaration>();

  constructor(private readonly symbols: Symbols) {
    const named = new Map<Declaration, Map<string, Heritage | undefined>>();
    for (const outline of symbols.outlines) {
      const headers = headersOf(outline);
      for (const declaration of outline.declarations) {
        if (isClassLike(declaration.node.kind))
          named.set(declaration, this.namedParents(outline, declaration, headers.get(declaration) ?? []));
        this.addMember(declaration);
      }
      for (const [type, trait] of implementationsIn(outline)) named.get(type)?.set(trait, 'implements');
    }
    for (const parents of named.values()) {
      for (const [symbol, link] of parents)
        if (link && link !== 'extends') symbols.learnKind(symbol, link === 'implements' ? 'Interface' : 'Trait');
    }
    for (const [{ node }, parents] of named)
      if (node.kind === 'Interface') for (const symbol of parents.keys()) symbols.learnKind(symbol, 'Interface');
    for (const [declaration, parents] of named) {
      const found = [...parents].flatMap(([symbol, link]): Parent[] => {
        const node = symbols.nodeOf(symbol);
        return node && node.id !== declaration.node.id && isClassLike(node.kind)
          ? [{ symbol, node, type: link ?? linkBetween(declaration.node.kind, node.kind) }]
          : [];
      });
      this.parents.set(declaration, found);
    }
  }

  parentsOf(declaration: Declaration): readonly Parent[] {
    return this.parents.get(declaration) ?? [];
  }

  /** On each line of parents, the nearest method that this one can override. */
  overriddenBy(method: Declaration): Identity[] {
    const owner = this.owners.get(method);
    const related = (method.information?.relationships ?? [])
      .filter(({ isImplementation }) => isImplementation)
      .map(({ symbol }) => symbol);
    if (!owner || isPrivate(method) || (method.node.detail === 'constructor' && related.length === 0)) return [];
    const isRelated = (other: Declaration): boolean =>
      related.some((symbol) => this.symbols.declarationOf(symbol) === other);
    // What a library's types hold and extend is known only from the methods that the index relates this one to.
    const outside = related.filter((symbol) => !this.symbols.declarationOf(symbol));
    const found: Identity[] = [];
    this.climb(owner, ({ node, symbol }) => {
      const parent = this.symbols.declarationWith(node);
      if (!parent) {
        const own = outside.find((candidate) => candidate.startsWith(symbol));
        const further = outside.find((candidate) => !this.hasAncestor(owner, candidate));
        const overridden = this.symbols.nodeOf(own ?? further ?? '');
        if (overridden) found.push(overridden);
        return true;
      }
      const namesakes = (this.members.get(parent)?.get(method.node.name) ?? []).filter(
        (other) => other.node.kind === 'Method' && !isPrivate(other) && isStatic(other) === isStatic(method),
      );
      const candidates =
        dialectOf(method.symbol?.scheme).hasOverloads && related.length > 0 ? namesakes.filter(isRelated) : namesakes;
      if (candidates[0]) found.push(candidates[0].node);
      return candidates.length > 0;
    });
    return found;
  }

  /** The member of this name that a class has or inherits. Traits come before the parent class. */
  memberOf(owner: Declaration, name: string): Declaration | undefined {
    let found = this.members.get(owner)?.get(name)?.[0];
    this.climb(owner, ({ node }) => {
      const parent = this.symbols.declarationWith(node);
      found ??= parent && this.members.get(parent)?.get(name)?.[0];
      return found !== undefined;
    });
    return found;
  }

  /** What a reference means. A member that the project's type never defines, such as a record's accessor, is the one of that name. */
  targetOf(symbol: string, from: Outline): Identity | undefined {
    const node = this.symbols.nodeOf(symbol, from);
    const owner =
      node?.file === null ? this.symbols.declarationOf(symbol.slice(0, symbol.lastIndexOf('#') + 1), from) : undefined;
    return (owner && node && this.memberOf(owner, node.name)?.node) ?? node;
  }

  /** Making an object calls both its class and the constructor that runs, and an index names only one of them. */
  alsoCalled(called: Identity, { constructorNames }: Dialect): Identity | undefined {
    const declaration = this.symbols.declarationWith(called);
    if (declaration?.node.detail === 'constructor')
      return called.name === 'constructor' ? this.owners.get(declaration)?.node : undefined;
    return declaration && called.kind === 'Class'
      ? constructorNames.flatMap((name) => this.memberOf(declaration, name) ?? [])[0]?.node
      : undefined;
  }

  /** Visits ancestors depth first, each once, and goes no higher on a line once `stops` says so. */
  private climb(from: Declaration, stops: (parent: Parent) => boolean): void {
    const seen = new Set([from.node.id]);
    const order: Record<Heritage, number> = { uses_trait: 0, extends: 1, implements: 2 };
    const above = (declaration: Declaration | undefined): Parent[] =>
      declaration ? this.parentsOf(declaration).toSorted((a, b) => order[b.type] - order[a.type]) : [];
    const stack = above(from);
    for (let parent = stack.pop(); parent; parent = stack.pop()) {
      if (seen.has(parent.node.id)) continue;
      seen.add(parent.node.id);
      if (!stops(parent)) stack.push(...above(this.symbols.declarationWith(parent.node)));
    }
  }

  private hasAncestor(owner: Declaration, member: string): boolean {
    let found = false;
    this.climb(owner, ({ symbol }) => (found ||= member.startsWith(symbol)));
    return found;
  }

  private addMember(member: Declaration): void {
    const { parent, node, symbol } = member;
    // A method that is written away from its type is found by its fqn.
    const isAway =
      node.kind === 'Method' && parent?.node.kind === 'File' && symbol !== undefined && pathOf(symbol).path.length > 1;
    const owner = isAway
      ? this.symbols.classNamed(node.fqn.slice(0, -node.name.length).replace(/(\.|::)$/, ''))
      : parent;
    if (!owner || !isClassLike(owner.node.kind)) return;
    this.owners.set(member, owner);
    const members = remembered(this.members, owner, () => new Map());
    append(members, node.name, member);
  }

  /** The symbols of a type's direct parents, each with its link if that is known without the parent. */
  private namedParents(
    outline: Outline,
    declaration: Declaration,
    header: readonly Occurrence[],
  ): Map<string, Heritage | undefined> {
    const { node, information, at } = declaration;
    const related = (information?.relationships ?? []).filter((relationship) => !relationship.isTypeDefinition);
    const { dialect } = outline;
    if (dialect.parentsOf) {
      const types = header.map(({ symbol, range }) => ({
        symbol,
        kind: this.symbols.declarationOf(symbol)?.node.kind,
        isOnNameLine: range[0] === at?.[0],
      }));
      return dialect.parentsOf(node, types, related);
    }
    const parents = new Map<string, Heritage | undefined>();
    const written = header
      .filter(({ range }) => range[0] === at?.[0] && namesParent(outline.document.around(range)?.before, node.name))
      .map(({ symbol }) => symbol);
    const listed = related.filter(({ isImplementation }) => isImplementation).map(({ symbol }) => symbol);
    const ancestorsOf = (symbol: string): string[] =>
      this.symbols.declarationOf(symbol)?.information?.relationships.map((each) => each.symbol) ?? [];
    const inherited = new Set(listed.flatMap(ancestorsOf));
    // Some indexers list every ancestor.
    const isDirect = (symbol: string): boolean =>
      dialect.isStructural ||
      header.some((each) => each.symbol === symbol) ||
      (!inherited.has(symbol) && this.symbols.declarationOf(symbol) !== undefined);
    for (const symbol of [...listed.filter(isDirect), ...written]) {
      const saysImplements =
        dialect.isStructural ||
        header.some(
          (each) => each.symbol === symbol && /\bimplements\b/.test(outline.document.around(each.range)?.before ?? ''),
        );
      parents.set(symbol, saysImplements && node.kind !== 'Interface' ? 'implements' : undefined);
    }
    return parents;
  }
}

/** For each type, the types that are named between its name and its first member. */
function headersOf(outline: Outline): Map<Declaration, Occurrence[]> {
  const headers = new Map<Declaration, Occurrence[]>();
  const { occurrences } = outline.document;
  let open: { declaration: Declaration; header: Occurrence[] } | undefined;
  for (const [at, occurrence] of occurrences.entries()) {
    const { symbol, roles, range } = occurrence;
    const defined = roles & DEFINITION ? outline.bySymbol.get(symbol) : undefined;
    if (!defined) {
      if (open && !(roles & DEFINITION) && symbol.endsWith('#')) open.header.push(occurrence);
      continue;
    }
    // An anonymous class has no name, and its parents are the last types named before its first member's line.
    if (
      defined.parent &&
      !defined.parent.symbol &&
      defined.parent.node.kind === 'Class' &&
      !headers.has(defined.parent)
    ) {
      const before = occurrences
        .slice(Math.max(0, at - 20), at)
        .filter(
          (each) =>
            !(each.roles & DEFINITION) &&
            each.symbol.endsWith('#') &&
            compareStarts(each.range, defined.parent?.at ?? range) < 0,
        );
      const ancestors = defined.parent.children
        .flatMap(({ information }) => information?.relationships ?? [])
        .filter(({ isImplementation }) => isImplementation);
      const line = before.findLast((each) => ancestors.some((ancestor) => ancestor.symbol.startsWith(each.symbol)))
        ?.range[0];
      headers.set(
        defined.parent,
        before.filter((each) => each.range[0] === line),
      );
    }
    if (open && range[0] === open.declaration.at?.[0] && outline.dialect.hasMembersInHeader) continue;
    if (open && range[0] !== open.declaration.at?.[0])
      while (open.header.at(-1)?.range[0] === range[0]) open.header.pop();
    open = isClassLike(defined.node.kind) ? { declaration: defined, header: [] } : undefined;
    if (open) headers.set(defined, open.header);
  }
  return headers;
}

/** Whether the text before a type's name puts it in a list of parents, and not inside brackets or the body. */
function namesParent(before: string | undefined, name: string): boolean {
  let text = before?.slice(before.indexOf(name) + name.length) ?? '';
  for (let last = ''; last !== text; text = text.replace(/<[^<>]*>|\([^()]*\)/g, '')) last = text;
  return /^\s*(extends|implements|:)[^<({=]*$/.test(text) && !/\b(permits|where)\b/.test(text);
}

/** The traits that a file has its types implement, apart from their declarations. */
function implementationsIn({ dialect, document, bySymbol }: Outline): [type: Declaration, trait: string][] {
  const { isImplementation } = dialect;
  if (!isImplementation) return [];
  return document.occurrences.flatMap(({ symbol, range }, at): [Declaration, string][] => {
    const [type, trait] = [bySymbol.get(symbol), document.occurrences[at - 1]];
    if (!type || trait?.range[0] !== range[0]) return [];
    const [aroundTrait, aroundType] = [document.around(trait.range), document.around(range)];
    return aroundTrait && aroundType && isImplementation(aroundTrait, aroundType) ? [[type, trait.symbol]] : [];
  });
}

function isPrivate({ node }: Declaration): boolean {
  return /^(@\w+ |\w+ )*private /.test(node.signature ?? '');
}

function isStatic({ node }: Declaration): boolean {
  return /^(@\w+ |\w+ )*static /.test(node.signature ?? '');
}
