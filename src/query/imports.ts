import { append, compareText, groupBy } from '../core/collections.ts';
import type { ImportList, QueryImportsArgs } from '../core/generated/answers.ts';
import { linksOfDependents } from '../core/graph/file-links.ts';
import type { NodeId } from '../core/graph/model.ts';
import { isImport, isTypeOnly, ROLES, type Role, type Site } from '../core/graph/model.ts';
import type { Dependent, FileLink } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { liesIn } from '../core/paths.ts';
import { placeAmong } from './path-filter.ts';
import { sitesIn } from './symbols.ts';
import { metaOf, type View } from './view.ts';

const FIRST_REFERENCES = 3;

/** The pairs of files that make one folder or file depend on another, each with the lines that do it. */
export async function imports(view: View, query: QueryImportsArgs): Promise<ImportList> {
  const { reader, packages } = view;
  const [files, dependents] = await Promise.all([reader.files(), reader.dependencies()]);
  const [user, used] = [placeAmong(files, query.from, packages), placeAmong(files, query.to, packages)];
  const found = linksOfDependents(dependents)
    .filter(({ from, to, typeOnly }) => liesIn(from, user) && liesIn(to, used) && !(query.runtime && typeOnly))
    .sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
  const page = pageOf(found, query);

  const nodes = new Map(dependents.map((node) => [node.id, node]));
  const counts = (role: Role): boolean => !(query.runtime && isTypeOnly(role));
  const sites = new Map<string, Site[]>();
  for (const link of await reader.links(holdersOfSites(nodes, page.items, counts), ['uses'], 'out'))
    for (const site of link.sites ?? [])
      if (counts(site[2])) append(sites, pairOf(nodes.get(link.source)?.file, link.node.file), site);
  const items = page.items.map((link) => ({
    ...link,
    sites: sitesIn(link.from, shownSites(sites.get(pairOf(link.from, link.to)) ?? [])),
  }));
  return { ...page, items, meta: await metaOf(view, 'links') };
}

/** Whose uses must be read. Where a file imports the other, that spares reading the rest of a long file. */
function holdersOfSites(
  nodes: ReadonlyMap<NodeId, Dependent>,
  links: readonly FileLink[],
  counts: (role: Role) => boolean,
): NodeId[] {
  const byFile = groupBy([...nodes.values()], ({ file }) => file);
  return links.flatMap(({ from, to }) => {
    const own = byFile.get(from) ?? [];
    const using = (test: (role: Role) => boolean): Dependent[] =>
      own.filter(({ uses }) => uses.some(({ target, role }) => test(role) && nodes.get(target)?.file === to));
    const importers = using((role) => isImport(role) && counts(role));
    // A File that also calls what it imports has only the stronger role on that edge.
    const holders = importers.length > 0 ? [...importers, ...own.filter(({ kind }) => kind === 'File')] : using(counts);
    return holders.map(({ id }) => id);
  });
}

/** One site for each line, which is its strongest. */
function shownSites(sites: readonly Site[]): Site[] {
  const imported = sites.filter(([, , role]) => isImport(role));
  const ordered = (imported.length > 0 ? imported : sites).toSorted(
    (a, b) => a[0] - b[0] || ROLES.indexOf(a[2]) - ROLES.indexOf(b[2]) || a[1] - b[1],
  );
  const lines = ordered.filter(([line], at) => line !== ordered[at - 1]?.[0]);
  return imported.length > 0 ? lines : lines.slice(0, FIRST_REFERENCES);
}

function pairOf(from: string | undefined, to: string | null): string {
  return `${from}\0${to}`;
}
