import { append, groupBy } from '../../core/collections.ts';
import type { Identity } from '../../core/graph/model.ts';
import { folderOf } from '../../core/paths.ts';
import type { ProjectFiles, Syntax } from '../languages/syntax.ts';
import { isCallable } from '../scip/kinds.ts';
import type { Declaration, Outline } from './outline.ts';

/** Finds declarations by the names that they are written with, where an index has another symbol for them or none. */
export class Aliases {
  readonly files: ProjectFiles;
  private readonly byFqn = new Map<string, Declaration[]>();
  /** Under another name of their module. */
  private readonly byAlias = new Map<string, Identity[]>();
  private readonly byPrefix = new Map<string, Outline[]>();
  private readonly modules: [Outline, names: string[]][] = [];
  private byLowerCase?: Map<string, string[]>;

  constructor(
    outlines: readonly Outline[],
    private readonly syntax: Syntax,
  ) {
    const { separator } = syntax;
    const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
    const byName = groupBy(
      outlines.map(({ file }) => file.fqn),
      nameOf,
    );
    const endingWith = (path: string): string[] =>
      byName.get(nameOf(path))?.filter((each) => `/${each}`.endsWith(`/${path}`)) ?? [];
    this.files = { has: (path) => endingWith(path).includes(path), endingWith };
    for (const outline of outlines) {
      const { file, prefix } = outline;
      const modules = syntax.moduleNames?.(file.fqn) ?? [];
      append(this.byPrefix, prefix, outline);
      for (const module of modules) append(this.byAlias, module, file);
      this.modules.push([outline, modules]);
      for (const declaration of outline.declarations) {
        const { node } = declaration;
        append(this.byFqn, node.fqn, declaration);
        for (const module of modules) append(this.byAlias, module + separator + node.fqn.slice(prefix.length), node);
      }
    }
  }

  /** The one declaration or File that has an fqn, or an alias like it. */
  named(fqn: string): Identity | undefined {
    const [only, other] = this.byFqn.get(fqn)?.map(({ node }) => node) ?? this.byAlias.get(fqn) ?? [];
    return other && !this.syntax.twins ? undefined : only;
  }

  /** The names of the functions and methods that differ from this one at most in case. */
  inAnyCase(name: string): string[] {
    this.byLowerCase ??= groupBy(
      [
        ...new Set([...this.byFqn.values()].flat().flatMap(({ node }) => (isCallable(node.kind) ? node.name : []))),
      ].sort(),
      (each) => each.toLowerCase(),
    );
    return this.byLowerCase.get(name.toLowerCase()) ?? [];
  }

  /** The variants of a declaration for other systems, tags or features. A use of one is a use of all. */
  twinsOf({ id, fqn, kind, file }: Identity): Identity[] {
    const { twins } = this.syntax;
    const all = (twins && file !== null && this.byFqn.get(fqn)) || [];
    const own = all.find(({ node }) => node.id === id);
    const isBeside = (other: string): boolean =>
      twins === 'file' ? other === file : folderOf(other) === folderOf(file as string);
    // The indexer saw one build, so of two variants at least one has no symbol.
    return all
      .filter(
        ({ node, key }) =>
          node.id !== id && !node.symbol && node.kind === kind && key === own?.key && isBeside(node.file as string),
      )
      .map(({ node }) => node);
  }

  /** The Files that stand for a package: its first, and those that run code when it is loaded. */
  filesOfPackage(prefix: string): Identity[] {
    const outlines = (this.byPrefix.get(prefix) ?? []).filter(({ file }) => !/_test\.\w+$/.test(file.fqn));
    const runs = ({ declarations }: Outline): boolean =>
      declarations.some(({ node, parent }) => !parent && (node.name === 'init' || node.detail === 'var'));
    return outlines.filter((outline, at) => at === 0 || runs(outline)).map(({ file }) => file);
  }

  /** The files that can be imported under a name that fits. */
  modulesLike(name: RegExp): Outline[] {
    return this.modules.flatMap(([outline, names]) => (names.some((each) => name.test(each)) ? outline : []));
  }
}
