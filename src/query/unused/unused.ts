import type { QueryUnusedArgs, UnusedList } from '../../core/generated/answers.ts';
import type { View } from '../view.ts';

export async function unused(_view: View, _query: QueryUnusedArgs): Promise<UnusedList> {
  throw new Error('Not built.');
}
