import path from 'node:path';
import { digest } from '../../../core/graph/ids.ts';
import { hashOf } from '../../../workspace/files/changes.ts';
import type { Group } from '../layout.ts';
import type { Programs } from '../programs.ts';
import { nameText } from '../syntax.ts';
import type { Dependencies } from './dependencies.ts';

/** What a later run needs to know of the scripts to extract less. It holds no absolute path, so a worktree can start from its base's. */
export interface ScriptState {
  layout: string;
  files: [file: string, Dependencies][];
  /** For each program, a digest of the libraries and globals in it. */
  programs: string[];
  /** The unlisted inputs: the hash of each file that the compiler reads and that is not indexed, by its path from the root. */
  strays: [file: string, hash: string][];
  /** The scripts that an unlisted input or a library imports. */
  exposed: string[];
}

/** Gathers, during a run, the state that it leaves for the next. */
export class ScriptStateBuilder {
  readonly exposed: Set<string>;
  private readonly unlistedInputs: Map<string, string>;
  /** The files of each program that has been read, in the compiler's order. */
  private readonly contents = new Map<number, string[]>();

  constructor(
    private readonly programs: Programs,
    private readonly dependencies: ReadonlyMap<string, Dependencies>,
    private readonly earlier: ScriptState | undefined,
  ) {
    this.exposed = new Set(earlier?.exposed);
    this.unlistedInputs = new Map(earlier?.strays);
    for (const name of programs.layout.extended) this.addUnlistedInput(name);
  }

  /** Records what a program holds besides the scripts. */
  read(group: Group): void {
    const { sources, workspace } = this.programs;
    const program = this.programs.of(group);
    const names = [...program.fileNames.values()];
    this.contents.set(group.index, names);
    for (const name of names.filter((each) => sources.isUnlistedInput(each))) {
      this.addUnlistedInput(name);
      if (name.endsWith('.json') || !sources.isInside(name)) continue;
      const source = program.source(name);
      for (const specifier of source.imports) {
        const to = program.resolveModule(nameText(specifier), source);
        if (to !== undefined && sources.has(to) && !workspace.bundlers.offersAutoImports(name, to))
          this.exposed.add(sources.relative(to));
      }
    }
  }

  /** Whether a program has other libraries or globals than it had, or has them in another order. */
  hasNewGlobals(group: Group): boolean {
    this.read(group);
    return this.globalsOf(group) !== this.earlier?.programs[group.index];
  }

  build(): ScriptState {
    const { layout, sources, exposed } = this.programs;
    return {
      layout: layout.key,
      files: [...this.dependencies],
      programs: layout.groups.map((group) => this.globalsOf(group)),
      strays: [...this.unlistedInputs],
      exposed: [...new Set([...this.exposed, ...[...exposed].map((name) => sources.relative(name))])],
    };
  }

  private globalsOf({ index }: Group): string {
    const { sources } = this.programs;
    const isShared = (name: string): boolean =>
      !sources.has(name) || this.dependencies.get(sources.relative(name))?.hasGlobals !== false;
    const names = this.contents.get(index)?.filter(isShared);
    return names
      ? digest(names.map((name) => sources.portable(name)).join('\n'))
      : (this.earlier?.programs[index] ?? '');
  }

  private addUnlistedInput(name: string): void {
    const file = path.posix.relative(this.programs.sources.root, name);
    if (!this.unlistedInputs.has(file)) this.unlistedInputs.set(file, hashOf(name));
  }
}
