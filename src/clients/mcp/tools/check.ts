import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';

export async function check(_args: { path?: string }, _call: Call): Promise<Reply> {
  throw new Error('Not built.');
}
