import { type Commit, FOREVER, recordsIn, type Versioned } from '../../core/records/memory.ts';
import { type DatasetKey, listDatasets, listSnapshots } from '../../store/catalog.ts';
import { commitSetOf, eraseRecord, reviseRecords } from '../../store/memory-records.ts';
import type { Store } from '../../store/store.ts';
import { isInRepository } from '../../workspace/git/git.ts';
import { listReachable } from '../../workspace/git/log.ts';
import { isHere } from '../../workspace/scope/scope.ts';
import { ancestry } from './recall.ts';

/**
 * Deletes the commits that nothing leads to any more, as one may have been amended to take a secret out. git decides for
 * a repository on this machine, and for any other the last commit that each snapshot was seen with. Returns how many went.
 */
export async function pruneCommits(store: Store, dataset: DatasetKey, records: readonly Versioned[]): Promise<number> {
  const set = commitSetOf(dataset);
  const held = recordsIn<Commit>(records, 'Commit', set.scope).filter(({ until }) => until === FOREVER);
  if (held.length === 0) return 0;
  const stored = new Map(held.map((commit) => [commit.id, commit]));
  const [live, named]: [string[], string[]] = [[], []];
  for (const each of await listDatasets(store, dataset.project)) {
    if (commitSetOf(each).scope !== set.scope) continue;
    const tips = (await listSnapshots(store, each)).map(({ commit, cleanCommits }) => [commit ?? '', ...cleanCommits]);
    for (const id of tips.flat()) named.push(id);
    const asksGit = isHere(each) && isInRepository(each.root);
    for (const id of asksGit ? await listReachable(each.root) : tips.map((own) => own.at(-1) as string))
      if (stored.has(id)) live.push(id);
  }
  const [kept, needed] = [ancestry(stored, live), ancestry(stored, named)];
  const gone = held.filter(({ id, isPruned }) => !kept.has(id) && !(isPruned && needed.has(id)));
  for (const commit of gone) {
    const { id, time } = commit;
    await eraseRecord(store, set, id);
    // A snapshot that was made on it must still find the commits before it.
    if (needed.has(id)) await reviseRecords(store, set, [id], () => [{ id, record: emptied(commit), since: time }]);
  }
  return gone.length;
}

function emptied({ id, time, parents }: Commit): Commit {
  const nothing = { author: '', email: '', message: '', files: [], changes: [] };
  return { kind: 'Commit', id, time, parents, ...nothing, isElsewhere: true, isBoundary: false, isPruned: true };
}
