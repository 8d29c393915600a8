import type { QueryCallersArgs, Reference } from '../../core/generated/answers.ts';
import { isCall } from '../../core/graph/model.ts';
import { pageOf } from '../../core/page.ts';
import type { LazyCallers } from '../callers.ts';
import { listFilter } from '../list-filter.ts';
import { possibleList } from '../possible/possible.ts';
import { metaOf, type View } from '../view.ts';
import { type LibraryUsers, libraryNode } from './users.ts';

/** The declarations that call something of a library, and apart from those the ones that only take it as a value. */
export async function callersOfLibrary(view: View, users: LibraryUsers, query: QueryCallersArgs): Promise<LazyCallers> {
  const isListed = await listFilter(view, query);
  const [calling, reading]: [Reference[], Reference[]] = [[], []];
  for (const { symbol, sites } of users.entries.filter((each) => isListed(each.symbol))) {
    const [calls, reads] = [sites.filter(({ role }) => isCall(role)), sites.filter(({ role }) => role === 'read')];
    if (calls.length > 0) calling.push({ symbol, sites: calls, via: undefined });
    else if (reads.length > 0) reading.push({ symbol, sites: reads, via: undefined });
  }
  const possible = users.possible.filter((each) => isListed(each.user ?? each));
  const none = pageOf<Reference>([], query);
  return {
    target: libraryNode(query.symbol),
    ...pageOf(calling, query),
    passedAsValue: pageOf(reading, query),
    unresolved: none,
    possible: possibleList(possible, query),
    entryPoints: [],
    indirect: async () => 0,
    indirectCallers: async () => none,
    meta: await metaOf({ ...view, subjects: users.subjects }, 'callers', { possible, gaps: users.gaps }),
  };
}
