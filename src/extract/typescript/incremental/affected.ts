import { append, groupBy } from '../../../core/collections.ts';
import { autoUsers } from '../bundlers/auto-users.ts';
import type { Group } from '../layout.ts';
import type { Outline } from '../outline.ts';
import type { Programs } from '../programs.ts';
import type { Changes } from './changes.ts';
import { type Dependencies, dependenciesOf } from './dependencies.ts';
import { compareVersions, type Edit } from './edit.ts';
import { NameDependencies } from './name-dependencies.ts';
import { EXPORTS, moduleName, type Name } from './names.ts';
import { type ImportGraph, Propagation } from './propagation.ts';

/** Asking a program whether a type has changed takes about as long as extracting this many files. */
const FILES_PER_QUESTION = 4;
const FEW_QUESTIONS = 3;

/** Finds the files whose graphs a set of changes can affect. It errs only towards too many. */
export class Affected {
  private readonly importers = new Map<string, { file: string; specifier: string }[]>();
  private readonly graph: ImportGraph;
  private readonly propagation: Propagation;
  /** The files that have come, gone, or import other files than they did, any of which can bring globals into a program. */
  private readonly withOtherImports = new Set<string>();
  private readonly groups = new Set<number>();
  private readonly untouched = new Map<string, ReadonlySet<number>>();

  /** `dependencies` are brought up to date. */
  constructor(
    private readonly programs: Programs,
    private readonly dependencies: Map<string, Dependencies>,
    namesByFile: Map<string, NameDependencies>,
    private readonly exposed: ReadonlySet<string>,
  ) {
    const { sources } = programs;
    this.graph = {
      namesOf(file) {
        const name = sources.absolute(file);
        const names =
          namesByFile.get(file) ?? new NameDependencies(programs.source(name), programs.layout.groupOf(name).options);
        namesByFile.set(file, names);
        return names;
      },
      importersOf: (file) => this.importers.get(file) ?? [],
      autoUsersOf: autoUsers(sources, programs.workspace.bundlers),
      isExposed: (file) => this.isExposed(file),
      has: (file) => dependencies.has(file),
      size: sources.scripts.length,
    };
    this.propagation = new Propagation(this.graph);
  }

  /**
   * Gives each file with the statements in it that are not affected, if any. Undefined means all files. `hasNewGlobals`
   * tells whether a program has other libraries or globals than it had.
   */
  by(
    changes: Changes,
    outlines: Map<string, Outline>,
    hasNewGlobals: (group: number) => boolean,
  ): Map<string, ReadonlySet<number> | undefined> | undefined {
    const { propagation, programs } = this;
    this.updateDependencies(changes);
    for (const [file, { imports }] of this.dependencies)
      for (const [specifier, , to] of imports) append(this.importers, to, { file, specifier });
    if (!propagation.isEverywhere) this.compare(changes.edited, outlines);
    for (const group of propagation.isEverywhere
      ? []
      : new Set([...this.groups, ...this.holdersOf(this.withOtherImports)])) {
      if (!hasNewGlobals(group)) continue;
      if (programs.layout.groups.length === 1) return undefined;
      for (const name of programs.layout.groups[group]?.files ?? []) this.reachWhole(programs.sources.relative(name));
    }
    propagation.run();
    if (propagation.isEverywhere) return undefined;
    // What a pattern matches can come, go or export other names. No type passes through one, so that ends there.
    const isQuiet = propagation.reached.size + changes.removed.length === 0;
    for (const [file, { hasPatterns }] of this.dependencies)
      if (hasPatterns && (!isQuiet || changes.edited.has(file))) propagation.reached.add(file);
    const whole = [...propagation.reached].filter((file) => this.dependencies.has(file));
    return new Map([...this.untouched, ...whole.map((file) => [file, undefined] as const)]);
  }

  private updateDependencies({ edited, added, removed, rerouted }: Changes): void {
    const { dependencies, programs, propagation } = this;
    const replace = (file: string, now: Dependencies | undefined): void => {
      const then = dependencies.get(file);
      if (now) dependencies.set(file, now);
      else dependencies.delete(file);
      const [before, after] = [then, now].map((each) =>
        (each?.imports ?? []).map(([specifier, , to]) => [specifier, to].join('\0')),
      );
      if (then && now && String(before) === String(after)) return;
      this.withOtherImports.add(file);
      this.groups.add(((now ?? then) as Dependencies).group);
      // A specifier that is new or gone shows in the comparison of the texts.
      for (const [specifier, , to] of then && now ? now.imports : []) {
        const earlier = (then as Dependencies).imports.filter(([other]) => other === specifier);
        if (earlier.length > 0 && !earlier.some(([, , old]) => old === to))
          propagation.add(file, moduleName(specifier));
      }
    };
    const lacksEarlierText = (file: string): boolean => edited.get(file) === null || !edited.has(file);
    const checkGlobals = (file: string): void => {
      propagation.isEverywhere ||= lacksEarlierText(file) && dependencies.get(file)?.hasGlobals === true;
    };
    for (const [file, imports] of rerouted) replace(file, { ...(dependencies.get(file) as Dependencies), imports });
    for (const file of removed) {
      checkGlobals(file);
      replace(file, undefined);
      propagation.add(file, EXPORTS);
    }
    for (const file of [...added, ...edited.keys()]) {
      checkGlobals(file);
      const source = programs.source(programs.sources.absolute(file));
      const required = dependencies
        .get(file)
        ?.imports.map(([specifier]) => specifier)
        .filter((specifier) => source.text.includes(specifier));
      replace(file, dependenciesOf(programs, source, required ?? [], []));
      checkGlobals(file);
      if (lacksEarlierText(file)) this.reachWhole(file);
    }
  }

