import type { QueryRenameArgs, Rename } from '../../core/generated/answers.ts';
import type { View } from '../view.ts';

export async function rename(_view: View, _query: QueryRenameArgs): Promise<Rename> {
  throw new Error('Not built.');
}
