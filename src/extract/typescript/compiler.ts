import path from 'node:path';
import type { API } from 'typescript/sync';
import { digest } from '../../core/graph/ids.ts';
import type { FileGraph, NodeId, Summary } from '../../core/graph/model.ts';
import { SAVED, stampsOf } from '../../workspace/files/changes.ts';
import { componentKindOf, isBareTemplate } from '../../workspace/files/kinds.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { textAt } from '../texts/spellings.ts';
import { Assistants, type ExtractedScript } from './assistants.ts';
import { borrowedFileSystem } from './borrowed.ts';
import { endingOf } from './components/endings.ts';
import { componentFileSystem } from './components/files.ts';
import { decodingFileSystem, needsDecoding } from './decoding.ts';
import { inWishedOrder, type WishSource } from './early/order.ts';
import { extractFile, missingDependencies } from './file.ts';
import { Affected } from './incremental/affected.ts';
import { areUnlistedInputsUnchanged, type Changes, changesOf } from './incremental/changes.ts';
import { awaitedBy, type Dependencies } from './incremental/dependencies.ts';
import type { NameDependencies } from './incremental/name-dependencies.ts';
import type { ReusableStatement } from './incremental/reuse.ts';
import { type ScriptState, ScriptStateBuilder } from './incremental/state.ts';
import { type Group, Layout } from './layout.ts';
import type { Outline } from './outline.ts';
import { bearsOnPlan } from './plan.ts';
import { CompilerProcess, type OnWait } from './process.ts';
import type { CheckedProgram } from './program.ts';
import { Programs } from './programs.ts';
import { Sources } from './sources.ts';
import { Targets } from './targets.ts';

/** What the run before left, and what has been edited since. The settings are the same. */
export interface ScriptEdits {
  scriptState: ScriptState;
  edited: Changes['edited'];
}

export interface ScriptSummary extends Summary {
  /** The absolute paths of the files in the root that the graph rests on besides scripts and settings. */
  inputs: string[];
  scriptState: ScriptState;
  /** Whether the compiler read files that it had not been told were edited. */
  hasReadAll: boolean;
}

/** The compiler for one folder. It blocks its thread. Each run but the first must follow on from the one before. */
export class Compiler {
  private readonly processes: [CompilerProcess, CompilerProcess];
  private readonly api: API;
  private readonly lookups: API;
  private programs: Programs | undefined;
  /** Those of an earlier layout, which stay until the run ends, so that no file is parsed again. */
  private replaced: Programs | undefined;
  private outlines = new Map<string, Outline>();
  private namesByFile = new Map<string, NameDependencies>();
  private reusable = new Map<string, ReadonlyMap<NodeId, ReusableStatement>>();
  /** When the tree of the last run was listed. */
  private listedAt: number | undefined;
  private readonly decodes: boolean;
  private readonly componentKinds: Set<string | undefined>;
  /** Those of the latest layout. */
  private sources: Sources | undefined;

  constructor(
    { root, borrowed, scripts }: SourceTree,
    private readonly onWait: OnWait = () => {},
  ) {
    this.decodes = needsDecoding(root, scripts);
    const components = scripts.filter(componentKindOf);
    this.componentKinds = new Set([undefined, ...components.map(componentKindOf)]);
    let fs = borrowed && borrowedFileSystem(borrowed);
    if (this.decodes) fs = decodingFileSystem(fs);
    const withScripts = componentFileSystem(() => this.sources as Sources, fs);
    // It costs a trip for each file that an import could mean, which a few pages of MDX must not bring on a project.
    this.processes = [
      new CompilerProcess({ cwd: root, fs: components.length > 0 ? withScripts : fs }, onWait),
      new CompilerProcess({ cwd: root, fs: components.every(isBareTemplate) ? fs : withScripts }, onWait),
    ];
    this.api = this.processes[0].api;
    this.lookups = this.processes[1].api;
  }

  /** Whether one of its processes has died. Whatever it has given since then is not to be trusted. */
  get isLost(): boolean {
    return this.processes.some(({ isLost }) => isLost);
  }

