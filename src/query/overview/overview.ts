import { compareText, groupBy } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { Overview, OverviewPart, QueryOverviewArgs, Used } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { Dependent, FileLink, GraphReader } from '../../core/graph/reader.ts';
import { checkPaging } from '../../core/page.ts';
import { folderOf, joined, liesIn } from '../../core/paths.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { entryPointsOf } from '../entry-points/entry-points.ts';
import { importersOfLibraries } from '../libraries/libraries.ts';
import { listFilter } from '../list-filter.ts';
import { filesOfUsers } from '../most-used.ts';
import { placeAmong } from '../path-filter.ts';
import { routes } from '../routes.ts';
import { isMember, isType } from '../symbols.ts';
import { isTestPath, testFolderOf } from '../test-files.ts';
import { metaOf, type View } from '../view.ts';
import { entriesOf } from './entries.ts';
import { groupsOf } from './parts.ts';
import { tally } from './tally.ts';

const KEY_SYMBOLS = 3;
const MAX_ABOUT = 300;
/** Of the most used declarations, so many are checked for whether a package offers them. */
const MAX_OFFERED = 200;
/** Of the functions that no other file uses, so many are checked for whether they are a program, and these first. */
const MAX_UNCALLED = 500;
const LIKE_A_PROGRAM = /main|cli|run/i;

/** A map of a folder, for someone who is new to it. */
export async function overview(view: View, query: QueryOverviewArgs): Promise<Overview> {
  const { limit } = query;
  checkPaging({ limit, offset: 0 });
  const { reader } = view;
  const [all, allLinks, dependents, isWritten] = await Promise.all([
    reader.files(),
    reader.fileLinks(),
    reader.dependencies(),
    listFilter(view, { excludeTests: true }),
  ]);
  const path = placeAmong(all, query.path ?? '', view.packages);
  if (all.includes(path)) throw new LodeError('BAD_INPUT', `${path} is a file. Ask for its context, or name a folder.`);
  const held = all.filter((file) => liesIn(file, path)).sort(compareText);
  // A folder of tests is shown as any other.
  const counts = held.some((file) => isWritten({ file })) ? (file: string) => isWritten({ file }) : () => true;
  const files = new Set(held.filter(counts));
  const links = allLinks.filter(({ from, to }) => counts(from) && counts(to));
  const declared = dependents.filter(({ kind, file }) => kind !== 'File' && files.has(file));
  const users = filesOfUsers(dependents);
  const mostUsed = (some: readonly Dependent[], isUser: (file: string) => boolean, most: number): Promise<Used[]> =>
    ranked(
      reader,
      some,
      ({ id, file: own }) => users.get(id)?.filter((file) => file !== own && isUser(file)) ?? [],
      most,
    );
  const named = declared.filter((each) => !isMember(each) && each.kind !== 'EnumCase');

  const usesOf = groupBy(links, ({ from }) => from);
  const usedBy = groupBy(links, ({ to }) => to);
  // A file without links, such as a migration, says little about a project's shape.
  const weightOf = (file: string): number =>
    0.2 + Math.log2(1 + (usedBy.get(file)?.length ?? 0) + (usesOf.get(file)?.length ?? 0));
  const groups = groupsOf([...files], weightOf, limit);
  const groupOf = new Map(groups.flatMap((group) => group.files.map((file) => [file, group])));
  const namedIn = groupBy(named, ({ file }) => groupOf.get(file));
  const parts = groups.slice(0, limit).map(async (group): Promise<OverviewPart> => {
    const own = namedIn.get(group) ?? [];
    const outward = await mostUsed(own, (file) => counts(file) && groupOf.get(file) !== group, KEY_SYMBOLS);
    const used = group.files.flatMap((file) => usesOf.get(file) ?? []).flatMap(({ to }) => groupOf.get(to) ?? []);
    return {
      path: group.path,
      package: Object.keys(view.packages).find((name) => view.packages[name] === group.path.replace(/\/src$/, '')),
      files: group.files.length,
      uses: tally(used.filter((each) => each !== group).map((each) => each.path)).slice(0, limit),
      keySymbols: (outward.length > 0 ? outward : await mostUsed(own, counts, KEY_SYMBOLS)).map(({ symbol }) => symbol),
    };
  });

  const uncalled = named
    .filter(
      ({ id, kind, file }) => kind === 'Function' && !users.get(id)?.some((each) => each !== file && counts(each)),
    )
    .concat(declared.filter(({ fqn }) => /\bmain(\(\))?$/.test(fqn)))
    .sort((a, b) => Number(LIKE_A_PROGRAM.test(b.fqn)) - Number(LIKE_A_PROGRAM.test(a.fqn)))
    .slice(0, MAX_UNCALLED);
  const routed = await routes(view, {
    text: undefined,
    path: path || undefined,
    excludeTests: false,
    limit: Infinity,
    offset: 0,
  });
  const gaps = routed.meta.gaps.filter(({ code, file }) => code === 'unknown_route' && (!file || liesIn(file, path)));
  const [entries, keyTypes, inner, popular, importers, about] = await Promise.all([
    entriesOf(view, files, [...new Set(uncalled.map(({ id }) => id))], links, routed.items, limit),
    mostUsed(named.filter(isType), counts, limit),
    mostUsed(named, (file) => counts(file) && !liesIn(file, path), limit),
    mostUsed(named, () => true, MAX_OFFERED),
    importersOfLibraries(view, [...files]),
    aboutOf(reader, path),
  ]);
  const ways = await entryPointsOf(reader, inner.length < limit ? popular.map(({ symbol }) => symbol) : []);
  const offered = popular.filter(
    ({ symbol }, at) =>
      ways[at]?.some(({ kind }) => kind === 'export') && !inner.some((each) => each.symbol.id === symbol.id),
  );
  const tests = new Set(
    [...held, ...allLinks.flatMap(({ from, to }) => (files.has(to) ? from : []))].filter(isTestPath),
  );
  return {
    path,
    about,
    files: files.size,
    languages: tally([...files].flatMap((file) => languageNameOf(file) ?? [])),
    parts: await Promise.all(parts),
    moreParts: Math.max(0, groups.length - limit),
    ...entries,
    keyTypes,
    exports: [...inner, ...offered].slice(0, limit),
    needs: needsOf(links, files, path).slice(0, limit),
    libraries: tally([...importers].flatMap(([name, own]) => own.map(() => name))).slice(0, limit),
    tests: tally([...tests].map(testFolderOf)).slice(0, limit),
    meta: await metaOf(view, 'links', { gaps }),
  };
}

