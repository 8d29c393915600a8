import { compareText } from '../core/collections.ts';
import type { Meta } from '../core/generated/answers.ts';
import {
  abridgeGaps,
  type Freshness,
  GAPS,
  type Gap,
  type GapCode,
  isAboutGraph,
  isNotice,
} from '../core/graph/gaps.ts';
import { ANY_NAME, POSSIBLE_REASONS, type PossibleReason, type TextFile } from '../core/graph/mentions.ts';
import type { GraphReader, UnresolvedUse } from '../core/graph/reader.ts';
import { languageOf, outliningFor, outliningOf } from '../extract/languages/all.ts';
import { isCode } from '../workspace/files/kinds.ts';
import { byPlace } from './symbols.ts';
import type { Wirings } from './wiring/wirings.ts';

/** What a query looks at: one snapshot, and what is known about it. */
export interface View<Reader = GraphReader> {
  reader: Reader;
  /** For the signs of possible uses, if reading all of those would make an early answer late. It may miss what spells no name. */
  readerOfDoubts?: GraphReader;
  /** Set where the reader also gives what frameworks tie together. */
  wirings?: Wirings;
  project: string;
  dataset: string;
  snapshot: number;
  /** Whether it is not the newest, so that a name may be missing only because it came later. */
  isPast?: boolean;
  /** How the snapshot compares with its source. That is found out while the query runs. */
  check: Promise<SourceCheck>;
  gaps: readonly Gap[];
  /** The folder of each named package. */
  packages: Record<string, string>;
  /** The file or folder outside which a session may not read. The reader holds nothing from there. */
  confinedTo?: string;
  /** The files of the symbols that one question names, noted as they are looked up. What other languages lack is no doubt about them. */
  subjects?: (string | null)[];
}

export interface SourceCheck {
  freshness: Freshness;
  /** What has changed since. */
  gaps: Gap[];
  /** The text files that have, which matter to a search, and to a symbol only if they name it. */
  documents?: Gap[];
  /** What those of them that can name code say now. */
  newMentions?(): TextFile[];
}

export type { Meta };

/** An answer with a field that is costly to work out. GraphQL calls such a function only if the field is asked for. */
export type WithLazy<Answer, Field extends keyof Answer> = Omit<Answer, Field> & {
  [Name in Field]: () => Promise<Answer[Name]>;
};

/**
 * What an answer would have to be sure of: every `declaration` in the project, every `reference` in it, all `links` between its files,
 * which of those are `callers`, the `calls` with their arguments too, all text for the `hits` of a search, or only what
 * some files hold.
 */
export type Concern =
  'declarations' | 'references' | 'links' | 'callers' | 'calls' | 'hits' | { files: ReadonlySet<string | null> };

/** These put every file in doubt. A change anywhere can move what a file's names refer to. */
const ABOUT_ALL = new Set<GapCode>(['stale', 'indexing', 'invalidated', 'pruned', 'uncommitted']);

/** What one answer is unsure of, beside the gaps of its snapshot. */
export interface Doubts {
  unresolved?: readonly UnresolvedUse[];
  possible?: readonly { file: string; line: number; column: number; reason: PossibleReason }[];
  gaps?: readonly Gap[];
  /** The snapshot's gaps that cannot change this answer. */
  harmless?: ReadonlySet<Gap>;
}

/** These say why a name in their file, or in any, is unresolved. */
const EXPLAINING = new Set<GapCode>(['missing_dependency', 'unresolved_import', 'file_left_out']);

/** An answer has the gaps that could change it, and what explains those. One about declarations has all, after these. */
export async function metaOf(view: View, concern: Concern, doubts: Doubts = {}): Promise<Meta> {
  const { project, dataset, snapshot } = view;
  const { unresolved = [], possible = [], gaps: own = [], harmless } = doubts;
  const { freshness: ofCode, gaps: changes, documents = [] } = await view.check;
  const freshness = concern === 'hits' && documents.length > 0 ? 'STALE_WITH_RISK' : ofCode;
  const all = [...changes, ...documents, ...view.gaps].filter((gap) => concern === 'hits' || isAboutGraph(gap));
  const outlines = await outlinesAmong(all, view, concern, doubts);
  const matters = (gap: Gap): boolean => {
    const hides = GAPS[gap.code].hides;
    if (gap.code === 'outlined') return outlines.mattering.includes(gap);
    if (outlines.told.length > 0 && standsApart(gap) && !ABOUT_ALL.has(gap.code)) return false;
    if (harmless?.has(gap) && !ABOUT_ALL.has(gap.code)) return false;
    if (concern !== 'declarations' && isOfOtherLanguage(gap, view)) return false;
    if (concern === 'declarations') return hides === 'declarations' || hides === 'references';
    if (concern === 'hits') return hides === 'hits' || hides === 'declarations' || hides === 'references';
    if (concern === 'calls') return hides === 'calls' || hides === 'callers' || hides === 'references';
    if (concern === 'callers') return hides === 'callers' || hides === 'references';
    // An import that failed or was not read is a link that may be missing.
    if (concern === 'links')
      return hides === 'references' || gap.code === 'unresolved_import' || gap.code === 'embedded_script';
    return (
      hides === 'references' &&
      (concern === 'references' || ABOUT_ALL.has(gap.code) || concern.files.has(gap.file ?? ''))
    );
  };
  const relevant = [...own, ...all.filter(matters), ...unresolvedGaps(unresolved), ...possibleGaps(possible)];
  const unsure = new Set(unresolved.map(({ node }) => node.file));
  const explains = ({ code, file }: Gap): boolean =>
    EXPLAINING.has(code) && (file ? unsure.has(file) : unsure.size > 0);
  const others = all.filter((gap) => !matters(gap));
  const beside = others.filter((gap) => !isNotice(gap) && (concern === 'declarations' || explains(gap)));
  // A notice is never cut from the list. One about age says less than the reasons for an incomplete answer.
  const notices = (code: GapCode): Gap[] => others.filter((gap) => gap.code === code);
  const gaps = [
    ...abridgeGaps([...notices('base_answered'), ...relevant, ...beside]),
    ...notices('other_packages'),
    ...notices('not_refetched'),
    ...outlines.told,
  ];
  return { project, dataset, snapshot, freshness, complete: relevant.length === 0, gaps };
}

