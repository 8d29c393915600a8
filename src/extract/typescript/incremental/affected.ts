import { append, groupBy } from '../../../core/collections.ts';
import type { Group } from '../layout.ts';
import type { Outline } from '../outline.ts';
import type { Programs } from '../programs.ts';
import type { Changes } from './changes.ts';
import { compareVersions, type Edit } from './edit.ts';
import { type Links, linksOf } from './links.ts';
import { EXPORTS, moduleName } from './names.ts';
import { Spread } from './spread.ts';
import { Surface } from './surface.ts';

/** With more programs than this to ask whether a type has changed, it is quicker to assume so. */
const MAX_ASKED = 3;

/** Finds the files whose graphs a set of changes can affect. It errs only towards too many. */
export class Affected {
  private readonly importers = new Map<string, { file: string; specifier: string }[]>();
  private readonly spread: Spread;
  /** The files that have come, gone, or import other files than they did, any of which can bring globals into a program. */
  private readonly relinked = new Set<string>();
  private readonly groups = new Set<number>();
  private readonly untouched = new Map<string, ReadonlySet<number>>();

  /** `links` are brought up to date. */
  constructor(
    private readonly programs: Programs,
    private readonly links: Map<string, Links>,
    surfaces: Map<string, Surface>,
    private readonly exposed: ReadonlySet<string>,
  ) {
    const { sources } = programs;
    this.spread = new Spread({
      surfaceOf(file) {
        const name = sources.absolute(file);
        const surface = surfaces.get(file) ?? new Surface(programs.source(name), programs.layout.groupOf(name).options);
        surfaces.set(file, surface);
        return surface;
      },
      importersOf: (file) => this.importers.get(file) ?? [],
      isExposed: (file) => this.isExposed(file),
      has: (file) => links.has(file),
      size: sources.scripts.length,
    });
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
    const { spread, programs } = this;
    this.relink(changes);
    for (const [file, { imports }] of this.links)
      for (const [specifier, , to] of imports) append(this.importers, to, { file, specifier });
    if (!spread.isEverywhere) this.compare(changes.edited, outlines);
    for (const group of spread.isEverywhere ? [] : new Set([...this.groups, ...this.holdersOf(this.relinked)])) {
      if (!hasNewGlobals(group)) continue;
      if (programs.layout.groups.length === 1) return undefined;
      for (const name of programs.layout.groups[group]?.files ?? []) this.whole(programs.sources.relative(name));
    }
    spread.run();
    if (spread.isEverywhere) return undefined;
    const whole = [...spread.reached].filter((file) => this.links.has(file));
    return new Map([...this.untouched, ...whole.map((file) => [file, undefined] as const)]);
  }

  private relink({ edited, added, removed, rerouted }: Changes): void {
    const { links, programs, spread } = this;
    const replace = (file: string, now: Links | undefined): void => {
      const then = links.get(file);
      if (now) links.set(file, now);
      else links.delete(file);
      const [before, after] = [then, now].map((each) =>
        (each?.imports ?? []).map(([specifier, , to]) => [specifier, to].join('\0')),
      );
      if (then && now && String(before) === String(after)) return;
      this.relinked.add(file);
      this.groups.add(((now ?? then) as Links).group);
      // A specifier that is new or gone shows in the comparison of the texts.
      for (const [specifier, , to] of then && now ? now.imports : []) {
        const earlier = (then as Links).imports.filter(([other]) => other === specifier);
        if (earlier.length > 0 && !earlier.some(([, , old]) => old === to)) spread.add(file, moduleName(specifier));
      }
    };
    const isBlind = (file: string): boolean => edited.get(file) === null || !edited.has(file);
    const checkGlobals = (file: string): void => {
      spread.isEverywhere ||= isBlind(file) && links.get(file)?.hasGlobals === true;
    };
    for (const [file, imports] of rerouted) replace(file, { ...(links.get(file) as Links), imports });
    for (const file of removed) {
      checkGlobals(file);
      replace(file, undefined);
      spread.add(file, EXPORTS);
    }
    for (const file of [...added, ...edited.keys()]) {
      checkGlobals(file);
      const source = programs.source(programs.sources.absolute(file));
      const required = links
        .get(file)
        ?.imports.map(([specifier]) => specifier)
        .filter((specifier) => source.text.includes(specifier));
      replace(file, linksOf(programs, source, required ?? [], []));
      checkGlobals(file);
      if (isBlind(file)) this.whole(file);
    }
  }

  private compare(edited: Changes['edited'], outlines: Map<string, Outline>): void {
    const { programs, spread } = this;
    const { sources, layout } = programs;
    const texts = [...edited].flatMap(([file, text]): [string, string][] =>
      text === null ? [] : [[sources.absolute(file), text]],
    );
    const elsewhere = new Map<Group, [string, string][]>();
    for (const [group, own] of groupBy(texts, ([name]) => layout.groupOf(name))) {
      programs.asBefore(group, own, outlines, (before) => {
        for (const [name] of own) programs.outlineLike(name, before.outline(name));
        for (const [name, text] of own) {
          if (spread.isEverywhere) return;
          const file = sources.relative(name);
          const edit = compareVersions(name, before, programs.of(group));
          this.note(file, edit);
          spread.remember(file, edit.kept);
          this.untouched.set(file, edit.untouched);
          // A program with other options may infer another type from the same body.
          const others = edit.isInferred ? [...this.holdersOf([file])].filter((index) => index !== group.index) : [];
          if (others.length <= MAX_ASKED)
            for (const index of others) append(elsewhere, layout.groups[index] as Group, [name, text]);
          else
            this.note(file, {
              changed: edit.kept.flatMap(({ defines }) => defines),
              isGlobal: edit.kept.some((each) => each.isGlobal),
            });
        }
      });
    }
    for (const [group, foreign] of spread.isEverywhere ? [] : elsewhere) {
      const now = programs.of(group);
      const held = foreign.filter(([name]) => now.has(name));
      if (held.length === 0) continue;
      programs.asBefore(group, held, outlines, (before) => {
        for (const [name] of held) {
          const edit = before.has(name) ? compareVersions(name, before, now) : { changed: [EXPORTS], isGlobal: false };
          this.note(sources.relative(name), edit);
        }
      });
    }
  }

  private note(file: string, { changed, isGlobal }: Pick<Edit, 'changed' | 'isGlobal'>): void {
    const { spread } = this;
    spread.isEverywhere ||= isGlobal;
    if (changed.length > 0) spread.reached.add(file);
    for (const name of changed) spread.add(file, name);
  }

  /** The programs that may hold these files, as their own or through imports. */
  private holdersOf(files: Iterable<string>): Set<number> {
    const { groups } = this.programs.layout;
    const holders = new Set(files);
    for (const file of groups.length > 1 ? holders : []) {
      if (this.isExposed(file)) return new Set(groups.keys());
      for (const importer of this.importers.get(file) ?? []) holders.add(importer.file);
    }
    const names = new Set([...holders].map((file) => this.programs.sources.absolute(file)));
    return new Set(groups.filter(({ roots }) => roots.some((root) => names.has(root))).map(({ index }) => index));
  }

  private isExposed(file: string): boolean {
    const { programs, exposed, links } = this;
    return (
      exposed.has(file) || links.get(file)?.exportsGlobally || programs.exposed.has(programs.sources.absolute(file))
    );
  }

  private whole(file: string): void {
    this.spread.reached.add(file);
    this.spread.add(file, EXPORTS);
  }
}
