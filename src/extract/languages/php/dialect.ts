import type { GraphNode, NodeKind } from '../../../core/graph/model.ts';
import type { Relationship } from '../../formats/scip.ts';
import { type Descriptor, parseSymbol } from '../../scip/symbol.ts';
import { DEFAULT_DIALECT, type Dialect, type HeaderType, type KindFacts, prefixWith, spellWith } from '../dialect.ts';
import type { Heritage } from '../syntax.ts';

export const phpDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'scip-php',
  language: 'php',
  encoding: 'utf8',
  prefix: (namespaces) => prefixWith('\\', namespaces),
  spell: (descriptor, isTop) => spellWith('::', descriptor, isTop) + (descriptor.suffix === 'method' ? '()' : ''),
  constructorNames: ['__construct'],
  // The number is the offset of a token.
  anonymous: (name) =>
    /^anon-class-\d+$/.test(name) ? 'class' : /^anon-func-\d+$/.test(name) ? 'function' : undefined,
  // These are for operators, unions and scalars.
  madeUp: /^scip-php (operator|synthetic|php builtin) /,
  kindOf,
  promotesParameters: true,
  typesIn,
  ignoresSources: true,
  parentsOf,
};

/** A member without `$` is a constant or an enum's case. */
function kindOf({ name, suffix }: Descriptor, { memberOf, signature }: KindFacts): [NodeKind, string] | undefined {
  if (!memberOf || suffix === 'type' || suffix === 'parameter') return undefined;
  if (name.startsWith('$')) return ['Property', 'property'];
  return memberOf === 'Enum' && (signature === '' || signature.startsWith('case '))
    ? ['EnumCase', 'case']
    : ['Const', 'const'];
}

/** A function's type follows its parameters, and a variable's stands before its name. */
function typesIn({ kind, name, signature = '' }: GraphNode): string[] {
  const written =
    kind === 'Method' || kind === 'Function'
      ? /\): ?([^:]*)$/.exec(signature)?.[1]
      : name.startsWith('$')
        ? signature.split('$', 1)[0]
        : '';
  return (written?.match(/\\[^\s|&()]+/g) ?? []).map((fqn) => fqn.slice(1));
}

/** The index has no relationships for enums and anonymous classes, and the original scip-php has none at all. */
function parentsOf(
  type: GraphNode,
  header: readonly HeaderType[],
  related: readonly Relationship[],
): Map<string, Heritage> {
  const parents = new Map<string, Heritage>();
  for (const named of header) {
    const link = linkInHeader(type, named);
    if (link) parents.set(named.symbol, link);
  }
  for (const { symbol, isReference, isImplementation } of related)
    parents.set(symbol, isImplementation ? (isReference ? 'uses_trait' : 'implements') : 'extends');
  return parents;
}

function linkInHeader(type: GraphNode, { symbol, kind, isOnNameLine }: HeaderType): Heritage | undefined {
  if (kind === 'Trait') return 'uses_trait';
  if (type.kind === 'Enum') return isOnNameLine && (kind === 'Interface' || !kind) ? 'implements' : undefined;
  if (type.signature === undefined) {
    if (kind === 'Class' && type.kind === 'Class') return 'extends';
    return kind === 'Interface' ? 'implements' : undefined;
  }
  const name = parseSymbol(symbol)
    ?.descriptors.map((part) => part.name)
    .join('\\');
  const [, extended = '', implemented = ''] =
    /^.*?(?: extends (.*?))?(?: implements (.*))?$/.exec(type.signature) ?? [];
  const lists = (names: string): boolean => names.split(',').some((each) => each.trim().replace(/^\\/, '') === name);
  if (lists(extended)) return 'extends';
  if (!lists(implemented)) return undefined;
  // An interface's parents are printed after `implements`.
  return type.kind === 'Interface' ? 'extends' : 'implements';
}
