import type { Grep, GrepHit, QueryGrepArgs } from '../../core/generated/answers.ts';
import { checkPaging } from '../../core/page.ts';
import { grep } from '../grep.ts';
import { type Reach, withOthers } from './projects.ts';

/** The matching lines of one project after another. */
export async function grepAcross({ views, gaps, note }: Reach, query: QueryGrepArgs): Promise<Grep> {
  checkPaging(query);
  const items: GrepHit[] = [];
  const metas: Grep['meta'][] = [];
  let total = 0;
  for (const view of views) {
    const page = { offset: Math.max(0, query.offset - total), limit: query.limit - items.length };
    const found = await grep(view, { ...query, ...page });
    for (const hit of found.items) {
      for (const thing of [hit, ...(hit.owner ? [hit.owner] : [])]) note(thing, view);
      items.push(hit);
    }
    total += found.total;
    metas.push(found.meta);
  }
  const [own, ...others] = metas;
  return {
    total,
    truncated: query.offset + items.length < total,
    items,
    meta: withOthers(own as Grep['meta'], others, gaps),
  };
}
