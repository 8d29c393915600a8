import { groupBy } from '../../core/collections.ts';
import type { GraphNode, Site } from '../../core/graph/model.ts';
import { folderOf } from '../../core/paths.ts';
import { outliningOf, rulesOf } from '../../extract/languages/all.ts';
import { entryPointsOf, passesOn } from '../entry-points/entry-points.ts';
import { generatedFilter } from '../list-filter.ts';
import { idsOf } from '../possible/subject.ts';
import { isCallable, isMember, isType } from '../symbols.ts';
import { isTestPath } from '../test-files.ts';
import { BY_HAND, conventionsOf, FOREIGN } from './conventions.ts';
import { expose, isPrivate, type Survey } from './survey.ts';

const IMPORTS_WHOLE = /(?<!\{[\w$\s,:]*\}\s*=\s*await\s+)\bimport\s*\(\s*"?$/;

/** The files that only tests import, or nothing does. If one is in use, something outside the code loads it. */
export function headsOf({ graph }: Survey): GraphNode[] {
  const imported = new Set<string | null>();
  for (const user of graph.nodes.values())
    if (!isTestPath(user.file as string))
      for (const { target } of graph.usesOf(user)) if (target.file !== user.file) imported.add(target.file);
  return graph.files.filter(({ file }) => !imported.has(file) && conventionsOf(file).loadsFiles);
}

/** Marks the files that can be loaded, and the entry points. */
export async function markEntries(survey: Survey, heads: ReadonlySet<GraphNode>): Promise<void> {
  const { graph, view, sources } = survey;
  const [isGenerated, wiring] = await Promise.all([generatedFilter(view.reader), view.wirings.whole()]);
  const isLeftAlone = (file: string): boolean =>
    isGenerated(file) ||
    FOREIGN.test(file) ||
    outliningOf(file) !== undefined ||
    !sources.texts.has(file) ||
    conventionsOf(file).ambient?.test(file) === true;
  const leftAlone = new Set<string | null>(graph.files.map(({ fqn }) => fqn).filter(isLeftAlone));
  for (const node of graph.nodes.values()) if (leftAlone.has(node.file) || wiring.runs(node.id)) graph.mark(node);

  const opened = graph.files.filter((file) => {
    const { fqn: path } = file;
    const { loadsFiles, loaded, open, isUntyped } = conventionsOf(path);
    const own = graph.childrenOf(file);
    // In TypeScript, a file that exports nothing is a script.
    const isProgram =
      sources.get(path)?.runs(own) || (heads.has(file) && !own.some(({ exported }) => exported || isUntyped));
    if (!loadsFiles || isProgram || loaded?.test(path) || isTestPath(path) || BY_HAND.test(path)) graph.mark(file);
    // A session that is confined cannot see who else imports a file.
    if (view.confinedTo !== undefined) return true;
    if (!heads.has(file) || isTestPath(path)) return false;
    return open?.test(path) || (!isUntyped && (isProgram || BY_HAND.test(path)));
  });
  await openFiles(survey, [...opened, ...alikeInFolder(survey, heads), ...(await importedWhole(survey))]);

  const isOffered = (node: GraphNode): boolean => node.exported === true && graph.parentOf(node)?.kind === 'File';
  const asked = [...graph.nodes.values()].filter((node) => !graph.isLive(node) || isOffered(node));
  const ways = await entryPointsOf(view.reader, asked);
  const withKind = (wanted: string): GraphNode[] =>
    asked.filter((_, at) => ways[at]?.some(({ kind }) => kind === wanted));
  for (const [at, node] of asked.entries()) if (ways[at]?.length) graph.mark(node);
  const programs = [...withKind('main'), ...wiring.handlers().flatMap((id) => graph.nodes.get(id) ?? [])];
  const isProgram = programs.some(({ file }) => conventionsOf(file).offersAll && !isTestPath(file as string));
  const unlisted = isProgram ? [] : asked.filter((node) => isOffered(node) && conventionsOf(node.file).offersAll);
  offer(survey, [...withKind('export'), ...unlisted]);
}

/**
 * A library that loads a folder takes the same name from each file, and the project imports few of them. So these are the
 * heads that share a name with another in their folder, unless a third of the files that have it there are imported.
 */
function alikeInFolder({ graph, sources }: Survey, heads: ReadonlySet<GraphNode>): GraphNode[] {
  const offers = graph.files.flatMap((file) => {
    if (isTestPath(file.fqn) || !conventionsOf(file.fqn).loadsFiles) return [];
    const own = graph.childrenOf(file).filter(({ exported, kind }) => exported && kind !== 'Interface');
    const hasDefault =
      own.some(({ detail }) => detail === 'component') ||
      /\bexport\s+default\b/.test(sources.get(file.fqn)?.code ?? '');
    const names = new Set([...own.map(({ name }) => name), ...(hasDefault ? ['default'] : [])]);
    const folder = folderOf(file.fqn.replace(/\/index\.\w+$/, ''));
    return [...names].map((name) => ({ file, key: `${folder} ${name}` }));
  });
  return [...groupBy(offers, ({ key }) => key).values()].flatMap((alike) => {
    const unimported = alike.flatMap(({ file }) => (heads.has(file) ? file : []));
    return unimported.length > 1 && unimported.length > 2 * (alike.length - unimported.length) ? unimported : [];
  });
}

/** The files that an `import()` gives as a value, of which no edge says what is taken. */
async function importedWhole({ graph, view, sources }: Survey): Promise<GraphNode[]> {
  const importers = new Set<string | null>(
    [...sources.texts].flatMap(([file, text]) => (/\bimport\s*\(/.test(text) ? file : [])),
  );
  const users = [...graph.nodes.values()].filter(
    (node) => importers.has(node.file) && graph.usesOf(node).some(({ target }) => target.kind === 'File'),
  );
  return (await view.reader.links(idsOf(users), ['uses'], 'out')).flatMap(({ source, target, sites = [] }) => {
    const [own, used] = [sources.get(graph.nodes.get(source)?.file ?? null), graph.nodes.get(target)];
    const isWhole = ([line, column]: Site): boolean => {
      const offset = own?.lines.offset(line, column) ?? 0;
      return IMPORTS_WHOLE.test(own?.code.slice(Math.max(0, offset - 200), offset) ?? '');
    };
    return used?.kind === 'File' && sites.some(isWhole) ? used : [];
  });
}

/** Keeps all that some files export or pass on, for whatever loads them from outside the code. */
export async function openFiles(survey: Survey, files: readonly GraphNode[]): Promise<void> {
  const { graph, view, sources } = survey;
  const offered = new Set(files);
  for (let level = [...offered]; level.length > 0; ) {
    for (const node of level.flatMap((file) => graph.childrenOf(file))) if (node.exported) offered.add(node);
    const passed = (await view.reader.links(idsOf(level), ['uses'], 'out')).flatMap(
      ({ source, target, sites = [] }) => {
        const [own, used] = [sources.get(graph.nodes.get(source)?.file ?? null), graph.nodes.get(target)];
        if (!own || !used || offered.has(used)) return [];
        const { file, lines } = own;
        const isPassedOn = sites.some(([line, column]) => passesOn(file, lines.text, lines.offset(line, column), used));
        return isPassedOn && offered.add(used) ? used : [];
      },
    );
    level = passed.filter(({ kind }) => kind === 'File');
  }
  offer(survey, [...offered]);
}

/** Keeps what other projects can import, and the members of each class whose objects that can hand to them. */
function offer({ graph }: Survey, nodes: readonly GraphNode[]): void {
  for (const node of nodes) graph.mark(node);
  const reached = new Set(nodes.filter(({ kind }) => kind !== 'File'));
  for (const node of reached) {
    const { signature = '' } = node;
    if (isType(node)) expose(graph, node);
    if (!isCallable(node)) for (const member of graph.childrenOf(node)) if (!isPrivate(member)) reached.add(member);
    const saysAll = isCallable(node) && (rulesOf(node.file).isNominal || /\)\s*(:|->)\s*\S/.test(signature));
    for (const { target } of graph.usesOf(node)) {
      const used = isMember(target) && target.detail === 'constructor' ? (graph.parentOf(target) ?? target) : target;
      if (used.kind !== 'File' && (!saysAll || signature.includes(used.name))) reached.add(used);
    }
  }
}
