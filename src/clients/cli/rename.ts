import type { QueryOptions } from './ask.ts';

export async function rename(_symbol: string, _name: string, _options: QueryOptions): Promise<void> {
  throw new Error('Not built.');
}
