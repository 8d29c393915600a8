import { LodeError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import { checkPaging, pageOf } from '../../../core/page.ts';
import type { Commit } from '../../../core/records/memory.ts';
import { hotspotsOf, isFocused } from '../../../knowledge/memory/hotspots.ts';
import { parseMoment } from '../../../query/moment.ts';
import { checkPath } from '../../../query/path-filter.ts';
import { metaOf } from '../../../query/view.ts';
import { readChangedByEach } from '../../../store/memory-records.ts';
import { isGitFailure } from '../../../workspace/git/git.ts';
import { MAX_COMMITS } from '../../../workspace/git/log.ts';
import { mailmapped } from '../../../workspace/git/mailmap.ts';
import { isHere } from '../../../workspace/scope/scope.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { awaitDeclarations, type RecordView, readRecords, withGaps } from '../records.ts';

export const hotspotResolvers = {
  Query: {
    async hotspots(_, args, { operation }, info) {
      checkPaging(args);
      const since = timeOf(args.since);
      const records = await readRecords(operation, await operation.scope(info), ['Commit']);
      const { recall, dataset } = records;
      const pending = recall.commits.length > 0 ? await awaitDeclarations(records) : [];
      const { view } = await operation.scope(info);
      await checkPath(args.path, view);
      const recent = recall.commits.filter(({ time }) => time >= since);
      const commits = await withMailmap(records, recent.filter(isFocused));
      const links = await readChangedByEach(
        operation.services.store,
        dataset,
        commits.map(({ id }) => id),
      );
      const page = pageOf(await hotspotsOf(view, commits, links, args), args);
      operation.countResults(page.items.length);
      const gaps = [...recall.gaps, ...pending, ...historyGaps(records, since)];
      return { ...page, commits: recent.length, meta: withGaps(await metaOf(view, 'links'), gaps) };
    },
  },
} satisfies Resolvers;

function timeOf(since: string | undefined): number {
  const moment = since?.trim() ? parseMoment(since, new Date(), 'start') : { time: -Infinity };
  if ('time' in moment) return moment.time;
  throw new LodeError('BAD_INPUT', `\`since\` takes an age such as 90d or a day such as 2024-05-01, not "${since}".`);
}

/** A commit is stored with the author that the mailmap gave then, and that may have been written later. */
async function withMailmap({ dataset }: RecordView, commits: Commit[]): Promise<Commit[]> {
  if (!isHere(dataset)) return commits;
  const contactOf = ({ author, email }: Commit): string => `${author} <${email}>`;
  const mapped = await mailmapped(dataset.root, commits.map(contactOf)).catch((error) =>
    isGitFailure(error) ? undefined : Promise.reject(error),
  );
  return commits.map((commit) => {
    const [, author = commit.author, email = commit.email] =
      /^(.*) <(.*)>$/.exec(mapped?.get(contactOf(commit)) ?? '') ?? [];
    return { ...commit, author, email };
  });
}

function historyGaps({ recall: { commits, isCut, point } }: RecordView, since: number): Gap[] {
  const oldest = commits.at(-1);
  if (!oldest && point.tips.length === 0)
    return [{ code: 'unread_commits', message: 'No commits are known. Index a git checkout that has some.' }];
  if (!isCut || (oldest && oldest.time < since)) return [];
  const message = commits.some(({ isBoundary }) => isBoundary)
    ? 'This clone is shallow, so older commits do not count. Run: git fetch --unshallow'
    : `Older commits do not count, as only the last ${MAX_COMMITS.toLocaleString('en-US')} were read. Choose a time that they cover with \`since\`.`;
  return [{ code: 'commits_cut', message }];
}
