import path from 'node:path';
import { API } from 'typescript/sync';
import { attempt } from '../../core/errors.ts';
import { digest, type NodeId } from '../../core/graph/ids.ts';
import type { FileGraph, Summary } from '../../core/graph/model.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { borrowedFileSystem } from './borrowed.ts';
import { extractFile, missingDependencies } from './file.ts';
import { Affected } from './incremental/affected.ts';
import { type Changes, changesOf, straysHold } from './incremental/changes.ts';
import { awaitedBy, type Links, type Memory } from './incremental/links.ts';
import { Notes } from './incremental/notes.ts';
import type { Surface } from './incremental/surface.ts';
import type { Island } from './incremental/traces.ts';
import { type Group, Layout } from './layout.ts';
import type { Outline } from './outline.ts';
import { Programs } from './programs.ts';
import { Targets } from './targets.ts';

/** The run before, and what has been edited since. The settings are the same. */
export interface Earlier {
  memory: Memory;
  edited: Changes['edited'];
}

export interface Outcome extends Summary {
  /** The absolute paths of the files in the root that the graph rests on besides scripts and settings. */
  inputs: string[];
  memory: Memory;
  /** Whether the compiler read files that it had not been told were edited. */
  hasReadAll: boolean;
}

/** The compiler for one folder. It blocks its thread. Each run but the first must follow on from the one before. */
export class Compiler {
  private readonly api: API;
  private readonly lookups: API;
  private programs: Programs | undefined;
  /** Those of an earlier layout, which stay until the run ends, so that no file is parsed again. */
  private replaced: Programs | undefined;
  private readonly outlines = new Map<string, Outline>();
  private readonly surfaces = new Map<string, Surface>();
  private readonly islands = new Map<string, ReadonlyMap<NodeId, Island>>();
  /** When the tree of the last run was listed. */
  private listedAt: number | undefined;

  constructor({ root, borrowed }: SourceTree) {
    const options = { cwd: root, fs: borrowed && borrowedFileSystem(borrowed) };
    this.api = new API(options);
    this.lookups = new API(options);
  }

  /** Yields the graph of each script that may differ from the earlier run's, or of all, and returns what is known of the whole. */
  *extract(tree: SourceTree, earlier?: Earlier): Generator<FileGraph, Outcome> {
    const since = earlier && straysHold(earlier.memory, tree.root) ? earlier : undefined;
    const isListedAsBefore = since !== undefined && tree.listedAt === this.listedAt;
    const layout = (isListedAsBefore && this.programs?.layout) || new Layout(this.api, this.lookups, tree);
    this.listedAt = tree.listedAt;
    const links = new Map(since?.memory.files);
    const changes = since?.memory.layout === layout.key ? changesOf(layout, links, since.edited) : undefined;
    const programs = this.programsFor(layout, changes);
    const { sources, groups } = programs.layout;
    const { opened } = programs;
    const notes = new Notes(programs, links, changes && earlier?.memory);
    try {
      const affected = changes && this.affected(programs, links, changes, notes);
      programs.needsAll = !affected;
      for (const [file, untouched] of affected ?? []) if (!untouched) this.outlines.delete(sources.absolute(file));
      if (!affected) for (const stale of [this.outlines, this.islands, links]) stale.clear();
      for (const group of groups) {
        const names = group.files.filter((name) => affected?.has(sources.relative(name)) ?? true);
        if (names.length === 0) continue;
        const program = programs.of(group);
        // Let go only now, so that the files that both read are parsed once.
        programs.trim();
        const targets = new Targets(program);
        for (const name of names) {
          const file = sources.relative(name);
          const [islands, untouched] = [this.islands.get(file), affected?.get(file)];
          const { graph, ...found } = extractFile(
            programs,
            program,
            targets,
            name,
            islands && untouched && { islands, untouched },
          );
          links.set(file, found.ties);
          this.islands.set(file, found.islands);
          yield graph;
        }
        if (!affected) notes.read(group);
      }
      programs.trim();
    } finally {
      this.replaced?.dispose();
      this.replaced = undefined;
    }
    const memory = notes.memory();
    const untyped = [...new Set([...links.values()].flatMap((each) => each.untyped))].sort();
    return {
      gaps: [...layout.gaps, ...(untyped.length > 0 ? [missingDependencies(untyped)] : [])],
      packages: layout.workspace.folders(),
      inputs: [...memory.strays.map(([file]) => file), ...awaitedBy(links)]
        .map((file) => path.posix.join(sources.root, file))
        .filter((file) => sources.isInside(file) && !sources.has(file)),
      memory,
      hasReadAll: programs.opened > opened,
    };
  }

  close(): void {
    // One whose process was killed throws, though it is closed all the same. The thread may have other folders to serve.
    for (const each of [this.api, this.lookups]) attempt(() => each.close());
  }

  /** The open programs serve on while the same files import the same files. */
  private programsFor(layout: Layout, changes: Changes | undefined): Programs {
    const { programs, api, outlines } = this;
    if (programs && changes && changes.added.length + changes.removed.length + changes.rerouted.size === 0) {
      if (layout !== programs.layout) layout.dispose();
      programs.edited([...changes.edited.keys()].map((file) => layout.sources.absolute(file)));
      return programs;
    }
    if (!changes) this.surfaces.clear();
    this.replaced = programs;
    this.programs = new Programs(api, layout, outlines);
    return this.programs;
  }

  private affected(
    programs: Programs,
    links: Map<string, Links>,
    changes: Changes,
    notes: Notes,
  ): ReturnType<Affected['by']> {
    const before = new Map<string, Outline>();
    for (const file of [...changes.edited.keys(), ...changes.removed]) {
      const name = programs.sources.absolute(file);
      const outline = this.outlines.get(name);
      if (outline && outline.file.hash === digest(changes.edited.get(file) ?? '')) before.set(name, outline);
      this.outlines.delete(name);
      this.surfaces.delete(file);
    }
    for (const file of changes.removed) this.islands.delete(file);
    programs.needsAll = false;
    const hasNewGlobals = (index: number): boolean => notes.hasNewGlobals(programs.layout.groups[index] as Group);
    try {
      return new Affected(programs, links, this.surfaces, notes.exposed).by(changes, before, hasNewGlobals);
    } catch {
      // A file that cannot be compared fails again when it is extracted, where that costs only a gap.
      return undefined;
    }
  }
}
