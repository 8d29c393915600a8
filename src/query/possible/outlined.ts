import { groupBy, remembered } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { Mention } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader, UnresolvedUse } from '../../core/graph/reader.ts';
import { languageOf, outliningFor, outliningOf } from '../../extract/languages/all.ts';
import { Lookups } from '../../extract/languages/outlined/lookups.ts';
import {
  COMPOSED,
  type NameUse,
  type Outlining,
  PARTNER,
  type Scopes,
} from '../../extract/languages/outlined/outlining.ts';
import { explore, reach } from '../closure.ts';
import { declarationsAt } from '../enclosing.ts';
import type { Memo } from '../memo.ts';
import { byPlace, isMember } from '../symbols.ts';
import { mayReferTo, type View } from '../view.ts';
import { idsOf, type Place, placesAt, type Subject } from './subject.ts';

/** A pattern with fewer fixed letters than this fits almost any name. */
const MIN_FIXED = 2;

export interface OutlinedDoubts {
  /** Those that some place may use count as used, so that no weak sign is added for them. */
  subjects: Subject[];
  places: Place[];
  gaps: Gap[];
}

/**
 * Finds what may use those of some subjects whose language is only outlined, or is the partner of one that is: the unresolved
 * uses of their names that are in scope.
 */
export async function outlinedDoubts(view: View, memo: Memo, subjects: Subject[]): Promise<OutlinedDoubts> {
  const found = [...groupBy(subjects, ({ node }) => outliningFor(node.file))].flatMap(([outlining, all]) => {
    if (!outlining) return [];
    const search = remembered(memo.get(newSearches), outlining, () => new Search(memo, outlining));
    const sides = groupBy(all, ({ node }) => outliningOf(node.file) === outlining);
    return [...sides].map(([isOwn, some]) =>
      isOwn ? search.doubtsAbout(view, some) : search.doubtsAboutPartner(view, some),
    );
  });
  const all = await Promise.all(found);
  const places = all.flatMap((each) => each.places);
  const used = new Set(places.flatMap(({ target, reason }) => (reason === 'computed_name' ? [] : target.fqn)));
  return {
    subjects: subjects.map((subject) => (used.has(subject.node.fqn) ? { ...subject, isUsed: true } : subject)),
    places,
    gaps: all.flatMap(({ gaps }) => gaps),
  };
}

/** Of the matches for a name, leaves one for each symbol that is declared in several places. */
export function meantAmong(matches: readonly GraphNode[], asked: string): GraphNode[] {
  const groups = [...groupBy(matches, ({ file }) => outliningOf(file))];
  const meant = new Set(groups.flatMap(([outlining, own]) => outlining?.meant(own, asked) ?? own));
  return matches.filter((node) => meant.has(node));
}

function newSearches(): Map<Outlining, Search> {
  return new Map();
}

/** One question's search in one language. */
class Search {
  private readonly reader: GraphReader;
  private readonly lookups: Lookups;
  private readonly scopes: Promise<Scopes>;
  private isPresent?: Promise<boolean>;
  private composed?: Promise<{ use: NameUse; fits: RegExp; isWeak: boolean }[]>;

  constructor(
    private readonly memo: Memo,
    private readonly outlining: Outlining,
  ) {
    this.reader = memo.reader;
    this.lookups = new Lookups(
      memo.reader,
      (file) => outliningOf(file) === outlining,
      (file) => !outliningOf(file) && outliningFor(file) === outlining,
    );
    this.scopes = outlining.scopes(this.lookups);
  }

