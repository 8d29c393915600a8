import { compareText } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import { ownerId } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader, RevisionReader } from '../../core/graph/reader.ts';
import { checkDepth, checkPaging, type Page, type Paging, pageOf } from '../../core/page.ts';
import { unknownUses } from '../callers.ts';
import { compare, withGapsOf } from '../diff.ts';
import { findSymbol, parseKind } from '../lookup.ts';
import type { ChangeKind } from '../pairing.ts';
import type { Step } from '../path.ts';
import { pathFilter } from '../path-filter.ts';
import { isOfTests, runnableTests } from '../test-files.ts';
import { type Meta, metaOf, type View } from '../view.ts';
import { type Affected, chainOf, changed, type DependencyKind } from './affected.ts';
import { editsOf } from './edited.ts';
import { relyingOnShape } from './shape.ts';
import { Spread } from './spread.ts';
import { stranded } from './stranded.ts';

const MAX_SYMBOLS = 200;

export interface ImpactQuery extends Paging {
  symbols?: string[] | null;
  diff?: string | null;
  kind?: string | null;
  path?: string | null;
  depth: number;
}

export interface Impact extends Page<ImpactEntry> {
  targets: { symbol: GraphNode; change?: ChangeKind }[];
  maxDepth: number;
  /** How many files the entries lie in. */
  files: number;
  /** How many more are affected than the query's `path` and `kind` keep. */
  filteredOut: number;
  /** Finding them means following the change to its end, so it waits until they are asked for. */
  tests(): Promise<TestFile[]>;
  meta: Meta;
}

export interface ImpactEntry extends Pick<Affected, 'symbol' | 'depth' | 'dynamic' | 'structural'> {
  test: boolean;
  path: Step<DependencyKind>[];
}

export interface TestFile {
  file: string;
  depth: number;
  dynamic: boolean;
}

export function checkImpactQuery({ symbols, diff, depth, limit, offset }: ImpactQuery): void {
  if ((typeof diff === 'string') === Boolean(symbols?.length))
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
export async function impactOfSymbols(view: View, query: ImpactQuery): Promise<Impact> {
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
  const targets = symbols.map((symbol) => ({ symbol }));
  return answer(view, { ...query, kind: null }, targets, changes, [], shaped);
}

/** What the edits that lead from one graph to another can break in the second. */
export async function impactOfDiff(
  from: View<RevisionReader>,
  to: View<RevisionReader>,
  query: ImpactQuery,
): Promise<Impact> {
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
  const known = await stranded(from, to, gone, comparison);
  return answer(withGapsOf(from, to), query, edits, changes, known, shaped);
}

async function withMembers(reader: GraphReader, symbols: readonly GraphNode[]): Promise<Affected[]> {
  const members = await reader.declarationsIn(symbols.map(({ id }) => id));
  return [...symbols, ...members].map((symbol) => changed(symbol));
}

async function answer(
  view: View,
  query: ImpactQuery,
  targets: Impact['targets'],
  changes: Affected[],
  known: Affected[],
  shaped: Affected[],
): Promise<Impact> {
  const { reader } = view;
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const isInPath = pathFilter(query.path, view.packages);
  const spread = new Spread(reader, changes, known);
  await spread.to(query.depth);
  const all = spread.with(shaped);
  const found = all.filter(({ symbol }) => isInPath(symbol.file) && (!kind || symbol.kind === kind));
  const page = pageOf(found, query);
  let tests: Promise<TestFile[]> | undefined;
  const findTests = async (): Promise<TestFile[]> => {
    await spread.to(Number.POSITIVE_INFINITY);
    return testsAmong(reader, [...changes, ...spread.with(shaped)]);
  };
  return {
    targets,
    maxDepth: query.depth,
    ...page,
    items: page.items.map((entry) => ({ ...entry, test: isOfTests(entry.symbol), path: chainOf(entry) })),
    filteredOut: all.length - found.length,
    files: new Set(found.map(({ symbol }) => symbol.file)).size,
    tests: () => (tests ??= findTests()),
    meta: await metaOf(view, 'references', await unknownUses(reader, spread.followed)),
  };
}

/** `entries` come nearest first. */
async function testsAmong(reader: GraphReader, entries: readonly Affected[]): Promise<TestFile[]> {
  const nearest = new Map<string, TestFile>();
  const tests = entries.filter(({ symbol }) => isOfTests(symbol));
  for (const { symbol, depth, dynamic } of tests) {
    const { file } = symbol;
    if (file !== null && !nearest.has(file)) nearest.set(file, { file, depth, dynamic });
  }
  return (
    await runnableTests(
      reader,
      tests.map(({ symbol }) => symbol),
    )
  )
    .map((file) => nearest.get(file) as TestFile)
    .sort((a, b) => a.depth - b.depth || Number(a.dynamic) - Number(b.dynamic) || compareText(a.file, b.file));
}
