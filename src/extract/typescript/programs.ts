import path from 'node:path';
import type * as ts from 'typescript/ast';
import { createFileSystemLayer } from 'typescript/fs';
import type { API, ModuleResolver, Program, Snapshot } from 'typescript/sync';
import { remembered } from '../../core/collections.ts';
import { attempt } from '../../core/errors.ts';
import { generatedText } from './components/files.ts';
import type { Group, Layout } from './layout.ts';
import { LikelyImports } from './likely-imports.ts';
import type { Mode, Resolve } from './modules.ts';
import { type Outline, outlineOf } from './outline.ts';
import { CheckedProgram, type ProgramHost } from './program.ts';
import { indexOf } from './syntax.ts';

/** The programs that stay open, each with its checker, besides the one in use. */
const MAX_OPEN = 8;
const MAX_OPEN_ROOTS = 2500;

interface Open {
  snapshot: Snapshot;
  resolver: ModuleResolver;
  program: CheckedProgram;
  /** The files that have been edited since it read them. */
  outdated: Set<string>;
  /** As it was before that, until the next `trim`. Its checker has often met the edited code already. */
  previous?: { snapshot: Snapshot; edits: number };
}

/** The compiler's programs for one layout, opened when they are needed and kept up with edits. */
export class Programs implements ProgramHost {
  readonly sources: Layout['sources'];
  readonly workspace: Layout['workspace'];
  /** How many times one has read the disk. */
  opened = 0;
  /** Whether every outline will be needed, so that a program must give all of its own before it is closed. */
  needsAll = false;
  /** The indexed files that something outside the index imports. */
  readonly exposed = new Set<string>();
  /** The least recently used comes first. */
  private readonly open = new Map<Group, Open>();
  private readonly modes = new Map<string, Set<Mode>>();
  private readonly likelyImports: LikelyImports;

  constructor(
    readonly api: API,
    readonly layout: Layout,
    /** By file. They outlast programs and layouts. */
    readonly outlines: Map<string, Outline>,
  ) {
    this.sources = layout.sources;
    this.workspace = layout.workspace;
    this.likelyImports = new LikelyImports(layout);
  }

  of(group: Group): CheckedProgram {
    const open = this.open.get(group) ?? this.create(group);
    this.open.delete(group);
    this.open.set(group, open);
    if (open.outdated.size > 0) {
      open.previous?.snapshot.dispose();
      open.previous = { snapshot: open.snapshot, edits: open.outdated.size };
      open.snapshot = open.snapshot.update({
        fileNotifications: { changed: [...open.outdated] },
        ensurePrograms: true,
      });
      open.program = new CheckedProgram(this, programIn(open.snapshot), this.resolverOf(group));
      open.outdated.clear();
    }
    return open.program;
  }

  programOf(name: string): CheckedProgram {
    return this.of(this.layout.groupOf(name));
  }

  /** A script as its own program reads it. */
  source(name: string): ts.SourceFile {
    return this.programOf(name).source(name);
  }

  edited(names: readonly string[]): void {
    for (const { outdated } of this.open.values()) for (const name of names) outdated.add(name);
  }

  /** Lends `use` a program in which some of its scripts have their earlier texts, and the outlines that went with them. */
  asBefore(
    group: Group,
    originals: [string, string][],
    outlines: Map<string, Outline>,
    use: (program: CheckedProgram) => void,
  ): void {
    const texts = originals.map(([name, text]): [string, string] => [
      name,
      generatedText(this.sources, name, text) ?? text,
    ]);
    const now = this.of(group);
    const { snapshot, previous } = this.open.get(group) as Open;
    const isAsBefore =
      previous?.edits === texts.length &&
      texts.every(([name, text]) => programIn(previous.snapshot).getSourceFile(name)?.text === text);
    const before = isAsBefore
      ? previous.snapshot
      : snapshot.update({ fileSystem: createFileSystemLayer(texts), ensurePrograms: true });
    const restored = new Set(texts.map(([name]) => name));
    const outline = (name: string, reader: CheckedProgram): Outline => {
      if (!restored.has(name)) return this.outline(name, now);
      const found =
        outlines.get(name) ??
        outlineOf(reader.source(name), this.sources.relative(name), (names) => reader.areCallable(names));
      outlines.set(name, found);
      return found;
    };
    try {
      const { api, sources, workspace } = this;
      const programOf = (name: string): CheckedProgram => this.programOf(name);
      use(new CheckedProgram({ api, sources, workspace, outline, programOf }, programIn(before), group.resolve));
    } finally {
      if (!isAsBefore) before.dispose();
    }
  }

