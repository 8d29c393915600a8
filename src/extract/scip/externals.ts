import { boundedName, externalId } from '../../core/graph/ids.ts';
import type { Identity, NodeKind } from '../../core/graph/model.ts';
import { dialectOf } from '../languages/all.ts';
import { isAnonymous, pathOf } from './descriptors.ts';
import { kindOf } from './kinds.ts';
import type { ScipSymbol } from './symbol.ts';

/** The node for a symbol that no file defines. `known` is its kind, if more than its descriptor tells of that. */
export function externalOf(symbol: ScipSymbol, known: NodeKind | undefined): Identity | undefined {
  const { namespaces, path } = pathOf(symbol);
  const last = path.at(-1);
  const dialect = dialectOf(symbol.scheme);
  if (
    !last ||
    last.suffix === 'parameter' ||
    last.suffix === 'typeParameter' ||
    last.suffix === 'namespace' ||
    path.some((part) => isAnonymous(part, dialect))
  )
    return undefined;
  const { prefix, spell, prefixesPackage } = dialect;
  const kind = known ?? kindOf(last, path.length > 1 ? 'Class' : undefined, undefined, '', dialect)[0];
  const own =
    prefix(namespaces, symbol) +
    path.map((part, at) => spell({ ...part, name: boundedName(part.name) }, at === 0)).join('');
  const fqn = (prefixesPackage ? `${symbol.package}/${own}` : own).toWellFormed();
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
