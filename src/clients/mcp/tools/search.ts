import { z } from 'zod';
import { recordOfHit } from '../../shared/memory.ts';
import { clip, type List } from '../fit.ts';
import { type HitFragment, SearchDocument } from '../generated/operations.ts';
import { nameOf, oneLine, placeOf } from '../rows.ts';
import { READ_ONLY, READING, text, tool } from '../tool.ts';

export const search = tool({
  name: 'search',
  description: 'Finds code, Markdown, commits, observations and tasks by name, words or meaning. The best come first.',
  annotations: READ_ONLY,
  input: {
    query: z.string(),
    kind: text('Such as Function,Method. Section is Markdown'),
    source: text('code, docs, commits, observations or tasks'),
    near: text('Favour what lies around this symbol'),
    limit: z.int().min(1).max(1000).default(10),
    ...READING,
  },
  async run({ query, kind, source, path, near, limit, offset = 0 }, call) {
    const { answer } = await call.read(SearchDocument, {
      text: query,
      kind,
      source,
      path,
      near,
      limit: offset + limit,
    });
    const { items, total, mode, meta } = answer;
    const isGuess = mode === 'HYBRID' && items.every(({ ranks, exact }) => ranks.text === null && !exact);
    const hits: List<HitFragment> = {
      name: 'hits',
      title: isGuess ? 'No word matches. The nearest in meaning' : 'Best matches',
      total,
      entries: items,
      isRanked: true,
      levels: [
        { lines: (entries) => entries.flatMap((hit) => [hitLine(hit), ...snippetLines(hit)]) },
        { lacks: 'snippets', lines: (entries) => entries.map(hitLine) },
      ],
    };
    return {
      head: total === 0 ? ['Nothing matches. Try other words.'] : [],
      lists: [hits],
      closing: call.closing(meta),
    };
  },
});

function hitLine(hit: HitFragment): string {
  const { symbol, title } = hit;
  const record = recordOfHit(hit);
  if (record) return `${record.name} ${oneLine(record.facts)}: ${oneLine(title)}`;
  if (symbol?.kind === 'File') return `${hit.file} File`;
  return `${hit.url ?? placeOf(hit)} ${symbol ? `${symbol.kind} ${nameOf(symbol)}` : `Section ${clip(oneLine(title), 160)}`}`;
}

function snippetLines({ snippet }: HitFragment): string[] {
  return snippet === '' ? [] : snippet.split('\n').map((line) => `  ${line}`);
}
