import type { Call } from '../call.ts';
import type { List, Reply } from '../fit.ts';
import { RoutesDocument } from '../generated/operations.ts';
import { nameOf, oneLine, placeOf } from '../rows.ts';
import { none } from './references.ts';

export async function routes(text: string | undefined, path: string | undefined, call: Call): Promise<Reply> {
  const { items, total, meta } = (await call.read(RoutesDocument, { text, path, limit: call.limit() })).answer;
  const label = (route: (typeof items)[number]): string => oneLine(`${route.method} ${route.path}`);
  const list: List<(typeof items)[number]> = {
    name: 'routes',
    title: `Routes (${total})`,
    total,
    entries: items,
    levels: [
      { lines: (entries) => entries.map((each) => `${label(each)} ${nameOf(each.handler)} ${placeOf(each.handler)}`) },
      { lacks: 'handlers', lines: (entries) => entries.map(label) },
    ],
  };
  return { head: total === 0 ? [none('routes', meta, path)] : [], lists: [list], closing: call.closing(meta) };
}
