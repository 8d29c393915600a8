import { enumValue } from '../shared/typed-document.ts';
import { endText } from '../shared/words.ts';
import { ask, listFlags, type QueryOptions } from './ask.ts';
import { FlowDocument, type Way } from './generated/operations.ts';
import { dim, footer, heading, moreLine, placeOf, print, safe, shortName } from './output.ts';

const MAX_INDENT = 24;

export async function flow(
  value: string,
  options: QueryOptions & { depth: number; direction: Lowercase<Way> },
): Promise<void> {
  const { direction, depth } = options;
  const variables = { symbol: value, direction: enumValue(direction), depth, ...listFlags(options) };
  const answer = await ask(FlowDocument, variables, options);
  const items = answer.items.map(({ symbol, file, line, ...rest }) => ({ ...symbol, ...rest, site: { file, line } }));
  const levels = new Map<number | null, number>();
  const lineOf = ({ number, parent, expression, step, site, owner, dynamic, end }: (typeof items)[number]): string => {
    levels.set(number, (levels.get(parent) ?? 0) + 1);
    const indent = '  '.repeat(Math.min(levels.get(number) as number, MAX_INDENT));
    const place = `${step}${dynamic ? ', dynamic' : ''}, in ${shortName(owner)}, ${placeOf(site)}`;
    // --path and --offset can leave out the entries that lead to this one.
    const skipped = parent !== null && !levels.has(parent) ? '… ' : '';
    return `${indent}${skipped}${direction === 'up' ? '←' : '→'} ${safe(expression)}  ${dim(place)}${end ? `  [${endText(end)}]` : ''}`;
  };
  print(options, { ...answer, direction, items }, () => [
    `${heading(answer.target)}${answer.end ? `  [${endText(answer.end)}]` : ''}`,
    ...items.map(lineOf),
    ...moreLine(answer, options),
    ...footer(answer.meta),
  ]);
}
