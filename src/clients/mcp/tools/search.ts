import { z } from 'zod';
import { recordOfHit } from '../../shared/memory.ts';
import { projectName } from '../../shared/origins.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import { clip, type List } from '../fit.ts';
import { GrepDocument, type GrepQueryVariables, type HitFragment, SearchDocument } from '../generated/operations.ts';
import { amount, nameOf, oneLine, placeOf, usesList } from '../rows.ts';
import { across, LISTING, READ_ONLY, text, tool } from '../tool.ts';

export const search = tool({
  name: 'search',
  description:
    'Finds code, Markdown, commits, observations and tasks by name, words or meaning. "A quoted phrase" must occur as written. With match it is grep, in templates and configuration too.',
  annotations: READ_ONLY,
  input: {
    query: z.string(),
    match: z.enum(['text', 'word', 'regex']).describe('List every line that matches exactly').optional(),
    ignoreCase: z.boolean().optional(),
    kind: text('Such as Function,Method. Section is Markdown'),
    source: text('code, docs, commits, observations or tasks'),
    near: text('Favour what lies around this symbol'),
    limit: z.int().min(1).max(1000).default(10),
    across,
    ...LISTING,
  },
  async run({ query, match, ignoreCase, kind, source, path, near, limit, offset = 0 }, call) {
    if (match)
      return grep(
        { text: query, regex: match === 'regex', word: match === 'word', ignoreCase, path, limit: call.limit() },
        call,
      );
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

async function grep(variables: GrepQueryVariables, call: Call): Promise<Reply> {
  const { items, total, meta } = (await call.read(GrepDocument, variables)).answer;
  const rows = items.map(({ file, owner, project, snapshot, ...line }) => ({
    file,
    project,
    snapshot,
    name: owner ? nameOf(owner) : '(not code)',
    lines: [line],
  }));
  return {
    head: total === 0 ? ['No line matches.'] : [],
    lists: [usesList('lines', `Lines (${amount(rows, total)})`, rows, total)],
    closing: call.closing(meta),
  };
}

function hitLine(hit: HitFragment): string {
  return hit.project ? `${titleOf(hit)} (in ${projectName(hit.project)}, snapshot ${hit.snapshot})` : titleOf(hit);
}

function titleOf(hit: HitFragment): string {
  const { symbol, title } = hit;
  const record = recordOfHit(hit);
  if (record) return `${record.name} ${oneLine(record.facts)}: ${oneLine(title)}`;
  if (symbol?.kind === 'File') return `${hit.file} File`;
  return `${hit.url ?? placeOf(hit)} ${symbol ? `${symbol.kind} ${nameOf(symbol)}` : `Section ${clip(oneLine(title), 160)}`}`;
}

function snippetLines({ snippet }: HitFragment): string[] {
  return snippet === '' ? [] : snippet.split('\n').map((line) => `  ${line}`);
}
