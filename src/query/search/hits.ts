import { groupBy } from '../../core/collections.ts';
import type { Hit } from '../../core/generated/answers.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { isProse, isRecord } from '../../core/records/passage.ts';
import { extentOf } from '../source.ts';
import { lineOf } from '../symbols.ts';
import type { Ranked } from './fusion.ts';
import type { Found, Pool } from './pool.ts';
import { snippetOf } from './snippet.ts';

/** A hit without the fields that only the service can fill in. */
export interface SearchHit extends Omit<Hit, 'url' | 'commit' | 'observation' | 'task'> {
  /** Of its snapshot. */
  reader: GraphReader;
  /** A record's id in its corpus. */
  key?: string;
}

type Content = Pick<SearchHit, 'type' | 'id' | 'title' | 'line' | 'snippet' | 'symbol' | 'text' | 'key'>;

/** Reads what a page of the ranking shows. */
export async function hitsOf(page: readonly Ranked<Found>[], terms: ReadonlySet<string>): Promise<SearchHit[]> {
  const pools = groupBy(
    page.map(({ entry }) => entry),
    ({ source }) => source,
  );
  const reads = [...pools].flatMap(([pool, entries]) => [
    symbols(pool, entries, terms),
    sections(pool, entries, terms),
  ]);
  const contents = new Map((await Promise.all(reads)).flat());
  return page.flatMap(({ entry, score, ranks }) => {
    const { file, exactness, source } = entry;
    // It is missing if its snapshot was pruned meanwhile, and the operation then runs again.
    const content = contents.get(entry);
    const { dataset, freshness, reader } = source;
    return content ? { ...content, score, ranks, exact: exactness > 0, dataset, freshness, file, reader } : [];
  });
}

async function symbols({ reader }: Pool, entries: Found[], terms: ReadonlySet<string>): Promise<[Found, Content][]> {
  const byId = new Map(entries.filter(({ kind }) => !isProse(kind)).map((entry) => [entry.id as NodeId, entry]));
  const files = [...new Set([...byId.values()].map(({ file }) => file))];
  const [nodes, texts] = await Promise.all([
    reader.nodes([...byId.keys()]),
    Promise.all(files.map((file) => reader.text(file))),
  ]);
  const linesOf = new Map(texts.map((text, at) => [files[at], text === undefined ? undefined : new Lines(text)]));
  return nodes.map((symbol) => {
    const { id, fqn, kind, signature, doc = '' } = symbol;
    const lines = linesOf.get(symbol.file as string);
    const line = lineOf(symbol);
    const head = kind === 'File' || !line ? undefined : (lines?.slice([line, 1, line + 1, 1]) ?? signature ?? fqn);
    const snippet = snippetOf(head, `${doc}\n${lines?.slice(extentOf(symbol, lines)) ?? ''}`, terms);
    return [byId.get(id) as Found, { type: 'symbol', id, title: fqn, line, snippet, symbol, text: undefined }];
  });
}

async function sections({ corpus }: Pool, entries: Found[], terms: ReadonlySet<string>): Promise<[Found, Content][]> {
  const own = entries.filter(({ kind }) => isProse(kind));
  const found = await corpus.sections(own.map(({ id }) => id));
  return own.flatMap((entry): [Found, Content][] => {
    const section = found.get(entry.id);
    if (!section) return [];
    const { anchor, title, line, text } = section;
    if (isRecord(entry.kind)) {
      const type = entry.kind.toLowerCase();
      const snippet = snippetOf(undefined, text.startsWith(title) ? text.slice(title.length) : text, terms);
      return [[entry, { type, id: anchor, key: entry.id, title, line: null, text, snippet, symbol: undefined }]];
    }
    const id = anchor === '' ? entry.file : `${entry.file}#${anchor}`;
    return [
      [
        entry,
        { type: 'section', id, title, line, text, snippet: snippetOf(undefined, text, terms), symbol: undefined },
      ],
    ];
  });
}
