import { LodeError } from '../../core/errors.ts';
import type { FileGraph } from '../../core/graph/model.ts';
import { isExhausted } from '../../core/text.ts';
import type { BeadsExport } from '../../knowledge/memory/beads.ts';
import type { Lease } from '../../store/lease.ts';
import type { Hunk, Log, LoggedCommit } from '../../workspace/git/log.ts';
import type { IndexOutcome, IndexRun, SnapshotAuthor } from '../index-run.ts';
import type { Progress } from '../progress.ts';
import type { ReadResult } from '../source-reader.ts';
import { checkGraph } from './check-graph.ts';
import { damaged, nextLine, type Part, part } from './parts.ts';
import { basisOf } from './remote-state.ts';

/** Commits and tasks wait in memory until the snapshot is published. */
const MAX_HELD = 2 ** 28;

/** Makes a snapshot of the lines that follow an upload's header. */
export class Receiver {
  beads: BeadsExport | undefined;
  /** The commits that came without their diffs. */
  readonly unlinkable = new Set<string>();
  private readonly commits = new Map<string, LoggedCommit>();
  private readonly hunks = new Map<string, Hunk[]>();
  private readonly blobs = new Map<string, string>();
  private held = 0;

  constructor(private readonly lines: AsyncIterator<string>) {}

  /** The newest first. */
  get commitIds(): string[] {
    return [...this.commits.keys()];
  }

  readonly log: Log = {
    commits: async (ids) => ids.flatMap((id) => this.commits.get(id) ?? []),
    hunks: async () => this.hunks,
    blob: async (id) => this.blobs.get(id),
  };

  async publish(
    author: SnapshotAuthor,
    basis: string,
    run: IndexRun,
    lease: Lease,
    progress: Progress,
  ): Promise<IndexOutcome & { basis: string }> {
    const { head, datasetState, dataset } = lease;
    if (basis !== basisOf(head, datasetState.digests, datasetState.inputs))
      throw new LodeError('CONFLICT', `${dataset.name} changed while this upload was being made. Try again.`);
    let line = await this.next();
    if (line.part === 'end' && !line.findings) {
      if (!datasetState.newest || datasetState.sourceKey !== author.sourceKey)
        throw damaged('it confirms no snapshot of its own');
      await run.writer.confirmSource();
      return { dataset, snapshot: datasetState.newest, changed: false, extracted: 0, example: null, basis };
    }

    const inputs = new Map(datasetState.inputs);
    const seen = new Set<string>();
    const once = (what: string, files: readonly string[]): void => {
      for (const file of files)
        if (seen.size === seen.add(`${what} ${file}`).size) throw damaged(`it has ${file} twice`);
    };
    const outcome = await run.publish(author, async (): Promise<ReadResult> => {
      for (; line.part !== 'end'; line = await this.next()) {
        if (line.part === 'documents') {
          once('document', [...line.documents.map(({ file }) => file), ...line.removed]);
          await run.writer.writeDocuments(line.documents, line.removed);
          continue;
        }
        const graph = line.graph as FileGraph;
        once('graph', [graph.path]);
        checkGraph(graph);
        Object.assign(progress, { phase: 'indexing', files: progress.files + 1, extracted: progress.files + 1 });
        await run.add(graph, line.digest);
      }
      if (!line.findings) throw damaged('its end has no findings');
      const { checked, removed, time } = line.findings;
      once('graph', removed);
      for (const [file, hash] of checked.inputs) hash === null ? inputs.delete(file) : inputs.set(file, hash);
      // No snapshot is older than the one before it, so one from the future would date all that follow.
      return {
        ...line.findings,
        time: time && Math.min(time, Date.now()),
        checked: { ...checked, inputs, incrementalState: null },
      };
    });
    return { ...outcome, basis: basisOf(outcome.snapshot.number, run.digests, inputs) };
  }

  /** The next part of the graph. */
  private async next(): Promise<Exclude<Part, { part: 'commits' | 'tasks' }>> {
    for (;;) {
      const { value: line, size } = await nextLine(this.lines, part);
      if (line.part === 'end' && !(await isExhausted(this.lines)))
        throw damaged('it fails its checksum, or goes on after its end');
      if (line.part !== 'commits' && line.part !== 'tasks') return line;
      this.held += size;
      if (this.held > MAX_HELD) throw new LodeError('TOO_LARGE', 'An upload holds up to 256 MB of commits and tasks.');
      if (line.part === 'tasks') this.beads = line;
      else {
        for (const commit of line.commits) this.commits.set(commit.id, commit);
        if (line.lacksDiffs) for (const { id } of line.commits) this.unlinkable.add(id);
        for (const [blobs, hunks] of line.hunks) this.hunks.set(blobs, hunks);
        for (const [id, text] of line.blobs) this.blobs.set(id, text);
      }
    }
  }
}
