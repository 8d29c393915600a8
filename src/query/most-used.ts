import { append, compareText } from '../core/collections.ts';
import type { QueryMostUsedArgs, UsedList } from '../core/generated/answers.ts';
import type { NodeId } from '../core/graph/model.ts';
import { isImport } from '../core/graph/model.ts';
import type { Dependent } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { listFilter } from './list-filter.ts';
import { parseKind } from './lookup.ts';
import { metaOf, type View } from './view.ts';

/** The project's declarations that something else uses, by how many Files and declarations do. */
export async function mostUsed(view: View, query: QueryMostUsedArgs): Promise<UsedList> {
  const wanted = query.kind ? parseKind(query.kind) : undefined;
  const isListed = await listFilter(view, query);
  const dependents = await view.reader.dependencies();
  const users = filesOfUsers(dependents);
  const usersOf = (id: NodeId): string[] => users.get(id) ?? [];
  const ranked = dependents
    .filter(({ id, kind, file }) => users.has(id) && kind !== 'File' && kind === (wanted ?? kind) && isListed({ file }))
    .sort(
      (a, b) => usersOf(b.id).length - usersOf(a.id).length || compareText(a.fqn, b.fqn) || compareText(a.id, b.id),
    );
  const page = pageOf(ranked, query);
  const items = (await view.reader.nodes(page.items.map(({ id }) => id))).map((symbol) => ({
    symbol,
    users: usersOf(symbol.id).length,
    files: new Set(usersOf(symbol.id)).size,
  }));
  return { ...page, items, meta: await metaOf(view, 'links') };
}

/** For each symbol that is used, the file of each of its users. An import is no use, and neither is recursion. */
export function filesOfUsers(dependents: readonly Dependent[]): Map<NodeId, string[]> {
  const users = new Map<NodeId, string[]>();
  for (const { id, file, uses } of dependents)
    for (const { target, role } of uses) if (target !== id && !isImport(role)) append(users, target, file);
  return users;
}
