import { compareText, groupBy } from '../../core/collections.ts';
import type { PossibleList } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { ANY_NAME, mentionsIn } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { type Paging, pageOf } from '../../core/page.ts';
import { outliningOf } from '../../extract/languages/all.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import { declarationsAt } from '../enclosing.ts';
import type { IsListed } from '../list-filter.ts';
import { Loaders } from '../loaders.ts';
import { Memo } from '../memo.ts';
import { byPlace, isType } from '../symbols.ts';
import { isOfTests, isTitled } from '../test-files.ts';
import { type Doubts, mayReferTo, type View } from '../view.ts';
import { componentPlaces } from './components/places.ts';
import { computedPlaces } from './computed.ts';
import { convertedPlaces } from './conversions.ts';
import { heldPlaces } from './held.ts';
import { indexedPlaces } from './indexed.ts';
import { magicPlaces } from './magic.ts';
import { mentionedNames, mentionedPlaces } from './mentions.ts';
import { namesakePlaces } from './namesakes.ts';
import { outlinedDoubts } from './outlined.ts';
import { passedPlaces } from './passed.ts';
import { type Place, placesAt, type Subject, subjectsOf } from './subject.ts';
import { type UnknownUse, unknownUses } from './unknown.ts';
import { unnamedPlaces } from './unnamed.ts';
import { withWiring } from './wired.ts';

const UNCHECKED: Gap = {
  code: 'unchecked',
  message:
    'This snapshot comes from an index file or an earlier release, so it was not checked for uses in strings, templates and configuration.',
};

/** What keeps a list of some symbols' users from being sure. */
export interface UserDoubts extends Doubts {
  unresolved: UnknownUse[];
  possible: Place[];
  gaps: Gap[];
  /** The places that are no doubt, because it is known how a framework runs their target. */
  explained?: Place[];
}

/**
 * An answer about who uses some symbols is complete only if this finds nothing: no mention of their names that is not
 * accounted for, and no way for them to run unnamed. `uses` are their known uses, if those are being read anyway.
 * A walk that `isTransitive` goes on from where a function is passed, and so need not know where it ends up.
 * One that asks at each level passes the same `memo`.
 */
export async function doubtsAbout(
  view: View,
  all: readonly GraphNode[],
  uses?: Promise<readonly Link[]> | readonly Link[],
  { isTransitive = false, memo = new Memo(view.reader) } = {},
): Promise<UserDoubts> {
  const { readerOfDoubts: reader = view.reader } = view;
  const loaders = new Loaders(reader);
  // What spells a test's title does not mean the test.
  const nodes = all.filter((node) => !isTitled(node));
  const reading = subjectsOf(memo, nodes, uses);
  const hidden = reading.then((read) => new Set(read.filter(isFilePrivate).map(({ node }) => node.id)));
  const [wired, unknown] = await Promise.all([
    reading.then((all) => withWiring(view, all, isTransitive)),
    unknownUses(
      reader,
      nodes.filter(({ file }) => !outliningOf(file)),
      hidden,
    ),
  ]);
  const { subjects, ...outlined } = await outlinedDoubts(view, memo, wired.subjects);
  // `x.default(…)` is no call of a handler that is a file's default export.
  const unresolved = unknown.filter(({ name, first }) => name !== 'default' || !wired.runs(first));
  if (subjects.length === 0) return { unresolved, possible: [], gaps: [] };
  const names = [...new Set([ANY_NAME, ...subjects.flatMap(mentionedNames)])];
  const mentions = await reader.mentions(names);
  // Whatever runs a member unnamed has used its class, and so is among the users that are asked for.
  const asked = new Set(nodes.filter(isType).map(({ id }) => id));
  const apart = subjects.filter(({ parent }) => !parent || !asked.has(parent.id));
  const [gaps, harmless, ...found] = await Promise.all([
    changedMentions(view, subjects, names),
    harmlessGaps(view, subjects, names),
    computedPlaces(memo, apart, mentions ?? []),
    indexedPlaces(reader, loaders, apart),
    passedPlaces(reader, loaders, apart),
    unnamedPlaces(memo, loaders, apart),
    magicPlaces(reader, loaders, subjects, apart),
    namesakePlaces(memo, subjects, mentions ?? []),
    convertedPlaces(memo, subjects),
    componentPlaces(memo, subjects),
    isTransitive ? [] : heldPlaces(reader, subjects),
  ]);
  const places = [...outlined.places, ...mentionedPlaces(subjects, mentions ?? []), ...found.flat()];
  const possible = await withUsers(reader, wired.revised(places));
  const kept = new Set(possible);
  const explained = places.filter((place) => !kept.has(place));
  const allGaps = mentions ? [...outlined.gaps, ...gaps, ...wired.gaps] : [UNCHECKED];
  return { unresolved, possible, explained, gaps: allGaps, harmless };
}

