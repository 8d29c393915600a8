import { readFileSync } from 'node:fs';
import path from 'node:path';
import { slices } from '../../core/collections.ts';
import { attempt } from '../../core/errors.ts';
import type { Part } from '../../ingest/upload/parts.ts';
import { isInput } from '../../workspace/files/kinds.ts';
import { blobId } from '../../workspace/git/git.ts';
import { listCommits, logOf, MAX_COMMITS } from '../../workspace/git/log.ts';
import { lacksObjects } from '../../workspace/git/partial.ts';
import type { UploadBody } from './body.ts';

type CommitsPart = Extract<Part, { part: 'commits' }>;

const AT_ONCE = 50;
/** Past this many bytes, older commits go without diffs, and are linked to their files alone. No line that a service takes is longer. */
const BUDGET = 2 ** 26;

/** Adds the commits up to `tip` that the service lacks, with all that `CommitLinker` would otherwise ask git for. */
export async function addCommits(body: UploadBody, root: string, tip: string, known: readonly string[]): Promise<void> {
  const stored = new Set(known);
  const listed = await listCommits(root, [tip], MAX_COMMITS);
  const log = logOf(root);
  /** The blobs in which the linker will know where the declarations lie. */
  const followed = new Set<string>();
  const sent = new Set<string>();
  let spent = 0;
  // Each diff and blob has a line to itself, as those of a few commits can be more than a line may hold.
  const add = async (part: Partial<CommitsPart>): Promise<void> => {
    const json = JSON.stringify({ part: 'commits', commits: [], hunks: [], blobs: [], ...part });
    spent += Buffer.byteLength(json);
    if (part.commits || spent < BUDGET) await body.addJson(json);
  };
  for (const ids of slices(listed.slice(0, listed.findLastIndex((id) => !stored.has(id)) + 1), AT_ONCE)) {
    const commits = await log.commits(ids);
    const diffs = spent < BUDGET ? await log.hunks(ids).catch(unlessLacking) : [];
    await add({ commits, lacksDiffs: diffs ? undefined : true });
    if (!diffs) continue;
    const unsent = new Map(diffs);
    for (const { path: file, before, after, change } of commits.flatMap(({ files }) => files)) {
      if (spent >= BUDGET || !isInput(file)) continue;
      const pair = `${before}..${after}`;
      const hunks = unsent.get(pair);
      unsent.delete(pair);
      if (hunks) await add({ hunks: [[pair, hunks]] });
      if (change !== 'removed' && !followed.delete(after) && !sent.has(after)) {
        const present = attempt(() => blobId(readFileSync(path.join(root, file)), after));
        const text = present === after ? undefined : await log.blob(after).catch(unlessLacking);
        if (text !== undefined) {
          sent.add(after);
          await add({ blobs: [[after, text]] });
        }
      }
      followed.add(before);
    }
  }
}

/** A partial clone, as CI often makes, must still upload its graph. */
function unlessLacking(error: unknown): undefined {
  if (!lacksObjects(error)) throw error;
}