  /** Whether a constant is a Function is part of its id, so its own program decides, whichever one meets it first. */
  outline(name: string, reader: CheckedProgram): Outline {
    const known = this.outlines.get(name);
    if (known) return known;
    const group = this.layout.groupOf(name);
    const source = reader.has(name) ? reader.source(name) : this.source(name);
    const outline = outlineOf(source, this.sources.relative(name), (names) => {
      if (names.length === 0) return [];
      const judge = this.of(group);
      return judge.areCallable(sameNodes(names, judge.source(name)));
    });
    this.outlines.set(name, outline);
    return outline;
  }

  /** Outlines an edited file without asking the checker again. That holds only if no name in it has changed its meaning. */
  outlineLike(name: string, { callableConstants }: Outline): void {
    const program = this.programOf(name);
    const judge = (names: ts.Node[]): boolean[] =>
      names.length === callableConstants.length ? callableConstants : program.areCallable(names);
    this.outlines.set(name, outlineOf(program.source(name), this.sources.relative(name), judge));
  }

  /** The ways in which a specifier has been resolved from a file's folder. */
  modesOf(specifier: string, from: string): Mode[] {
    return [...(this.modes.get(`${path.posix.dirname(from)}\0${specifier}`) ?? [undefined])];
  }

  /** Closes the least recently used, until the rest fit. Nothing that they gave may be in use. */
  trim(): void {
    for (const open of this.open.values()) {
      open.previous?.snapshot.dispose();
      open.previous = undefined;
    }
    let roots = [...this.open.keys()].reduce((sum, group) => sum + group.roots.length, 0);
    for (const group of [...this.open.keys()].slice(0, -1)) {
      if (roots <= MAX_OPEN_ROOTS && this.open.size <= MAX_OPEN) return;
      roots -= group.roots.length;
      // A file that has no outline fails again when it is extracted, where that costs only a gap.
      if (this.needsAll) for (const file of group.files) attempt(() => this.of(group).outline(file));
      this.close(group);
    }
  }

  dispose(): void {
    for (const group of this.open.keys()) this.close(group);
    this.layout.dispose();
  }

  private create(group: Group): Open {
    const { api } = this;
    const resolve = this.resolverOf(group);
    const entries = this.likelyImports.of(group);
    // The compiler will not call back for these, so they are noted here.
    for (const { moduleName, containingDirectory, resolutionMode } of entries)
      resolve(moduleName, containingDirectory as string, resolutionMode);
    const resolver = api.createModuleResolver(group.options, {
      moduleResolutions: { entries, fallback: 'resolve' },
      resolveModuleName: resolve,
    });
    const { generated } = this.workspace.bundlers;
    const snapshot = api.createSnapshot({
      fileSystem: generated.size > 0 ? createFileSystemLayer([...generated]) : undefined,
      createPrograms: [
        { rootFiles: group.roots, compilerOptions: group.options, options: { moduleResolver: resolver } },
      ],
    });
    this.opened++;
    return { snapshot, resolver, program: new CheckedProgram(this, programIn(snapshot), resolve), outdated: new Set() };
  }

  private close(group: Group): void {
    const { snapshot, previous, resolver } = this.open.get(group) as Open;
    previous?.snapshot.dispose();
    snapshot.dispose();
    resolver.dispose();
    this.open.delete(group);
  }

  private resolverOf(group: Group): Resolve {
    return (specifier, folder, mode) => {
      const found = group.resolve(specifier, folder, mode);
      const isOwn = this.sources.isInside(folder);
      if (isOwn) remembered(this.modes, `${folder}\0${specifier}`, () => new Set<Mode>()).add(mode);
      // The compiler itself imports JSX's runtime into every file.
      const isUnseen = !isOwn || /\/jsx(-dev)?-runtime$/.test(specifier);
      if (isUnseen && found && this.sources.has(found.resolvedFileName)) this.exposed.add(found.resolvedFileName);
      return found;
    };
  }
}

function programIn(snapshot: Snapshot): Program {
  return (snapshot.getProjects()[0] as { program: Program }).program;
}

/** Programs with other options parse a file apart, to the same tree. */
function sameNodes(nodes: ts.Node[], source: ts.SourceFile): ts.Node[] {
  if (nodes[0]?.getSourceFile() === source) return nodes;
  const remote = source as ts.SourceFile & { getOrCreateNodeAtIndex(index: number): ts.Node };
  return nodes.map((node) => remote.getOrCreateNodeAtIndex(indexOf(node)));
}
