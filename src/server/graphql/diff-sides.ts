import type { GraphQLResolveInfo } from 'graphql';
import { LodeError } from '../../core/errors.ts';
import { type Gap, isProvisional } from '../../core/graph/gaps.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import { liesIn } from '../../core/paths.ts';
import { confine } from '../../query/confined.ts';
import { parseMoment } from '../../query/moment.ts';
import { checkPath } from '../../query/path-filter.ts';
import type { View } from '../../query/view.ts';
import { isInput, isProse } from '../../workspace/files/kinds.ts';
import { commitNamed, filesChanged, mergeBase } from '../../workspace/git/compare.ts';
import { commitOf } from '../../workspace/git/git.ts';
import { isHere } from '../../workspace/scope/scope.ts';
import type { Operation, StoredScope } from './operation.ts';

/** Gives a graph once nothing slow is left to do, as a reader's time limit runs from when it is made. */
type OpenGraph = () => Promise<View<RevisionReader>>;

interface DiffSides {
  since: string;
  from: OpenGraph;
  to: OpenGraph;
  /** The files that differ, where git can tell. */
  files: string[];
}

/** The two graphs that a diff stands for. The second has a gap for each changed file that is not indexed. */
export async function graphsOf(
  operation: Operation,
  info: GraphQLResolveInfo,
  { diff, path }: { diff: string; path?: string },
): Promise<{ since: string; from: View<RevisionReader>; to: View<RevisionReader>; files: string[] }> {
  const sides = await sidesOf(operation, info, diff.trim() || 'HEAD');
  const [from, to] = [await sides.from(), await sides.to()];
  await checkPath(path, from, to);
  const indexed = new Set((await Promise.all([from.reader.files(), to.reader.files()])).flat());
  const gaps = sides.files
    .filter((file) => liesIn(file, to.confinedTo ?? '') && !indexed.has(file) && !isProse(file))
    .map(unindexedChange);
  return { ...sides, from, to: { ...to, gaps: [...gaps, ...to.gaps] } };
}

async function sidesOf(operation: Operation, info: GraphQLResolveInfo, diff: string): Promise<DiffSides> {
  const scope = await operation.scopeAt(info, operation.choice(info).at);
  const stored =
    (at?: string): OpenGraph =>
    async () => {
      const end = await (at === undefined ? operation.scope(info) : operation.scopeAt(info, at));
      operation.confirmKept(end);
      return end.view;
    };
  const { root } = scope.dataset;
  const [, start = diff, dots, end] = /^(.*?)(\.\.\.?)(.*)$/s.exec(diff) ?? [];
  const isRef =
    dots !== undefined || ('ref' in parseMoment(diff) && (diff !== 'base' || (await isBranch(scope, diff))));
  if (!isRef || !isHere(scope.dataset)) {
    const { snapshot } = await operation.scopeAt(info, diff);
    return { since: `snapshot ${snapshot.number}`, from: stored(diff), to: stored(), files: [] };
  }

  const last = dots ? await commitNamed(root, end || 'HEAD') : undefined;
  const first = await commitNamed(root, start || 'HEAD');
  const base =
    dots === '..' ? first : await mergeBase(root, first, last ?? ((scope.isPast && scope.snapshot.commit) || 'HEAD'));
  const files = scope.isPast && !last ? undefined : await filesChanged(root, base, last);
  const ofCommit = async (commit: string): Promise<OpenGraph> =>
    (await hasSnapshot(operation, info, commit, scope)) ? stored(commit) : extracted(operation, scope, commit);
  const to = last ? await ofCommit(last) : stored();
  const isSameCode = !scope.dataset.file && files?.every((file) => !isInput(file));
  return { since: `commit ${base.slice(0, 12)}`, from: isSameCode ? to : await ofCommit(base), to, files: files ?? [] };
}

/** `base` is our word for the snapshot that a worktree started from, unless git knows it. */
async function isBranch({ dataset }: StoredScope, name: string): Promise<boolean> {
  return isHere(dataset) && (await commitOf(dataset.root, name)) !== undefined;
}

/** One that was made before the packages were installed differs from `newest` in much that no commit changed. */
async function hasSnapshot(
  operation: Operation,
  info: GraphQLResolveInfo,
  commit: string,
  newest: StoredScope,
): Promise<boolean> {
  const lackedBy = ({ gaps }: View): string =>
    `${gaps.flatMap(({ code, message }) => (code === 'missing_dependency' ? message.replace(/\d+/g, '') : [])).sort()}`;
  try {
    const { gaps, view } = await operation.scopeAt(info, commit);
    if (gaps.some(({ code }) => code === 'uncommitted' || code === 'invalidated') || isProvisional(view.gaps))
      return false;
    return newest.dataset.file !== null || ['', lackedBy(newest.view)].includes(lackedBy(view));
  } catch (error) {
    if (error instanceof LodeError && error.code === 'NOT_FOUND') return false;
    throw error;
  }
}

async function extracted(operation: Operation, { dataset, view }: StoredScope, commit: string): Promise<OpenGraph> {
  if (dataset.file !== null)
    throw new LodeError(
      'NOT_FOUND',
      `Commit ${commit.slice(0, 12)} has no snapshot, and ${dataset.name} is read from an index file. Index that commit too, or compare with a snapshot's number.`,
    );
  const graph = await operation.withoutTimeLimit(operation.services.pastGraphs.of(dataset, commit));
  const past: View<RevisionReader> = { ...view, ...graph, check: Promise.resolve({ freshness: 'STALE', gaps: [] }) };
  return async () => (view.confinedTo === undefined ? past : confine(past, view.confinedTo));
}

function unindexedChange(file: string): Gap {
  return {
    code: 'unindexed_change',
    file,
    message: `${file} has changed too, and the graph cannot tell what that affects.`,
  };
}
