import { getLocation } from 'jsonc-parser';
import { compareText, groupBy } from '../../core/collections.ts';
import type { ImpactTarget, TestFile } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { Loaders } from '../loaders.ts';
import { doubtsAbout, merged, type UserDoubts } from '../possible/possible.ts';
import type { Place } from '../possible/subject.ts';
import { isOfTests, isTestPath, runnableTests } from '../test-files.ts';
import { mayReferTo, type View } from '../view.ts';
import type { AffectedNode } from './affected.ts';
import { isNamedAfter } from './test-likeness.ts';
import { inOrder, type Selected } from './test-order.ts';
import type { ImpactWalk } from './walk.ts';

const STARTS_PROGRAM =
  /child_process|execa|['"]zx['"]|Bun\.spawn|Deno\.Command|subprocess|pexpect|os\/exec|ProcessBuilder|process::Command|assert_cmd|playwright|puppeteer|selenium|webdriver|\bcy\.(visit|request)/;
const LOCAL_ADDRESS = /\/\/(localhost|127\.0\.0\.1)/;
/** These only say how the program is started. */
const LAUNCHER =
  /(^|\/)\.(vscode|idea|github|devcontainer)\/|(^|\/)(Dockerfile|Procfile|Makefile|[\w-]*compose[\w.-]*\.ya?ml)[^/]*$|\.sh$/;
const RUNNER_KEY = /^(jest|mocha|ava|tap)$/;
const MAX_REASONS = 5;

/**
 * Follows a change to its end, and gives the tests that it reaches, the most relevant first. The walk goes on
 * through possible uses in code, so only those in other files leave a doubt that a test is missing.
 */
export async function testsOf(
  view: View,
  walk: ImpactWalk,
  changes: readonly AffectedNode[],
  guesses: readonly AffectedNode[],
): Promise<{ files: TestFile[]; doubts: UserDoubts }> {
  const { reader } = view;
  await walk.to(Number.POSITIVE_INFINITY);
  const far = await loadersOf(view, [...walk.unfollowed, ...walk.registered]);
  const reached = [...changes, ...walk.with(guesses)];
  const entries = [...reached, ...far.files];
  const loaded = [
    ...reached.filter(({ symbol }) => (symbol.kind === 'File' ? walk.passesOn(symbol) : isRunnerHook(symbol))),
    ...far.files,
  ].filter(({ symbol }) => rulesOf(symbol.file).indirection.loadsForTest);
  const all = loaded.length > 0 ? (await reader.files()).filter(isTestPath) : [];
  const served = loaded.flatMap((entry) => {
    const { file } = entry.symbol;
    const own = all.filter((test) => rulesOf(file).indirection.loadsForTest?.(file as string, test));
    // A hook in any other file is a plugin's.
    const tests = own.length === 0 && isRunnerHook(entry.symbol) ? all.filter((test) => mayReferTo(test, file)) : own;
    return tests.map((test) => ({
      ...entry,
      symbol: fileIdentity(test),
      depth: entry.depth + 1,
      via: entry.symbol.fqn,
    }));
  });
  const last = entries.findLast(({ symbol }) => !isOfTests(symbol));
  const drivers = last ? await testsFromOutside(reader) : [];
  const driving = drivers.map((file) => ({
    symbol: fileIdentity(file),
    depth: (last?.depth ?? 0) + 1,
    dynamic: true,
    possible: true,
    reason: 'outside' as const,
  }));
  const tests: Reached[] = [
    ...entries.filter(({ symbol }) => isOfTests(symbol)),
    ...served,
    ...driving,
    ...(await ownTestsOf(reader, changes)),
  ];
  const nearest = new Map<string, Selected>();
  for (const { symbol, depth, dynamic, possible, reason = 'starts', via } of tests) {
    const { file } = symbol;
    if (file !== null && !nearest.has(file)) nearest.set(file, { file, depth, dynamic, possible, reason, via });
  }
  const runnable = await runnableTests(
    reader,
    tests.map(({ symbol }) => symbol),
  );
  const selected = runnable.map((file) => nearest.get(file) as Selected);
  const files = await inOrder(reader, selected, changes, [...walk.links, ...guesses]);
  const doubts = merged([...walk.doubts, ...far.doubts]);
  const inOtherFiles = doubts.possible.filter(({ user, file }) => !user && !LAUNCHER.test(file));
  const loaders = new Loaders(reader);
  const areSeen = await Promise.all(inOtherFiles.map((place) => isSeenByTests(loaders, place)));
  const outside = inOtherFiles.filter((_, at) => areSeen[at]);
  const gaps = outside.slice(0, MAX_REASONS).map(
    ({ file, line, target }): Gap => ({
      code: 'possible_use',
      file,
      message: `${file}:${line} may use ${target.fqn}, which the change reaches.`,
    }),
  );
  return { files, doubts: { ...doubts, unresolved: [], possible: [], gaps: [...doubts.gaps, ...gaps] } };
}

function isRunnerHook(node: GraphNode): boolean {
  return node.kind !== 'File' && rulesOf(node.file).indirection.isRunnerHook?.(node) === true;
}

/** Of a manifest, tests see only the settings of their runner. */
async function isSeenByTests(loaders: Loaders, { file, line, column, target }: Place): Promise<boolean> {
  if (!rulesOf(target.file).indirection.unseenByTests?.test(file)) return true;
  const lines = file.endsWith('.json') ? await loaders.lines(file) : undefined;
  return lines !== undefined && RUNNER_KEY.test(`${getLocation(lines.text, lines.offset(line, column)).path[0]}`);
}

type Reached = Pick<AffectedNode, 'symbol' | 'depth' | 'dynamic' | 'possible'> &
  Partial<Pick<Selected, 'reason' | 'via'>>;

/** The files of some symbols, and all that import those or may load them. */
async function loadersOf(
  view: View,
  start: readonly AffectedNode[],
): Promise<{ files: Reached[]; doubts: UserDoubts[] }> {
  const { reader } = view;
  const links = start.length > 0 ? await reader.fileLinks() : [];
  const importers = groupBy(
    links.filter(({ typeOnly }) => !typeOnly),
    ({ to }) => to,
  );
  const depths = new Map<string, number>();
  const loaded = new Map<string, string | undefined>();
  const add = (file: string | null, depth: number, via?: string): void =>
    void (file === null || depths.has(file) || (depths.set(file, depth) && loaded.set(file, via)));
  for (const { symbol, depth } of start) add(symbol.file, depth);
  const doubts: UserDoubts[] = [];
  for (let asked = 0; asked < depths.size; ) {
    for (const [file, depth] of depths) for (const { from } of importers.get(file) ?? []) add(from, depth + 1, file);
    const files = await reader.nodes([...depths.keys()].slice(asked).map((file) => fileIdentity(file).id));
    asked = depths.size;
    const found = await doubtsAbout(view, files, undefined, { isTransitive: true });
    for (const { user, target } of found.possible)
      add(user?.file ?? null, (depths.get(target.fqn) ?? 0) + 1, target.fqn);
    doubts.push(found);
  }
  return {
    files: [...depths].map(([file, depth]) => ({
      symbol: fileIdentity(file),
      depth,
      dynamic: false,
      possible: true,
      via: loaded.get(file),
    })),
    doubts,
  };
}

/** The tests that are named after a changed file and use it. A test of the change belongs there, even if none is there yet. */
async function ownTestsOf(reader: GraphReader, changes: readonly AffectedNode[]): Promise<Reached[]> {
  const files = new Set(changes.flatMap(({ symbol, spreads }) => (spreads && !isOfTests(symbol) ? symbol.file : [])));
  return (await reader.fileLinks())
    .filter(({ from, to, typeOnly }) => files.has(to) && !typeOnly && isTestPath(from) && isNamedAfter(from, to))
    .sort((a, b) => compareText(a.to, b.to))
    .map(({ from, to }) => ({
      symbol: fileIdentity(from),
      depth: 1,
      dynamic: false,
      possible: true,
      reason: 'own',
      via: to,
    }));
}

/** The tests that start a program or a browser, or that import none of the code and make a local request. They may run any of it. */
async function testsFromOutside(reader: GraphReader): Promise<string[]> {
  const [files, links] = await Promise.all([reader.files(), reader.fileLinks()]);
  const importers = groupBy(
    links.filter(({ from, typeOnly }) => !typeOnly && isTestPath(from)),
    ({ to }) => to,
  );
  const withImporters = (start: readonly string[]): Set<string> => {
    const all = new Set(start);
    for (const file of all) for (const { from } of importers.get(file) ?? []) all.add(from);
    return all;
  };
  const inside = withImporters([...importers.keys()].filter((file) => !isTestPath(file)));
  const tests = files.filter(isTestPath);
  const texts = await Promise.all(tests.map(async (file) => (await reader.text(file)) ?? ''));
  const matching = (pattern: RegExp): string[] => tests.filter((_, at) => pattern.test(texts[at] as string));
  return [
    ...withImporters(matching(STARTS_PROGRAM)),
    ...[...withImporters(matching(LOCAL_ADDRESS))].filter((file) => !inside.has(file)),
  ];
}

/** The tests that are not listed, in the languages of what changed. A change to a file that is not code can bear on any. */
export async function testsBesides(
  { reader, gaps }: View,
  listed: readonly TestFile[],
  targets: readonly ImpactTarget[],
): Promise<string[]> {
  const known = new Set(listed.map(({ file }) => file));
  const changed = [...new Set(targets.map(({ symbol }) => symbol.file))];
  const isAny = changed.length === 0 || gaps.some(({ code }) => code === 'unindexed_change');
  const files = (await reader.files()).filter(
    (file) => isTestPath(file) && !known.has(file) && (isAny || changed.some((each) => mayReferTo(file, each))),
  );
  return (await runnableTests(reader, files.map(fileIdentity))).sort(compareText);
}
