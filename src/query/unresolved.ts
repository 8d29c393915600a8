import { compareText, groupBy } from '../core/collections.ts';
import type { QueryUnresolvedArgs, Site, UnresolvedList } from '../core/generated/answers.ts';
import { ANY_NAME } from '../core/graph/mentions.ts';
import { pageOf } from '../core/page.ts';
import { byPlace, sitesIn } from './symbols.ts';
import { metaOf, type View } from './view.ts';

/** The references without a target, by name. They are no gaps of the snapshot, but of the answers that they could change. */
export async function unresolved(view: View, query: QueryUnresolvedArgs): Promise<UnresolvedList> {
  const { reader } = view;
  const uses = await reader.unresolvedFrom((await reader.dependencies()).map(({ id }) => id));
  const byName = groupBy(
    uses.filter(({ sites }) => sites.length > 0).sort((a, b) => byPlace(a.node, b.node)),
    ({ name }) => name,
  );
  const names = [...byName]
    .map(([name, own]) => {
      const sites = own.flatMap(({ node, sites }) => sitesIn(node.file, sites));
      return { name: name === ANY_NAME ? undefined : name, references: sites.length, site: sites[0] as Site };
    })
    .sort((a, b) => b.references - a.references || compareText(a.name ?? '', b.name ?? ''));
  return {
    ...pageOf(names, query),
    references: names.reduce((sum, { references }) => sum + references, 0),
    meta: await metaOf(view, 'references'),
  };
}
