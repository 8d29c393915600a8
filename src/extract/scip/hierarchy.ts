import { append, remembered } from '../../core/collections.ts';
import type { Identity } from '../../core/graph/model.ts';
import type { Occurrence, Relationship } from '../formats/scip.ts';
import { pathOf } from './dialect.ts';
import { compareStarts, DEFINITION } from './documents.ts';
import { isClassLike, linkBetween } from './kinds.ts';
import type { Declaration, Outline } from './outline.ts';
import type { Symbols } from './symbols.ts';

type Link = 'extends' | 'implements' | 'uses_trait';

export interface Parent {
  type: Link;
  symbol: string;
  node: Identity;
}

/** The direct parents of each type, and what follows from them: overrides and inherited members. */
export class Hierarchy {
  private readonly parents = new Map<Declaration, Parent[]>();
  private readonly members = new Map<Declaration, Map<string, Declaration[]>>();
  private readonly owners = new Map<Declaration, Declaration>();

  constructor(private readonly symbols: Symbols) {
    const named = new Map<Declaration, Map<string, Link | undefined>>();
    for (const outline of symbols.outlines) {
      const headers = headersOf(outline);
      for (const declaration of outline.declarations) {
        if (isClassLike(declaration.node.kind))
          named.set(declaration, this.namedParents(outline, declaration, headers.get(declaration) ?? []));
        this.addMember(declaration);
      }
      for (const [type, trait] of rustImplsOf(outline)) named.get(type)?.set(trait, 'implements');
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
      // Java overloads by parameter types, and there only the index knows which one is overridden.
      const fitting =
        method.symbol?.scheme === 'semanticdb' && related.length > 0 ? namesakes.filter(isRelated) : namesakes;
      if (fitting[0]) found.push(fitting[0].node);
      return fitting.length > 0;
    });
    return found;
  }

  /** The member of this name that a class has or inherits. Traits come before the parent class, as they do in PHP. */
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
  alsoCalled(called: Identity): Identity | undefined {
    const declaration = this.symbols.declarationWith(called);
    if (declaration?.node.detail === 'constructor')
      return called.name === 'constructor' ? this.owners.get(declaration)?.node : undefined;
    return declaration && called.kind === 'Class'
      ? (this.memberOf(declaration, 'constructor') ?? this.memberOf(declaration, '__init__'))?.node
      : undefined;
  }

  /** Visits ancestors depth first, each once, and goes no higher on a line once `stops` says so. */
  private climb(from: Declaration, stops: (parent: Parent) => boolean): void {
    const seen = new Set([from.node.id]);
    const order: Record<Link, number> = { uses_trait: 0, extends: 1, implements: 2 };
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
  ): Map<string, Link | undefined> {
    const { node, information, at } = declaration;
    const related = (information?.relationships ?? []).filter((relationship) => !relationship.isTypeDefinition);
    const parents = new Map<string, Link | undefined>();
    if (outline.dialect.language === 'php') {
      // The index has no relationships for enums and anonymous classes, and the original scip-php has none at all.
      for (const { symbol, range } of header) {
        const link = this.phpLink(declaration, symbol, range[0] === at?.[0]);
        if (link) parents.set(symbol, link);
      }
      for (const relationship of related) parents.set(relationship.symbol, flaggedLink(relationship));
      return parents;
    }
    const written = header
      .filter(({ range }) => range[0] === at?.[0] && namesParent(outline.document.around(range)?.before, node.name))
      .map(({ symbol }) => symbol);
    const listed = related.filter(({ isImplementation }) => isImplementation).map(({ symbol }) => symbol);
    const ancestorsOf = (symbol: string): string[] =>
      this.symbols.declarationOf(symbol)?.information?.relationships.map((each) => each.symbol) ?? [];
    const inherited = new Set(listed.flatMap(ancestorsOf));
    // Some indexers list every ancestor. Go's interfaces are met without being named, so all of those are direct.
    const isDirect = (symbol: string): boolean =>
      outline.dialect.language === 'go' ||
      header.some((each) => each.symbol === symbol) ||
      (!inherited.has(symbol) && this.symbols.declarationOf(symbol) !== undefined);
    for (const symbol of [...listed.filter(isDirect), ...written]) {
      const saysImplements =
        outline.dialect.language === 'go' ||
        header.some(
          (each) => each.symbol === symbol && /\bimplements\b/.test(outline.document.around(each.range)?.before ?? ''),
        );
      parents.set(symbol, saysImplements && node.kind !== 'Interface' ? 'implements' : undefined);
    }
    return parents;
  }

  private phpLink({ node }: Declaration, symbol: string, isOnNameLine: boolean): Link | undefined {
    const kind = this.symbols.declarationOf(symbol)?.node.kind;
    if (kind === 'Trait') return 'uses_trait';
    if (node.signature === undefined || node.kind === 'Enum') {
      if (!isOnNameLine && node.kind === 'Enum') return undefined;
      return kind === 'Class' && node.kind === 'Class'
        ? 'extends'
        : kind === 'Interface' || (kind === undefined && node.kind === 'Enum')
          ? 'implements'
          : undefined;
    }
    const name = this.symbols
      .parse(symbol)
      ?.descriptors.map((part) => part.name)
      .join('\\');
    const [, extended = '', implemented = ''] =
      /^.*?(?: extends (.*?))?(?: implements (.*))?$/.exec(node.signature) ?? [];
    const lists = (names: string): boolean => names.split(',').some((each) => each.trim().replace(/^\\/, '') === name);
    // An interface's parents are printed after `implements`.
    return lists(extended)
      ? 'extends'
      : lists(implemented)
        ? node.kind === 'Interface'
          ? 'extends'
          : 'implements'
        : undefined;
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
    // A record's components and an implicit constructor lie inside the header.
    if (open && range[0] === open.declaration.at?.[0] && outline.dialect.language === 'java') continue;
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

/** In `impl Shape for Circle`, the trait is the type that is named just before `for`. */
function rustImplsOf({ dialect, document, bySymbol }: Outline): [type: Declaration, trait: string][] {
  if (dialect.language !== 'rust') return [];
  return document.occurrences.flatMap(({ symbol, range }, at): [Declaration, string][] => {
    const [type, trait] = [bySymbol.get(symbol), document.occurrences[at - 1]];
    if (!type || trait?.range[0] !== range[0]) return [];
    return /^\s*impl\b.*\sfor\s+$/.test(document.around(range)?.before ?? '') &&
      /^\s+for\s/.test(document.around(trait.range)?.after ?? '')
      ? [[type, trait.symbol]]
      : [];
  });
}

function flaggedLink({ isReference, isImplementation }: Relationship): Link {
  return isImplementation ? (isReference ? 'uses_trait' : 'implements') : 'extends';
}

function isPrivate({ node }: Declaration): boolean {
  return /^(@\w+ |\w+ )*private /.test(node.signature ?? '');
}

function isStatic({ node }: Declaration): boolean {
  return /^(@\w+ |\w+ )*static /.test(node.signature ?? '');
}