/** Which of the gaps that say that a language is only outlined make an answer incomplete, and which are only told. */
async function outlinesAmong(
  all: readonly Gap[],
  view: View,
  concern: Concern,
  { possible, unresolved }: Doubts,
): Promise<{ mattering: Gap[]; told: Gap[] }> {
  const gaps = all.filter(({ code }) => code === 'outlined');
  // An answer about users brings its own, and text is searched in any language.
  if (gaps.length === 0 || possible || concern === 'hits') return { mattering: [], told: [] };
  if (concern === 'declarations' || concern === 'links') return { mattering: gaps, told: [] };
  const files = typeof concern === 'object' ? (unresolved ? [...concern.files] : []) : (view.subjects ?? []);
  if (typeof concern === 'object' || files.length > 0) {
    const isAbout = (gap: Gap): boolean => files.some((file) => file !== null && mayReferTo(gap.file ?? null, file));
    return { mattering: gaps.filter(isAbout), told: [] };
  }
  // A list over the whole project, as of what is unused, holds for the other languages. That is little if they are the lesser part.
  const sources = await view.reader.files();
  const isMostly = 2 * sources.filter((file) => outliningOf(file)).length > sources.length;
  if (isMostly) return { mattering: gaps, told: [] };
  return { mattering: [], told: gaps.map((gap) => ({ ...gap, code: 'outline_aside' })) };
}

/** Whether a gap is in an outlined language that can use no other's symbols. */
function standsApart({ file }: Gap): boolean {
  const outlining = outliningOf(file);
  return outlining !== undefined && outlining.partner === undefined;
}

function isOfOtherLanguage({ code, file }: Gap, { subjects = [] }: View): boolean {
  if (file === undefined || ABOUT_ALL.has(code) || subjects.length === 0) return false;
  // A folder, a template or a file in a language that is not indexed may refer to anything.
  return isCode(file) && !subjects.some((subject) => mayReferTo(file, subject));
}

/** No name refers from one language into another, unless the two are partners. An external could be of any. */
export function mayReferTo(from: string | null, to: string | null): boolean {
  if (from === null || to === null || languageOf(from) === languageOf(to)) return true;
  const outlining = outliningFor(from);
  return outlining !== undefined && outlining === outliningFor(to);
}

const MAX_POINTED_AT = 5;

function unresolvedGaps(uses: readonly UnresolvedUse[]): Gap[] {
  const sites = uses
    .toSorted((a, b) => byPlace(a.node, b.node) || compareText(a.name, b.name))
    .flatMap(({ node, name, sites }) => sites.map((site) => ({ file: node.file as string, name, site })));
  const gaps = sites.slice(0, MAX_POINTED_AT).map(({ file, name, site: [line, column, role] }): Gap => {
    const verb = role === 'call' ? 'calls' : 'refers to';
    return {
      code: 'unresolved_reference',
      file,
      message: `${file}:${line}:${column} ${verb} ${name === ANY_NAME ? 'a member by a computed name' : `\`${name}\``}, and the checker cannot tell which.`,
    };
  });
  const rest = sites.length - gaps.length;
  return rest === 0
    ? gaps
    : [
        ...gaps,
        {
          code: 'unresolved_reference',
          message: `${rest} more ${rest === 1 ? 'reference has' : 'references have'} an unknown target.`,
        },
      ];
}

/** The answers that have no list of their own show the first places here. */
function possibleGaps(places: NonNullable<Doubts['possible']>): Gap[] {
  const sorted = places.toSorted(
    (a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column || compareText(b.reason, a.reason),
  );
  const distinct = [...new Map(sorted.map((place) => [`${place.file}:${place.line}:${place.column}`, place]))];
  const gaps = distinct
    .slice(0, MAX_POINTED_AT)
    .map(
      ([at, { file, reason }]): Gap => ({ code: 'possible_use', file, message: `${at} ${POSSIBLE_REASONS[reason]}.` }),
    );
  const rest = distinct.length - gaps.length;
  return rest === 0
    ? gaps
    : [...gaps, { code: 'possible_use', message: `${rest} more ${rest === 1 ? 'place' : 'places'} may use it.` }];
}
