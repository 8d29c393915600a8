import { compareText } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { importMention } from '../../core/graph/mentions.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Assignment } from '../../extract/sketch/expression.ts';
import { isTestPath } from '../test-files.ts';
import { withinBudget } from './budget.ts';
import { Call } from './call.ts';
import type { Elsewhere } from './elsewhere.ts';
import { Evaluator, isOfFramework, type Knowledge } from './evaluator.ts';
import type { Frame, Spot } from './frame.ts';
import { type Framework, Rules } from './framework.ts';
import { FRAMEWORKS } from './generated/frameworks.ts';
import { exportsOf, type Place, placedFiles } from './places.ts';
import { linkRequests } from './requests.ts';
import { currentSpots, MAX_ROUTES, routesOf } from './route-table.ts';
import type { SourceFiles } from './source-files.ts';
import { Operands, UNKNOWN } from './values.ts';
import { Wiring } from './wiring.ts';

/** Each round follows routers and wrappers one file or function further. */
const MAX_ROUNDS = 40;

const CUT: Gap = {
  code: 'unknown_route',
  message: 'The routers and requests are too many or nested too deeply to follow them all.',
};
const NO_SOURCES: Gap = {
  code: 'no_sources',
  message: 'This graph has no sources, so routes, requests and events are unknown. Map it with --sources.',
};

const rules = new Rules(FRAMEWORKS);

/**
 * Finds what frameworks tie together in one snapshot. It starts from the files that import one, and goes on to the users
 * of whatever holds a router or a client, or wraps a request. Without `isWhole` it leaves out tests and requests.
 */
export async function discover(
  reader: GraphReader,
  files: SourceFiles,
  isWhole: boolean,
  elsewhere?: Elsewhere,
): Promise<Wiring> {
  const paths = await reader.files();
  const placed = await placedFiles(reader, paths);
  const isTest = (path: string): boolean => isTestPath(path) && !placed.has(path);
  const isOfTests = ({ frame }: Spot): boolean => [...frame.stack()].some(({ file }) => isTest(file.path));
  const isWanted = (path: string): boolean => isWhole || !isTest(path);
  const frameworks = FRAMEWORKS.filter(({ isClient }) => isWhole || !isClient);
  const starts = new Set([...placed.keys(), ...(await filesUsing(reader, frameworks, isWanted))]);
  const knowledge: Knowledge = { files, rules, paths, followed: new Set() };
  const asked = new Set<NodeId>();

  for (let round = 1; ; round++) {
    for (const path of starts) files.want(path);
    await files.read(reader);
    const before = starts.size + knowledge.followed.size;
    const evaluator = new Evaluator(knowledge);
    const modules = [...starts].sort(compareText).flatMap((path) => {
      const file = files.get(path);
      return file ? evaluator.openFrame(file, file.sketch.body) : [];
    });
    const tooLarge = new Set<string>();
    const within = <Result>({ file }: Frame, work: () => Result[]): Result[] =>
      withinBudget(work) ?? (tooLarge.add(file.path) && []);
    for (const module of modules) within(module, () => run(evaluator, module, placed.get(module.file.path)) ?? []);
    const holders = modules.flatMap((module) => within(module, () => holdersIn(evaluator, module)));
    const { findings } = evaluator;
    const counts = currentSpots(evaluator, isOfTests);
    const all = withinBudget(() => routesOf(findings.routers, counts, isOfTests));
    const routes = all ?? [];
    const requests = isWhole && (routes.length > 0 || elsewhere) ? findings.requests : [];
    const { linked, wrappers } = linkRequests(requests, routes, knowledge.followed, isOfTests, elsewhere);
    for (const frame of wrappers) holders.push(...follow(knowledge, frame));

    const unasked = holders.filter(({ id }) => !asked.has(id) && asked.add(id));
    const users = await reader.links(
      unasked.map(({ id }) => id),
      ['uses'],
      'in',
    );
    for (const { node } of users) if (node.file && isWanted(node.file)) starts.add(node.file);
    const isDone = !(await files.read(reader)) && starts.size + knowledge.followed.size === before;
    if (!isDone && round < MAX_ROUNDS) continue;
    const isCut = !isDone || !all || evaluator.calls.isExhausted || routes.length > MAX_ROUTES;
    const gaps = [
      ...(isCut ? [CUT] : []),
      ...[...tooLarge].map(
        (file): Gap => ({
          code: 'unknown_route',
          file,
          message: `${file} has values that are too large to follow, so its routes and requests are unknown.`,
        }),
      ),
      ...(await unreadRoutes(reader, paths)),
      ...(files.lackTexts ? [NO_SOURCES] : []),
    ];
    return new Wiring(routes, linked, findings, counts, gaps);
  }
}

