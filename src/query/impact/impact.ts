import { LodeError } from '../../core/errors.ts';
import type { Impact, ImpactTarget, QueryImpactArgs } from '../../core/generated/answers.ts';
import { ownerId } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader, RevisionReader } from '../../core/graph/reader.ts';
import { checkDepth, checkPaging, pageOf } from '../../core/page.ts';
import { compare, withGapsOf } from '../diff.ts';
import { listFilter } from '../list-filter.ts';
import { findSymbol, parseKind } from '../lookup.ts';
import { merged, possibleList, unresolvedPlaces } from '../possible/possible.ts';
import { isOfTests } from '../test-files.ts';
import { metaOf, type View, type WithLazy } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { type AffectedNode, chainOf, changed } from './affected.ts';
import { editsOf } from './edited.ts';
import { formerUsers } from './former-users.ts';
import { relyingOnShape } from './shape.ts';
import { testsBesides, testsOf } from './tests.ts';
import { ImpactWalk } from './walk.ts';

const MAX_SYMBOLS = 200;

/** Finding the tests means following the change to its end. */
export type LazyImpact = WithLazy<Impact, 'tests' | 'testsComplete' | 'otherTests' | 'meta'>;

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
  const { reader } = view;
  const named: GraphNode[] = [];
  for (const symbol of query.symbols) named.push(await findSymbol(view, { ...query, symbol }));
  const symbols = await reader.nodes([...new Set(named.map(({ id }) => ownerId(id)))]);
  const [changes, shaped] = await Promise.all([
    withMembers(reader, symbols),
    relyingOnShape(
      reader,
      symbols.map((symbol) => ({ member: changed(symbol), owner: symbol.parent })),
    ),
  ]);
  const targets = symbols.map((symbol) => ({ symbol, change: undefined }));
  return answer(view, { ...query, kind: undefined }, targets, changes, [], shaped);
}

/** What the edits that lead from one graph to another can break in the second. */
export async function impactOfDiff(
  from: View<RevisionReader>,
  to: View<RevisionReader>,
  query: QueryImpactArgs,
): Promise<LazyImpact> {
  const comparison = await compare(from.reader, to.reader);
  const edits = await editsOf(from.reader, to.reader, comparison);
  const present = edits.filter(({ change }) => change !== 'removed');
  const ended = edits.flatMap(({ change, symbol, previous }) =>
    change === 'removed' ? symbol : previous && previous.id !== symbol.id ? previous : [],
  );
  const reshaped = edits.filter(({ symbol, previous }) => previous?.signature !== symbol.signature);
  const [declarations, gone, shaped] = await Promise.all([
    withMembers(
      to.reader,
      present.map(({ symbol }) => symbol).filter(({ kind }) => kind !== 'File'),
    ),
    withMembers(from.reader, ended),
    relyingOnShape(
      to.reader,
      reshaped.map(({ symbol, change }) => ({
        member: changed(symbol),
        owner: symbol.parent,
        isAdded: change === 'added',
      })),
    ),
  ]);
  const files = present.filter(({ symbol }) => symbol.kind === 'File');
  const changes = [
    ...declarations.map((entry) => ({ ...entry, isEdited: true })),
    ...files.map(({ symbol, isOfImports }) => changed(symbol, !isOfImports)),
  ];
  const known = await formerUsers(from, to, gone, comparison);
  return answer(withGapsOf(from, to), query, edits, changes, known, shaped);
}

async function withMembers(reader: GraphReader, symbols: readonly GraphNode[]): Promise<AffectedNode[]> {
  const members = await reader.declarationsIn(symbols.map(({ id }) => id));
  return [...symbols, ...members].map((symbol) => changed(symbol));
}

async function answer(
  plain: View,
  query: QueryImpactArgs,
  targets: ImpactTarget[],
  changes: AffectedNode[],
  known: AffectedNode[],
  shaped: AffectedNode[],
): Promise<LazyImpact> {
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
  return {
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
}
