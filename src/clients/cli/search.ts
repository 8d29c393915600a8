import { recordOfHit } from '../shared/memory.ts';
import { projectName } from '../shared/origins.ts';
import { enumValue } from '../shared/typed-document.ts';
import { ask, listFlags, printableMeta, type QueryOptions } from './ask.ts';
import { type HitFragment, SearchDocument, type SearchMode } from './generated/operations.ts';
import { bold, dim, footer, moreLine, placeOf, print, safe, shortName } from './output.ts';

interface SearchOptions extends QueryOptions {
  mode: Lowercase<SearchMode>;
  near?: string;
  source?: string;
  datasets?: string;
}

export async function search(words: string[], options: SearchOptions): Promise<void> {
  const variables = {
    text: words.join(' '),
    mode: enumValue(options.mode),
    source: options.source,
    near: options.near,
    datasets: options.datasets?.split(',').map((name) => name.trim()),
    ...listFlags(options),
  };
  const answer = await ask(SearchDocument, variables, options);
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
    datasets: options.datasets === undefined ? undefined : datasets.map(printableMeta),
  };
  const isGuess =
    answer.mode === 'HYBRID' &&
    options.offset === 0 &&
    items.every(({ ranks, exact }) => ranks.text === null && !exact);
  print(options, json, () => [
    ...(isGuess && items.length > 0 ? ['No word matches. These are the nearest in meaning:'] : []),
    ...(total === 0
      ? ['Nothing matches.']
      : items.flatMap((hit) => hitLines(hit, datasets.filter(({ project }) => project === meta.project).length > 1))),
    ...moreLine({ total, truncated }, { offset: options.offset, limit: items.length }),
    ...footer(meta),
  ]);
}

function hitLines(hit: HitFragment, isOneOfSeveral: boolean): string[] {
  const { symbol, title, ranks, exact, dataset, freshness, snippet } = hit;
  const name = !symbol ? safe(title) : symbol.kind === 'File' ? safe(symbol.name) : shortName(symbol);
  const record = recordOfHit(hit);
  const notes = [
    symbol?.kind ?? record?.facts ?? 'Section',
    ...(exact ? ['exact'] : []),
    ...Object.entries(ranks).flatMap(([list, rank]) => (rank === null ? [] : `${list} ${rank}`)),
    ...(hit.project ? [`in ${projectName(hit.project)}, snapshot ${hit.snapshot}`] : []),
    ...(isOneOfSeveral ? [safe(dataset), freshness.toLowerCase().replaceAll('_', ' ')] : []),
  ];
  return [
    `${safe(record?.name ?? hit.url ?? placeOf(hit))}  ${bold(name)}  ${dim(safe(notes.join(', ')))}`,
    ...(snippet === '' ? [] : snippet.split('\n').map((line) => `    ${safe(line)}`)),
  ];
}
