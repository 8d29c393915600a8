import { groupBy } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { type EdgeType, type GraphNode, isImport, isTypeOnly, type NodeId, type Site } from '../../core/graph/model.ts';
import { declarationsAt } from '../enclosing.ts';
import { type DeclaredPackage, type Library, manifestsOf } from '../libraries/libraries.ts';
import { MANIFESTS } from '../libraries/manifests.ts';
import { joinedMeanings, type Names } from '../libraries/names.ts';
import { isUntyped, type LibraryReferences, type Outward, referencesTo } from '../libraries/references.ts';
import { isOfPackage, isSamePackage } from '../libraries/users.ts';
import { Memo } from '../memo.ts';
import { mentionedNames, mentionedPlaces } from '../possible/mentions.ts';
import { type Place, placesAt, subjectsOf } from '../possible/subject.ts';
import { isMember, isType } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { Aliases, NPM_NAME } from './aliases.ts';
import type { Offer } from './offer.ts';
import { askingFor, otherVersions } from './versions.ts';

/** One site in a project that stands for a declaration of another. */
export interface Tie {
  user: GraphNode;
  target: GraphNode;
  type: EdgeType;
  site?: Site;
  /** The reference that it comes from, if it is no request. */
  reference?: Outward;
  /** Whether the imports lead there, and not only what is installed. */
  isByPath?: boolean;
  /** Whether it may mean something else. */
  isGuess?: boolean;
  versions?: string;
}

/** What one project uses of another's packages in one language. */
export class PackageUses {
  readonly ties: Tie[] = [];
  readonly gaps: Gap[] = [];
  /** The references into the packages that stand for nothing there, and those to what the packages only pass on. */
  readonly open: Outward[] = [];
  readonly passedOn: Outward[] = [];

  /** `through` are its references that other projects pass on to these packages. */
  static async of(names: Names, offer: Offer, through: readonly Outward[]): Promise<PackageUses> {
    const { required, declared } = await manifestsOf(names.reader);
    const [asked, own] = [required, declared].map((all) => all.filter(({ language }) => language === names.language));
    const aliases = new Aliases(asked as Library[]);
    const found = await referencesTo(names, {
      hints: [...offer.hints, ...aliases.of(offer.packages)],
      holdsPath: (path) => offer.holdsPath(aliases.realPath(path, offer.packages)),
      holds: offer.holds,
    });
    const references = [...found.references, ...through].map((each) => ({
      ...each,
      paths: each.paths
        .map((one) => ({ ...one, path: aliases.realPath(one.path, offer.packages) }))
        .filter(({ path }) => offer.holdsPath(path)),
    }));
    const uses = new PackageUses(names, offer, { ...found, references }, asked as Library[], own as DeclaredPackage[]);
    await uses.tie();
    return uses;
  }

  private constructor(
    private readonly names: Names,
    readonly offer: Offer,
    private readonly found: LibraryReferences,
    private readonly required: readonly Library[],
    private readonly declared: readonly DeclaredPackage[],
  ) {}

  /** Whether the project has anything to do with the packages. */
  get isUser(): boolean {
    return (
      this.ties.length + this.open.length + this.passedOn.length > 0 ||
      this.offer.packages.some((each) => askingFor(this.required, each).length > 0)
    );
  }

