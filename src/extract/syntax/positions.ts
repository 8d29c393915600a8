import type { Operand } from '../languages/syntax.ts';
import type { Declaration } from './outline.ts';

/** For each operand, the places of the parameters that it can fill. Those of a library's function are not known, so it keeps its own. */
export function positionsOf(operands: readonly Operand[], callee: Declaration | undefined): number[][] {
  if (!callee || callee.parameters.length === 0) return operands.map((_, at) => [at]);
  const { parameters, places, rests } = callee;
  const filled = new Set(operands.map(({ name, isSpread }, at) => (isSpread ? -1 : name ? places.get(name.text) : at)));
  // Flow spreads operands over a last parameter by itself.
  const gathering = rests.positional === parameters.length - 1 ? undefined : rests.positional;
  return operands.map(({ name, isSpread }, at) => {
    if (name) return [places.get(name.text) ?? rests.named ?? []].flat();
    if (isSpread) return [...parameters.keys()].filter((position) => !filled.has(position));
    return [Math.min(at, gathering ?? at)];
  });
}
