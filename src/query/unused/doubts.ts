import { groupBy, slices } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { defaultExportName } from '../../core/graph/ids.ts';
import { type GraphNode, isImport } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { counted } from '../../core/wording.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { isScript } from '../../workspace/files/kinds.ts';
import { Loaders } from '../loaders.ts';
import { Memo } from '../memo.ts';
import { doubtsAbout } from '../possible/possible.ts';
import { idsOf, sitesOf } from '../possible/subject.ts';
import { isDecorated } from '../possible/unnamed.ts';
import { isMember, isType } from '../symbols.ts';
import { openFiles } from './entries.ts';
import { escapingAmong } from './escapes.ts';
import { canNameCode, namedFiles, spelledAmong } from './spellings.ts';
import { expose, type Survey } from './survey.ts';

/** Some rules of doubt hold each of their subjects against each place. */
const BATCH = 500;

/** Marks all that may be used, of what is still dead. Gives the uses of what was dead before, and the gaps that it met. */
export async function markDoubted(survey: Survey, heads: readonly GraphNode[]): Promise<{ uses: Link[]; gaps: Gap[] }> {
  const { graph, view } = survey;
  const open = <Node extends GraphNode>(nodes: readonly Node[]): Node[] =>
    nodes.filter((node) => graph.isOpenToDoubt(node));
  const dead = [...graph.nodes.values()].filter((node) => !graph.isLive(node));
  const uses = await view.reader.links(idsOf(dead), ['uses'], 'in');
  for (const { source, target, node: user, sites = [] } of uses) {
    const node = graph.nodes.get(target) as GraphNode;
    if (sites.some(([, , role]) => !isImport(role))) graph.need(source, target);
    // A framework takes what a file passes on as it takes what the file declares.
    else if (node.kind !== 'File' && rulesOf(user.file).indirection.isFoundByPlace?.({ ...node, file: user.file }))
      graph.mark(node);
  }

  await markHandedOver(survey);
  await openFiles(survey, await namedFiles(survey, heads));
  const usesOf = groupBy(uses, ({ target }) => target);
  const usesOfAll = (nodes: readonly GraphNode[]): Link[] => nodes.flatMap(({ id }) => usesOf.get(id) ?? []);
  const unnamed = open(graph.declarations);
  for (const node of await spelledAmong(survey, unnamed, usesOfAll(unnamed))) keepWhole(survey, node);

  const gaps: Gap[] = [];
  const memo = new Memo(view.reader);
  const [unimported, withheld] = [new Set(heads.map(({ file }) => file)), new Map<string | null, string>()];
  // A member's doubts are left out if its type is asked about with it.
  for (const isOfBatch of [(node: GraphNode) => !isMember(node), isMember])
    for (const some of slices(open([...graph.nodes.values()]).filter(isOfBatch), BATCH)) {
      const batch = open(some);
      // Weak signs count only for what has no users, and dead users are none.
      const imports = usesOfAll(batch).map((use) => ({ ...use, sites: sitesOf(use, 'import', 'import_type') }));
      const doubts = await doubtsAbout(view, batch, imports, { memo });
      // A file that the code imports by name is hardly also what some path that is made at run time leads to.
      const possible = doubts.possible.filter(
        ({ file, target, isOpen }) => canNameCode(file) && (!isOpen || unimported.has(target.file)),
      );
      for (const { file, line, target, isOpen } of possible) if (isOpen) withheld.set(target.file, `${file}:${line}`);
      const unknown = new Set(doubts.unresolved.map(({ name }) => name));
      const doubted = new Set([
        ...possible.map(({ target }) => graph.nodes.get(target.id) as GraphNode),
        ...batch.filter(
          ({ name, exported, file }) =>
            unknown.has(name) || (exported && unknown.has(defaultExportName(file as string))),
        ),
      ]);
      for (const node of doubted) keepWhole(survey, node);
      for (const { target, reason } of possible) if (reason === 'decorator') graph.mark(target);
      await openFiles(
        survey,
        [...doubted].filter(({ kind }) => kind === 'File'),
      );
      gaps.push(...doubts.gaps);
    }
  await openFiles(survey, await namedFiles(survey, open(graph.files)));
  await openFiles(survey, await namedFiles(survey, hollowFiles(survey)));
  markLoaders(survey, uses);
  const hollow = hollowFiles(survey);
  for (const file of hollow) graph.drop(file);
  return {
    uses: [...uses, ...(await view.reader.links(idsOf(hollow), ['uses'], 'in'))],
    gaps: [...new Map(gaps.map((gap) => [gap.message, gap])).values(), ...withheldGaps([...withheld.values()])],
  };
}

