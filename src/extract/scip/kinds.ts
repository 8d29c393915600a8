import type { NodeKind } from '../../core/graph/model.ts';
import type { SymbolInformation } from '../formats/scip.ts';
import { DEFAULT_DIALECT, type Dialect } from '../languages/dialect.ts';
import { cut, MAX_DOC } from '../text.ts';
import type { Descriptor } from './symbol.ts';

const MAX_SIGNATURE = 1000;

/** SCIP's numbers for the kinds that a descriptor does not tell. */
const STATED: Record<number, [NodeKind, string]> = {
  7: ['Class', 'class'],
  11: ['Enum', 'enum'],
  12: ['EnumCase', 'member'],
  15: ['Property', 'field'],
  21: ['Interface', 'interface'],
  33: ['Class', 'object'],
  41: ['Property', 'property'],
  42: ['Interface', 'protocol'],
  49: ['Class', 'struct'],
  53: ['Trait', 'trait'],
  54: ['Class', 'type'],
  55: ['Interface', 'type'],
  59: ['Class', 'union'],
  67: ['Method', 'method'],
  85: ['Trait', 'mixin'],
  8: ['Const', 'const'],
  17: ['Function', 'function'],
};
const BY_KEYWORD: Record<string, NodeKind> = {
  interface: 'Interface',
  type: 'Interface',
  trait: 'Trait',
  enum: 'Enum',
};

/** The nearest of the 13 kinds, and the language's own word. */
export function kindOf(
  descriptor: Descriptor,
  owner: NodeKind | undefined,
  information: SymbolInformation | undefined,
  signature: string,
  dialect: Dialect = DEFAULT_DIALECT,
): [NodeKind, string] {
  const { name, suffix } = descriptor;
  const memberOf = owner && !isCallable(owner) ? owner : undefined;
  if (suffix === 'method')
    return memberOf
      ? ['Method', dialect.constructorNames.includes(name) ? 'constructor' : 'method']
      : ['Function', 'function'];
  if (suffix === 'macro') return ['Function', 'macro'];
  const stated = suffix === 'parameter' ? undefined : STATED[information?.kind ?? 0];
  const known = stated ?? dialect.kindOf?.(descriptor, { memberOf, information, signature });
  if (known) return known;
  if (suffix === 'parameter') return ['Argument', 'parameter'];
  if (suffix === 'type') {
    const keyword = /^(?:\w+ )*?(class|interface|trait|enum|type) /.exec(signature)?.[1] ?? 'class';
    return [BY_KEYWORD[keyword] ?? 'Class', keyword];
  }
  if (!memberOf) return ['Const', 'const'];
  return memberOf === 'Enum' ? ['EnumCase', 'member'] : ['Property', 'property'];
}

/** The declaration and the doc comment. Indexers put the first in a field of its own, or in a fence atop the docs. */
export function describe(information: SymbolInformation | undefined): { signature?: string; doc?: string } {
  const [first = '', ...rest] = information?.documentation ?? [];
  const fenced = /^```\w*\n(.*?)\n?```$/s.exec(first)?.[1];
  const signature = (information?.signature || fenced)?.replace(/\s*\n\s*/g, ' ').trim();
  // pyrefly links names to files of the machine that it ran on.
  const doc = (fenced === undefined ? [first, ...rest] : rest)
    .join('\n')
    .replaceAll('<br>', '\n')
    .replace(/\]\(file:\/\/[^)]*\)/g, ']')
    .trim();
  return { signature: signature ? cut(signature, MAX_SIGNATURE) : undefined, doc: doc ? cut(doc, MAX_DOC) : undefined };
}

export function isClassLike(kind: NodeKind): boolean {
  return kind === 'Class' || kind === 'Interface' || kind === 'Trait' || kind === 'Enum';
}

export function isCallable(kind: NodeKind): boolean {
  return kind === 'Method' || kind === 'Function';
}

/** How a type inherits from another, where nothing but their kinds tells. */
export function linkBetween(child: NodeKind, parent: NodeKind): 'extends' | 'implements' {
  const isContract = (kind: NodeKind): boolean => kind === 'Interface' || kind === 'Trait';
  return isContract(parent) && !isContract(child) ? 'implements' : 'extends';
}
