import type { Gap } from '../../core/graph/gaps.ts';
import type { PossibleReason } from '../../core/graph/mentions.ts';
import type { View } from '../view.ts';
import type { Place, Subject } from './subject.ts';

/** These say that a framework may run a symbol, which is no doubt once it is known how. */
const EXPLAINED = new Set<PossibleReason>(['decorator', 'convention', 'library', 'class_passed']);

/** Some places, less those that a known framework explains, and with the requests and events that may lead to the subjects. */
export async function withWiring(
  { wirings }: View,
  subjects: readonly Subject[],
  places: Place[],
): Promise<{ places: Place[]; gaps: Gap[] }> {
  const wiring = await wirings?.into(
    subjects.map(({ node }) => node),
    subjects.flatMap(({ uses }) => uses),
  );
  if (!wiring) return { places, gaps: [] };
  const added = subjects.flatMap(({ node }) =>
    wiring.placesFor(node.id).map((place) => ({ ...place, user: undefined, target: node })),
  );
  const kept = places.filter(({ reason, target }) => !EXPLAINED.has(reason) || !wiring.explains(target.id));
  return { places: [...kept, ...added], gaps: wiring.gaps };
}
