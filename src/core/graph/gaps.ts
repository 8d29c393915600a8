/** Something that was not indexed or not resolved. */
export interface Gap {
  code: GapCode;
  message: string;
  file?: string;
}

/**
 * Every gap code, with what it can keep from an answer:
 * `references` to any symbol, only `declarations` that no indexed file refers to, the `calls` with their values, which references are `callers`,
 * only `hits` of a search, or `nothing` by itself (what a failed import costs is recorded by name, as unresolved references).
 */
export const GAP_HIDES = {
  extraction_failed: 'references',
  file_too_large: 'references',
  syntax_error: 'references',
  embedded_script: 'references',
  stale: 'references',
  invalidated: 'references',
  pruned: 'references',
  uncommitted: 'references',
  unresolved_reference: 'references',
  unindexed_change: 'references',
  confined: 'references',
  indexer_missing: 'references',
  indexer_failed: 'references',
  build_not_allowed: 'references',
  unsupported_language: 'declarations',
  nested_repository: 'declarations',
  link_outside_root: 'declarations',
  bundled_file: 'declarations',
  outside_root: 'declarations',
  bad_symbol: 'references',
  no_calls_data: 'calls',
  flow_cut: 'calls',
  lossy_source: 'calls',
  no_sources: 'callers',
  source_mismatch: 'callers',
  stale_document: 'hits',
  unread_document: 'hits',
  uncommitted_document: 'hits',
  unread_page: 'hits',
  crawl_cut: 'hits',
  text_pending: 'hits',
  vectors_pending: 'hits',
  no_model: 'hits',
  query_cut: 'hits',
  unread_tasks: 'hits',
  commits_pending: 'hits',
  commits_cut: 'hits',
  missing_dependency: 'nothing',
  unresolved_import: 'nothing',
  file_left_out: 'nothing',
  config_error: 'nothing',
  base_answered: 'nothing',
  not_refetched: 'nothing',
  more_gaps: 'nothing',
} as const;

export type GapCode = keyof typeof GAP_HIDES;

/** Whether it bears on the code's graph, and not just on a search. */
export function isAboutGraph({ code }: Gap): boolean {
  return GAP_HIDES[code] !== 'hits';
}

/** Whether it is told even with a complete answer, which may still be about another checkout or an old copy. */
export function isNotice({ code }: Gap): boolean {
  return code === 'base_answered' || code === 'not_refetched';
}

const MAX_LISTED = 20;

/** The first gaps, then one that counts the rest, so that a broken repository does not flood every answer. */
export function abridgeGaps(gaps: readonly Gap[]): Gap[] {
  if (gaps.length <= MAX_LISTED) return [...gaps];
  const message = `${gaps.length - MAX_LISTED} more gaps; list them all with: lode graphql '{ snapshot { gaps { message } } }'`;
  return [...gaps.slice(0, MAX_LISTED), { code: 'more_gaps', message }];
}

/** How well a snapshot is known to match its source. */
export type Freshness = 'FRESH' | 'ACCEPTABLE' | 'STALE' | 'STALE_WITH_RISK';
