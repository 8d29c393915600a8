import { LodeError } from '../../core/errors.ts';
import type { Impact, ImpactTarget, QueryImpactArgs } from '../../core/generated/answers.ts';
import { ownerId } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import { checkDepth, checkPaging, pageOf } from '../../core/page.ts';
import { compare, withGapsOf } from '../diff.ts';
import { listFilter } from '../list-filter.ts';
import { findSymbol, parseKind } from '../lookup.ts';
import { merged, possibleList, unresolvedPlaces } from '../possible/possible.ts';
import { isOfTests } from '../test-files.ts';
import { metaOf, type View, type WithLazy } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { chainOf, changed } from './affected.ts';
import { editsOf } from './edited.ts';
import { relyingOnShape } from './shape.ts';
import { type Starts, startsOf, withMembers } from './starts.ts';
import { testsBesides, testsOf } from './tests.ts';
import { ImpactWalk } from './walk.ts';

const MAX_SYMBOLS = 200;

/** Finding the tests means following the change to its end. */
export type LazyImpact = WithLazy<Impact, 'tests' | 'testsComplete' | 'otherTests' | 'meta'>;

/** What is changed in one project. */
export interface Change extends Starts {
  view: View;
  targets: ImpactTarget[];
}

export function checkImpactQuery({ symbols, diff, depth, limit, offset }: QueryImpactArgs): void {
  if ((diff !== undefined) === Boolean(symbols?.length))
    throw new LodeError('BAD_INPUT', 'Name the symbols that are to change, or ask for a diff, and not both.');
  if (symbols && symbols.length > MAX_SYMBOLS)
    throw new LodeError(
      'BAD_INPUT',
      `Name at most ${MAX_SYMBOLS} symbols. A file or class counts with all that is in it.`,
    );
  checkDepth(depth);
  checkPaging({ limit, offset });
}

/** What any change to some symbols can break. A File or class counts with its members, and a parameter as its function. */
export async function impactOfSymbols(view: View, query: QueryImpactArgs): Promise<LazyImpact> {
  checkImpactQuery(query);
  if (!query.symbols?.length) throw new LodeError('BAD_INPUT', 'A diff needs the service and its snapshots.');
  const named: GraphNode[] = [];
  for (const symbol of query.symbols) named.push(await findSymbol(view, { ...query, symbol }));
  return (await followed(await changeOfSymbols(view, named), { ...query, kind: undefined })).impact;
}

/** What the edits that lead from one graph to another can break in the second. */
export async function impactOfDiff(
  from: View<RevisionReader>,
  to: View<RevisionReader>,
  query: QueryImpactArgs,
): Promise<LazyImpact> {
  return (await followed(await changeOfDiff(from, to), query)).impact;
}

export async function changeOfSymbols(view: View, named: readonly GraphNode[]): Promise<Change> {
  const { reader } = view;
  const symbols = await reader.nodes([...new Set(named.map(({ id }) => ownerId(id)))]);
  const [changes, shaped] = await Promise.all([
    withMembers(reader, symbols),
    relyingOnShape(
      reader,
      symbols.map((symbol) => ({ member: changed(symbol), owner: symbol.parent })),
    ),
  ]);
  return { view, targets: symbols.map((symbol) => ({ symbol, change: undefined })), changes, known: [], shaped };
}

export async function changeOfDiff(from: View<RevisionReader>, to: View<RevisionReader>): Promise<Change> {
  const comparison = await compare(from.reader, to.reader);
  const edits = await editsOf(from.reader, to.reader, comparison);
  return { view: withGapsOf(from, to), targets: edits, ...(await startsOf(from, to, comparison, edits)) };
}

/** The answer for a change in its own project, and the walk that found it. */
export async function followed(
  { view: plain, targets, changes, known, shaped }: Change,
  query: QueryImpactArgs,
): Promise<{ impact: LazyImpact; walk: ImpactWalk }> {
  const view = wired(plain);
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const isListed = await listFilter(view, query);
  const walk = new ImpactWalk(view, changes, known);
  await walk.to(query.depth);
  const all = walk.with(shaped);
  const found = all.filter(({ symbol }) => isListed(symbol) && (!kind || symbol.kind === kind));
  const page = pageOf(found, query);
  const near = merged(walk.doubts.filter(({ isSure }) => isSure));
  let tests: ReturnType<typeof testsOf> | undefined;
  const findTests = (): ReturnType<typeof testsOf> => (tests ??= testsOf(view, walk, changes, shaped));
  const testsComplete = async (): Promise<boolean> =>
    (await metaOf(view, 'references', (await findTests()).doubts)).complete;
  const impact: LazyImpact = {
    targets,
    since: undefined,
    maxDepth: query.depth,
    ...page,
    items: page.items.map((entry) => ({ ...entry, test: isOfTests(entry.symbol), path: chainOf(entry) })),
    filteredOut: all.length - found.length,
    files: new Set(found.map(({ symbol }) => symbol.file)).size,
    possible: possibleList([...near.possible, ...unresolvedPlaces(near)], query),
    tests: async () => (await findTests()).files,
    testsComplete,
    otherTests: async () => ((await testsComplete()) ? [] : testsBesides(view, (await findTests()).files, targets)),
    async meta() {
      // GraphQL has started the other fields by now. If the tests are among them, what they lack counts too.
      await Promise.resolve();
      const far = (await tests)?.doubts;
      return metaOf(view, 'references', far ? { ...merged([near, far]), harmless: far.harmless } : near);
    },
  };
  return { impact, walk };
}
