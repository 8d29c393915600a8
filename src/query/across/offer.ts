import { append, distinctById, once, remembered } from '../../core/collections.ts';
import { importMention } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { folderOf, nearest } from '../../core/paths.ts';
import { type Build, type DeclaredPackage, longestStart, type Path } from '../../extract/languages/packaging.ts';
import { isOfPackage, pathOfExternal } from '../../extract/languages/packagings.ts';
import { Texts, within } from '../entry-points/ecosystem.ts';
import { npm } from '../entry-points/npm.ts';
import { manifestsOf } from '../libraries/libraries.ts';
import { joinedMeanings, type Meaning, type Names } from '../libraries/names.ts';
import type { LibraryTest } from '../libraries/references.ts';
import { isTestPath } from '../test-files.ts';
import { Aliases } from './aliases.ts';

/** What one project offers to others in one language: its packages, and what the names in them stand for. */
export class Offer implements LibraryTest {
  readonly hints: string[];
  private readonly entries = once(() => this.readEntries());
  private readonly meanings = new Map<string, Promise<Meaning>>();

  static async of(names: Names): Promise<Offer> {
    const { declared, required } = await manifestsOf(names.reader);
    const packages = declared.filter(({ language }) => language === names.language);
    const packageOf = nearest(packages);
    const starts = new Map<string, DeclaredPackage>();
    const shipped = names.files.filter((file) => packageOf(file) && !isTestPath(file));
    const moduleOf = (file: string): Path => names.modulesOf(file)[0] ?? [];
    const samples = new Map(shipped.map((file) => [`${folderOf(file)}\0${moduleOf(file)[0]}`, file]));
    const found = [...samples.values()].map(async (file) => {
      const own = packageOf(file) as DeclaredPackage;
      const start = await names.packaging.startOfFile(own, {
        path: within(own.folder, file),
        module: moduleOf(file),
        text: async () => (await names.loaders.lines(file))?.text ?? '',
      });
      return [start, own] as const;
    });
    for (const [start, own] of await Promise.all(found)) if (start) starts.set(start, own);
    return new Offer(
      names,
      starts,
      new Aliases(
        names.packaging,
        required.filter(({ language }) => language === names.language),
      ),
    );
  }

  /** `starts` are what the imports of each package start with. */
  private constructor(
    readonly names: Names,
    private readonly starts: ReadonlyMap<string, DeclaredPackage>,
    readonly aliases: Aliases,
  ) {
    this.hints = [...new Set([...starts].map(([start, own]) => names.packaging.hintOfStart(start, own)))];
  }

  get packages(): DeclaredPackage[] {
    return [...new Set(this.starts.values())];
  }

  /** What a snapshot notes of a file that imports one of them. */
  get signs(): string[] {
    const all = new Set([...this.hints, ...this.starts.keys()]);
    return [...all].map((start) => importMention(this.names.packaging.signOf(start)));
  }

  /** What the imports of a package start with. */
  startsOf({ name }: DeclaredPackage): string[] {
    return [...this.starts].flatMap(([start, own]) => (own.name === name ? start : []));
  }

  packageOf(path: Path): DeclaredPackage | undefined {
    const { build } = this.names.packaging;
    return this.starts.get(
      (build ? build.packageName.exec(path[0] ?? '')?.[0] : longestStart(path, this.starts)) ?? '',
    );
  }

  packageOfExternal(external: GraphNode): DeclaredPackage | undefined {
    const { language, packaging } = this.names;
    if (packaging.build)
      return (
        this.starts.get(external.package ?? '') ??
        this.packages.find(({ name }) => isOfPackage(language, external, name))
      );
    return this.packageOf(this.pathOf(external));
  }

  readonly holdsPath = (path: Path): boolean => this.packageOf(path) !== undefined;

  readonly holds = (external: GraphNode): boolean =>
    this.packageOfExternal(external) !== undefined || this.names.packaging.build?.isLinked(external) === true;

  /** What another project means by a path. */
  meaningOf(path: Path): Promise<Meaning> {
    const { build, defaultExport } = this.names.packaging;
    if (!build) return this.names.of(path);
    return remembered(this.meanings, path.join('\0'), async () => {
      const [specifier = '', ...inner] = path;
      const files = await this.filesOf(specifier);
      // Not every build tells a module from its default export.
      const other = defaultExport && (inner[0] === defaultExport ? inner.slice(1) : [defaultExport, ...inner]);
      for (const each of other ? [inner, other] : [inner]) {
        const found = await joinedMeanings(files.map((file) => this.names.of([file, ...each])));
        if (found.nodes.length + found.outside.length > 0) return found;
      }
      return { nodes: [], outside: [] };
    });
  }

  /** The source files that a specifier leads to. */
  async filesOf(specifier: string): Promise<string[]> {
    const own = this.packageOf([specifier]);
    const { build } = this.names.packaging;
    if (!own || !build) return [];
    const stem = build.stemOf(specifier.slice(own.name.length + 1));
    return (
      (await this.entries()).get(specifier) ?? this.names.files.filter((file) => sourceStem(build, own, file) === stem)
    );
  }

  /** The declarations that an installed copy's symbol was built from, and those that only have its name. */
  async sourcesOf(external: GraphNode): Promise<{ sure: GraphNode[]; possible: GraphNode[] }> {
    const { names } = this;
    const { build } = names.packaging;
    if (!build) {
      const same = (await names.named(external.name)).filter(({ fqn }) => fqn === external.fqn);
      return { sure: same.length > 0 ? same : (await names.of(this.pathOf(external))).nodes, possible: [] };
    }
    const { path, name: inner } = build.placeOf(external);
    const alike = (await names.named(inner.replace(/^.*\./, ''))).filter(
      ({ file, fqn }) => fqn === `${file}:${inner}` && !isTestPath(file as string),
    );
    const own = this.packageOfExternal(external);
    if (!own) return { sure: [], possible: alike };
    const stem = build.stemOf(path);
    const built = alike.filter(({ file }) => sourceStem(build, own, file as string) === stem);
    const { nodes } = built.length > 0 ? { nodes: built } : await this.meaningOf([own.name, ...inner.split('.')]);
    const sure = distinctById(nodes.filter(({ id }) => alike.some((each) => each.id === id)));
    return { sure, possible: sure.length > 0 ? [] : alike };
  }

  private pathOf(external: GraphNode): Path {
    return pathOfExternal(this.names.packaging, external, this.starts);
  }

  private async readEntries(): Promise<Map<string, string[]>> {
    const texts = new PublishedTexts(this.names);
    const entries = new Map<string, string[]>();
    const found = this.names.files.map(async (file) => ({
      file,
      specifiers: (await (await npm.packageOf(file, texts))?.importsOf(file, undefined, [])) ?? [],
    }));
    for (const { file, specifiers } of await Promise.all(found))
      for (const each of specifiers) append(entries, each, file);
    return entries;
  }
}

class PublishedTexts extends Texts {
  constructor(private readonly names: Names) {
    super(names.reader, names.loaders);
  }

  override async of(file: string): Promise<string | undefined> {
    const text = await super.of(file);
    return text && (this.names.packaging.build?.asPublished(file, text) ?? text);
  }
}

function sourceStem(build: Build, { folder }: DeclaredPackage, file: string): string | undefined {
  return folder === '' || file.startsWith(`${folder}/`) ? build.stemOf(within(folder, file)) : undefined;
}
