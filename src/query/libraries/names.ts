import DataLoader from 'dataloader';
import { append, distinctById, groupBy, remembered } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { ALL, type Binding, type Importer, type Packaging, type Path } from '../../extract/languages/packaging.ts';
import { dotted, packagingOf } from '../../extract/languages/packagings.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { Loaders } from '../loaders.ts';
import { isMember } from '../symbols.ts';
import { type FolderRedirect, manifestsOf } from './libraries.ts';
import { redirected } from './redirects.ts';

/** What a path stands for in a project. */
export interface Meaning {
  nodes: GraphNode[];
  /** The paths into libraries that it leads to. One is a guess if an import of all of a module's names may have brought it. */
  outside: { path: Path; isGuess: boolean }[];
}

const NOTHING: Meaning = { nodes: [], outside: [] };

/** Follows names through the imports and exports of one project's files in one language. */
export class Names {
  readonly loaders: Loaders;
  /** The other names that the files which have been read give to each name. */
  readonly aliases = new Map<string, string[]>();
  private readonly byName: DataLoader<string, GraphNode[]>;
  private readonly byFile: DataLoader<string, GraphNode[]>;
  private readonly modules = new Map<string, string[]>();
  private readonly bindings = new Map<string, Promise<Binding[]>>();
  private readonly meanings = new Map<string, Promise<Meaning>>();

  static async of(reader: GraphReader, language: string): Promise<Names> {
    const [all, { declared, redirects }] = await Promise.all([reader.files(), manifestsOf(reader)]);
    const files = all.filter((file) => languageNameOf(file) === language).sort();
    const packaging = packagingOf(language);
    const packages = declared.filter((each) => each.language === language);
    return new Names(
      reader,
      language,
      files,
      packaging,
      packaging.modulesOf?.(files, packages) ?? (() => []),
      redirects.filter((each) => each.language === language),
    );
  }

  private constructor(
    readonly reader: GraphReader,
    readonly language: string,
    readonly files: readonly string[],
    readonly packaging: Packaging,
    readonly modulesOf: (file: string) => Path[],
    readonly redirects: readonly FolderRedirect[],
  ) {
    this.loaders = new Loaders(reader);
    this.byName = new DataLoader(async (names) => {
      const own = (await reader.named(names)).filter(
        ({ file, kind }) => kind !== 'Argument' && languageNameOf(file ?? '') === language,
      );
      const found = groupBy(own, ({ name }) => name);
      return names.map((name) => found.get(name) ?? []);
    });
    this.byFile = new DataLoader(async (paths) => {
      const own = await reader.nodes(paths.map((path) => fileIdentity(path).id));
      const found = groupBy([...own, ...(await reader.declarationsIn(own.map(({ id }) => id)))], ({ file }) => file);
      return paths.map((path) => found.get(path) ?? []);
    });
    for (const file of files)
      for (const path of modulesOf(file)) {
        const isOfFolder = path.length > 1 && path.at(-1) === packaging.folderModule;
        append(this.modules, (isOfFolder ? path.slice(0, -1) : path).join('.'), file);
      }
  }

  named(name: string): Promise<GraphNode[]> {
    return this.byName.load(name);
  }

  /** A File, and then its declarations. */
  declaredIn(file: string): Promise<GraphNode[]> {
    return this.byFile.load(file);
  }

  bindingsOf(file: string): Promise<Binding[]> {
    return remembered(this.bindings, file, () => this.readBindings(file));
  }

  /** What a file means by a path that starts with a name which it does not declare. */
  async inFile(file: string, written: Path): Promise<Meaning> {
    const bindings = await this.bindingsOf(file);
    const named = bindings.filter(({ name, module }) => module && name === written[0]);
    if (named.length > 0) return joinedMeanings(named.map(({ path }) => this.of([...path, ...written.slice(1)])));
    const spelled = written.length > 1 && this.packaging.spelled?.(written, this.modulesOf(file)[0] ?? []);
    return joinedMeanings([
      ...(spelled ? [this.of(spelled)] : []),
      ...bindings.flatMap(({ name, path }) => (name === ALL ? this.of([...path, ...written]).then(asGuess) : [])),
    ]);
  }

