import { distinctById, groupBy, remembered, slices } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { Lines } from '../../core/graph/lines.ts';
import { type EdgeType, type GraphNode, isImport, type Site } from '../../core/graph/model.ts';
import { ALL, type Binding, type Packaging, type Path } from '../../extract/languages/packaging.ts';
import type { Meaning, Names } from './names.ts';
import { passedIn } from './passed.ts';
import { perSnapshot } from './per-snapshot.ts';
import { redirectedHints } from './redirects.ts';

const FILES_AT_ONCE = 200;
/** How far before a name the start of its path may lie. */
const MAX_PATH = 300;
const NAME = /^[\p{L}\p{N}_$]+/u;

/** Which imports and externals are a library's. */
export interface LibraryTest {
  /** A file that imports it holds one of these texts. */
  hints: readonly string[];
  holdsPath(path: Path): boolean;
  holds(external: GraphNode): boolean;
}

/** A name in a project's code that its own declarations do not explain. */
export interface Outward {
  user: GraphNode;
  site: Site;
  /** As it is written there. */
  name: string;
  /** What the imports say that it means. */
  paths: Meaning['outside'];
  /** What the compiler says, if the library is installed. */
  external?: GraphNode;
  /** Whether it is the name of a module in an import. */
  isModule?: boolean;
  /** Whether the site takes a module as a value, and the paths are what that module passes on. */
  isInModule?: boolean;
}

export interface LibraryReferences {
  /** Those that lead into the library, or may. */
  references: Outward[];
  /** The others in the same files: those of other libraries, and those whose target is unknown. */
  others: Outward[];
  /** The places that take all of something which is imported, such as a module, as a value. */
  passed: Outward[];
  /** How the project's types and members stand under the library's. */
  heirs: { type: EdgeType; user: GraphNode; external: GraphNode }[];
}

/** All that a project's code says of a library, whether or not that is installed. */
export async function referencesTo(names: Names, library: LibraryTest): Promise<LibraryReferences> {
  const { reader } = names;
  const own = new Set(names.files);
  const hints = [...library.hints, ...redirectedHints(names.redirects, library.hints)];
  const [externals, ...hinted] = await Promise.all([
    externalsOf(reader),
    ...hints.map((hint) => reader.filesContaining(hint)),
  ]);
  const held = externals.filter(library.holds);
  const [uses, heirs] = await Promise.all([
    reader.links(idsOf(held), ['uses'], 'in'),
    reader.links(idsOf(held), ['extends', 'implements', 'overrides'], 'in'),
  ]);
  const mentions = async (file: string): Promise<string[]> => {
    const text = (await names.loaders.lines(file))?.text.toLowerCase() ?? '';
    return hints.some((hint) => text.includes(hint.toLowerCase())) ? [file] : [];
  };
  const importers = await Promise.all([...new Set(hinted.flat())].filter((file) => own.has(file)).map(mentions));
  const isLibrarys = ({ paths, external }: Outward): boolean =>
    paths.some(({ path, isGuess }) => library.holdsPath(path) && !(isGuess && external)) ||
    (external !== undefined && library.holds(external));

  const [references, others, passed]: [Outward[], Outward[], Outward[]] = [[], [], []];
  const read = new Set<string | null>();
  const isNew = (file: string | null): file is string => own.has(file as string) && read.size < read.add(file).size;
  for (let level = [...importers.flat(), ...uses.map(({ node }) => node.file)].filter(isNew); level.length > 0; ) {
    for (const files of slices(level, FILES_AT_ONCE))
      for (const found of await outwardIn(names, files)) {
        for (const each of found.named) (isLibrarys(each) ? references : others).push(each);
        passed.push(...found.passed.filter(isLibrarys));
      }
    level = (await takersFrom(names, level, library)).filter(isNew);
  }
  const byId = new Map(held.map((node) => [node.id, node]));
  return {
    references,
    others,
    passed,
    heirs: heirs.map(({ type, node, target }) => ({ type, user: node, external: byId.get(target) as GraphNode })),
  };
}

