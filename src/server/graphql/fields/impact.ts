import type { GraphQLResolveInfo } from 'graphql';
import { LodeError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import type { RevisionReader } from '../../../core/graph/reader.ts';
import { liesIn } from '../../../core/paths.ts';
import { confine } from '../../../query/confined.ts';
import { checkImpactQuery, type ImpactQuery, impactOfDiff } from '../../../query/impact/impact.ts';
import { parseMoment } from '../../../query/moment.ts';
import { checkPath } from '../../../query/path-filter.ts';
import type { View } from '../../../query/view.ts';
import { isInput, isProse } from '../../../workspace/files/kinds.ts';
import { commitNamed, filesChanged, mergeBase } from '../../../workspace/git/compare.ts';
import { isHere } from '../../../workspace/scope/scope.ts';
import type { Operation, StoredScope } from '../operation.ts';
import { graphFields, type Resolver } from './graph.ts';
import { readerOf, readFrom } from './loaders.ts';

/** Gives a graph once nothing slow is left to do, as a reader's time limit runs from when it is made. */
type End = () => Promise<View<RevisionReader>>;

interface Ends {
  since: string;
  from: End;
  to: End;
  /** The files that differ, where git can tell. */
  files: string[];
}

/** `impact` with the service behind it, which can also compare two graphs. */
export const impactFields: Record<string, Resolver<unknown, Operation>> = {
  async impact(source, args: ImpactQuery, context, info) {
    if (typeof args.diff !== 'string') return graphFields.impact?.(source, args, context, info);
    checkImpactQuery(args);
    const { lode } = context;
    const ends = await endsOf(lode, info, args.diff.trim() || 'HEAD');
    const [from, to] = [await ends.from(), await ends.to()];
    await checkPath(args.path, from, to);
    const indexed = new Set((await Promise.all([from.reader.files(), to.reader.files()])).flat());
    const gaps = ends.files
      .filter((file) => liesIn(file, to.confinedTo ?? '') && !indexed.has(file) && !isProse(file))
      .map(unindexedChange);
    const answer = await impactOfDiff(from, { ...to, gaps: [...gaps, ...to.gaps] }, args);
    const steps = answer.items.flatMap(({ path }) => path);
    const nodes = [...answer.targets.map(({ symbol }) => symbol), ...steps.flatMap(({ from, to }) => [from, to])];
    const present = new Set(await to.reader.nodes(nodes.map(({ id }) => id)));
    for (const node of nodes) readFrom((present.has(node) ? to : from).reader, node);
    for (const { from: user, sites } of steps) for (const site of sites) readFrom(readerOf(user) ?? to.reader, site);
    lode.spend(answer.targets.length + steps.length);
    return { ...answer, since: ends.since };
  },
};

async function endsOf(lode: Operation, info: GraphQLResolveInfo, diff: string): Promise<Ends> {
  const scope = await lode.scopeAt(info, lode.choice(info).at);
  const stored =
    (at?: string): End =>
    async () => {
      const end = await (at === undefined ? lode.scope(info) : lode.scopeAt(info, at));
      // A comparison can take long enough for even the newest snapshot to be replaced and pruned.
      if (!end.isPast) lode.confirmAfter(() => lode.services.heads.confirm(end));
      return end.view;
    };
  const { root } = scope.dataset;
  const [, start = diff, dots, end] = /^(.*?)(\.\.\.?)(.*)$/s.exec(diff) ?? [];
  const isRef = dots !== undefined || ('ref' in parseMoment(diff) && diff !== 'base');
  if (!isRef || !isHere(scope.dataset)) {
    const { snapshot } = await lode.scopeAt(info, diff);
    return { since: `snapshot ${snapshot.number}`, from: stored(diff), to: stored(), files: [] };
  }

  const last = dots ? await commitNamed(root, end || 'HEAD') : undefined;
  const first = await commitNamed(root, start || 'HEAD');
  const base =
    dots === '..' ? first : await mergeBase(root, first, last ?? ((scope.isPast && scope.snapshot.commit) || 'HEAD'));
  const files = scope.isPast && !last ? undefined : await filesChanged(root, base, last);
  const ofCommit = async (commit: string): Promise<End> =>
    (await hasSnapshot(lode, info, commit)) ? stored(commit) : extracted(lode, scope, commit);
  const to = last ? await ofCommit(last) : stored();
  const isSameCode = !scope.dataset.file && files?.every((file) => !isInput(file));
  return { since: `commit ${base.slice(0, 12)}`, from: isSameCode ? to : await ofCommit(base), to, files: files ?? [] };
}

async function hasSnapshot(lode: Operation, info: GraphQLResolveInfo, commit: string): Promise<boolean> {
  try {
    const { gaps } = await lode.scopeAt(info, commit);
    return !gaps.some(({ code }) => code === 'uncommitted' || code === 'invalidated');
  } catch (error) {
    if (error instanceof LodeError && error.code === 'NOT_FOUND') return false;
    throw error;
  }
}

async function extracted(lode: Operation, { dataset, view }: StoredScope, commit: string): Promise<End> {
  if (dataset.file !== null)
    throw new LodeError(
      'NOT_FOUND',
      `Commit ${commit.slice(0, 12)} has no snapshot, and ${dataset.name} is read from an index file. Index that commit too, or compare with a snapshot's number.`,
    );
  const graph = await lode.untimed(lode.services.pastGraphs.of(dataset, commit));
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
