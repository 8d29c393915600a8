import DataLoader from 'dataloader';
import { append, distinctById, groupBy, remembered } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { Loaders } from '../loaders.ts';
import { isMember } from '../symbols.ts';
import { ALL, type Binding, IMPORTS, type ImportRules, type Path } from './imports.ts';
import { manifestsOf } from './libraries.ts';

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
    const [all, { declared }] = await Promise.all([reader.files(), manifestsOf(reader)]);
    const files = all.filter((file) => languageNameOf(file) === language).sort();
    const rules = IMPORTS[language] as ImportRules;
    const packages = declared.filter((each) => each.language === language);
    return new Names(reader, language, files, rules, rules.modulesOf?.(files, packages) ?? (() => []));
  }

  private constructor(
    readonly reader: GraphReader,
    readonly language: string,
    readonly files: readonly string[],
    private readonly rules: ImportRules,
    readonly modulesOf: (file: string) => Path[],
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
      for (const path of modulesOf(file)) append(this.modules, path.join('.').replace(/\.__init__$/, ''), file);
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
    const spelled = written.length > 1 && this.rules.spelled?.(written, this.modulesOf(file)[0] ?? []);
    return joinedMeanings([
      ...(spelled ? [this.of(spelled)] : []),
      ...bindings.flatMap(({ name, path }) => (name === ALL ? this.of([...path, ...written]).then(asGuess) : [])),
    ]);
  }

  of(path: Path): Promise<Meaning> {
    return remembered(this.meanings, path.join('\0'), () => this.follow(path, new Set()));
  }

  /** What some names lead to from a declaration, with what it inherits. */
  async membersOf(holders: readonly GraphNode[], [name, ...rest]: Path): Promise<GraphNode[]> {
    if (name === undefined) return [...holders];
    const namesakes = await this.named(name);
    const seen = new Set(holders.map(({ id }) => id));
    for (let level = holders; level.length > 0 && namesakes.length > 0; ) {
      const found = namesakes.filter((node) =>
        level.some(({ id, fqn }) => node.parent === id || keyOf(node.fqn) === `${keyOf(fqn)}.${name}`),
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
    if (!this.rules.modulesOf) return this.byFqn(path);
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
    // `export *` leaves out the default export.
    const whole = name === 'default' ? [] : bindings.filter((each) => each.name === ALL);
    return joinedMeanings(whole.map((each) => this.follow([...each.path, ...path], further).then(asGuess)));
  }

  /** Where modules pass nothing on, a path is an fqn, but for the members that a type inherits. */
  private async byFqn(path: Path): Promise<Meaning> {
    const found = await Promise.all(
      path.map(async (name, at) => {
        const key = path.slice(0, at + 1).join('.');
        return at === 0 ? [] : (await this.named(name)).filter(({ fqn }) => fqn === key);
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
    const written = this.rules.bindingsIn(lines.text, own);
    const bindings = written.map((binding): Binding => {
      const { module, path } = binding;
      if (!module) return binding;
      // Only the compiler knows which file a script's specifier means.
      const target = this.language === 'TypeScript' ? targets.get(module.at) : undefined;
      const [first] = path;
      const isInner =
        this.language === 'Rust' &&
        (this.modules.has([...own, first].join('.')) ||
          written.some((each) => each.name === first && each.path[0] !== first));
      const start = target ? [target] : isInner ? [...own, first as string] : undefined;
      return start ? { ...binding, path: [...start, ...path.slice(1)], module: { ...module, path: start } } : binding;
    });
    for (const { name, path } of bindings) if (name !== path.at(-1)) append(this.aliases, path.at(-1) as string, name);
    return bindings;
  }
}

const INHERITING = ['extends', 'implements', 'uses_trait'] as const;

function keyOf(fqn: string): string {
  return fqn.replaceAll('::', '.');
}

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