/** The doubts about several lists of symbols. */
export function merged(all: readonly UserDoubts[]): UserDoubts {
  const [first, ...rest] = all.flatMap(({ harmless }) => (harmless ? [harmless] : []));
  return {
    unresolved: all.flatMap(({ unresolved }) => unresolved),
    possible: all.flatMap(({ possible }) => possible),
    gaps: [...new Map(all.flatMap(({ gaps }) => gaps).map((gap) => [gap.message, gap])).values()],
    harmless: new Set([...(first ?? [])].filter((gap) => rest.every((each) => each.has(gap)))),
  };
}

/** Keeps the doubts that lie where a list's entries may. */
export function doubtsIn(doubts: UserDoubts, isListed: IsListed): UserDoubts {
  return {
    ...doubts,
    unresolved: doubts.unresolved.filter(({ node }) => isListed(node)),
    possible: doubts.possible.filter(({ file, user }) => isListed(user ?? { file })),
  };
}

/** The unresolved references as places. */
export function unresolvedPlaces({ unresolved }: Pick<UserDoubts, 'unresolved'>): Place[] {
  return unresolved.flatMap(({ node, sites, topmost }) => placesAt(topmost, node, sites, 'unresolved'));
}

/** Each place once, with those that spell the name for certain first. */
export function possibleList(places: readonly Place[], paging: Paging): PossibleList {
  const isVague = ({ reason }: Place): number => Number(reason === 'unresolved');
  const sorted = places.toSorted(
    (a, b) => isVague(a) - isVague(b) || compareText(a.reason, b.reason) || byPlace(a.target, b.target),
  );
  const distinct = [...groupBy(sorted, ({ file, line, column }) => `${file}:${line}:${column}`).values()].map(
    ([first]) => first as Place,
  );
  distinct.sort(
    (a, b) => isVague(a) - isVague(b) || compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
  );
  return pageOf(
    distinct.map((place) => ({ ...place, user: place.user })),
    paging,
  );
}

/** A template or a setting that has changed since the snapshot matters only if it now names a subject. */
async function changedMentions(view: View, subjects: readonly Subject[], names: readonly string[]): Promise<Gap[]> {
  const { newMentions, documents = [] } = await view.check;
  const wanted = new Set(names);
  const files = new Set(
    mentionedPlaces(subjects, newMentions?.().flatMap((file) => mentionsIn(file, wanted)) ?? []).map(
      ({ file }) => file,
    ),
  );
  return documents.filter(({ file = '' }) => files.has(file)).map((gap) => ({ ...gap, code: 'stale' }));
}

/** The gaps that could hide a reference, but none to these subjects. */
async function harmlessGaps(view: View, subjects: readonly Subject[], names: readonly string[]): Promise<Set<Gap>> {
  const files = new Set(subjects.map(({ node }) => node.file));
  const areHidden = subjects.every(isFilePrivate);
  const harmless = view.gaps.map(async (gap) => {
    const { code, file } = gap;
    if (file === undefined || files.has(file)) return [];
    if (areHidden || (outliningOf(file) && ![...files].some((each) => mayReferTo(file, each)))) return [gap];
    const text = code === 'syntax_error' ? await view.reader.text(file) : undefined;
    return text !== undefined && !names.some((name) => name !== ANY_NAME && text.includes(name)) ? [gap] : [];
  });
  return new Set((await Promise.all(harmless)).flat());
}

function isFilePrivate({ node, parent, language, exposedAs }: Subject): boolean {
  if (exposedAs.length > 0) return false;
  // No page loads a test as a script, whose functions would be globals.
  const isOfModule =
    node.kind === 'Function' && !node.exported && isOfTests(node) && language.isFilePrivate !== undefined;
  return isOfModule || (parent !== undefined && language.isFilePrivate?.(node, parent) === true);
}

/** Gives each place in a source file the innermost declaration around it. */
async function withUsers(reader: GraphReader, places: Place[]): Promise<Place[]> {
  const lacking = places.filter(({ user, file }) => !user && isCode(file));
  const users = await declarationsAt(reader, lacking);
  for (const [at, place] of lacking.entries()) place.user = users[at];
  return places;
}
