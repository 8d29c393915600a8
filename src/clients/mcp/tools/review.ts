import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';

export async function review(_args: { diff: string; kind?: string; path?: string }, _call: Call): Promise<Reply> {
  throw new Error('Not built.');
}
