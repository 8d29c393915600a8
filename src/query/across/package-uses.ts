import { remembered } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { type EdgeType, type GraphNode, isImport, isTypeOnly, type NodeId, type Site } from '../../core/graph/model.ts';
import type { DeclaredPackage } from '../../extract/languages/packaging.ts';
import { isOfPackage, isSamePackage } from '../../extract/languages/packagings.ts';
import { type Library, manifestsOf } from '../libraries/libraries.ts';
import { joinedMeanings, type Meaning, type Names } from '../libraries/names.ts';
import { isUntyped, type LibraryReferences, type Outward, referencesTo } from '../libraries/references.ts';
import { isCallable, isType } from '../symbols.ts';
import { Aliases } from './aliases.ts';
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
  /** The places that take a module or an object as a value, with the declarations that can be taken from that. */
  readonly passed: { reference: Outward; holders: Set<NodeId>; contents: Set<NodeId> }[] = [];

  /** `through` are its references that other projects pass on to these packages. */
  static async of(names: Names, offer: Offer, through: readonly Outward[]): Promise<PackageUses> {
    const { required, declared } = await manifestsOf(names.reader);
    const [asked, own] = [required, declared].map((all) => all.filter(({ language }) => language === names.language));
    const aliases = new Aliases(names.packaging, asked as Library[]);
    const found = await referencesTo(names, {
      hints: [...offer.hints, ...aliases.of(offer.packages)],
      holdsPath: (path) => offer.holdsPath(aliases.realPath(path, offer.packages)),
      holds: offer.holds,
    });
    const real = (all: readonly Outward[]): Outward[] =>
      all.map((each) => ({
        ...each,
        paths: each.paths
          .map((one) => ({ ...one, path: aliases.realPath(one.path, offer.packages) }))
          .filter(({ path }) => offer.holdsPath(path)),
      }));
    const references = real([...found.references, ...through.filter(({ isInModule }) => !isInModule)]);
    const passed = real([...found.passed, ...through.filter(({ isInModule }) => isInModule)]);
    const uses = new PackageUses(
      names,
      offer,
      { ...found, references, passed },
      asked as Library[],
      own as DeclaredPackage[],
    );
    await uses.tie();
    return uses;
  }

  private constructor(
    readonly names: Names,
    readonly offer: Offer,
    readonly found: LibraryReferences,
    private readonly required: readonly Library[],
    private readonly declared: readonly DeclaredPackage[],
  ) {}

  /** Whether the project has anything to do with the packages. */
  get isUser(): boolean {
    return (
      this.ties.length + this.open.length + this.passedOn.length + this.passed.length > 0 ||
      this.offer.packages.some((each) => askingFor(this.required, each).length > 0)
    );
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
            isDoubtful ||
            (isInstalled && installed.isGuess) ||
            (targets.length > 1 && offer.names.packaging.hasOverloads === true),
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
    await this.notePassed();
    await this.noteUnknownModules();
  }

  private async notePassed(): Promise<void> {
    const { offer } = this;
    const known = new Map<string, Promise<Meaning>>();
    for (const reference of this.found.passed) {
      const { paths, isInModule } = reference;
      if (this.isForeign(paths[0] && offer.packageOf(paths[0].path))) continue;
      const meant = await joinedMeanings(paths.map(({ path }) => offer.meaningOf(path)));
      const inside = await remembered(known, `${meant.nodes.map(({ id }) => id)}`, () =>
        offer.names.contentsOf(meant.nodes),
      );
      // What the site names itself is one of the references.
      const { nodes, outside } = isInModule
        ? { nodes: [...meant.nodes, ...inside.nodes], outside: [...meant.outside, ...inside.outside] }
        : inside;
      const holders = meant.nodes.filter((node) => !isType(node) && !isCallable(node) && node.kind !== 'File');
      if (nodes.length + holders.length > 0)
        this.passed.push({
          reference,
          holders: new Set(holders.map(({ id }) => id)),
          contents: new Set(nodes.map(({ id }) => id)),
        });
      const further = outside.map((each) => ({ ...each, path: offer.aliases.realPath(each.path) }));
      if (further.length > 0) this.passedOn.push({ ...reference, paths: further, isInModule: true });
    }
  }

  private async read(reference: Outward) {
    const { offer } = this;
    const { paths, external, site, isModule } = reference;
    const [first] = paths;
    const own = (first && offer.packageOf(first.path)) ?? (external && offer.packageOfExternal(external));
    const meaning = await joinedMeanings(paths.map(({ path }) => offer.meaningOf(path)));
    const { defaultExport, importNames, provides } = this.names.packaging;
    const isCalledModule = defaultExport && !isModule && site[2] === 'call' && meaning.nodes[0]?.kind === 'File';
    const { nodes, outside } = isCalledModule
      ? await joinedMeanings(paths.map(({ path }) => offer.meaningOf([...path, defaultExport])))
      : meaning;
    // Another package may have a module of that name.
    const isDoubtful =
      importNames === 'usual' &&
      own !== undefined &&
      askingFor(this.required, own).length === 0 &&
      !(external && isOfPackage(own.language, external, own.name)) &&
      !(first && provides(own.name, first.path[0] as string));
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
    const { build } = this.names.packaging;
    if (!build) return;
    const specifiers = new Set(
      [...this.open, ...this.found.passed].flatMap(({ paths }) => paths.map(({ path }) => path[0] as string)),
    );
    for (const specifier of specifiers)
      if (build.isCode(specifier) && (await this.offer.filesOf(specifier)).length === 0)
        this.gaps.push({
          code: 'unresolved_import',
          message: `It imports ${specifier}, and no source file is known to be built into that.`,
        });
  }
}

/** A value and a type may have one name. */
function fitting(nodes: readonly GraphNode[], [, , role]: Site): readonly GraphNode[] {
  const some = nodes.filter(({ kind }) =>
    isTypeOnly(role) ? kind !== 'Const' && kind !== 'Function' : kind !== 'Interface',
  );
  return some.length > 0 && !isImport(role) ? some : nodes;
}