  private compare(edited: Changes['edited'], outlines: Map<string, Outline>): void {
    const { programs, propagation } = this;
    const { sources, layout } = programs;
    const texts = [...edited].flatMap(([file, text]): [string, string][] =>
      text === null ? [] : [[sources.absolute(file), text]],
    );
    const elsewhere = new Map<Group, [string, string][]>();
    for (const [group, own] of groupBy(texts, ([name]) => layout.groupOf(name))) {
      programs.asBefore(group, own, outlines, (before) => {
        for (const [name] of own) programs.outlineLike(name, before.outline(name));
        for (const [name, text] of own) {
          if (propagation.isEverywhere) return;
          const file = sources.relative(name);
          const edit = compareVersions(name, before, programs.of(group));
          this.recordEdit(file, edit);
          propagation.remember(file, edit.equivalent);
          this.untouched.set(file, edit.untouched);
          // A program with other options may infer another type from the same body.
          const others = edit.isInferred ? [...this.holdersOf([file])].filter((index) => index !== group.index) : [];
          if (others.length === 0) continue;
          const changed = edit.equivalent.flatMap(({ defines }) => defines);
          const isGlobal = edit.equivalent.some((each) => each.isGlobal);
          if (
            others.length > FEW_QUESTIONS &&
            !isGlobal &&
            this.reachesFew(file, changed, others.length * FILES_PER_QUESTION)
          )
            this.recordEdit(file, { changed, isGlobal });
          else for (const index of others) append(elsewhere, layout.groups[index] as Group, [name, text]);
        }
      });
    }
    for (const [group, foreign] of propagation.isEverywhere ? [] : elsewhere) {
      programs.trim();
      const now = programs.of(group);
      const held = foreign.filter(([name]) => now.has(name));
      if (held.length === 0) continue;
      programs.asBefore(group, held, outlines, (before) => {
        for (const [name] of held) {
          const edit = before.has(name) ? compareVersions(name, before, now) : { changed: [EXPORTS], isGlobal: false };
          this.recordEdit(sources.relative(name), edit);
        }
      });
    }
  }

  /** Whether it is cheap to assume that these names have changed. */
  private reachesFew(file: string, names: readonly Name[], limit: number): boolean {
    const trial = new Propagation(this.graph, limit);
    for (const name of names) trial.add(file, name);
    trial.run();
    return !trial.isEverywhere;
  }

  private recordEdit(file: string, { changed, isGlobal }: Pick<Edit, 'changed' | 'isGlobal'>): void {
    const { propagation } = this;
    propagation.isEverywhere ||= isGlobal;
    if (changed.length > 0) propagation.reached.add(file);
    for (const name of changed) propagation.add(file, name);
  }

  /** The programs that may hold these files, as their own or through imports. */
  private holdersOf(files: Iterable<string>): Set<number> {
    const { groups } = this.programs.layout;
    const holders = new Set(files);
    for (const file of groups.length > 1 ? holders : []) {
      const isAutoImported = this.programs.workspace.bundlers.autoImported.has(this.programs.sources.absolute(file));
      if (isAutoImported || this.isExposed(file)) return new Set(groups.keys());
      for (const importer of this.importers.get(file) ?? []) holders.add(importer.file);
    }
    const names = new Set([...holders].map((file) => this.programs.sources.absolute(file)));
    return new Set(groups.filter(({ roots }) => roots.some((root) => names.has(root))).map(({ index }) => index));
  }

  private isExposed(file: string): boolean {
    const { programs, exposed, dependencies } = this;
    return (
      exposed.has(file) ||
      dependencies.get(file)?.exportsGlobally ||
      programs.exposed.has(programs.sources.absolute(file))
    );
  }

  private reachWhole(file: string): void {
    this.propagation.reached.add(file);
    this.propagation.add(file, EXPORTS);
  }
}