/** The declarations that the most files use. */
async function ranked(
  reader: GraphReader,
  declared: readonly Dependent[],
  usersOf: (declaration: Dependent) => string[],
  limit: number,
): Promise<Used[]> {
  const counted = declared
    .map((each) => ({ ...each, users: usersOf(each) }))
    .map(({ id, fqn, users }) => ({ id, fqn, users: users.length, files: new Set(users).size }))
    .filter(({ users }) => users > 0)
    .sort((a, b) => b.files - a.files || b.users - a.users || compareText(a.fqn, b.fqn))
    .slice(0, limit);
  const nodes = new Map<NodeId, GraphNode>(
    (await reader.nodes(counted.map(({ id }) => id))).map((node) => [node.id, node]),
  );
  return counted.map(({ id, users, files }) => ({ symbol: nodes.get(id) as GraphNode, users, files }));
}

/** Each file outside goes by the first folder on its path that does not hold the one that is shown. */
function needsOf(links: readonly FileLink[], files: ReadonlySet<string>, path: string): Overview['needs'] {
  const placeOf = (file: string): string => (liesIn(path, folderOf(file)) ? file : placeOf(folderOf(file)));
  const pairs = links.flatMap(({ from, to }) =>
    files.has(from) && !liesIn(to, path) ? `${from}\0${placeOf(to)}` : [],
  );
  return tally([...new Set(pairs)].map((pair) => pair.slice(pair.indexOf('\0') + 1)));
}

/** The README's first prose above its sections, which are about something else, or else its title. */
async function aboutOf(reader: GraphReader, folder: string): Promise<string | undefined> {
  const text = (await reader.text(joined(folder, 'README.md'))) ?? '';
  const [opening = ''] = text.slice(0, 10_000).split(/\n##+ (?!about|overview|introduction|what|description)/i);
  const paragraph = opening
    .split(/\n\s*\n/)
    .map((each) =>
      each
        .replace(/^#.*/gm, '')
        .replace(/\[([^[\]]*)\](\([^()]*\)|\[[^[\]]*\])/g, '$1')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .find((each) => /^[\p{L}*_`]/u.test(each) && !/^```|[<|]/.test(each) && each.split(' ').length > 5);
  const about = paragraph ?? /^# ([^<[\r\n]+)$/m.exec(opening)?.[1];
  return about && about.length > MAX_ABOUT ? `${about.slice(0, MAX_ABOUT).toWellFormed()}…` : about;
}