  /** The sites that have the name of one of some declarations, and whose target is unknown. */
  async guessesAt(targets: readonly GraphNode[]): Promise<Tie[]> {
    const { aliases } = this.offer.names;
    const spellings = targets.flatMap((target) => {
      const own = new Set([
        target.detail === 'constructor' ? (target.fqn.split(/[.:]+/).at(-2) as string) : target.name,
      ]);
      for (const name of isHeld(target) ? [] : own) for (const alias of aliases.get(name) ?? []) own.add(alias);
      const isHidden = isHeld(target)
        ? /^(private\b|#)/.test(target.signature ?? '')
        : !target.exported && target.detail !== 'constructor';
      return target.kind === 'File' || isHidden ? [] : [...own].map((name) => ({ name, target }));
    });
    const byName = groupBy(spellings, ({ name }) => name);
    const keyOf = ({ user, site }: Pick<Outward, 'user' | 'site'>): string => `${user.file} ${site[0]} ${site[1]}`;
    const { references, others } = this.found;
    const read = new Set([...references, ...others].map(keyOf));
    const members = spellings.flatMap(({ name, target }) => (isHeld(target) ? name : []));
    // A value of one of the package's types may get to any file.
    const elsewhere = (await this.names.reader.unresolvedNamed(members))
      .flatMap(({ node, name, sites }) => sites.map((site): Outward => ({ user: node, name, site, paths: [] })))
      .filter((each) => !read.has(keyOf(each)));
    const importers = new Set(references.map(({ user }) => user.file));
    const tied = new Set(this.ties.flatMap(({ reference }) => (reference ? keyOf(reference) : [])));
    const unknown = others.filter(
      ({ external, paths, isModule }) => !external && !isModule && paths.every(({ isGuess }) => isGuess),
    );
    const unlinked = await this.unlinkedMembers(targets.filter(isHeld), read);
    return [...this.open, ...unknown, ...elsewhere, ...unlinked].flatMap((reference) => {
      const { user, site, name, paths } = reference;
      if (tied.has(keyOf(reference))) return [];
      const meant = [...new Set([name, ...paths.map(({ path }) => path.at(-1) as string)])].flatMap(
        (each) => byName.get(each) ?? [],
      );
      return meant
        .filter(
          ({ target }) =>
            (isHeld(target) ? !isImport(site[2]) : importers.has(user.file)) && mayReferTo(user.file, target.file),
        )
        .map(({ target }) => ({ user, target, type: 'uses' as const, site, isGuess: true }));
    });
  }

  /** The strings, templates and settings that name one of some declarations, and the places that pass a module on. */
  async placesFor(targets: readonly GraphNode[]): Promise<Place[]> {
    const { names, offer } = this;
    const all = await subjectsOf(new Memo(offer.names.reader), targets, []);
    // The weak signs would be in every project.
    const subjects = all.map((subject) => ({ ...subject, isUsed: true }));
    const mentions = (await names.reader.mentions([...new Set(subjects.flatMap(mentionedNames))])) ?? [];
    const named = mentionedPlaces(
      subjects,
      mentions.filter(({ form }) => !OF_ONE_PROJECT.has(form)),
    );
    const exported = subjects.flatMap(({ node, parent }) => (parent?.kind === 'File' && !isMember(node) ? node : []));
    const passed = this.found.passed.map(async ({ user, site, paths }) => {
      const { nodes: meant } = await joinedMeanings(paths.map(({ path }) => offer.meaningOf(path)));
      const holding = (meant.some(({ kind }) => kind === 'File') ? exported : []).map(async (target) => {
        const known = [target.name, ...(offer.names.aliases.get(target.name) ?? [])];
        const inside = paths.flatMap(({ path }) => known.map((name) => offer.meaningOf([...path, name])));
        const { nodes } = await joinedMeanings(inside);
        return nodes.some(({ id }) => id === target.id) ? placesAt(target, user, [site], 'module_passed') : [];
      });
      return (await Promise.all(holding)).flat();
    });
    const places = [...named, ...(await Promise.all(passed)).flat()];
    const users = await declarationsAt(names.reader, places);
    return places.map((place, at) => ({ ...place, user: users[at] }));
  }

  /** Where the packages are not installed, nothing ties an override or an object's key to the member of its name. */
  private async unlinkedMembers(members: readonly GraphNode[], read: ReadonlySet<string>): Promise<Outward[]> {
    const { references } = this.found;
    if (members.length === 0 || references.some(({ external }) => external && !isUntyped(external))) return [];
    const [names, keys] = [members, members.filter(({ kind }) => kind === 'Property')].map(
      (some) => new Set(some.map(({ name }) => name)),
    ) as [Set<string>, Set<string>];
    const heirs = new Set<NodeId | undefined>(
      this.ties.flatMap(({ user, target }) => (isType(user) && isType(target) ? user.id : [])),
    );
    const found = [...new Set(references.map(({ user }) => user.file as string))].map(async (file) => {
      const [declarations, lines] = await Promise.all([this.names.declaredIn(file), this.names.loaders.lines(file)]);
      const overrides = declarations.flatMap((user): Outward | [] =>
        user.range && heirs.has(user.parent) && names.has(user.name)
          ? { user, name: user.name, site: [user.range[0], user.range[1], 'type'], paths: [] }
          : [],
      );
      const places = [...(lines && keys.size > 0 ? lines.text.matchAll(KEY) : [])]
        .filter(([name]) => keys.has(name))
        .map(({ 0: name, index }) => ({ name, file, line: lines?.at(index)[0] ?? 1, column: lines?.at(index)[1] ?? 1 }))
        .filter(({ line, column }) => !read.has(`${file} ${line} ${column}`));
      const users = await declarationsAt(this.names.reader, places);
      const written = places.map(
        ({ name, line, column }, at): Outward => ({
          user: users[at] as GraphNode,
          name,
          site: [line, column, 'write'],
          paths: [],
        }),
      );
      return [...overrides, ...written];
    });
    return (await Promise.all(found)).flat();
  }

  private async tie(): Promise<void> {
    const { offer, found } = this;
    const read = await Promise.all(found.references.map((reference) => this.read(reference)));
    // An import shows which declaration an installed copy's symbol is, however that was built.
    const learned = new Map(
      read.flatMap(({ reference: { external }, byPath }) =>
        external && byPath.length > 0 && external.detail !== 'constructor' ? [[external.fqn, byPath] as const] : [],
      ),
    );
    const byExternal = async (external: GraphNode): Promise<{ nodes: GraphNode[]; isGuess: boolean }> => {
      const { sure, possible } = offer.holds(external) ? await offer.sourcesOf(external) : { sure: [], possible: [] };
      const holder = learned.get(external.fqn.slice(0, -external.name.length).replace(/(\.|::)$/, ''));
      const known =
        sure.length > 0
          ? sure
          : (learned.get(external.fqn) ?? (await offer.names.membersOf(holder ?? [], [external.name])));
      return known.length > 0 ? { nodes: known, isGuess: false } : { nodes: possible, isGuess: true };
    };
    const externals = new Map(
      [...found.references, ...found.heirs].flatMap(({ external }) => (external ? [[external.id, external]] : [])),
    );
    const sources = new Map(
      await Promise.all([...externals.values()].map(async (each) => [each.id, await byExternal(each)] as const)),
    );

    const all = read.map(async ({ reference, own, byPath, outside, isForeign, isDoubtful }): Promise<Tie[]> => {
      const { user, site, external, paths } = reference;
      if (isForeign) return [];
      if (outside.length > 0)
        this.passedOn.push({
          ...reference,
          paths: outside.map((each) => ({ ...each, path: offer.aliases.realPath(each.path) })),
        });
      const installed = external && sources.get(external.id);
      // The compiler tells a construction's class from its constructor, and a local variable from an import.
      const isInstalled =
        installed !== undefined &&
        (installed.isGuess ? byPath.length === 0 : !isUntyped(external as GraphNode) || byPath.length === 0);
      const nodes = fitting(isInstalled ? installed.nodes : byPath, site);
      if (nodes.length === 0 && outside.length === 0 && !reference.isModule && (own || paths.length > 0))
        this.open.push(reference);
      const isBuilt = site[2] === 'call' && nodes.some(({ kind }) => kind === 'Class');
      const members = isBuilt ? await offer.names.declaredIn(nodes[0]?.file as string) : [];
      const constructors = members.filter(
        ({ detail, parent }) => detail === 'constructor' && nodes.some(({ id }) => id === parent),
      );
      return [nodes, constructors].flatMap((targets) =>
        targets.map((target) => ({
          user,
          target,
          type: 'uses',
          site,
          reference,
          isByPath: byPath.length > 0,
          isGuess:
            isDoubtful || (isInstalled && installed.isGuess) || (targets.length > 1 && offer.names.language === 'Java'),
          versions: otherVersions(this.required, own),
        })),
      );
    });
    for (const ties of await Promise.all(all)) this.ties.push(...ties);
    const tied = new Set<NodeId | undefined>(this.ties.map(({ reference }) => reference?.external?.id));
    for (const { type, user, external } of found.heirs) {
      const { nodes = [], isGuess } = sources.get(external.id) ?? {};
      const own = offer.packageOfExternal(external);
      if (tied.has(external.id) || !this.isForeign(own, external))
        for (const target of nodes)
          this.ties.push({ user, target, type, isGuess, versions: otherVersions(this.required, own) });
    }
    await this.noteUnknownModules();
  }

  private async read(reference: Outward) {
    const { offer } = this;
    const { paths, external, site, isModule } = reference;
    const [first] = paths;
    const own = (first && offer.packageOf(first.path)) ?? (external && offer.packageOfExternal(external));
    const meaning = await joinedMeanings(paths.map(({ path }) => offer.meaningOf(path)));
    const isCalledModule = !isModule && site[2] === 'call' && meaning.nodes[0]?.kind === 'File';
    const { nodes, outside } = isCalledModule
      ? await joinedMeanings(paths.map(({ path }) => offer.meaningOf([...path, 'default'])))
      : meaning;
    // In Python, any package may have a module of that name.
    const isDoubtful =
      own?.language === 'Python' &&
      askingFor(this.required, own).length === 0 &&
      !(external && isOfPackage('Python', external, own.name)) &&
      !(first && MANIFESTS.Python?.provides(own.name, first.path[0] as string));
    return {
      reference,
      own,
      byPath: nodes,
      outside: own && !isModule ? outside : [],
      isDoubtful,
      isForeign: this.isForeign(own, external, isDoubtful),
    };
  }

  /** Whether a name is of a package that the project holds itself, as a clone does, or of another library. */
  private isForeign(own: DeclaredPackage | undefined, external?: GraphNode, isDoubtful = false): boolean {
    const isHeldHere = own && this.declared.some(({ name }) => isSamePackage(own.language, name, own.name));
    return isHeldHere === true || (isDoubtful && /^\w/.test(external?.package ?? ''));
  }

  private async noteUnknownModules(): Promise<void> {
    if (this.names.language !== 'TypeScript') return;
    const specifiers = new Set(this.open.flatMap(({ paths }) => paths.map(({ path }) => path[0] as string)));
    for (const specifier of specifiers)
      if (
        !/\.(?![cm]?[jt]sx?$)\w+$/.test(specifier.replace(NPM_NAME, '')) &&
        (await this.offer.filesOf(specifier)).length === 0
      )
        this.gaps.push({
          code: 'unresolved_import',
          message: `It imports ${specifier}, and no source file is known to be built into that.`,
        });
  }
}

/** An object's key, a keyword argument or an attribute of a tag. */
const KEY =
  /(?<=[{(,]\s{0,80})[\p{L}_$][\p{L}\p{N}_$]*(?=\s*(?:[:}]|=(?![=>])))|(?<=\{[^{}()]{0,200})\b[\p{L}_$][\p{L}\p{N}_$]*(?=,)|(?<=\s)[\p{L}_$][\p{L}\p{N}_$]*(?==["{])/gu;

/** A path, a key or a computed name says nothing of another project's code. */
const OF_ONE_PROJECT = new Set(['path', 'default_import', 'key', 'word']);

function isHeld(node: GraphNode): boolean {
  return (isMember(node) && node.detail !== 'constructor') || node.kind === 'EnumCase';
}

/** A value and a type may have one name. */
function fitting(nodes: readonly GraphNode[], [, , role]: Site): readonly GraphNode[] {
  const some = nodes.filter(({ kind }) =>
    isTypeOnly(role) ? kind !== 'Const' && kind !== 'Function' : kind !== 'Interface',
  );
  return some.length > 0 && !isImport(role) ? some : nodes;
}
