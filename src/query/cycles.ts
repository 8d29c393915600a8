import path from 'node:path';
import { compareText } from '../core/collections.ts';
import type { Cycle, CycleLevel, CycleList, QueryCyclesArgs } from '../core/generated/answers.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import { isTypeOnly } from '../core/graph/model.ts';
import type { Dependent, FileLink } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { liesIn } from '../core/paths.ts';
import { compareCycles } from './baseline.ts';
import { components, crossingCycle, shortestCycle, successorsOf } from './components.ts';
import { listFilter } from './list-filter.ts';
import { parseKind } from './lookup.ts';
import { metaOf, type View } from './view.ts';

export type { Cycle, CycleList };

/** One entry for each strongly connected component, the largest first. */
export async function cycles(view: View, query: QueryCyclesArgs): Promise<CycleList> {
  const [links, isWanted] = await Promise.all([linksOf(view, query.level), wantedTest(view, query)]);
  const all = successorsOf(links);
  const running = successorsOf(links.filter(({ typeOnly }) => !typeOnly));

  const runningComponents = components(running);
  const runningOf = new Map(
    runningComponents.flatMap((members) => members.map((member) => [member, members] as const)),
  );
  const label = (key: string): string => key.split('\0', 1)[0] as string;
  const graph = query.runtime ? running : all;
  const found = (query.runtime ? runningComponents : components(all))
    .map((keys) => {
      keys.sort();
      const start = keys.find((key) => runningOf.has(key));
      const cycle =
        start === undefined
          ? shortestCycle(all, new Set(keys), keys[0] as string)
          : shortestCycle(running, new Set(runningOf.get(start)), start);
      return { keys, members: keys.map(label), path: cycle.map(label), typeOnly: start === undefined };
    })
    .sort((a, b) => b.members.length - a.members.length || compareText(a.members[0] as string, b.members[0] as string));

  // Compared before the filter, or every accepted cycle outside it would look gone.
  const compared = query.accepted && compareCycles(found, query.accepted);
  const listed: Cycle[] = [];
  let accepted = 0;
  for (const [at, { keys, ...cycle }] of found.entries()) {
    if (!keys.some(isWanted)) continue;
    const breach = compared?.breaches[at];
    if (compared && !breach) accepted++;
    else if (breach?.change === 'grown' || breach?.change === 'merged') {
      // The usual path may be the accepted one, which would show nothing of what is wrong.
      const added = new Set(breach.added);
      const way = crossingCycle(graph, new Set(keys), (key) => added.has(label(key)));
      listed.push({ ...cycle, ...breach, path: way.map(label) });
    } else listed.push({ ...cycle, change: breach?.change, added: breach?.added });
  }

  return {
    ...pageOf(listed, query),
    baseline: compared && { accepted, gone: compared.gone },
    meta: await metaOf(view, 'links'),
  };
}

/** Which member of a level uses which. */
async function linksOf({ reader }: View, level: CycleLevel): Promise<FileLink[]> {
  if (level === 'FILE') return reader.fileLinks();
  if (level === 'DIRECTORY')
    return (await reader.fileLinks())
      .map(({ from, to, typeOnly }) => ({ from: path.posix.dirname(from), to: path.posix.dirname(to), typeOnly }))
      .filter(({ from, to }) => from !== to);
  const nodes = new Map((await reader.dependencies()).map((node) => [node.id, node]));
  return [...nodes.values()].flatMap((user) =>
    user.uses.flatMap(({ target, role }) => {
      const used = nodes.get(target);
      // Files import each other, and that is the file level's to report.
      if (!used || used === user || used.kind === 'File') return [];
      return { from: keyOf(user, level), to: keyOf(used, level), typeOnly: isTypeOnly(role) };
    }),
  );
}

/** Tests whether a member holds anything of the query's kind in its path. */
async function wantedTest(view: View, query: QueryCyclesArgs): Promise<(key: string) => boolean> {
  const { level } = query;
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const isListed = await listFilter(view, query);
  if (!kind && !query.path && !query.excludeTests) return () => true;
  const nodes =
    kind || level === 'SYMBOL'
      ? (await view.reader.dependencies()).filter((node) => !kind || node.kind === kind)
      : (await view.reader.files()).map((file) => ({ ...fileIdentity(file), file }));
  const wanted = new Set(nodes.filter(isListed).map((node) => keyOf(node, level)));
  return (key) => wanted.has(key);
}

/** Symbols go by fqn first so that the order is a reader's, and by id too, as two can share an fqn. */
function keyOf({ id, fqn, file }: Pick<Dependent, 'id' | 'fqn' | 'file'>, level: CycleLevel): string {
  return level === 'SYMBOL' ? `${fqn}\0${id}` : level === 'FILE' ? file : path.posix.dirname(file);
}

/** How many cycles the files in a folder have among them. */
export function countFileCycles(links: readonly { from: string; to: string }[], folder: string): number {
  return components(successorsOf(links.filter(({ from, to }) => liesIn(from, folder) && liesIn(to, folder)))).length;
}