  async doubtsAbout(view: View, all: readonly Subject[]): Promise<Omit<OutlinedDoubts, 'subjects'>> {
    const subjects = all.filter(({ node }) => node.kind !== 'File').sort((a, b) => byPlace(a.node, b.node));
    const [named, twins, dispatched, imports] = await Promise.all([
      this.namedPlaces(subjects),
      this.twinsOf(subjects),
      this.dispatchPlaces(subjects),
      this.importPlaces(all.filter(({ node }) => node.kind === 'File')),
    ]);
    const used = new Set([...named, ...twins.places].map(({ target }) => target.fqn));
    const composed = await this.composedPlaces(subjects, ({ node, isUsed }) => isUsed || used.has(node.fqn));
    // What an index has a symbol for is known wherever it is named, and any file that the index lacks has its names listed.
    const unsure = all.find(({ node }) => !twins.indexed.has(node) || node.detail === 'constructor')?.node;
    const outlined = view.gaps.filter(({ code, file = null }) => code === 'outlined' && this.lookups.isOwn(file));
    const unindexed = subjects.find(({ node }) => !twins.indexed.has(node))?.node;
    const gaps =
      unsure && outlined.length > 0
        ? outlined
        : [...lacksSymbol(unindexed), ...composed.gaps, ...(await this.unnamedGaps(subjects))];
    return { places: [...named, ...twins.places, ...dispatched, ...imports, ...composed.places], gaps };
  }

  /** Their own index has all that their own language does with them. */
  async doubtsAboutPartner(view: View, all: readonly Subject[]): Promise<Omit<OutlinedDoubts, 'subjects'>> {
    this.isPresent ??= this.reader.mentions([PARTNER]).then((all = []) => all.length > 0);
    if (!(await this.isPresent)) return { places: [], gaps: [] };
    const subjects = all.filter(({ node }) => node.kind !== 'File').sort((a, b) => byPlace(a.node, b.node));
    const [places, gaps] = await Promise.all([this.namedPlaces(subjects), this.unnamedGaps(subjects)]);
    // No name stands for a file.
    const outlined = view.gaps.filter(({ code, file = null }) => code === 'outlined' && this.lookups.isOwn(file));
    return { places, gaps: subjects.length < all.length ? [...outlined, ...gaps] : gaps };
  }

  private async unnamedGaps(subjects: readonly Subject[]): Promise<Gap[]> {
    const scopes = await this.scopes;
    const are = await Promise.all(subjects.map(({ node }) => scopes.mayRunUnnamed?.(node)));
    const { fqn, file } = subjects[are.indexOf(true)]?.node ?? {};
    const message = `Code that is only outlined can use ${fqn} without writing its name.`;
    return file ? [{ code: 'outlined', file, message }] : [];
  }

  /** Each place once, for the first subject that it may mean. */
  private async namedPlaces(subjects: readonly Subject[]): Promise<Place[]> {
    const { isOwn } = this.lookups;
    const scopes = await this.scopes;
    const others = await Promise.all(subjects.map(({ node }) => scopes.otherNamesOf?.(node)));
    const spelled = subjects.flatMap((subject, at) =>
      [...this.outlining.spellingsOf(subject.node), ...(others[at] ?? [])].map((name) => ({ name, subject })),
    );
    const byName = groupBy(spelled, ({ name }) => name);
    const known = new Set(
      subjects.flatMap(({ node, uses }) =>
        uses.flatMap(({ source, sites = [] }) => sites.map(([line]) => `${source} ${line} ${node.id}`)),
      ),
    );
    const namedBy = (name: string): GraphNode[] => (byName.get(name) ?? []).map(({ subject }) => subject.node);
    const placesOf = async (unresolved: UnresolvedUse): Promise<Place[]> => {
      const nodes = namedBy(unresolved.name).filter(({ file }) => isOwn(file) || isOwn(unresolved.node.file));
      if (nodes.length === 0) return [];
      const found = (await this.lookups.placed(unresolved)).map(async (use) => {
        const open = nodes.filter(({ id }) => !known.has(`${use.user.id} ${use.line} ${id}`));
        const target = await this.firstMeant(use, open);
        return target ? placeOf(use, target, mayReferTo(use.user.file, target.file) ? 'in_scope' : 'unresolved') : [];
      });
      return (await Promise.all(found)).flat();
    };
    const uses = byName.size > 0 ? await this.reader.unresolvedNamed([...byName.keys()]) : [];
    const constructors = subjects.flatMap(({ node }) => (node.detail === 'constructor' ? node : []));
    const namesakes = new Map([...byName.keys()].map((name) => [name, namedBy(name)]));
    if (constructors.length > 0) namesakes.set('constructor', constructors);
    return (await Promise.all([...uses.map(placesOf), this.partnerPlaces(namesakes)])).flat();
  }

