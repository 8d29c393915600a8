import { ReviewDocument } from '../../shared/generated/operations.ts';
import { changeWord, reasonsOf, reviewSections, reviewTitle } from '../../shared/review.ts';
import type { Call } from '../call.ts';
import { clip, type Reply } from '../fit.ts';
import { nameOf, placeOf, plainList } from '../rows.ts';

/** More than any reply has room for. */
const FETCHED = 1000;
const MAX_QUOTED = 200;

export async function review(
  { diff, kind, path, offset = 0 }: { diff: string; kind?: string; path?: string; offset?: number },
  call: Call,
): Promise<Reply> {
  const { answer } = await call.read(ReviewDocument, { diff, kind, path, limit: offset + FETCHED });
  const quote = (text: string): string => clip(text, MAX_QUOTED);
  const lines = answer.items.map((item) => {
    const details = [reasonsOf(item), item.before && `was ${quote(item.before)}`].filter(Boolean).join('; ');
    return `${changeWord(item)} ${placeOf(item.symbol)} ${nameOf(item.symbol)}${details && `: ${details}`}`;
  });
  const next =
    lines.length > 0
      ? ['Next: context of a symbol for its code, or impact of it for the users that it can break.']
      : diff === 'HEAD' && answer.files === 0
        ? ['To review a branch, give the one that it started from as diff, such as "main".']
        : [];
  return {
    head: [`${reviewTitle(answer)}.`],
    lists: [
      plainList('changes', 'Riskiest first', lines, answer.total),
      ...reviewSections(answer, quote).map(({ name, title, lines }) => plainList(name, title, lines)),
    ],
    notes: next,
    closing: call.closing(answer.meta),
  };
}
