import type { Page } from '../../core/page.ts';
import { ENDS, type End } from '../../query/flow/ends.ts';
import type { FlowEntry } from '../../query/flow/flow.ts';
import type { SymbolSummary } from '../../query/symbols.ts';
import { ask, named, paging, type QueryOptions } from './ask.ts';
import { dim, footer, heading, moreLine, placeOf, print, safe, shortName } from './output.ts';
import { SYMBOL } from './shapes.ts';

const MAX_INDENT = 24;

type Entry = Omit<FlowEntry, 'symbol' | 'owner'> & { symbol: SymbolSummary; owner: SymbolSummary };

export async function flow(value: string, options: QueryOptions & { depth: number; direction: string }): Promise<void> {
  const { direction } = options;
  const answer = await ask<Page<Entry> & { target: SymbolSummary; maxDepth: number; end: End | null }>(
    'flow',
    {
      ...named(value, options.path),
      direction: ['Way!', direction.toUpperCase()],
      depth: ['Int!', options.depth],
      ...paging(options),
    },
    `target { ${SYMBOL} } maxDepth total truncated end
     items { symbol { ${SYMBOL} } owner { ${SYMBOL} } expression file line depth number parent step dynamic end }`,
    options,
  );
  const items = answer.items.map(({ symbol, file, line, ...rest }) => ({ ...symbol, ...rest, site: { file, line } }));
  const levels = new Map<number | null, number>();
  const lineOf = ({ number, parent, expression, step, site, owner, dynamic, end }: (typeof items)[number]): string => {
    levels.set(number, (levels.get(parent) ?? 0) + 1);
    const indent = '  '.repeat(Math.min(levels.get(number) as number, MAX_INDENT));
    const place = `${step}${dynamic ? ', dynamic' : ''}, in ${shortName(owner)}, ${placeOf(site)}`;
    return `${indent}${direction === 'up' ? '←' : '→'} ${safe(expression)}  ${dim(place)}${end ? `  [${ENDS[end]}]` : ''}`;
  };
  print(options, { ...answer, direction, items }, () => [
    `${heading(answer.target)}${answer.end ? `  [${ENDS[answer.end]}]` : ''}`,
    ...items.map(lineOf),
    ...moreLine(answer, options),
    ...footer(answer.meta),
  ]);
}