  /** The uses in the other of two partners that its index ties to a library's symbol, or to one that a subject may override. */
  private async partnerPlaces(subjects: ReadonlyMap<string, GraphNode[]>): Promise<Place[]> {
    const { isOwn, isOfPartner } = this.lookups;
    const scopes = await this.scopes;
    if (!this.outlining.partner || subjects.size === 0) return [];
    const isAcross = (file: string | null, node: GraphNode): boolean => (isOwn(node.file) ? isOfPartner : isOwn)(file);
    const mayReach = async (other: GraphNode, node: GraphNode): Promise<boolean | undefined> =>
      other.file === null
        ? scopes.mayStandFor?.(other, node)
        : isAcross(other.file, node) && isMember(other) && scopes.mayOverride?.(node, other);
    const named = [...(await this.memo.named([...subjects.keys()]))].filter(([name]) => subjects.has(name));
    const meant = new Map<string, GraphNode[]>();
    const pairs = named.flatMap(([name, others]) =>
      others.map(async (other) => {
        const nodes = subjects.get(name) ?? [];
        const are = await Promise.all(nodes.map((node) => mayReach(other, node)));
        if (are.includes(true))
          meant.set(
            other.id,
            nodes.filter((_, at) => are[at]),
          );
        return are.includes(true) ? [other.id] : [];
      }),
    );
    const ids = (await Promise.all(pairs)).flat();
    const uses = ids.length > 0 ? await this.reader.links(ids, ['uses'], 'in') : [];
    return uses.flatMap(({ target, node: user, sites = [] }) => {
      const node = meant.get(target)?.find((each) => isAcross(user.file, each));
      return node ? placesAt(node, user, sites, 'in_scope') : [];
    });
  }

  private async firstMeant(use: NameUse, nodes: readonly GraphNode[]): Promise<GraphNode | undefined> {
    const scopes = await this.scopes;
    for (const node of nodes) if (await scopes.mayMean(use, node)) return node;
    return undefined;
  }

  /** An index ties a use to one declaration of a symbol, which may have others. Gives those uses, and the subjects that it knows. */
  private async twinsOf(subjects: readonly Subject[]): Promise<{ places: Place[]; indexed: Set<GraphNode> }> {
    const named = await this.memo.named(subjects.map(({ node }) => node.name));
    const isOwn = ({ file, kind }: GraphNode): boolean =>
      kind !== 'Argument' && (file === null || this.lookups.isOwn(file));
    const pairs = subjects.flatMap(({ node }) =>
      (named.get(node.name) ?? [])
        .filter((other) => other.id !== node.id && isOwn(other) && this.outlining.isSame(node, other))
        // Two symbols are two overloads.
        .filter((other) => !node.symbol || !other.symbol || node.symbol === other.symbol)
        .map((other) => ({ node, other })),
    );
    const firsts = new Map(pairs.toReversed().map(({ node, other }) => [other.id, node]));
    for (const id of idsOf(subjects.map(({ node }) => node))) firsts.delete(id);
    const links = await this.reader.links([...firsts.keys()], ['uses'], 'in');
    return {
      places: links.flatMap(({ target, node, sites = [] }) =>
        placesAt(firsts.get(target) as GraphNode, node, sites, 'twin'),
      ),
      indexed: new Set([
        ...subjects.flatMap(({ node }) => (node.symbol ? node : [])),
        ...pairs.flatMap(({ node, other }) => (other.symbol ? node : [])),
      ]),
    };
  }

