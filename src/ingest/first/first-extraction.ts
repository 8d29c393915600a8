import { EventEmitter, once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LodeError } from '../../core/errors.ts';
import type { GraphParts } from '../../core/graph/parts.ts';
import { hasFewCores } from '../../core/host/cores.ts';
import type { Extracted, ExtractedFile } from '../../extract/thread.ts';
import { type Grant, type Wish, Wishes } from '../../extract/wishes.ts';
import type { GraphFiles } from '../../store/files/graph-files.ts';
import { SavedParts } from '../../store/files/saved-parts.ts';
import type { SourceMonitor, SourceState } from '../../workspace/files/changes.ts';
import type { CompilerPool } from '../compiler-pool.ts';

/**
 * The extraction of a folder that has no snapshot. It needs no database, and saves each graph to a file: for the
 * questions that come early, and for the index run, which takes them whenever Neo4j is ready.
 */
export class FirstExtraction {
  /** The folder as it was when this began. */
  readonly reading: Promise<SourceState>;
  readonly done: Promise<Extracted>;
  readonly saved: SavedParts;
  readonly wishes = new Wishes();
  /** Whether an index run is going to store it. */
  isTaken = false;
  private readonly events = new EventEmitter();
  private readonly scriptsDone: Promise<unknown>;
  private step: string | undefined;
  private isOver = false;
  private isCancelled = false;

  constructor(monitor: SourceMonitor, compilers: CompilerPool, files: GraphFiles) {
    const { events } = this;
    this.saved = new SavedParts(files);
    this.reading = monitor.read({ relist: true }).then(() => monitor.readSettled());
    this.done = this.reading
      .then(({ tree }) => {
        const take = async ({ path, digest, parts }: ExtractedFile): Promise<void> => {
          if (this.isCancelled) throw new LodeError('UNAVAILABLE', 'The extraction was given up. Ask again.');
          await files.save(digest, parts as GraphParts);
          this.saved.add(path, digest);
          // Scripts come before the other languages.
          if (this.saved.keys.size === tree.scripts.length) events.emit('scripts');
          events.emit('news');
        };
        const onStep = (step: string): void => {
          this.step = step;
          events.emit('news');
        };
        return compilers.extract({ source: { tree, redo: 'failed' }, known: new Map() }, take, onStep, this.wishes);
      })
      .finally(() => {
        this.isOver = true;
        events.emit('news');
      });
    this.scriptsDone = Promise.race([once(events, 'scripts'), this.done]);
    this.scriptsDone.catch(() => {});
  }

  /** Undefined if all scripts were extracted before its turn came. */
  wish(wish: Wish): Promise<Grant | undefined> {
    return Promise.race([this.scriptsDone.then(() => undefined), this.wishes.make(wish)]);
  }

  /** Hands over each file, as an extraction that began now would. */
  async replay(take: (file: ExtractedFile) => Promise<void>, onStep: (step: string) => void): Promise<Extracted> {
    const { saved } = this;
    // A Map's iterator also gives what is added later, unless it has come to the end.
    const files = saved.keys.entries();
    for (let taken = 0; taken < saved.keys.size || !this.isOver; ) {
      const givesWay = !this.isOver && this.wishes.isAsking && hasFewCores();
      if (taken < saved.keys.size && !givesWay) {
        const [path, digest] = files.next().value as [string, string];
        taken++;
        await take({ path, digest, isWhole: true, parts: saved.whole(path) });
        // Reading them blocks the thread, which has questions to answer too.
        await nextTurn();
      } else {
        if (this.step) onStep(this.step);
        this.step = undefined;
        await once(this.events, 'news');
      }
    }
    return this.done;
  }

  /** It stops at its next file. */
  cancel(): void {
    this.isCancelled = true;
  }
}
