import { type GraphNode, ROLES } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Corpus } from '../../core/records/corpus.ts';

const ONE_STEP = 2;
const TWO_STEPS = 1.4;
const MOST_AT_ONE_STEP = 500;
const MOST_AT_TWO_STEPS = 30;

/** By id, how much to favour a symbol with its members, what they use and are used by, and what lies a step beyond. */
export async function neighbourhoodOf(
  centre: GraphNode,
  reader: GraphReader,
  corpus: Corpus,
): Promise<Map<string, number>> {
  const around = async (ids: readonly string[], most: number): Promise<string[]> =>
    [...(await corpus.neighbours(ids.slice(0, MOST_AT_ONE_STEP), ROLES, most)).values()]
      .flatMap(({ users, used }) => [...users, ...used])
      .map(({ id }) => id)
      .sort();
  // A member's neighbourhood has its siblings too.
  const [owner] = await reader.nodes(centre.parent ? [centre.parent] : []);
  const [members, siblings] = await Promise.all([
    reader.declarationsIn([centre.id]),
    reader.declarationsIn(owner && owner.kind !== 'File' ? [owner.id] : []),
  ]);
  const own = [centre.id, ...members.map(({ id }) => id).sort()];
  const first = [...new Set(await around(own, MOST_AT_ONE_STEP))];
  const second = [...(await around(first, MOST_AT_TWO_STEPS)), ...siblings.map(({ id }) => id)];
  return new Map([
    ...second.map((id) => [id, TWO_STEPS] as const),
    ...[...own, ...first].map((id) => [id, ONE_STEP] as const),
  ]);
}
