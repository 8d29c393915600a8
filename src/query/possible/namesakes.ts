import { groupBy, remembered } from '../../core/collections.ts';
import { type Mention, moduleNameOf } from '../../core/graph/mentions.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { explore, reach } from '../closure.ts';
import { type Memo, NodeIndex } from '../memo.ts';

import { isCallable, isType } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { leadsTo } from './mentions.ts';
import { idsOf, isImportable, isNewSiteOf, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

/** How many lines apart a manifest lists the variants of one module. */
const NEARBY_LINES = 3;

/** The uses that a compiler tied to another symbol of the same name, and that may run the subject all the same. */
export async function namesakePlaces(
  memo: Memo,
  subjects: readonly Subject[],
  mentions: readonly Mention[],
): Promise<Place[]> {
  const wanted = subjects.filter(
    ({ node, parent, language }) =>
      language.twins && node.kind !== 'File' && node.detail !== 'constructor' && !(parent && isCallable(parent)),
  );
  if (wanted.length === 0) return [];
  const { reader } = memo;
  const named = await memo.named(wanted.map(({ node }) => node.name));
  const namesakes = (name: string): GraphNode[] =>
    named.get(name)?.filter(({ kind }) => kind !== 'Argument' && kind !== 'File') ?? [];
  const [variants, lookalikes] = await Promise.all([
    variantsOf(reader, wanted, namesakes, mentions),
    lookalikesOf(memo, wanted, namesakes),
  ]);
  const twins = wanted.flatMap((subject) => {
    const { node, language } = subject;
    const index = remembered(
      remembered(memo.get(newTwinIndexes), language, () => new Map()),
      node.name,
      () => new NodeIndex(namesakes(node.name), (other) => language.twins?.keysOfOther(other) ?? []),
    );
    return pairsOf(subject, index.with(language.twins?.keysOf(node) ?? [])).filter(
      ({ other }) => language.twins?.fits?.(node, other) ?? true,
    );
  });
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

type Namesakes = (name: string) => GraphNode[];

/** For each language and name. */
function newTwinIndexes(): Map<Subject['language'], Map<string, NodeIndex>> {
  return new Map();
}

function pairsOf(subject: Subject, namesakes: readonly GraphNode[]): Pair[] {
  const { node } = subject;
  return namesakes
    .filter(({ id, file }) => id !== node.id && mayReferTo(file, node.file))
    .map((other) => ({ subject, other }));
}

/** A manifest or a bundler's settings can name two files for one import, as `browser` and `default` do. */
async function variantsOf(
  reader: GraphReader,
  subjects: readonly Subject[],
  namesakes: Namesakes,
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
      pairsOf(subject, namesakes(subject.node.name)).filter(
        ({ other }) => other.exported && other.file !== subject.node.file,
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
async function lookalikesOf(memo: Memo, subjects: readonly Subject[], namesakes: Namesakes): Promise<Pair[]> {
  const { reader } = memo;
  const indexes = memo.get(newLookalikeIndexes);
  const ducks = subjects.filter(
    ({ node, parent, language }) =>
      language.isDuckTyped && node.kind === 'Method' && parent && isType(parent) && !language.implicit?.test(node.name),
  );
  const methodsNamed = (name: string): GraphNode[] =>
    namesakes(name).filter(({ kind, file }) => kind === 'Method' && file !== null);
  const unindexed = [...new Set(ducks.map(({ node }) => node.name))].filter((name) => !indexes.has(name));
  const shared = new Map(
    unindexed.map((name) => [name, methodsNamed(name)] as const).filter(([, all]) => all.length > 1),
  );
  const methods = ducks.filter(({ node: { name } }) => indexes.has(name) || shared.has(name));
  if (methods.length === 0) return [];
  const others = [...shared.values()].flat();
  const classes = [...others, ...methods.map(({ node }) => node)].map(({ parent }) => parent as NodeId);
  const users = groupBy(await reader.links([...classes, ...idsOf(others)], ['uses'], 'in'), ({ target }) => target);
  const usesOfClass = ({ parent }: GraphNode): Link[] => users.get(parent as NodeId) ?? [];
  const keysOf = (other: GraphNode): string[] =>
    usesOfClass(other).flatMap((use) => [
      ...statementsOf(use),
      ...(sitesOf(use, 'type').length > 0 ? [takerKey(use.source)] : []),
    ]);
  // One that nothing uses has no place to offer.
  for (const [name, all] of shared)
    indexes.set(
      name,
      new NodeIndex(
        all.filter(({ id }) => users.has(id)),
        keysOf,
      ),
    );

  const makersOf = ({ node, isUsed }: Subject): NodeId[] =>
    isUsed ? [] : usesOfClass(node).map(({ source }) => source);
  const called = groupBy(await reader.links(methods.flatMap(makersOf), ['uses'], 'out'), ({ source }) => source);
  const pairs = methods.flatMap((subject) => {
    const { node } = subject;
    const takers = makersOf(subject).flatMap((maker) => called.get(maker)?.map(({ target }) => takerKey(target)) ?? []);
    const found = indexes.get(node.name)?.with([...usesOfClass(node).flatMap(statementsOf), ...takers]) ?? [];
    return pairsOf(subject, found).filter(({ other }) => other.parent !== node.parent);
  });
  const above = await explore(
    reader,
    pairs.flatMap(({ subject, other }) => [subject.node, other]),
    ['overrides'],
    'out',
  );
  const overrides = (one: GraphNode, other: GraphNode): boolean =>
    reach(above, [one]).some(({ id }) => id === other.id);
  return pairs.filter(({ subject, other }) => !overrides(subject.node, other) && !overrides(other, subject.node));
}

/** The methods of each name, by the statements that name their class and the functions that take it. */
function newLookalikeIndexes(): Map<string, NodeIndex> {
  return new Map();
}

function takerKey(id: NodeId): string {
  return `taken by ${id}`;
}

/** A line stands for a statement, and so does all of a constant, which may be a table of classes. A class's parents are no alternatives. */
function statementsOf({ node, source, sites = [] }: Link): string[] {
  if (isType(node)) return [];
  const named = sites.filter(([, , role]) => !isImport(role) && role !== 'qualifier');
  return named.map(([line]) => (node.kind === 'Const' || node.kind === 'Property' ? source : `${source} ${line}`));
}
