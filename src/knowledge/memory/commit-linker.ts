import { groupBy, slices } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Alteration } from '../../core/records/memory.ts';
import { blobId } from '../../workspace/git/git.ts';
import type { Hunk, Log, LoggedCommit, LoggedFile } from '../../workspace/git/log.ts';
import { type Extent, extentsOf, follow, hunksBetween } from './extents.ts';

const FILES_AT_ONCE = 100;

export type Links = Map<NodeId, Alteration>;

/** A new reader each time, as one remembers all that it has read. */
export interface Graphs {
  newest(): GraphReader;
  /** The snapshot that has exactly a commit's code, if there is one. */
  of(commit: string): GraphReader | undefined;
}

/**
 * Finds the files and declarations that commits changed, by following the newest snapshot's declarations back through
 * the diffs. Those that are gone by then are found only where a commit's parent has a snapshot.
 */
export class CommitLinker {
  /** Where the declarations of a file, by its newest path, lie in an older blob of it. */
  private readonly trails = new Map<string, Extent[]>();
  /** The newest path of each file that had another. */
  private readonly renamed = new Map<string, string>();
  private indexed: Promise<Set<string>> | undefined;

  constructor(
    private readonly log: Log,
    private readonly graphs: Graphs,
  ) {}

  /** Takes the commits from the newest to the oldest, over all calls. */
  async link(ids: readonly string[]): Promise<Map<string, Links>> {
    const [commits, hunks] = await Promise.all([this.log.commits(ids), this.log.hunks(ids)]);
    const linked = new Map<string, Links>();
    for (const commit of commits) {
      const links: Links = new Map();
      for (const files of slices(commit.files, FILES_AT_ONCE)) await this.linkFiles(commit, files, hunks, links);
      const moves = commit.files.filter(({ change }) => change === 'moved');
      for (const [from, to] of moves.map(({ from, path }) => [from, this.newestPath(path)] as const))
        this.renamed.set(from, to);
      linked.set(commit.id, links);
    }
    return linked;
  }

  private async linkFiles(
    { parents: [parent] }: LoggedCommit,
    files: readonly LoggedFile[],
    hunksByBlobs: ReadonlyMap<string, Hunk[]>,
    links: Links,
  ): Promise<void> {
    const earlier = parent === undefined ? undefined : this.graphs.of(parent);
    // Under an older path the same declarations had other ids.
    const inPlace = files.filter(({ from, path, change }) => change !== 'added' && from === this.newestPath(path));
    const [known] = await Promise.all([
      earlier &&
        outlines(
          earlier,
          inPlace.map(({ path }) => path),
        ),
      this.seed(files),
    ]);
    for (const { path, change, before, after } of files) {
      const note = (ids: readonly NodeId[], alteration: Alteration): void => {
        for (const id of ids) links.set(id, alteration);
      };
      const idsOf = (extents: readonly Extent[]): NodeId[] => extents.map(({ id }) => id);
      const newest = this.newestPath(path);
      const present = this.trails.get(`${after} ${newest}`) ?? [];
      this.trails.delete(`${after} ${newest}`);
      note([fileIdentity(path).id, fileIdentity(newest).id], change);
      const old = known?.get(path) ?? [];
      const hunks = before === after ? [] : hunksByBlobs.get(`${before}..${after}`);
      if (change === 'added') note(idsOf(present), 'added');
      else if (change === 'removed') {
        note(idsOf(old), 'removed');
        this.trails.set(`${before} ${newest}`, old);
      } else if (hunks) {
        const back = follow(present, hunks, 'before');
        const [stayed, followed] = [new Set(idsOf(old)), new Set(idsOf(present))];
        const others = old.filter(({ id }) => !followed.has(id));
        const forth = follow(others, hunks, 'after');
        if (change === 'moved') note(idsOf(present), 'moved');
        note([...back.changed, ...forth.changed], 'changed');
        // A snapshot knows better than the lines whether a declaration was there before.
        for (const id of back.lost) note([id], stayed.has(id) ? 'changed' : 'added');
        note(forth.lost, 'removed');
        this.trails.set(`${before} ${newest}`, old.length > 0 ? old : back.extents);
      }
    }
  }

  /** Starts the trail of each file that has none at its blob: at the newest commit to touch it, and behind a merge. */
  private async seed(files: readonly LoggedFile[]): Promise<void> {
    const reader = this.graphs.newest();
    this.indexed ??= reader.files().then((paths) => new Set(paths));
    const indexed = await this.indexed;
    const wanted = files
      .map(({ path, after, change }) => ({ file: this.newestPath(path), blob: after, change }))
      .filter(
        ({ file, blob, change }) => change !== 'removed' && indexed.has(file) && !this.trails.has(`${blob} ${file}`),
      );
    const paths = wanted.map(({ file }) => file);
    const [extents, texts] = await Promise.all([
      outlines(reader, paths),
      Promise.all(paths.map((file) => reader.text(file))),
    ]);
    for (const [at, { file, blob }] of wanted.entries()) {
      const text = texts[at];
      const hunks = text === undefined ? undefined : await this.hunksFrom(blob, text);
      if (hunks) this.trails.set(`${blob} ${file}`, follow(extents.get(file) ?? [], hunks, 'before').extents);
    }
  }

  private async hunksFrom(blob: string, text: string): Promise<Hunk[] | undefined> {
    if (blobId(Buffer.from(text), blob) === blob) return [];
    const committed = await this.log.blob(blob);
    return committed === undefined ? undefined : hunksBetween(committed, text);
  }

  private newestPath(path: string): string {
    return this.renamed.get(path) ?? path;
  }
}

async function outlines(reader: GraphReader, files: readonly string[]): Promise<Map<string, Extent[]>> {
  const nodes = await reader.declarationsIn(files.map((file) => fileIdentity(file).id));
  return new Map([...groupBy(nodes, ({ file }) => file as string)].map(([file, own]) => [file, extentsOf(own)]));
}
