import path from 'node:path';
import { digest } from '../../../core/graph/ids.ts';
import { hashOf } from '../../../workspace/files/changes.ts';
import type { Group } from '../layout.ts';
import type { Programs } from '../programs.ts';
import { nameText } from '../syntax.ts';
import type { Links, Memory } from './links.ts';

/** Gathers, during a run, the memory that it leaves for the next. */
export class Notes {
  readonly exposed: Set<string>;
  private readonly strays: Map<string, string>;
  /** The files of each program that has been read, in the compiler's order. */
  private readonly contents = new Map<number, string[]>();

  constructor(
    private readonly programs: Programs,
    private readonly links: ReadonlyMap<string, Links>,
    private readonly earlier: Memory | undefined,
  ) {
    this.exposed = new Set(earlier?.exposed);
    this.strays = new Map(earlier?.strays);
    for (const name of programs.layout.extended) this.addStray(name);
  }

  /** Notes what a program holds besides the scripts. */
  read(group: Group): void {
    const { sources } = this.programs;
    const program = this.programs.of(group);
    const names = [...program.fileNames.values()];
    this.contents.set(group.index, names);
    for (const name of names.filter((each) => sources.isStray(each))) {
      this.addStray(name);
      if (name.endsWith('.json') || !sources.isInside(name)) continue;
      const source = program.source(name);
      for (const specifier of source.imports) {
        const to = program.resolveModule(nameText(specifier), source);
        if (to !== undefined && sources.has(to)) this.exposed.add(sources.relative(to));
      }
    }
  }

  /** Whether a program has other libraries or globals than it had, or has them in another order. */
  hasNewGlobals(group: Group): boolean {
    this.read(group);
    return this.globalsOf(group) !== this.earlier?.programs[group.index];
  }

  memory(): Memory {
    const { layout, sources, exposed } = this.programs;
    return {
      layout: layout.key,
      files: [...this.links],
      programs: layout.groups.map((group) => this.globalsOf(group)),
      strays: [...this.strays],
      exposed: [...new Set([...this.exposed, ...[...exposed].map((name) => sources.relative(name))])],
    };
  }

  private globalsOf({ index }: Group): string {
    const { sources } = this.programs;
    const isShared = (name: string): boolean =>
      !sources.has(name) || this.links.get(sources.relative(name))?.hasGlobals !== false;
    const names = this.contents.get(index)?.filter(isShared);
    return names
      ? digest(names.map((name) => sources.portable(name)).join('\n'))
      : (this.earlier?.programs[index] ?? '');
  }

  private addStray(name: string): void {
    const file = path.posix.relative(this.programs.sources.root, name);
    if (!this.strays.has(file)) this.strays.set(file, hashOf(name));
  }
}