  of(path: Path): Promise<Meaning> {
    return remembered(this.meanings, path.join('\0'), () => this.follow(path, new Set()));
  }

  /** All that code can take from some of the project's modules, with what they pass on. */
  async contentsOf(modules: readonly GraphNode[]): Promise<Meaning> {
    const files = new Set(modules.flatMap(({ kind, fqn }) => (kind === 'File' ? fqn : [])));
    const all: Meaning[] = [];
    for (const file of files) {
      const [[own, ...declarations], bindings] = await Promise.all([this.declaredIn(file), this.bindingsOf(file)]);
      const isOffered = (node: GraphNode): boolean =>
        node.parent === own?.id && !isMember(node) && (node.exported === true || !this.packaging.defaultExport);
      const given = await joinedMeanings(
        bindings.flatMap(({ name, path, isPrivate }) => (name && !isPrivate ? this.of(path) : [])),
      );
      for (const { kind, fqn } of given.nodes) if (kind === 'File') files.add(fqn);
      all.push({ nodes: declarations.filter(isOffered), outside: [] }, given);
    }
    return { nodes: distinctById(all.flatMap(({ nodes }) => nodes)), outside: all.flatMap(({ outside }) => outside) };
  }

  /** What some names lead to from a declaration, with what it inherits. */
  async membersOf(holders: readonly GraphNode[], [name, ...rest]: Path): Promise<GraphNode[]> {
    if (name === undefined) return [...holders];
    const namesakes = await this.named(name);
    const seen = new Set(holders.map(({ id }) => id));
    for (let level = holders; level.length > 0 && namesakes.length > 0; ) {
      const found = namesakes.filter((node) =>
        level.some(
          ({ id, fqn }) =>
            node.parent === id || dotted(this.packaging, node.fqn) === `${dotted(this.packaging, fqn)}.${name}`,
        ),
      );
      if (found.length > 0) return this.membersOf(found, rest);
      const above = level.flatMap(({ id }) => INHERITING.map((type) => this.loaders.links(id, type, 'out')));
      level = (await Promise.all(above))
        .flat()
        .flatMap(({ node }) => (seen.has(node.id) ? [] : seen.add(node.id) && node));
    }
    return [];
  }

  /** `seen` are the names of files that it has come through, as modules may import each other. */
  private async follow(path: Path, seen: Set<string>): Promise<Meaning> {
    if (!this.packaging.modulesOf) return this.byFqn(path);
    const filesAt = (length: number): string[] => this.modules.get(path.slice(0, length).join('.')) ?? [];
    const lengths = path.map((_, at) => at + 1).filter((length) => filesAt(length).length > 0);
    if (lengths.length === 0) return { nodes: [], outside: [{ path, isGuess: false }] };
    const longest = lengths.at(-1) as number;
    const inModule = (length: number, withAll: boolean): Promise<Meaning> =>
      joinedMeanings(filesAt(length).map((file) => this.exportOf(file, path.slice(length), seen, withAll)));
    // A package may give a module's name to something in it, as `from .pprint import pprint` does.
    const hiding = longest === path.length && lengths.length > 1 ? await inModule(longest - 1, false) : NOTHING;
    const found = isKnown(hiding) ? hiding : await inModule(longest, true);
    return isKnown(found) || lengths.length === 1 ? found : inModule(longest - 1, false);
  }