  /** False if a script that is new or edited is the first component of its kind, or in an encoding, for which another compiler must be started. */
  canRead({ root, scripts }: SourceTree, { scriptState, edited }: ScriptEdits): boolean {
    if (!scripts.every((file) => this.componentKinds.has(componentKindOf(file)))) return false;
    const known = new Set(scriptState.files.map(([file]) => file));
    return (
      this.decodes ||
      !needsDecoding(
        root,
        scripts.filter((file) => edited.has(file) || !known.has(file)),
      )
    );
  }

  /** Yields the graph of each script that may differ from the earlier run's, or of all, and returns what is known of the whole. */
  *extract(tree: SourceTree, earlier?: ScriptEdits, wishes?: WishSource): Generator<FileGraph, ScriptSummary> {
    const since =
      earlier && areUnlistedInputsUnchanged(earlier.scriptState, tree.root) && !this.hasNewEnding(tree, earlier)
        ? earlier
        : undefined;
    const isAsBefore =
      since !== undefined &&
      tree.listedAt === this.listedAt &&
      ![...since.edited].some(
        ([file, text]) => this.programs?.layout.restsOn(file) || bearsOnPlan(path.join(tree.root, file), text),
      );
    const layout = (isAsBefore && this.programs?.layout) || this.layoutOf(tree);
    this.listedAt = tree.listedAt;
    const dependencies = new Map(since?.scriptState.files);
    const changes =
      since?.scriptState.layout === layout.key ? changesOf(layout, dependencies, since.edited) : undefined;
    const programs = this.programsFor(layout, changes);
    const { sources, groups } = programs.layout;
    const { opened } = programs;
    const stateBuilder = new ScriptStateBuilder(programs, dependencies, changes && earlier?.scriptState);
    let assistants: Assistants | undefined;
    try {
      const affected = changes && this.affected(programs, dependencies, changes, stateBuilder);
      programs.needsAll = !affected;
      for (const [file, untouched] of affected ?? []) if (!untouched) this.outlines.delete(sources.absolute(file));
      if (!affected) for (const stale of [this.outlines, this.reusable, dependencies]) stale.clear();
      const all = groups.flatMap(({ files }) => files);
      const left = new Set(all.filter((name) => affected?.has(sources.relative(name)) ?? true));
      const unread = new Set(affected ? [] : groups);
      if (!affected) assistants = Assistants.start(tree, all);
      const inLine = assistants?.unclaimed(left) ?? left.values();
      const order = wishes ? inWishedOrder(programs, left, inLine, wishes) : inLine;
      for (const own of this.extractEach(programs, order, affected)) {
        const group = programs.layout.groupOf(own.name);
        if (unread.delete(group)) stateBuilder.read(group);
        for (const each of [own, ...(assistants?.finished() ?? [])]) {
          if (!left.delete(each.name)) continue;
          dependencies.set(each.graph.path, each.dependencies);
          yield each.graph;
        }
      }
      for (const group of unread) {
        stateBuilder.read(group);
        programs.trim();
      }
      programs.trim();
    } finally {
      assistants?.stop();
      this.replaced?.dispose();
      this.replaced = undefined;
    }
    const scriptState = stateBuilder.build();
    const untyped = [...new Set([...dependencies.values()].flatMap((each) => each.untyped))].sort();
    return {
      gaps: [...layout.gaps, ...(untyped.length > 0 ? [missingDependencies(untyped)] : [])],
      packages: layout.workspace.folders(),
      inputs: [...scriptState.strays.map(([file]) => file), ...awaitedBy(dependencies)]
        .map((file) => path.posix.join(sources.root, file))
        .filter((file) => sources.isInside(file) && !sources.has(file)),
      scriptState,
      hasReadAll: programs.opened > opened,
    };
  }

  /** Extracts some scripts for another compiler's run. */
  assist(tree: SourceTree, names: Iterable<string>): Iterable<ExtractedScript> {
    const programs = this.programsFor(this.layoutOf(tree), undefined);
    programs.needsAll = true;
    return this.extractEach(programs, names);
  }

  /** Closes it, and gives one that follows on from its last run, but whose processes have checked nothing. */
  renewed(tree: SourceTree): Compiler {
    const { outlines, namesByFile, reusable } = this;
    this.close();
    return Object.assign(new Compiler(tree, this.onWait), { outlines, namesByFile, reusable });
  }