export const externalsOf = perSnapshot(async (reader): Promise<GraphNode[]> => {
  if (reader.externals) return reader.externals();
  const links = await reader.links(idsOf(await reader.dependencies()), ['uses'], 'out');
  return distinctById(links.flatMap(({ node }) => (node.file === null ? node : [])));
});

/** It may be an import of a package that is not installed, of which only the name is known. */
export function isUntyped({ kind }: GraphNode): boolean {
  return kind === 'Const';
}

function idsOf<Id>(nodes: readonly { id: Id }[]): Id[] {
  return nodes.map(({ id }) => id);
}

async function outwardIn(names: Names, files: readonly string[]): Promise<{ named: Outward[]; passed: Outward[] }[]> {
  const { reader, loaders } = names;
  const users = (await Promise.all(files.map((file) => names.declaredIn(file)))).flat();
  const byId = new Map(users.map((user) => [user.id, user]));
  const [links, unresolved] = await Promise.all([
    reader.links(idsOf(users), ['uses'], 'out'),
    reader.unresolvedFrom(idsOf(users)),
  ]);
  const all: Written[] = [
    ...links.flatMap(({ source, node, sites = [] }) =>
      sites.map((site) => ({ user: byId.get(source) as GraphNode, site, target: node })),
    ),
    ...unresolved.flatMap(({ node, sites }) => sites.map((site) => ({ user: node, site }))),
  ];
  const byFile = groupBy(all, ({ user }) => user.file);
  const found = files.map(async (file) => {
    const [lines, bindings] = await Promise.all([loaders.lines(file), names.bindingsOf(file)]);
    const [top] = await names.declaredIn(file);
    const written = byFile.get(file) ?? [];
    if (!top) return { named: [], passed: [] };
    const named = await Promise.all([
      ...modulesIn(names, top, lines, bindings),
      ...namesIn(names, file, lines, bindings, written),
    ]);
    return { named: named.flat(), passed: lines ? await passedIn(names, top, lines, bindings) : [] };
  });
  return Promise.all(found);
}

/** A site, with what the graph says of it. */
interface Written {
  user: GraphNode;
  site: Site;
  target?: GraphNode;
}

function modulesIn(
  names: Names,
  user: GraphNode,
  lines: Lines | undefined,
  bindings: readonly Binding[],
): Promise<Outward>[] {
  const modules = new Map(bindings.flatMap(({ module }) => (module ? [[`${module.at} ${module.path}`, module]] : [])));
  return [...modules.values()].map(
    async ({ path, at }): Promise<Outward> => ({
      user,
      site: [...(lines as Lines).at(at), 'import'],
      name: path.at(-1) as string,
      paths: (await names.of(path)).outside,
      isModule: true,
    }),
  );
}

