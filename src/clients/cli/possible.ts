import { POSSIBLE_REASONS } from '../../core/graph/mentions.ts';
import type { Origin } from '../shared/origins.ts';
import type { Meta } from '../shared/words.ts';
import type { PossibleFragment } from './generated/operations.ts';
import { underProjects } from './origins.ts';
import { bold, counted, dim, footer, placeOf, safe, table } from './output.ts';

const MAX_SHOWN = 20;
const MAX_TEXT = 70;

/** The places that may use a symbol, then the footer, which need not repeat them. */
export function possibleAndFooter({ items, total }: PossibleFragment, meta: Meta): string[] {
  if (total === 0) return footer(meta);
  const shown: (PossibleFragment['items'][number] & Origin)[] = items.slice(0, MAX_SHOWN);
  const rowOf = ({ text, reason, ...place }: PossibleFragment['items'][number]): string[] => {
    const line = safe(text ?? '');
    return [
      '',
      placeOf(place),
      line.length > MAX_TEXT ? `${line.slice(0, MAX_TEXT - 1)}…` : line,
      dim(POSSIBLE_REASONS[reason]),
    ];
  };
  const others = meta.gaps.filter(({ code }) => code !== 'possible_use' && code !== 'unresolved_reference');
  const summary = { code: 'possible_use' as const, message: `Check the ${counted(total, 'possible use')} above.` };
  return [
    '',
    bold(`${counted(total, 'place')} may use it`),
    ...underProjects(shown, (own) => table(own.map(rowOf))),
    ...(shown.length < total ? [`  … ${total - shown.length} more: --json lists them`] : []),
    ...footer({ ...meta, gaps: [summary, ...others] }),
  ];
}
