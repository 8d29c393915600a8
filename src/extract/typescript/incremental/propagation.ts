import type { NameDependencies } from './name-dependencies.ts';
import { covers, EXPORTS, member, moduleName, type Name, overlaps, renamed, rootOf } from './names.ts';
import type { Definition } from './statements.ts';

/** The files that a change can travel through, by their paths from the root. */
export interface ImportGraph {
  namesOf(file: string): NameDependencies;
  importersOf(file: string): readonly { file: string; specifier: string }[];
  /** The files that use an export without importing it, each with a name that changes there. */
  autoUsersOf(file: string, name: Name): readonly [string, Name][];
  /** Whether its exports may reach any file, as when something that is not indexed imports it. */
  isExposed(file: string): boolean;
  has(file: string): boolean;
  size: number;
}

/** Past this share of the files, following a change further saves less than it costs. */
const MOST = 0.6;
const FEW = 50;
const DEFAULT = member(EXPORTS, 'default');

/** Follows changes of meaning from name to name, through definitions, exports and imports, to the files that they reach. */
export class Propagation {
  /** The files whose graphs may have changed. */
  readonly reached = new Set<string>();
  /** The change is global, or nearly so. */
  isEverywhere = false;
  private readonly changed = new Map<string, Set<Name>>();
  private readonly pending: [string, Name][] = [];
  private readonly former = new Map<string, Definition[]>();

  constructor(
    private readonly graph: ImportGraph,
    /** A change that reaches more files than this counts as global. */
    private readonly limit = Math.max(FEW, MOST * graph.size),
  ) {}

  add(file: string, name: Name): void {
    const known = this.changed.get(file) ?? new Set<Name>();
    if (known.has(name) || known.has(rootOf(name))) return;
    this.changed.set(file, known.add(name));
    this.pending.push([file, name]);
  }

  /** Records definitions that a file had, since a type also changes when it stops depending on something that does. */
  remember(file: string, definitions: Definition[]): void {
    this.former.set(file, definitions);
  }

  run(): void {
    const { reached } = this;
    for (let next = this.pending.pop(); next && !this.isEverywhere; next = this.pending.pop()) {
      const [file, name] = next;
      if (rootOf(name) === EXPORTS) this.followToImporters(file, name);
      else this.followInFile(file, name);
      this.isEverywhere ||= reached.size > this.limit;
    }
  }

  private followInFile(file: string, name: Name): void {
    const names = this.graph.namesOf(file);
    if (names.reads(name)) this.reached.add(file);
    for (const other of names.otherNames(name)) this.add(file, other);
    const former = this.former.get(file)?.filter(({ needs }) => [...needs].some((need) => overlaps(need, name))) ?? [];
    for (const { defines, isGlobal } of [...names.dependents(name), ...former]) {
      this.isEverywhere ||= isGlobal;
      for (const defined of defines) this.add(file, defined);
    }
    this.toDeclarationFile(file);
  }

  private followToImporters(file: string, name: Name): void {
    this.isEverywhere ||= this.graph.isExposed(file);
    // A module may be its own default export.
    if (!covers(DEFAULT, name)) this.add(file, renamed(name, EXPORTS, DEFAULT) as Name);
    for (const importer of this.graph.importersOf(file))
      this.add(importer.file, renamed(name, EXPORTS, moduleName(importer.specifier)) as Name);
    for (const [user, there] of this.graph.autoUsersOf(file, name)) {
      this.reached.add(user);
      this.add(user, there);
    }
    this.toDeclarationFile(file);
  }

  /** A use of what `lib.d.ts` declares is also a use of what `lib.js` defines. */
  private toDeclarationFile(file: string): void {
    const declarationFile = file.replace(/\.([cm]?)js$/, '.d.$1ts');
    if (declarationFile === file || !this.graph.has(declarationFile)) return;
    this.reached.add(declarationFile);
    this.add(declarationFile, EXPORTS);
  }
}
