import { compareText } from '../core/collections.ts';
import type { Change, DependencyChange, Diff, FileChange, QueryDiffArgs } from '../core/generated/answers.ts';
import { fileIdentity, ownerId } from '../core/graph/ids.ts';
import type { NodeId } from '../core/graph/model.ts';
import { type GraphNode, strongestRole } from '../core/graph/model.ts';
import type { GraphReader, Link, RevisionReader, UnresolvedUse } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { editsOf } from './impact/edited.ts';
import { listFilter } from './list-filter.ts';
import { parseKind } from './lookup.ts';
import { changeOf, pairUp } from './pairing.ts';
import { checkPath } from './path-filter.ts';
import { byPlace, sitesIn } from './symbols.ts';
import { metaOf, type View } from './view.ts';

export type { FileChange };

/** The Files and declarations of one snapshot that the other lacks or has another revision of, and what they use. */
interface Side {
  nodes: Map<NodeId, GraphNode>;
  uses: Link[];
  unresolved: UnresolvedUse[];
}

/** Gives the id that a node has after the moves. */
type Renaming = (id: NodeId) => string;

/** All that differs between two graphs. */
export interface Comparison {
  declarations: Change[];
  dependencies: DependencyChange[];
  /** The Files whose revisions differ, as they were and as they are. */
  files: { before?: GraphNode; after?: GraphNode }[];
  /** The new path of each file that was moved. */
  movedFiles: Map<string, string>;
  /** The references that have lost their target, or are new and have none. */
  unresolved: UnresolvedUse[];
  /** Whether any use of another of the project's files is new, or has another role. Without one, no cycle can be new. */
  isRewired: boolean;
}

/** What differs between two snapshots, which may be of different datasets. */
export async function diff(
  from: View<RevisionReader>,
  to: View<RevisionReader>,
  query: QueryDiffArgs,
): Promise<Omit<Diff, 'from' | 'to'>> {
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const [all] = await Promise.all([compare(from.reader, to.reader), checkPath(query.path, from, to)]);
  const isListed = await listFilter({ ...to, packages: { ...from.packages, ...to.packages } }, query);
  const fits = (node: Change['previous']): boolean => !!node && (!kind || node.kind === kind) && isListed(node);
  const declarations = all.declarations.filter(({ symbol, previous }) => fits(symbol) || fits(previous));
  const dependencies = all.dependencies.filter(
    (use) => (!kind || use.from.kind === kind) && (isListed(use.from) || (!query.excludeTests && isListed(use.to))),
  );
  const files = (await fileChanges(from.reader, to.reader, all)).filter(isListed);
  // A new reference without a target can hide a change.
  const unresolved = all.unresolved.filter(({ node }) => fits(node));
  return {
    ...pageOf(declarations, query),
    dependencies: pageOf(dependencies, query),
    files: pageOf(files, query),
    meta: await metaOf(withGapsOf(from, to), 'declarations', { unresolved }),
  };
}

export async function compare(from: RevisionReader, to: RevisionReader): Promise<Comparison> {
  const [old, current] = await Promise.all([from.revisions(), to.revisions()]);
  const [before, after] = await Promise.all([sideOf(from, old, current), sideOf(to, current, old)]);
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  const successors = pairUp(removed.filter(isDeclaration), added.filter(isDeclaration));
  const renamed = renamedFiles(removed, added, successors);
  const later = renaming(new Map([...successors, ...renamed]));
  const files = [...before.nodes.values(), ...added].filter((node) => !isDeclaration(node));
  return {
    declarations: declarationChanges(before, after, successors),
    dependencies: dependencyChanges(before, after, later),
    files: files.map(({ id }) => ({ before: before.nodes.get(id), after: after.nodes.get(id) })),
    movedFiles: new Map([...renamed].map(([id, { fqn }]) => [(before.nodes.get(id) as GraphNode).fqn, fqn])),
    unresolved: newlyUnresolved(before, after, later),
    isRewired: isRewired(before, after),
  };
}

/** What either snapshot lacks can pass for a change. */
export function withGapsOf(from: View, to: View): View {
  return { ...to, gaps: [...new Map([...to.gaps, ...from.gaps].map((gap) => [gap.message, gap])).values()] };
}

async function sideOf(reader: RevisionReader, own: Map<NodeId, string>, other: Map<NodeId, string>): Promise<Side> {
  const ids = [...own.keys()].filter((id) => own.get(id) !== other.get(id));
  const [uses, unresolved] = await Promise.all([reader.links(ids, ['uses'], 'out'), reader.unresolvedFrom(ids)]);
  // Reading the uses has described their sources too.
  return { nodes: new Map((await reader.nodes(ids)).map((node) => [node.id, node])), uses, unresolved };
}

