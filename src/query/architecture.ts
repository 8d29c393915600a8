import { compareText, groupBy, remembered } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import type { Architecture, Part, PartLink, QueryArchitectureArgs } from '../core/generated/answers.ts';
import type { FileLink } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { liesIn, sharedFolder } from '../core/paths.ts';
import { closingLinks } from './closing-links.ts';
import { components, successorsOf } from './components.ts';
import { placeAmong } from './path-filter.ts';
import { metaOf, type View } from './view.ts';

/** The folders and files directly in a folder, and how they depend on each other. */
export async function architecture(view: View, query: QueryArchitectureArgs): Promise<Architecture> {
  const [files, fileLinks] = await Promise.all([view.reader.files(), view.reader.fileLinks()]);
  const asked = placeAmong(files, query.path ?? '', view.packages);
  if (files.includes(asked)) throw new LodeError('BAD_INPUT', `${asked} is a file, and has no parts. Name a folder.`);
  const held = files.filter((file) => liesIn(file, asked));
  const path = held.length > 0 ? sharedFolder(held) : asked;
  const partOf = partsByFile(held, path);
  const parts = new Map([...partOf.values()].map((part) => [part.path, part]));
  const links = joinParts(
    partOf,
    fileLinks.filter(({ typeOnly }) => !(query.runtime && typeOnly)),
  );
  markCycles(parts, links);

  const weights = new Map([...parts.values()].map((part) => [part.path, part.usesOutside + part.usedOutside]));
  const weightOf = (part: string): number => weights.get(part) as number;
  for (const { from, to, weight } of links) for (const end of [from, to]) weights.set(end, weightOf(end) + weight);
  const ranked = [...parts.values()].sort((a, b) => weightOf(b.path) - weightOf(a.path) || compareText(a.path, b.path));
  const { items, ...counts } = pageOf(ranked, { limit: query.limit, offset: 0 });
  const listed = new Set(items.map((part) => part.path));
  return {
    path,
    ...counts,
    parts: items,
    links: links.filter(({ from, to }) => listed.has(from) && listed.has(to)),
    meta: await metaOf(view, 'links'),
  };
}

function partsByFile(files: readonly string[], folder: string): Map<string, Part> {
  const prefix = folder && `${folder}/`;
  const partOf = new Map<string, Part>();
  for (const [name, own] of groupBy(files, (file) => file.slice(prefix.length).split('/', 1)[0] as string)) {
    const path = prefix + name;
    const kind = own[0] === path ? 'file' : 'folder';
    const part: Part = { path, name, kind, files: own.length, cycle: undefined, usesOutside: 0, usedOutside: 0 };
    for (const file of own) partOf.set(file, part);
  }
  return partOf;
}

/** Sums the links between files into those between parts, by path, and counts on each part those that leave the folder. */
function joinParts(partOf: ReadonlyMap<string, Part>, between: readonly FileLink[]): PartLink[] {
  const links = new Map<string, PartLink>();
  for (const { from, to, typeOnly } of between) {
    const [user, used] = [partOf.get(from), partOf.get(to)];
    if (user === used) continue;
    if (user && used) {
      const link = remembered(links, `${user.path}\0${used.path}`, () => ({
        from: user.path,
        to: used.path,
        weight: 0,
        typeOnly: true,
        inCycle: false,
        closes: false,
      }));
      link.weight++;
      link.typeOnly &&= typeOnly;
    } else if (user) user.usesOutside++;
    else if (used) used.usedOutside++;
  }
  return [...links.keys()].sort().map((key) => links.get(key) as PartLink);
}

function markCycles(parts: ReadonlyMap<string, Part>, links: readonly PartLink[]): void {
  const found = components(successorsOf(links))
    .map((members) => members.sort())
    .sort((a, b) => b.length - a.length || compareText(a[0] as string, b[0] as string));
  for (const [at, members] of found.entries()) for (const member of members) (parts.get(member) as Part).cycle = at + 1;
  const cycleOf = (part: string): Part['cycle'] => parts.get(part)?.cycle;
  const cyclic = links.filter(({ from, to }) => cycleOf(from) !== undefined && cycleOf(from) === cycleOf(to));
  for (const link of cyclic) link.inCycle = true;
  for (const own of groupBy(cyclic, ({ from }) => cycleOf(from)).values())
    for (const link of closingLinks(own)) link.closes = true;
}
