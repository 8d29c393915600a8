import type { Page } from '../../core/page.ts';
import type { Hit } from '../../query/search/hits.ts';
import type { SymbolSummary } from '../../query/symbols.ts';
import type { Meta } from '../../query/view.ts';
import { HIT_RECORDS, type HitRecords, recordOfHit } from '../shared/memory.ts';
import { ask, paging, type QueryOptions, within } from './ask.ts';
import { bold, dim, footer, moreLine, placeOf, print, safe, shortName } from './output.ts';
import { cleanMeta, META, SYMBOL } from './shapes.ts';

const SELECTION = `total truncated mode datasets { ${META} } items {
  type score ranks { text vector graph } exact snippet dataset freshness id title file line url text symbol { ${SYMBOL} }
  ${HIT_RECORDS}
}`;

interface SearchOptions extends QueryOptions {
  mode: string;
  near?: string;
  source?: string;
  datasets?: string;
}

type HitJson = Omit<Hit, 'symbol' | 'reader'> & { symbol: SymbolSummary | null; url: string | null } & HitRecords;

export async function search(words: string[], options: SearchOptions): Promise<void> {
  const answer = await ask<Page<HitJson> & { mode: string; datasets: Meta[] }>(
    'search',
    {
      text: ['String!', words.join(' ')],
      mode: ['SearchMode!', options.mode.toUpperCase()],
      path: within(options.path),
      source: ['String', options.source],
      near: ['String', options.near, true],
      datasets: ['[String!]', options.datasets?.split(',').map((name) => name.trim())],
      ...paging(options),
    },
    SELECTION,
    options,
  );
  const { total, truncated, items, datasets, meta } = answer;
  const json = {
    total,
    truncated,
    mode: answer.mode.toLowerCase(),
    items: items.map(({ symbol, title, text, url, commit, observation, task, ...hit }) => ({
      ...hit,
      ...(commit ?? observation ?? task),
      url: url ?? undefined,
      ...(symbol ?? { title, text }),
    })),
    meta,
    datasets: options.datasets === undefined ? undefined : datasets.map(cleanMeta),
  };
  const isGuess =
    answer.mode === 'HYBRID' &&
    options.offset === 0 &&
    items.every(({ ranks, exact }) => ranks.text === null && !exact);
  print(options, json, () => [
    ...(isGuess && items.length > 0 ? ['No word matches. These are the nearest in meaning:'] : []),
    ...(total === 0 ? ['Nothing matches.'] : items.flatMap((hit) => hitLines(hit, datasets.length > 1))),
    ...moreLine({ total, truncated }, { offset: options.offset, limit: items.length }),
    ...footer(meta),
  ]);
}

function hitLines(hit: HitJson, isOneOfSeveral: boolean): string[] {
  const { symbol, title, ranks, exact, dataset, freshness, snippet } = hit;
  const name = !symbol ? safe(title) : symbol.kind === 'File' ? safe(symbol.name) : shortName(symbol);
  const record = recordOfHit(hit);
  const notes = [
    symbol?.kind ?? record?.facts ?? 'Section',
    ...(exact ? ['exact'] : []),
    ...Object.entries(ranks).flatMap(([list, rank]) => (rank === null ? [] : `${list} ${rank}`)),
    ...(isOneOfSeveral ? [safe(dataset), freshness.toLowerCase().replaceAll('_', ' ')] : []),
  ];
  return [
    `${safe(record?.name ?? hit.url ?? placeOf(hit))}  ${bold(name)}  ${dim(safe(notes.join(', ')))}`,
    ...(snippet === '' ? [] : snippet.split('\n').map((line) => `    ${safe(line)}`)),
  ];
}
