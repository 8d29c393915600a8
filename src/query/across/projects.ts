import { groupBy, remembered } from '../../core/collections.ts';
import type { Meta } from '../../core/generated/answers.ts';
import { abridgeGaps, type Gap } from '../../core/graph/gaps.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { DeclaredPackage } from '../../extract/languages/packaging.ts';
import { isSamePackage } from '../../extract/languages/packagings.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { manifestsOf } from '../libraries/libraries.ts';
import { Names } from '../libraries/names.ts';
import { redirectedHints } from '../libraries/redirects.ts';
import { externalsOf } from '../libraries/references.ts';
import type { Place } from '../possible/subject.ts';
import { type Concern, type Doubts, metaOf, type View } from '../view.ts';
import { externalUses } from './externals.ts';
import { guessesAt, placesFor } from './guesses.ts';
import { Offer } from './offer.ts';
import { PackageUses, type Tie } from './package-uses.ts';
import { requestsTo } from './requests.ts';
import { askingFor, otherVersions } from './versions.ts';

/** The projects that one question reads. */
export interface Reach {
  /** The one in scope comes first. */
  views: readonly View[];
  /** For the projects that have no snapshot to read. */
  gaps: readonly Gap[];
  /** Says which project an entry, a node or a site of the answer comes from. */
  note(thing: object, view: View, versions?: string): void;
}

/** What one project does with some declarations of another. */
export interface Joined {
  view: View;
  ties: Tie[];
  /** The sites that may be theirs. */
  guesses: Tie[];
  possible: Place[];
}

/** In place of a language: a request may come from any. */
const ANY = '*';

/** Joins projects for one question. It reads of each only what the question needs, and once. */
export class Projects {
  private readonly names = new Map<View, Map<string, Promise<Names>>>();
  private readonly offers = new Map<Names, Promise<Offer>>();
  private readonly uses = new Map<Offer, Map<string, Map<View, Promise<PackageUses | undefined>>>>();
  /** The projects that the answer depends on, with a file of each language that it does in, and what they lack. */
  private readonly involved = new Map<View, { subjects: Set<string | null>; gaps: Set<Gap> }>();
  private readonly languages = new Set<string>();

  constructor(readonly reach: Reach) {}

  othersThan({ project }: View): View[] {
    return this.reach.views.filter((view) => view.project !== project);
  }

  /** What each other project does with some of a provider's nodes. */
  async usersOf(provider: View, nodes: readonly GraphNode[]): Promise<Joined[]> {
    const byLanguage = groupBy(nodes, ({ file }) => languageNameOf(file ?? '') ?? '');
    const ids = new Set<NodeId>(nodes.map(({ id }) => id));
    const externals = nodes.filter(({ file }) => file === null);
    const others = this.othersThan(provider);
    const requests = await requestsTo(provider, nodes, others);
    const all = others.map(async (view): Promise<Joined> => {
      const asked = requests?.get(view);
      if (asked) this.languages.add(ANY);
      if (asked?.isClient) this.involve(view, null, asked.gaps);
      const found = [...byLanguage].map(async ([language, targets]) => {
        const uses = await this.usesOf(view, provider, language);
        if (!uses) return { ties: [], possible: [] };
        this.involve(view, targets[0]?.file ?? null, uses.gaps);
        const [guesses, possible] = await Promise.all([guessesAt(uses, targets, view.gaps), placesFor(uses, targets)]);
        return { ties: [...uses.ties.filter(({ target }) => ids.has(target.id)), ...guesses], possible };
      });
      const parts = [...(await Promise.all(found)), ...(asked ? [asked] : [])];
      if (externals.length > 0) this.involve(view, null);
      const ties = [...parts.flatMap((each) => each.ties), ...(await externalUses(view, externals))];
      const { true: guesses = [], false: sure = [] } = Object.fromEntries(
        groupBy(ties, ({ isGuess }) => `${isGuess === true}`),
      );
      return { view, ties: sure, guesses, possible: parts.flatMap(({ possible }) => possible) };
    });
    return (await Promise.all(all)).filter(
      ({ ties, guesses, possible }) => ties.length + guesses.length + possible.length > 0,
    );
  }

  /** Undefined for a project that has nothing to do with the provider's packages. `chain` are those that pass them on to it. */
  async usesOf(
    view: View,
    provider: View,
    language: string,
    chain: readonly View[] = [],
  ): Promise<PackageUses | undefined> {
    const offer = await this.offerOf(provider, language);
    if (!offer) return undefined;
    const find = async (): Promise<PackageUses | undefined> => {
      const between = this.othersThan(provider).filter((each) => each !== view && !chain.includes(each));
      const passing = (await this.providersOf(view, between, language)).map(async (middle) =>
        (await this.usesOf(middle, provider, language, [...chain, view]))
          ? [(await this.directUses(view, middle, language))?.passedOn ?? []]
          : [],
      );
      const through = (await Promise.all(passing)).flat();
      if (through.length === 0) return this.directUses(view, provider, language);
      return PackageUses.of(await this.namesOf(view, language), offer, through.flat());
    };
    return remembered(this.resultsOf(offer, `through ${chain.map(({ project }) => project)}`), view, find);
  }