  /** The uses that an index ties to a method which a subject may override, though no edge says so. */
  private async dispatchPlaces(subjects: readonly Subject[]): Promise<Place[]> {
    const scopes = await this.scopes;
    const isMethod = ({ kind, symbol, detail }: GraphNode): boolean =>
      kind === 'Method' && !!symbol && detail !== 'constructor';
    const methods = scopes.mayOverride ? subjects.map(({ node }) => node).filter(isMethod) : [];
    const above = await explore(this.reader, methods, ['overrides'], 'out');
    const found = methods.map(async (node) => {
      const known = new Set(idsOf([node, ...reach(above, [node])]));
      const others = (await this.lookups.named(node.name)).filter((other) => isMethod(other) && !known.has(other.id));
      const are = await Promise.all(others.map((other) => scopes.mayOverride?.(node, other)));
      const ids = idsOf(others.filter((_, at) => are[at]));
      const uses = ids.length > 0 ? await this.reader.links(ids, ['uses'], 'in') : [];
      return uses.flatMap(({ node: user, sites = [] }) => placesAt(node, user, sites, 'lookalike'));
    });
    return (await Promise.all(found)).flat();
  }

  private async importPlaces(files: readonly Subject[]): Promise<Place[]> {
    const scopes = await this.scopes;
    const found = files.map(async ({ node: target, uses }) => {
      const sure = new Set(uses.map(({ node }) => node.file));
      const imports = (await scopes.importsOf?.(target.fqn)) ?? [];
      return imports.flatMap(({ file, line, column }): Place | [] =>
        sure.has(file) ? [] : { target, file, line, column, reason: 'in_scope' },
      );
    });
    return (await Promise.all(found)).flat();
  }

  /** The names that are put together. One that could be any is listed only for what has no other user, and is else a gap. */
  private async composedPlaces(
    subjects: readonly Subject[],
    isUsed: (subject: Subject) => boolean,
  ): Promise<{ places: Place[]; gaps: Gap[] }> {
    this.composed ??= this.readComposed();
    const [places, gaps]: [Place[], Gap[]] = [[], []];
    const unused = subjects.filter((subject) => !isUsed(subject));
    const indexed = subjects.filter(({ node }) => node.symbol);
    for (const { use, fits, isWeak } of await this.composed) {
      const fitting = (some: readonly Subject[]): GraphNode[] =>
        some.flatMap(({ node }) => (this.outlining.spellingsOf(node).some((name) => fits.test(name)) ? node : []));
      const target = await this.firstMeant(use, fitting(isWeak ? unused : subjects));
      if (target) places.push(placeOf(use, target, 'computed_name'));
      else if (isWeak && gaps.length === 0 && (await this.firstMeant(use, fitting(indexed))))
        gaps.push(couldBeAny(use));
    }
    return { places, gaps };
  }

  private async readComposed(): Promise<NonNullable<Awaited<Search['composed']>>> {
    const mentions = ((await this.reader.mentions([COMPOSED])) ?? []).filter(({ file }) => this.lookups.isOwn(file));
    const users = await declarationsAt(this.reader, mentions);
    const read = async ({ line, column, qualifier: pattern = '*' }: Mention, at: number) => {
      const user = users[at];
      const uses = user ? await this.lookups.placed({ node: user, name: '', sites: [[line, column, 'call']] }) : [];
      const fits = new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`);
      const isWeak = pattern.replace(/[\W_]/g, '').length < MIN_FIXED;
      return uses.map((use) => ({ use: { ...use, isComposed: true }, fits, isWeak }));
    };
    return (await Promise.all(mentions.map(read))).flat();
  }
}

function placeOf({ user, line, column }: NameUse, target: GraphNode, reason: Place['reason']): Place {
  return { target, file: user.file as string, line, column, reason, user };
}

function lacksSymbol(node: GraphNode | undefined): Gap[] {
  if (!node) return [];
  const file = node.file as string;
  const message = `The index of ${languageOf(file)?.name} has no symbol for ${node.fqn}, so its uses are possible, and not resolved.`;
  return [{ code: 'outlined', file, message }];
}

function couldBeAny({ user, line, column }: NameUse): Gap {
  const file = user.file as string;
  return { code: 'possible_use', file, message: `${file}:${line}:${column} puts a name together, which could be any.` };
}