  /** Opens the largest program, for the next edit. False if a file has been written `since` the last run began. */
  warmUp(tree: SourceTree, since: number): boolean {
    const programs = this.programsFor(this.layoutOf(tree), undefined);
    const { sources, groups } = programs.layout;
    const [first] = groups.toSorted((a, b) => b.files.length - a.files.length)[0]?.files ?? [];
    if (first) programs.programOf(first).moduleOf(sources.relative(first));
    this.listedAt = tree.listedAt;
    const files = [...sources.scripts, ...sources.settings].map((name) => sources.onDisk(name));
    return ![...stampsOf(files, since).values()].includes(SAVED);
  }

  close(): void {
    for (const each of this.processes) each.close();
  }

  /** Whether an edit may have changed a component's `lang`, and with it the name of its script. */
  private hasNewEnding({ root }: SourceTree, { edited }: ScriptEdits): boolean {
    return [...edited].some(([file, text]) => {
      if (!componentKindOf(file)) return false;
      const ending = endingOf(file, () => textAt(path.join(root, file)));
      // The file may have been saved between the naming of its script and the reading of its text.
      const isNamedSo = this.sources?.absolute(file).endsWith(ending) ?? true;
      return !isNamedSo || (text !== null && endingOf(file, () => text) !== ending);
    });
  }

  private layoutOf(tree: SourceTree): Layout {
    this.sources = new Sources(tree);
    return new Layout(this.api, this.lookups, tree, this.sources);
  }

  private *extractEach(
    programs: Programs,
    names: Iterable<string>,
    affected?: ReturnType<Affected['by']>,
  ): Generator<ExtractedScript> {
    let current: { program: CheckedProgram; targets: Targets } | undefined;
    for (const name of names) {
      const program = programs.programOf(name);
      if (program !== current?.program) {
        // The program before is closed only now, so that the files that both read are parsed once.
        programs.trim();
        current = { program, targets: new Targets(program) };
      }
      const file = programs.sources.relative(name);
      const [reusable, untouched] = [this.reusable.get(file), affected?.get(file)];
      const found = extractFile(
        programs,
        program,
        current.targets,
        name,
        reusable && untouched && { reusable, untouched },
      );
      this.reusable.set(file, found.reusable);
      yield { name, graph: found.graph, dependencies: found.dependencies };
    }
  }

  /** The open programs stay in use while the same files import the same files. */
  private programsFor(layout: Layout, changes: Changes | undefined): Programs {
    const { programs, api, outlines } = this;
    if (programs && changes && changes.added.length + changes.removed.length + changes.rerouted.size === 0) {
      if (layout !== programs.layout) layout.dispose();
      programs.edited([...changes.edited.keys()].map((file) => layout.sources.absolute(file)));
      return programs;
    }
    if (!changes) this.namesByFile.clear();
    this.replaced = programs;
    this.programs = new Programs(api, layout, outlines);
    return this.programs;
  }

  private affected(
    programs: Programs,
    dependencies: Map<string, Dependencies>,
    changes: Changes,
    stateBuilder: ScriptStateBuilder,
  ): ReturnType<Affected['by']> {
    const before = new Map<string, Outline>();
    for (const file of [...changes.edited.keys(), ...changes.removed]) {
      const name = programs.sources.absolute(file);
      const outline = this.outlines.get(name);
      if (outline && outline.file.hash === digest(changes.edited.get(file) ?? '')) before.set(name, outline);
      this.outlines.delete(name);
      this.namesByFile.delete(file);
    }
    for (const file of changes.removed) this.reusable.delete(file);
    programs.needsAll = false;
    const hasNewGlobals = (index: number): boolean =>
      stateBuilder.hasNewGlobals(programs.layout.groups[index] as Group);
    try {
      return new Affected(programs, dependencies, this.namesByFile, stateBuilder.exposed).by(
        changes,
        before,
        hasNewGlobals,
      );
    } catch {
      // A file that cannot be compared fails again when it is extracted, where that costs only a gap.
      return undefined;
    }
  }
}