  /** Those of some projects that declare a package which a project asks for. */
  async providersOf(view: View, among: readonly View[], language?: string): Promise<View[]> {
    const { required } = await manifestsOf(view.reader);
    const asked = required.filter((each) => (language ?? each.language) === each.language);
    const declaring = among.map(async (other) => {
      const { declared } = asked.length > 0 ? await manifestsOf(other.reader) : { declared: [] };
      return declared.some((own) => askingFor(asked, own).length > 0) ? other : [];
    });
    return (await Promise.all(declaring)).flat();
  }

  /** Has a project's gaps count for the answer: those in the language of a file, or all. */
  involve(view: View, subject: string | null, gaps: readonly Gap[] = []): void {
    const own = remembered(this.involved, view, () => ({ subjects: new Set(), gaps: new Set() }));
    own.subjects.add(subject);
    this.languages.add(languageNameOf(subject ?? '') ?? ANY);
    for (const gap of gaps) own.gaps.add(gap);
  }

  /** One project's meta, with what the others are unsure of. */
  async meta(own: Meta, concern: Concern, doubtsOf: (view: View) => Doubts): Promise<Meta> {
    const others = this.reach.views.map(async (view) => {
      const involved = this.involved.get(view);
      const doubts = doubtsOf(view);
      if (involved) {
        const gaps = [...(doubts.gaps ?? []), ...involved.gaps];
        return metaOf({ ...view, subjects: [...involved.subjects] }, concern, { ...doubts, gaps });
      }
      if (view.project === own.project) return [];
      // An edit may have made it a user.
      const { gaps } = await view.check;
      const mayMatter = ({ file }: Gap): boolean => {
        const language = languageNameOf(file ?? '');
        return language === undefined || this.languages.has(language) || this.languages.has(ANY);
      };
      const changes = this.languages.size > 0 ? gaps.filter(mayMatter) : [];
      return { ...own, project: view.project, complete: changes.length === 0, gaps: changes };
    });
    return withOthers(own, (await Promise.all(others)).flat(), this.reach.gaps);
  }

  /** What the imports of a package start with, if one of the projects declares it. */
  async importNamesOf(name: string): Promise<string[]> {
    const [found] = await this.declaring(name);
    return (found && (await this.offerOf(found.view, found.own.language))?.startsOf(found.own)) ?? [];
  }

  /** Says so if a project asks for another version of a package than the one that is indexed. */
  async versionsOf({ reader }: View, name: string): Promise<string | undefined> {
    const [{ required }, [found]] = await Promise.all([manifestsOf(reader), this.declaring(name)]);
    return otherVersions(required, found?.own);
  }

  private async declaring(name: string): Promise<{ view: View; own: DeclaredPackage }[]> {
    const found = this.reach.views.map(async (view) =>
      (await manifestsOf(view.reader)).declared.flatMap((own) =>
        isSamePackage(own.language, own.name, name) ? { view, own } : [],
      ),
    );
    return (await Promise.all(found)).flat();
  }

  private async directUses(view: View, provider: View, language: string): Promise<PackageUses | undefined> {
    const offer = await this.offerOf(provider, language);
    if (!offer) return undefined;
    return remembered(this.resultsOf(offer, 'direct'), view, async () => {
      const [signs, asking, { redirects }] = await Promise.all([
        view.reader.mentions(offer.signs),
        this.providersOf(view, [provider], language),
        manifestsOf(view.reader),
      ]);
      const isNamed = signs?.length !== 0 || asking.length + redirectedHints(redirects, offer.hints).length > 0;
      // A third package may hand it their values, without its ever naming them.
      if (!isNamed && !(await externalsOf(view.reader)).some(offer.holds)) return undefined;
      const uses = await PackageUses.of(await this.namesOf(view, language), offer, []);
      return uses.isUser ? uses : undefined;
    });
  }

  private resultsOf(offer: Offer, way: string): Map<View, Promise<PackageUses | undefined>> {
    return remembered(
      remembered(this.uses, offer, () => new Map()),
      way,
      () => new Map(),
    );
  }

  private async offerOf(provider: View, language: string): Promise<Offer | undefined> {
    const { declared } = await manifestsOf(provider.reader);
    if (!declared.some((each) => each.language === language)) return undefined;
    this.languages.add(language);
    const names = await this.namesOf(provider, language);
    return remembered(this.offers, names, () => Offer.of(names));
  }

  private namesOf(view: View, language: string): Promise<Names> {
    return remembered(
      remembered(this.names, view, () => new Map()),
      language,
      () => Names.of(view.reader, language),
    );
  }
}

/** Adds the gaps of the other projects that are incomplete, each under its project's name. */
export function withOthers(own: Meta, others: readonly Meta[], unread: readonly Gap[]): Meta {
  const known = new Set(own.gaps.map(({ message }) => message));
  const gaps = others.flatMap(({ project, complete, gaps }) => {
    const theirs = complete ? [] : gaps.filter(({ code }) => code !== 'more_gaps');
    return project === own.project
      ? theirs.filter(({ message }) => !known.has(message))
      : theirs.map((gap) => ({ ...gap, message: `${project}: ${gap.message}` }));
  });
  const complete = own.complete && unread.length === 0 && others.every((each) => each.complete);
  return { ...own, complete, gaps: [...own.gaps, ...abridgeGaps([...unread, ...gaps])] };
}
