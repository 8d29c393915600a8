import { type Item, targetsOf } from './items.ts';

/** Of all the namesakes that upstream has a method override, the nearest that is not private on each line of parents. */
export function nearestOverridden(method: Item): Item[] {
  const candidates = isPrivate(method) ? [] : targetsOf(method, 'overrides').filter((other) => !isPrivate(other));
  if (candidates.length < 2) return candidates;
  const holders = new Set(candidates.map(({ parent }) => parent));
  // A Set's loop also visits what is added during it.
  const reached = new Set([method.parent]);
  for (const type of reached) {
    if (!type || (type !== method.parent && holders.has(type))) continue;
    for (const link of ['extends', 'implements', 'uses_trait'] as const)
      for (const parent of targetsOf(type, link)) reached.add(parent);
  }
  // The parents of an anonymous class are unknown, but a namesake that another one overrides is not the nearest.
  const covered = new Set(candidates.flatMap((other) => targetsOf(other, 'overrides')));
  return candidates.filter((other) => reached.has(other.parent) || !covered.has(other));
}

function isPrivate({ signature = '' }: Item): boolean {
  return /(^|\s)private (\w+ )*function /.test(signature);
}
