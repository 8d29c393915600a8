import type { Memo } from '../../memo.ts';
import type { Place, Subject } from '../subject.ts';
import { exposedPlaces } from './exposed.ts';
import { nuxtPlaces, renamedPlaces } from './names.ts';
import { attributePlaces, watcherPlaces } from './props.ts';

/** The uses of components, and of their props, events and exposed members, that no type leads the compiler to. */
export async function componentPlaces(memo: Memo, subjects: readonly Subject[]): Promise<Place[]> {
  const finders = [attributePlaces, watcherPlaces, exposedPlaces, renamedPlaces, nuxtPlaces];
  return (await Promise.all(subjects.flatMap((subject) => finders.map((find) => find(memo, subject))))).flat();
}
