import type { QueryOptions } from './ask.ts';

export async function hotspots(_options: QueryOptions): Promise<void> {
  throw new Error('Not built.');
}
