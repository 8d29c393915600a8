import PQueue from 'p-queue';
import { messageOf } from '../core/errors.ts';
import { isInside } from '../core/paths.ts';
import { within } from '../core/timing.ts';
import { allowBuild, isBuildAllowed } from '../extract/indexers/permission.ts';
import { type Dataset, isLocal, listDatasets } from '../store/catalog.ts';
import { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';
import { type FolderMove, movedFolders, movedPath, registryStamp, sourceKey } from '../workspace/scope/scope.ts';
import type { Ingester } from './ingester.ts';

/** A move waits for a running index of its project, and other requests must not. */
const PATIENCE_MS = 5000;

/** Points datasets at the places that the registry says their folders have moved to. */
export class Relocation {
  private readonly turns = new PQueue({ concurrency: 1 });
  private stamp: string | undefined;
  private current: Promise<unknown> | undefined;

  constructor(
    private readonly store: Store,
    private readonly ingester: Pick<Ingester, 'watches' | 'release'>,
    private readonly signal: AbortSignal,
    private readonly log: (message: string, level?: 'info') => void,
  ) {}

  /** Follows the moves that commands have noticed. It costs one `stat` if there is none. One that fails is tried again. */
  async catchUp(): Promise<void> {
    const stamp = registryStamp();
    if (stamp !== this.stamp) {
      this.stamp = stamp;
      const following = this.follow().catch((error) => {
        this.stamp = undefined;
        this.log(`A moved folder could not be followed: ${messageOf(error)}`);
      });
      this.current = within(PATIENCE_MS, following);
    }
    await this.current;
  }

  /** For all projects, or for one whose datasets may name any earlier place, as after a restore. */
  async follow(only?: string): Promise<void> {
    const moved = movedFolders().filter(({ project, hasMoved }) => (only === undefined ? hasMoved : project === only));
    if (moved.length === 0) return;
    await this.turns.add(async () => {
      for (const { project, dataset, root } of moved) {
        const datasets = (await listDatasets(this.store, project)).filter(isLocal);
        const anchor = datasets.find(({ name }) => name === dataset);
        if (!anchor || anchor.root === root) continue;
        // It comes last, as it shows whether anything is left to do.
        for (const each of [...datasets.filter((other) => other !== anchor), anchor])
          await this.relocate(each, { from: anchor.root, to: root });
        await this.ingester.release(datasets.map((each) => each.root));
      }
    });
  }

  private async relocate(dataset: Dataset, move: FolderMove): Promise<void> {
    const { watches } = this.ingester;
    // The new place may lie within the old one, and a kill may have left some datasets there already.
    if (isInside(move.to, move.from) && isInside(dataset.root, move.to)) return;
    const moved = (file: string): string => movedPath(file, move);
    const root = moved(dataset.root);
    if (root !== dataset.root) watches.stop(dataset);
    await Lease.hold(this.store, dataset, this.signal, (lease) => {
      // A worktree that stays where it is may still read the packages of a main checkout that has moved.
      const inputs = [...(dataset.head ? lease.datasetState.inputs : [])].map(([file, hash]) => [moved(file), hash]);
      const [file, calls] = [dataset.file, dataset.calls].map((each) => each && moved(each));
      const properties = { root, sourceKey: sourceKey(root), file, calls, inputs: JSON.stringify(inputs) };
      return lease.write(null, (run) => run('ingest/write/relocate', { properties }));
    });
    if (root === dataset.root) return;
    if (isBuildAllowed(dataset.root)) allowBuild(root, true);
    if (dataset.watchedBy === watches.home) watches.start(dataset, root);
    this.log(`${dataset.project}/${dataset.name} has followed its folder to ${root}`, 'info');
  }
}
