import { existsSync } from 'node:fs';
import PQueue from 'p-queue';
import { messageOf } from '../core/errors.ts';
import { allowBuild, isBuildAllowed } from '../extract/indexers/permission.ts';
import { isLocal, listDatasets } from '../store/catalog.ts';
import { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';
import { type FolderMove, movedPath, pendingMoves, sourceKey } from '../workspace/scope/scope.ts';
import type { Ingester } from './ingester.ts';

/** Points datasets at the places that their folders have been moved to. */
export class Relocation {
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly store: Store,
    private readonly ingester: Pick<Ingester, 'watches' | 'release'>,
    private readonly signal: AbortSignal,
    private readonly log: (message: string, level?: 'info') => void,
  ) {}

  /** Makes the moves that clients have noticed. It costs one `stat` if there is none. One that fails is tried again. */
  async catchUp(): Promise<void> {
    if (pendingMoves().length === 0) return;
    await this.turns
      .add(async () => {
        for (const move of pendingMoves()) {
          await this.follow(move);
          move.done();
        }
      })
      .catch((error) => this.log(`A moved folder could not be followed: ${messageOf(error)}`));
  }

  private async follow(move: FolderMove): Promise<void> {
    const { watches } = this.ingester;
    const moved = (file: string): string => movedPath(file, move);
    // A client in a container sees a folder under a name that means nothing here.
    if (!existsSync(move.to) && pendingMoves().every(({ from }) => from !== move.to)) return;
    const datasets = (await listDatasets(this.store)).filter(
      (each) => move.projects.includes(each.project) && isLocal(each),
    );
    for (const dataset of datasets) {
      const root = moved(dataset.root);
      if (root !== dataset.root) watches.stop(dataset);
      await Lease.hold(this.store, dataset, this.signal, (lease) => {
        // A worktree that stays where it is may still read the packages of a main checkout that has moved.
        const inputs = [...(dataset.head ? lease.datasetState.inputs : [])].map(([file, hash]) => [moved(file), hash]);
        const [file, calls] = [dataset.file, dataset.calls].map((each) => each && moved(each));
        const properties = { root, sourceKey: sourceKey(root), file, calls, inputs: JSON.stringify(inputs) };
        return lease.write(null, (run) => run('ingest/write/relocate', { properties }));
      });
      if (root === dataset.root) continue;
      if (isBuildAllowed(dataset.root)) allowBuild(root, true);
      if (dataset.watchedBy === watches.home) watches.start(dataset, root);
      this.log(`${dataset.project}/${dataset.name} has followed its folder to ${root}`, 'info');
    }
    await this.ingester.release(datasets.map(({ root }) => root));
  }
}
