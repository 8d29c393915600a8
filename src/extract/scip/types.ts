import type { Identity } from '../../core/graph/model.ts';
import { isClassLike } from './kinds.ts';
import type { Declaration, Outline } from './outline.ts';
import type { Symbols } from './symbols.ts';

/** Finds the class-likes that a file's types name. */
export class Types {
  private named: Map<string, Identity> | undefined;

  constructor(
    private readonly symbols: Symbols,
    private readonly outline: Outline,
  ) {}

  /** The targets of `type_hint`. */
  declaredBy({ node, information }: Declaration): Identity[] {
    const related = (information?.relationships ?? []).filter(({ isTypeDefinition }) => isTypeDefinition);
    if (related.length === 0)
      return (this.outline.dialect.typesIn?.(node) ?? []).flatMap((fqn) => this.find(fqn) ?? []);
    return related
      .flatMap(({ symbol }) => this.symbols.nodeOf(symbol, this.outline) ?? [])
      .filter(({ kind }) => isClassLike(kind));
  }

  /** A type in calls data, as text and as the targets of `type_of`. */
  ofValue(symbol: string | undefined): { type?: string; nodes: Identity[] } {
    if (!symbol) return { nodes: [] };
    const node = symbol.includes(' ') ? this.symbols.nodeOf(symbol, this.outline) : undefined;
    if (node) return { type: node.fqn, nodes: isClassLike(node.kind) ? [node] : [] };
    // A scalar, or a union or intersection of short names.
    const type = spelledType(symbol);
    if (type === undefined) return { nodes: [] };
    return {
      type: type.toWellFormed(),
      nodes: /[|&]/.test(type)
        ? type.split(/[|&]/).flatMap((name) => this.find(name) ?? this.symbols.onlyClassCalled(name) ?? [])
        : [],
    };
  }

  /** By fqn or short name, among the types that this file mentions. */
  private find(name: string): Identity | undefined {
    if (!this.named) {
      this.named = new Map();
      for (const { symbol } of this.outline.document.occurrences) {
        const node = symbol.endsWith('#') ? this.symbols.nodeOf(symbol, this.outline) : undefined;
        if (node) for (const key of [node.fqn, node.name]) if (!this.named.has(key)) this.named.set(key, node);
      }
    }
    return this.named.get(name) ?? this.symbols.classNamed(name)?.node;
  }
}

/** How a type in KLOC's calls data is written. An anonymous class has no spelling. */
export function spelledType(symbol: string): string | undefined {
  const type = symbol.slice(symbol.lastIndexOf(' ') + 1);
  return /anon-class-\d/.test(type) ? undefined : type.replace(/#$/, '').replaceAll('/', '\\');
}