  private async exportOf(file: string, path: Path, seen: Set<string>, withAll: boolean): Promise<Meaning> {
    const [name, ...rest] = path;
    const [own, ...declarations] = await this.declaredIn(file);
    if (name === undefined) return { nodes: own ? [own] : [], outside: [] };
    const step = `${file}\0${name}`;
    if (seen.has(step)) return NOTHING;
    const further = new Set(seen).add(step);
    const bindings = await this.bindingsOf(file);
    const named = bindings.filter((each) => each.name === name);
    const declared = declarations.filter((node) => node.parent === own?.id && node.name === name && !isMember(node));
    // In a script, a name may be one thing inside and another as an export.
    const isRenamed =
      named.some(({ module }) => !module) && !declared.some(({ signature = '' }) => /^export\b/.test(signature));
    if (declared.length > 0 && !isRenamed) return { nodes: await this.membersOf(declared, rest), outside: [] };
    const found = await joinedMeanings(named.map((each) => this.follow([...each.path, ...rest], further)));
    if (isKnown(found)) return found;
    if (declared.length > 0) return { nodes: await this.membersOf(declared, rest), outside: [] };
    if (named.length > 0 || !withAll) return NOTHING;
    const whole = name === this.packaging.defaultExport ? [] : bindings.filter((each) => each.name === ALL);
    return joinedMeanings(whole.map((each) => this.follow([...each.path, ...path], further).then(asGuess)));
  }

  /** Where modules pass nothing on, a path is an fqn, but for the members that a type inherits. */
  private async byFqn(path: Path): Promise<Meaning> {
    const found = await Promise.all(
      path.map(async (name, at) => {
        const key = path.slice(0, at + 1).join('.');
        return at === 0 ? [] : (await this.named(name)).filter(({ fqn }) => dotted(this.packaging, fqn) === key);
      }),
    );
    const at = found.findLastIndex((nodes) => nodes.length > 0);
    return at < 0
      ? { nodes: [], outside: [{ path, isGuess: false }] }
      : { nodes: await this.membersOf(found[at] ?? [], path.slice(at + 1)), outside: [] };
  }

  private async readBindings(file: string): Promise<Binding[]> {
    const [own = []] = this.modulesOf(file);
    const [lines, links] = await Promise.all([
      this.loaders.lines(file),
      this.loaders.links(fileIdentity(file).id, 'uses', 'out'),
    ]);
    if (!lines) return [];
    const targets = new Map(
      links.flatMap(({ node, sites = [] }) =>
        node.kind === 'File' ? sites.map(([line, column]) => [lines.offset(line, column), node.fqn] as const) : [],
      ),
    );
    const written = this.packaging.bindingsIn(lines.text, own);
    const importer: Importer = {
      module: own,
      bindings: written,
      isModule: (path) => this.modules.has(path.join('.')),
      fileAt: (offset) => targets.get(offset),
    };
    const bindings = written.flatMap((binding): Binding[] => {
      const { module, path } = binding;
      if (!module) return [binding];
      const startingAt = (start: Path): Binding => ({
        ...binding,
        path: [...start, ...path.slice(1)],
        module: { ...module, path: start },
      });
      const start = this.packaging.ownModuleOf?.(binding, importer);
      // A redirect may hold only under some conditions, so what is written counts too.
      const others = redirected(this.redirects, file, path[0] ?? '').map((each) => startingAt([each]));
      return [...others, start ? startingAt(start) : binding];
    });
    for (const { name, path } of bindings) if (name !== path.at(-1)) append(this.aliases, path.at(-1) as string, name);
    return bindings;
  }
}

const INHERITING = ['extends', 'implements', 'uses_trait'] as const;

function isKnown({ nodes, outside }: Meaning): boolean {
  return nodes.length + outside.length > 0;
}

function asGuess({ nodes, outside }: Meaning): Meaning {
  return { nodes, outside: outside.map(({ path }) => ({ path, isGuess: true })) };
}

/** A guess does not count beside a declaration. */
export async function joinedMeanings(meanings: readonly Promise<Meaning>[]): Promise<Meaning> {
  const all = await Promise.all(meanings);
  const nodes = distinctById(all.flatMap((each) => each.nodes));
  return {
    nodes,
    outside: all.flatMap(({ outside }) => outside).filter(({ isGuess }) => !isGuess || nodes.length === 0),
  };
}