/** `imports` has, for each file that is kept only for it, the place of an import that could load anything. */
function withheldGaps(imports: readonly string[]): Gap[] {
  const message = `${counted(imports.length, 'file')} that no code imports may be loaded by the computed import at ${imports[0]}, so nothing that they export is listed.`;
  return imports.length > 0 ? [{ code: 'withheld', message }] : [];
}

/** The files that would be empty without their dead code. An empty one is no module, so it must go whole. */
function hollowFiles({ graph, sources }: Survey): GraphNode[] {
  return graph.files.filter((file) => {
    if (!isScript(file.fqn) || !graph.isHollow(file)) return false;
    const [source, own] = [sources.get(file.fqn), graph.childrenOf(file)];
    return source !== undefined && !source.runs(own) && !source.passesOn(own);
  });
}

/** Whatever finds a class by its name goes on to use it unseen. */
function keepWhole({ graph }: Survey, node: GraphNode): void {
  graph.keep(node);
  if (isType(node)) expose(graph, node);
}

/** Keeps the members of the classes that unknown code gets: through a decorator, as a value, by a name in a text, or as an object. */
async function markHandedOver(survey: Survey): Promise<void> {
  const { graph, view } = survey;
  const types = graph.declarations.filter(isType);
  const parents = await view.reader.links(idsOf(types), ['extends'], 'out');
  const parentsOf = groupBy(parents, ({ source }) => source);
  const holders = types.filter(
    (type) => parentsOf.has(type.id) || graph.childrenOf(type).some((each) => graph.isOpenToDoubt(each)),
  );
  const loaders = new Loaders(view.reader);
  const [uses, decorated] = await Promise.all([
    view.reader.links(idsOf(holders), ['uses'], 'in'),
    Promise.all(holders.map((type) => isDecorated(loaders, type))),
  ]);
  const passed = uses.filter(
    (use) => !parentsOf.get(use.source)?.some(({ target }) => target === use.target) && sitesOf(use, 'read').length > 0,
  );
  const handed = new Set([
    ...idsOf(holders.filter((_, at) => decorated[at])),
    ...passed.map(({ target }) => target),
    ...idsOf(await spelledAmong(survey, holders, uses, { isTextOnly: true })),
    ...idsOf(await escapingAmong(survey, holders, uses)),
  ]);
  for (const id of handed) {
    const type = graph.nodes.get(id);
    if (type) expose(graph, type);
    for (const { target } of parentsOf.get(id) ?? []) handed.add(target);
  }
}

/** Deleting the last name that is imported from a file would stop that from being loaded, with all that it does then. */
function markLoaders({ graph, sources }: Survey, uses: readonly Link[]): void {
  const imported = new Set<string | null>();
  for (const user of graph.nodes.values())
    for (const { target } of graph.isLive(user) ? graph.usesOf(user) : [])
      if (target.kind !== 'File' && target.file !== user.file && graph.isLive(target)) imported.add(target.file);
  for (const { target, node: user } of uses.filter((use) => sitesOf(use, 'import', 'import_type').length > 0)) {
    const node = graph.nodes.get(target) as GraphNode;
    const file = graph.fileOf(node) as GraphNode;
    if (
      node === file ||
      node.kind === 'Interface' ||
      user.file === node.file ||
      imported.has(node.file) ||
      !graph.isLive(user)
    )
      continue;
    const own = graph.childrenOf(file);
    if (own.some((each) => graph.isLive(each)) || sources.get(node.file)?.runs(own)) graph.mark(node);
  }
}