async function filesUsing(
  reader: GraphReader,
  frameworks: readonly Framework[],
  isWanted: (path: string) => boolean,
): Promise<string[]> {
  const globals = frameworks.flatMap(({ globals = [] }) => globals);
  const [mentions = [], named, unresolved] = await Promise.all([
    reader.mentions(frameworks.flatMap(({ packages = [] }) => packages.map(importMention))),
    reader.named(globals),
    reader.unresolvedNamed(globals),
  ]);
  const importers = frameworks.flatMap(({ packages = [], hint }) => {
    const names = new Set(packages.map(importMention));
    const own = mentions.filter(({ name, file }) => names.has(name) && isWanted(file));
    return own.map(async ({ file }) => (!hint || hint.test((await reader.text(file)) ?? '') ? [file] : []));
  });
  const isGlobal = ({ file }: GraphNode): boolean => file === null || /\.d\.[cm]?ts$/.test(file);
  const users = [
    ...unresolved,
    ...(await reader.links(
      named.filter(isGlobal).map(({ id }) => id),
      ['uses'],
      'in',
    )),
  ];
  const others = frameworks.map(({ starts }) => starts?.(reader) ?? []);
  const all = [
    ...(await Promise.all([...importers, ...others])).flat(),
    ...users.flatMap(({ node }) => node.file ?? []),
  ];
  return all.filter(isWanted);
}

function run(evaluator: Evaluator, module: Frame, places: readonly Place[] = []): undefined {
  const { body } = module;
  evaluator.calls.walk(module);
  for (const [name, [first]] of body.variables)
    if (first && rules.get(`variable ${name}`))
      evaluator.calls.apply(`variable ${name}`, UNKNOWN, Operands.of(evaluator.variable(name, module) ?? UNKNOWN), {
        frame: module,
        at: first.at,
      });
  for (const { framework, rule } of places)
    rule(
      new Call(evaluator, framework, { frame: module, at: -1 }, UNKNOWN, new Operands(exportsOf(evaluator, module))),
    );
}

/** The declarations of a file that hold or give a framework's object. Their users may go on with it. */
function holdersIn(evaluator: Evaluator, module: Frame): GraphNode[] {
  const { file, body } = module;
  const holds = (assignment: Assignment): boolean => {
    const value = evaluator.assigned(assignment, evaluator.openFrame(file, assignment.body));
    if (value.is === 'class' || value.is === 'object')
      return (
        evaluator.classes.libraryBase(evaluator.classes.lineOf(value.is === 'class' ? value : value.of, false)) !==
        undefined
      );
    return isOfFramework(value) || (value.is === 'library' && rules.knows(value.path));
  };
  const variables = [...body.variables.values()].flat().filter((each) => each.value.is !== 'import' && holds(each));
  const fields = [...file.sketch.fields.values()].flat().filter(holds);
  const found = [
    ...variables.flatMap(({ name, at }) => [
      file.declaredAt(at) ?? file.node,
      ...(name === 'default' ? [file.node] : []),
    ]),
    ...fields.flatMap(({ at }) => file.declaredAt(at) ?? file.targetsAt(at).filter((node) => node.file !== null)),
  ];
  const frames = [module];
  for (const frame of frames) {
    frames.push(...frame.inner.values());
    if (frame.body.results.some((result) => isOfFramework(evaluator.of(result, frame))))
      found.push(...follow(evaluator.knowledge, frame));
  }
  return found;
}

/** Has the calls of a function followed from now on, and gives the declarations by which others may know it. */
function follow({ followed }: Knowledge, { file, body }: Frame): GraphNode[] {
  followed.add(body);
  const at = body.owner?.at ?? 0;
  const isExported = file.sketch.body.variables.get('default')?.some(({ value }) => value === body.owner);
  return [file.ownerAt(at), ...(isExported ? [file.node] : [])].filter(({ kind }) => isExported || kind !== 'File');
}

async function unreadRoutes(reader: GraphReader, paths: readonly string[]): Promise<Gap[]> {
  const gaps: Gap[] = [];
  for (const { unread } of FRAMEWORKS)
    for (const { word, file: pattern, text } of unread && paths.some((path) => unread.sources.test(path))
      ? unread.ways
      : [])
      for (const file of (await reader.filesContaining(word))
        .filter((each) => pattern.test(each) && !isTestPath(each))
        .sort())
        if (text.test((await reader.text(file)) ?? ''))
          gaps.push({ code: 'unknown_route', file, message: `${file} makes routes in a way that is not read.` });
  return gaps;
}