function namesIn(
  names: Names,
  file: string,
  lines: Lines | undefined,
  bindings: readonly Binding[],
  all: readonly Written[],
): Promise<Outward | []>[] {
  const offsetOf = ({ site: [line, column] }: Written): number => lines?.offset(line, column) ?? 0;
  const targets = new Map(all.map((each) => [offsetOf(each), each.target]));
  const statements = bindings.filter(({ module }) => module);
  return all.map(async (written): Promise<Outward | []> => {
    const { user, site, target: external } = written;
    if (external && external.file !== null) return [];
    const at = offsetOf(written);
    const name = NAME.exec(lines?.text.slice(at, at + MAX_PATH) ?? '')?.[0] ?? external?.name ?? '';
    const found = (meaning?: Meaning): Outward => ({ user, site, name, external, paths: meaning?.outside ?? [] });
    const statement = isImport(site[2]) ? statements.filter(({ span }) => span[0] <= at && at < span[1]) : [];
    if (statement.length > 0) {
      const binding =
        statement.find(({ path }) => path.at(-1) === name) ?? statement.find((each) => each.name === name);
      // The other names of the statement only spell its module.
      if (!binding || binding.module?.at === at) return external ? found() : [];
      return found(await names.of(binding.path));
    }
    const chain = lines && chainBefore(lines.text, at, names.packaging);
    if (!chain) return found();
    const root = targets.get(chain.at);
    if (root?.file && root.kind !== 'File' && root.detail !== 'namespace') return found();
    const path = [...chain.names, name];
    const meaning = await names.inFile(file, path);
    // A local variable has no site, and may have the name of an import.
    const mayBeLocal = meaning.outside.length > 0 && !targets.has(chain.at) && !external;
    const locals = mayBeLocal ? await names.loaders.links(user.id, 'contains', 'out') : [];
    const isLocal = locals.some(
      ({ node }) =>
        node.name === path[0] && (node.detail === 'local' || node.detail === 'parameter') && !isImportAt(node),
    );
    return found(isLocal ? undefined : meaning);
  });

  function isImportAt({ range }: GraphNode): boolean {
    const at = range && lines?.offset(range[0], range[1]);
    return at !== undefined && statements.some(({ span }) => span[0] <= at && at < span[1]);
  }
}

/** The names before one, as `a` and `b` in `a.b.c`. Nothing if it is a member of another value, as in `f().c`. */
function chainBefore(
  text: string,
  at: number,
  { separators, rootMark }: Packaging,
): { names: string[]; at: number } | undefined {
  const start = Math.max(0, at - MAX_PATH);
  const chain = { names: [] as string[], at };
  const before = text.slice(Math.max(0, at - 40), at).trimEnd();
  if (!separators.some((each) => before.endsWith(each))) return chain;
  const tokens = [...text.slice(start, at).matchAll(tokenOf(separators))];
  for (let last = tokens.length - 1; separators.includes(tokens[last]?.[0] ?? ''); last -= 2) {
    const [separator, holder] = [tokens[last] as RegExpExecArray, tokens[last - 1]];
    const line = text.slice(text.lastIndexOf('\n', start + separator.index) + 1, start + separator.index);
    // It is the full stop of a comment on the line above.
    if (/(^|\s)(\/\/|#)/.test(line) && text.slice(start + separator.index, chain.at).includes('\n')) break;
    if (!holder || !NAME.test(holder[0])) return separator[0] === rootMark && holder?.[0] !== '>' ? chain : undefined;
    chain.names.unshift(holder[0]);
    chain.at = start + holder.index;
  }
  return chain;
}

const TOKENS = new WeakMap<readonly string[], RegExp>();

function tokenOf(separators: readonly string[]): RegExp {
  return remembered(TOKENS, separators, () => {
    const escaped = separators.map((each) => each.replace(/[.?\\]/g, '\\$&'));
    return new RegExp(String.raw`[\p{L}\p{N}_$]+|\.\.\.?|${escaped.join('|')}|\S`, 'gu');
  });
}

/** The files that may take one of the library's names from these, which pass it on. */
async function takersFrom(names: Names, files: readonly string[], library: LibraryTest): Promise<(string | null)[]> {
  if (!names.packaging.modulesOf) return [];
  const { reader } = names;
  const found = files.map(async (file) => {
    const own = (await names.bindingsOf(file)).map(async ({ name, path }) => {
      const { outside } = await names.of(name === ALL ? [...path, ALL] : path);
      return outside.some((each) => library.holdsPath(each.path)) ? { file, name } : [];
    });
    return (await Promise.all(own)).flat();
  });
  const given = (await Promise.all(found)).flat();
  const [importers, spellers] = await Promise.all([
    reader.links([...new Set(given.map(({ file }) => fileIdentity(file).id))], ['uses'], 'in'),
    // Not every language has edges to its modules.
    reader.unresolvedNamed([...new Set(given.map(({ name }) => name))]),
  ]);
  return [...importers, ...spellers].map(({ node }) => node.file);
}
