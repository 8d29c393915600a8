import type { QueryOptions } from './ask.ts';

export async function review(_ref: string | undefined, _options: QueryOptions): Promise<void> {
  throw new Error('Not built.');
}
