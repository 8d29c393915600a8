import { counted, listed } from '../../core/wording.ts';
import type { HotspotsQuery } from './generated/operations.ts';

const MAX_AUTHORS_SHOWN = 3;

type Answer = HotspotsQuery['answer'];

export function hotspotsTitle({ total, commits }: Pick<Answer, 'total' | 'commits'>): string {
  return total === 0
    ? `No hot spots in ${counted(commits, 'commit')}. The first commit, sweeping ones and those of bots do not count`
    : `${counted(total, 'declaration')} changed in ${counted(commits, 'commit')}, the most changed and used first`;
}

export function hotspotCells({ commits, users, changedAt, authors }: Answer['items'][number]): string[] {
  return [
    counted(commits, 'commit'),
    counted(users, 'user'),
    `last ${changedAt.slice(0, 10)}`,
    listed(authors, MAX_AUTHORS_SHOWN),
  ];
}
