/** Something that was not indexed or not resolved. */
export interface Gap {
  code: GapCode;
  message: string;
  file?: string;
}

/** What a gap can keep from an answer. The sentences are for docs/reference/gaps.md. */
export const HIDDEN = {
  references: 'These can hide references, so they make answers about what uses a symbol incomplete.',
  declarations: 'These hide only declarations that no indexed file refers to, so a symbol may not be found.',
  calls: 'These hide calls with their values, which `context` and `flow` read.',
  callers: 'These hide which references are calls, which `callers`, `context` and `flow` need to know.',
  hits: 'These affect only searches, and answers about commits and tasks.',
  nothing: 'These make no answer incomplete by themselves.',
} as const;

/** Every gap code. */
export const GAPS = {
  extraction_failed: { hides: 'references', about: 'A file could not be read or analysed, so it was left out.' },
  file_too_large: { hides: 'references', about: 'A file is over the [size limit](limits.md), so it was left out.' },
  syntax_error: { hides: 'references', about: 'A file has a syntax error, so it may have been read only in part.' },
  not_checked_out: {
    hides: 'references',
    about: 'A sparse checkout leaves out source files, or a submodule is not checked out.',
  },
  unreadable_folder: { hides: 'references', about: 'A folder could not be read, so its files were left out.' },
  unchecked: {
    hides: 'references',
    about:
      'The snapshot was not checked for uses in strings, templates and configuration. It comes from an index file, or from an earlier release. Run `lode index`.',
  },
  possible_use: {
    hides: 'references',
    about: 'Some places [may use the symbol](possible.md), though no compiler says so. `possible` lists them.',
  },
  stale: {
    hides: 'references',
    about:
      'A file, a tsconfig, a manifest or an installed package has changed since the snapshot. Run `lode index`, or add `--fresh`.',
  },
  indexing: {
    hides: 'references',
    about:
      'The folder is being indexed for the first time, so the answer is [early](cold-start.md#early-answers). It comes from the files that matter to the question.',
  },
  invalidated: { hides: 'references', about: 'The snapshot was [marked as wrong](time.md).' },
  pruned: { hides: 'references', about: 'The snapshot that was asked for has been deleted, so another one answered.' },
  later_commit: {
    hides: 'references',
    about:
      'A [past commit](keeping-current.md#past-commits) was made after the snapshot that answered, and before the time that was asked for.',
  },
  uncommitted: {
    hides: 'references',
    about: 'The commit that was asked for was only indexed with edits on top of it.',
  },
  unresolved_reference: {
    hides: 'references',
    about:
      'The compiler cannot tell what a name means, as on a value of type `any`. It affects only answers about symbols of that name, and about what the code there uses.',
  },
  unindexed_change: {
    hides: 'references',
    about: 'A diff has a file that is not in the graph, such as `package.json`. It affects only `impact --diff`.',
  },
  confined: { hides: 'references', about: 'A [session](sessions.md) may not read outside its scope.' },
  indexer_missing: {
    hides: 'references',
    about:
      "A language's toolchain is missing, or its [indexer](languages.md) could not be installed. It affects only that language.",
  },
  indexer_failed: {
    hides: 'references',
    about: "A language's indexer failed or ran out of time. The message has its errors. It affects only that language.",
  },
  indexer_pending: {
    hides: 'references',
    about:
      'A body in Java or Rust was [saved](languages.md#what-an-edit-costs), and its indexer has not caught up yet. `--fresh` and `lode index --wait` wait for that.',
  },
  build_not_allowed: {
    hides: 'references',
    about:
      "Java and Rust need the project's build to run, which `lode index --allow-build` permits. It affects only that language.",
  },
  outlined: {
    hides: 'references',
    about:
      'C, C++, Kotlin and Ruby are only [outlined](outlines.md), so their uses are possible and not resolved, unless an index of your own has them. It affects only that language, and Java beside Kotlin.',
  },
  index_outdated: {
    hides: 'references',
    about:
      'A file has changed since [your own index](outlines.md#making-it-exact) was made, so it is only outlined. It affects only that language.',
  },
  bad_symbol: { hides: 'references', about: "An [index file](index-files.md) has symbols that break SCIP's grammar." },
  unsupported_language: {
    hides: 'declarations',
    about: 'The project has files in a language that Lodegraph does not read.',
  },
  embedded_script: {
    hides: 'declarations',
    about:
      'An earlier release made this snapshot, and read its Vue, Svelte or Astro files only as text. Index it again.',
  },
  nested_repository: {
    hides: 'declarations',
    about: 'Another repository inside the project, which is not its submodule, was left out.',
  },
  link_outside_root: {
    hides: 'declarations',
    about: 'A symbolic link leads out of the project, so it was not followed.',
  },
  bundled_file: {
    hides: 'declarations',
    about:
      'A bundled file, such as `*.min.js` or one in `.yarn/`, was left out, or vendored C, C++ or Ruby was not outlined.',
  },
  outside_root: { hides: 'declarations', about: 'An index file describes files outside its project.' },
  no_calls_data: { hides: 'calls', about: 'An index file has references only, without calls and their arguments.' },
  unknown_route: {
    hides: 'calls',
    about:
      "A [route](routes.md)'s router is mounted nowhere that could be found, or its path is only known at run time.",
  },
  flow_cut: { hides: 'calls', about: 'A flow has more than 3,000 entries.' },
  lossy_source: {
    hides: 'calls',
    about: "The graph comes from kloc-mapper's `sot.json`, which lacks some details of calls.",
  },
  no_sources: { hides: 'callers', about: 'The sources that an index file describes are missing.' },
  source_mismatch: { hides: 'callers', about: 'The sources have changed since the index file was made.' },
  stale_document: { hides: 'hits', about: 'A text file that is not code has changed since it was indexed.' },
  unread_document: { hides: 'hits', about: 'A text file is unreadable or past a limit, or a Markdown file is binary.' },
  uncommitted_document: {
    hides: 'hits',
    about: 'The commit that was asked for was only indexed with edits to its text files that are not code.',
  },
  unread_page: { hides: 'hits', about: 'A [crawl](sources.md) could not read a page.' },
  crawl_cut: { hides: 'hits', about: 'A crawl stopped at a limit.' },
  text_pending: {
    hides: 'hits',
    about: 'Some passages cannot be found yet, because their words are still being indexed.',
  },
  vectors_pending: {
    hides: 'hits',
    about:
      'The model is being fetched, or some passages have no vector yet. If over 5% have none, only text is searched.',
  },
  no_model: {
    hides: 'hits',
    about: 'The model is off or unavailable, so only text is searched. The message says why.',
  },
  query_cut: { hides: 'hits', about: 'Only the first 128 different words of the query were searched for.' },
  unread_tasks: {
    hides: 'hits',
    about: 'The export of [tasks](memory.md) is missing or may be out of date, or not all of it could be read.',
  },
  unread_commits: { hides: 'hits', about: 'git failed to give the newest commits. The message has its words.' },
  commits_pending: { hides: 'hits', about: 'Some commits are not linked to declarations yet.' },
  commits_cut: { hides: 'hits', about: 'Older commits are not stored, because of a limit or a shallow clone.' },
  missing_dependency: { hides: 'nothing', about: 'A package is not installed, or has no types.' },
  unresolved_import: {
    hides: 'nothing',
    about: 'An import was not found. Its names count as unresolved references, and it does make `cycles` incomplete.',
  },
  file_left_out: {
    hides: 'nothing',
    about:
      'An indexer passed over a file, such as one for another operating system. Its names count as unresolved references.',
  },
  config_error: { hides: 'nothing', about: 'A tsconfig or a C# project file has a fault.' },
  other_packages: {
    hides: 'nothing',
    about:
      'A past commit or a worktree asks for other packages than the installed ones, which were used in their place.',
  },
  no_snapshot: {
    hides: 'references',
    about: 'The project has observations but no snapshot, so none is marked outdated. Run `lode index`.',
  },
  base_answered: { hides: 'nothing', about: 'A git worktree is not indexed yet, so its main checkout answered.' },
  not_refetched: { hides: 'nothing', about: 'A clone or a crawl was fetched over 5 seconds ago.' },
  withheld: {
    hides: 'nothing',
    about:
      'An import by a computed name could load any file, so [`unused`](unused.md) leaves out those that nothing else imports.',
  },
  outline_aside: {
    hides: 'nothing',
    about: 'A list over the whole project, such as `unused`, says nothing of its few [outlined](outlines.md) files.',
  },
  more_gaps: { hides: 'nothing', about: 'An answer lists 20 gaps at most, and this one counts the rest.' },
} satisfies Record<string, { hides: keyof typeof HIDDEN; about: string }>;

export type GapCode = keyof typeof GAPS;

/** Whether it bears on the code's graph, and not just on a search. */
export function isAboutGraph({ code }: Gap): boolean {
  return GAPS[code].hides !== 'hits';
}

/** Whether it is told even with a complete answer, which may still be about another checkout or an old copy, or leave something out. */
export function isNotice({ code }: Gap): boolean {
  return ['base_answered', 'other_packages', 'not_refetched', 'withheld', 'outline_aside'].includes(code);
}

/** Whether another snapshot of the same sources is to follow. */
export function isProvisional(gaps: readonly Gap[]): boolean {
  return gaps.some(({ code }) => code === 'indexer_pending');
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
