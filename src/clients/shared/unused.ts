import { listed } from '../../core/wording.ts';
import type { UnusedQuery } from './generated/operations.ts';

/** Why an entry is unused, in words. Of one that has no users at all, there is nothing to say. */
export function unusedNote({ symbol: { file }, reason, usedBy }: UnusedQuery['answer']['items'][number]): string {
  const users = usedBy.map(({ fqn }) => (fqn.startsWith(`${file}:`) ? fqn.slice(`${file}:`.length) : fqn));
  if (users.length > 0) return `used only by ${listed(users, 2)}`;
  return reason === 'only_imported' ? 'only imported or re-exported' : '';
}
