import { groupBy } from '../../core/collections.ts';
import { type Mention, moduleNameOf } from '../../core/graph/mentions.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { explore, reach } from '../dispatch.ts';
import { isCallable, isType } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { leadsTo } from './mentions.ts';
import { idsOf, isImportable, isNewSiteOf, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

/** How many lines apart a manifest lists the variants of one module. */
const NEARBY_LINES = 3;

/** The uses that a compiler tied to another symbol of the same name, and that may run the subject all the same. */
export async function namesakePlaces(
  reader: GraphReader,
  subjects: readonly Subject[],
  mentions: readonly Mention[],
): Promise<Place[]> {
  const wanted = subjects.filter(
    ({ node, parent, language }) =>
      language.isTwin && node.kind !== 'File' && node.detail !== 'constructor' && !(parent && isCallable(parent)),
  );
  if (wanted.length === 0) return [];
  const named = await reader.named([...new Set(wanted.map(({ node }) => node.name))]);
  const byName = groupBy(
    named.filter(({ kind }) => kind !== 'Argument' && kind !== 'File'),
    ({ name }) => name,
  );
  const others = (subject: Subject): GraphNode[] =>
    (byName.get(subject.node.name) ?? []).filter(
      ({ id, file }) => id !== subject.node.id && mayReferTo(file, subject.node.file),
    );
  const [variants, lookalikes] = await Promise.all([
    variantsOf(reader, wanted, others, mentions),
    lookalikesOf(reader, wanted, others),
  ]);
  const twins = wanted.flatMap((subject) =>
    others(subject)
      .filter((other) => subject.language.isTwin?.(subject.node, other))
      .map((other) => ({ subject, other })),
  );
  const pairs = [...twins, ...variants, ...lookalikes];
  const uses = groupBy(
    await reader.links(idsOf(pairs.map(({ other }) => other)), ['uses'], 'in'),
    ({ target }) => target,
  );
  return pairs.flatMap(({ subject, other }, at) => {
    const isTwin = at < twins.length + variants.length;
    const isNew = isNewSiteOf(subject);
    // What a class calls on itself is its own.
    const users = (uses.get(other.id) ?? []).filter(({ node }) =>
      isTwin ? node.file !== other.file : node.parent !== other.parent,
    );
    return users.flatMap(({ node, source, sites = [] }) => {
      const open = sites.filter((site) => !isImport(site[2]) && isNew(source, site));
      return placesAt(subject.node, node, open, isTwin ? 'twin' : 'lookalike');
    });
  });
}

interface Pair {
  subject: Subject;
  other: GraphNode;
}

type Others = (subject: Subject) => GraphNode[];

/** A manifest or a bundler's settings can name two files for one import, as `browser` and `default` do. */
async function variantsOf(
  reader: GraphReader,
  subjects: readonly Subject[],
  others: Others,
  mentions: readonly Mention[],
): Promise<Pair[]> {
  const paths = groupBy(
    mentions.filter(({ form }) => form === 'path'),
    ({ name }) => name,
  );
  const listings = (file: string, byName: Map<string, Mention[]>): Mention[] =>
    (byName.get(moduleNameOf(file)) ?? []).filter((mention) => leadsTo(mention, file));
  const candidates = subjects
    .filter((subject) => isImportable(subject) && listings(subject.node.file as string, paths).length > 0)
    .flatMap((subject) =>
      others(subject).flatMap((other) =>
        other.exported && other.file !== subject.node.file ? { subject, other } : [],
      ),
    );
  if (candidates.length === 0) return [];
  const theirs = groupBy(
    (await reader.mentions(candidates.map(({ other }) => moduleNameOf(other.file as string)))) ?? [],
    ({ name }) => name,
  );
  const conditional = await Promise.all(
    candidates.map(async (pair) => {
      for (const own of listings(pair.subject.node.file as string, paths)) {
        const near = listings(pair.other.file as string, theirs).find(
          ({ file, line }) => file === own.file && Math.abs(line - own.line) <= NEARBY_LINES,
        );
        const lines =
          near &&
          (await reader.text(own.file))
            ?.split(/\r\n?|\n/)
            .slice(Math.max(0, Math.min(own.line, near.line) - 2), Math.max(own.line, near.line));
        if (lines?.some((line) => /\b(browser|react-native|worker|workerd|edge-light|deno|bun|alias)\b/.test(line)))
          return [pair];
      }
      return [];
    }),
  );
  return conditional.flat();
}

/**
 * Where any object with a method will do, an indexer names one class for a value that may be of several. Another class
 * is a candidate if the two are named in one breath, as in `Card | Cash` or `[Trim(), Lower()]`. For a method that
 * nothing calls, it is enough that its class goes into a function that takes the other.
 */
async function lookalikesOf(reader: GraphReader, subjects: readonly Subject[], others: Others): Promise<Pair[]> {
  const pairs = subjects
    .filter(
      ({ node, parent, language }) =>
        language.isDuckTyped &&
        node.kind === 'Method' &&
        parent &&
        isType(parent) &&
        !language.implicit?.test(node.name),
    )
    .flatMap((subject) =>
      others(subject).flatMap((other) =>
        other.kind === 'Method' && other.file !== null && other.parent !== subject.node.parent
          ? { subject, other }
          : [],
      ),
    );
  if (pairs.length === 0) return [];
  const methods = pairs.flatMap(({ subject, other }) => [subject.node, other]);
  const above = await explore(reader, methods, ['overrides'], 'out');
  const overrides = (one: GraphNode, other: GraphNode): boolean =>
    reach(above, [one]).some(({ id }) => id === other.id);
  const classes = [...new Set(pairs.flatMap(({ subject, other }) => [subject.node.parent, other.parent] as NodeId[]))];
  const users = groupBy(await reader.links(classes, ['uses'], 'in'), ({ target }) => target);
  const lines = new Map(classes.map((id) => [id, new Set((users.get(id) ?? []).flatMap(statementsOf))]));
  const unexplained = pairs.filter(({ subject }) => !subject.isUsed);
  const makers = unexplained.flatMap(({ subject }) =>
    (users.get(subject.node.parent as NodeId) ?? []).map(({ node }) => node),
  );
  const called = groupBy(await reader.links(idsOf(makers), ['uses'], 'out'), ({ source }) => source);
  return pairs.filter(({ subject, other }) => {
    if (overrides(subject.node, other) || overrides(other, subject.node)) return false;
    const [own, theirs] = [subject.node.parent, other.parent] as [NodeId, NodeId];
    if ([...(lines.get(own) ?? [])].some((line) => lines.get(theirs)?.has(line))) return true;
    if (subject.isUsed) return false;
    const takers = new Set(
      users
        .get(theirs)
        ?.filter((use) => sitesOf(use, 'type').length > 0)
        .map(({ source }) => source),
    );
    return users.get(own)?.some(({ source }) => called.get(source)?.some(({ target }) => takers.has(target)));
  });
}

/** A line stands for a statement, and so does all of a constant, which may be a table of classes. A class's parents are no alternatives. */
function statementsOf({ node, source, sites = [] }: Link): string[] {
  if (isType(node)) return [];
  const named = sites.filter(([, , role]) => !isImport(role) && role !== 'qualifier');
  return named.map(([line]) => (node.kind === 'Const' || node.kind === 'Property' ? source : `${source} ${line}`));
}