function declarationChanges(before: Side, after: Side, successors: Map<NodeId, GraphNode>): Change[] {
  const paired = new Set(successors.values());
  const ofOld = [...before.nodes.values()].map((node) =>
    changeOf(node, after.nodes.get(node.id) ?? successors.get(node.id)),
  );
  const ofNew = onlyIn(after, before).map((node) => (paired.has(node) ? undefined : changeOf(undefined, node)));
  return [...ofOld, ...ofNew]
    .filter((change): change is Change => change !== undefined && isDeclaration(change.symbol))
    .sort((a, b) => byPlace(a.symbol, b.symbol));
}

/** A file has changed if its code outside any declaration has, as in a callback at its top level. */
async function fileChanges(from: GraphReader, to: GraphReader, comparison: Comparison): Promise<FileChange[]> {
  const edits = await editsOf(from, to, { ...comparison, declarations: [] });
  const rewritten = edits.filter(({ change, isOfImports }) => change === 'changed' && !isOfImports);
  return comparison.files
    .flatMap(({ before, after }): FileChange[] =>
      before && after ? [] : [{ change: after ? 'added' : 'removed', file: ((after ?? before) as GraphNode).fqn }],
    )
    .concat(rewritten.map(({ symbol }) => ({ change: 'changed', file: symbol.fqn })))
    .sort((a, b) => compareText(a.file, b.file));
}

function dependencyChanges(before: Side, after: Side, later: Renaming): DependencyChange[] {
  const keyOf = ({ source, target }: Link): string => `${later(source)} ${later(target)}`;
  const missing = (change: DependencyChange['change'], side: Side, other: Side): DependencyChange[] => {
    const kept = new Set(other.uses.map(keyOf));
    return side.uses
      .filter((link) => !kept.has(keyOf(link)))
      .map(({ source, node, sites }) => {
        const from = side.nodes.get(source) as GraphNode;
        return { change, from, to: node, sites: sitesIn(from.file, sites) };
      });
  };
  return [...missing('removed', before, after), ...missing('added', after, before)].sort(
    (a, b) => byPlace(a.from, b.from) || byPlace(a.to, b.to),
  );
}

function newlyUnresolved(before: Side, after: Side, later: Renaming): UnresolvedUse[] {
  const keyOf = ({ node, name }: UnresolvedUse): string => `${later(node.id)} ${name}`;
  const known = new Set(before.unresolved.map(keyOf));
  return after.unresolved.filter((use) => !known.has(keyOf(use)));
}

function isRewired(before: Side, after: Side): boolean {
  const across = ({ nodes, uses }: Side): string[] =>
    uses
      .filter(({ source, node }) => node.file !== null && node.file !== nodes.get(source)?.file)
      .map(({ source, target, sites = [] }) => `${source} ${target} ${strongestRole(sites)}`);
  const known = new Set(across(before));
  return across(after).some((use) => !known.has(use));
}

function renaming(successors: Map<NodeId, GraphNode>): Renaming {
  // An Argument's id starts with its owner's.
  return (id) => id.replace(ownerId(id), (owner) => successors.get(owner as NodeId)?.id ?? owner);
}

/** A removed file lives on in an added one that has its text, or else its first declaration to move to any. */
function renamedFiles(
  removed: GraphNode[],
  added: GraphNode[],
  successors: Map<NodeId, GraphNode>,
): Map<NodeId, GraphNode> {
  const addedFiles = added.filter((node) => !isDeclaration(node));
  const byPath = new Map(addedFiles.map((file) => [file.file, file]));
  const byHash = new Map(addedFiles.map((file) => [file.hash, file]));
  const removedIds = new Set(removed.map(({ id }) => id));
  const renamed = new Map<NodeId, GraphNode>();
  for (const node of removed) {
    const { id } = fileIdentity(node.file as string);
    const successor = isDeclaration(node)
      ? byPath.get(successors.get(node.id)?.file ?? null)
      : node.hash && byHash.get(node.hash);
    if (successor && removedIds.has(id) && !renamed.has(id)) renamed.set(id, successor);
  }
  return renamed;
}

function onlyIn(side: Side, other: Side): GraphNode[] {
  return [...side.nodes.values()].filter(({ id }) => !other.nodes.has(id)).sort(byPlace);
}

function isDeclaration({ kind }: GraphNode): boolean {
  return kind !== 'File';
}
