import { append, distinctById, once, remembered } from '../../core/collections.ts';
import { importMention } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { folderOf, joined, nearest } from '../../core/paths.ts';
import { BUILD_FOLDER } from '../../extract/typescript/manifest.ts';
import { stemOf } from '../../extract/typescript/sources.ts';
import { Texts, within } from '../entry-points/ecosystem.ts';
import { npm } from '../entry-points/npm.ts';
import type { Path } from '../libraries/imports.ts';
import { type DeclaredPackage, manifestsOf } from '../libraries/libraries.ts';
import { joinedMeanings, type Meaning, type Names } from '../libraries/names.ts';
import type { LibraryTest } from '../libraries/references.ts';
import { isOfPackage, pathOfExternal } from '../libraries/users.ts';
import { isTestPath } from '../test-files.ts';
import { Aliases, NPM_NAME } from './aliases.ts';

/** The module of a script's external that lies outside its project, as that of a linked package does. */
const LINKED = '(outside):';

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
    // The files of a folder have the same start, but for Python's modules at the top.
    const shipped = names.files.filter((file) => packageOf(file) && !isTestPath(file));
    const samples =
      names.language === 'Python' ? shipped : new Map(shipped.map((file) => [folderOf(file), file])).values();
    const found = [...samples].map(async (file) => {
      const own = packageOf(file) as DeclaredPackage;
      return [await startOf(names, own, file), own] as const;
    });
    for (const [start, own] of await Promise.all(found)) if (start) starts.set(start, own);
    return new Offer(names, starts, new Aliases(required.filter(({ language }) => language === names.language)));
  }

  /** `starts` are what the imports of each package start with. */
  private constructor(
    readonly names: Names,
    private readonly starts: ReadonlyMap<string, DeclaredPackage>,
    readonly aliases: Aliases,
  ) {
    const { language } = names;
    const all = [...starts].map(([start, { name }]) => (language === 'Go' ? name : start));
    this.hints = [...new Set(language === 'Java' ? all.map((each) => each.split('.', 3).join('.')) : all)];
  }

  get packages(): DeclaredPackage[] {
    return [...new Set(this.starts.values())];
  }

  /** What a snapshot notes of a file that imports one of them. */
  get signs(): string[] {
    const all = this.names.language === 'Go' ? [...this.starts.keys()] : this.hints;
    return all.map((start) => importMention(start.replace(/\/v\d+(?=\/|$)/, '')));
  }

  /** What the imports of a package start with. */
  startsOf({ name }: DeclaredPackage): string[] {
    return [...this.starts].flatMap(([start, own]) => (own.name === name ? start : []));
  }

  packageOf(path: Path): DeclaredPackage | undefined {
    const { language } = this.names;
    if (language === 'Java')
      return path.map((_, at) => this.starts.get(path.slice(0, at + 1).join('.'))).findLast(Boolean);
    return this.starts.get((language === 'TypeScript' ? NPM_NAME.exec(path[0] ?? '')?.[0] : path[0]) ?? '');
  }

  packageOfExternal(external: GraphNode): DeclaredPackage | undefined {
    const { language } = this.names;
    if (language === 'TypeScript')
      return (
        this.starts.get(external.package ?? '') ??
        this.packages.find(({ name }) => isOfPackage(language, external, name))
      );
    return this.packageOf(this.pathOf(external));
  }

  readonly holdsPath = (path: Path): boolean => this.packageOf(path) !== undefined;

  readonly holds = (external: GraphNode): boolean =>
    this.packageOfExternal(external) !== undefined ||
    (this.names.language === 'TypeScript' && external.fqn.startsWith(LINKED));

  /** What another project means by a path. */
  meaningOf(path: Path): Promise<Meaning> {
    if (this.names.language !== 'TypeScript') return this.names.of(path);
    return remembered(this.meanings, path.join('\0'), async () => {
      const [specifier = '', ...inner] = path;
      const files = await this.filesOf(specifier);
      // CommonJS does not tell a module from its default export.
      for (const each of [inner, inner[0] === 'default' ? inner.slice(1) : ['default', ...inner]]) {
        const found = await joinedMeanings(files.map((file) => this.names.of([file, ...each])));
        if (found.nodes.length + found.outside.length > 0) return found;
      }
      return { nodes: [], outside: [] };
    });
  }

  /** The source files that a script's specifier leads to. */
  async filesOf(specifier: string): Promise<string[]> {
    const own = this.packageOf([specifier]);
    if (!own) return [];
    const stem = builtStem(specifier.slice(own.name.length + 1));
    return (await this.entries()).get(specifier) ?? this.names.files.filter((file) => sourceStem(own, file) === stem);
  }

  /** The declarations that an installed copy's symbol was built from, and those that only have its name. */
  async sourcesOf(external: GraphNode): Promise<{ sure: GraphNode[]; possible: GraphNode[] }> {
    const { names } = this;
    if (names.language !== 'TypeScript') {
      const same = (await names.named(external.name)).filter(({ fqn }) => fqn === external.fqn);
      return { sure: same.length > 0 ? same : (await names.of(this.pathOf(external))).nodes, possible: [] };
    }
    const at = external.fqn.indexOf(':');
    // A bundler numbers the names that clash.
    const inner = external.fqn.slice(at + 1).replace(/\$\d+\b/g, '');
    const alike = (await names.named(inner.replace(/^.*\./, ''))).filter(
      ({ file, fqn }) => fqn === `${file}:${inner}` && !isTestPath(file as string),
    );
    const own = this.packageOfExternal(external);
    if (!own) return { sure: [], possible: alike };
    const stem = builtStem(external.fqn.slice((external.package ?? '').length + 1, at));
    const built = alike.filter(({ file }) => sourceStem(own, file as string) === stem);
    const { nodes } = built.length > 0 ? { nodes: built } : await this.meaningOf([own.name, ...inner.split('.')]);
    const sure = distinctById(nodes.filter(({ id }) => alike.some((each) => each.id === id)));
    return { sure, possible: sure.length > 0 ? [] : alike };
  }

  private pathOf(external: GraphNode): Path {
    if (this.names.language !== 'Go') return pathOfExternal(external);
    // The last part of a package's path may have a dot too.
    const parts = external.fqn.split('.');
    const length = parts.findLastIndex((_, at) => this.starts.has(parts.slice(0, at + 1).join('.'))) + 1;
    return length > 0 && !parts.slice(length).join().includes('/')
      ? [parts.slice(0, length).join('.'), ...parts.slice(length)]
      : [];
  }

  private async readEntries(): Promise<Map<string, string[]>> {
    const texts = new PublishedTexts(this.names.reader, this.names.loaders);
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

/** A private package is in no registry, and another project can still install it from a folder or from git. */
class PublishedTexts extends Texts {
  override async of(file: string): Promise<string | undefined> {
    const text = await super.of(file);
    return file.endsWith('package.json') ? text?.replace(/("private"\s*:\s*)true/, '$1false') : text;
  }
}

async function startOf(names: Names, own: DeclaredPackage, file: string): Promise<string | undefined> {
  switch (names.language) {
    case 'Python':
      return names.modulesOf(file)[0]?.[0];
    case 'Go':
      return joined(own.name, folderOf(within(own.folder, file)));
    case 'Java':
      return /^\s*package\s+([\w.]+)\s*;/m.exec((await names.loaders.lines(file))?.text ?? '')?.[1];
    default:
      return own.importName ?? own.name;
  }
}

/** The path of a package's module without what its build adds, so that it is that of its source. */
function builtStem(path: string): string {
  const parts = stemOf(path).split('/');
  const first = parts.findIndex((part) => !BUILD_FOLDER.test(part) && !/^(src|source|distribution)$/.test(part));
  return (first < 0 ? [] : parts.slice(first)).join('/').replace(/(^|\/)index$/, '');
}

function sourceStem({ folder }: DeclaredPackage, file: string): string | undefined {
  return folder === '' || file.startsWith(`${folder}/`) ? builtStem(within(folder, file)) : undefined;
}
