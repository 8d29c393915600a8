import { boundedName, externalId } from '../../core/graph/ids.ts';
import type { Identity, NodeKind } from '../../core/graph/model.ts';
import { dialectOf, isAnonymous, pathOf } from './dialect.ts';
import { kindOf } from './kinds.ts';
import { keyOf, type ScipSymbol } from './symbol.ts';

/** The node for a symbol that no file defines. `known` is its kind, if more than its descriptor tells of that. */
export function externalOf(symbol: ScipSymbol, known: NodeKind | undefined): Identity | undefined {
  const { namespaces, path } = pathOf(symbol);
  const last = path.at(-1);
  if (
    !last ||
    last.suffix === 'parameter' ||
    last.suffix === 'typeParameter' ||
    last.suffix === 'namespace' ||
    path.some(isAnonymous)
  )
    return undefined;
  const { prefix, spell, language } = dialectOf(symbol.scheme);
  const kind = known ?? kindOf(last, path.length > 1 ? 'Class' : undefined, undefined, '', language)[0];
  const own =
    prefix(namespaces, symbol) +
    path.map((part, at) => spell({ ...part, name: boundedName(part.name) }, at === 0)).join('');
  // A path inside a package says nothing without the package.
  const fqn = (language === 'typescript' ? `${symbol.package}/${own}` : own).toWellFormed();
  const library = boundedName(symbol.package || '(unknown)');
  return {
    id: externalId(kind, `${library}\0${fqn}`),
    kind,
    name: boundedName(last.name),
    fqn,
    file: null,
    package: library,
  };
}

/** Identifies a symbol without its package. */
export function descriptorKey(symbol: ScipSymbol): string {
  const { namespaces, path } = pathOf(symbol);
  return `${namespaces.join('/')}\0${keyOf(path)}`;
}
