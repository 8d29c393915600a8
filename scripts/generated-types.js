// Where the code's own types stand in for the schema's. A path starts in the `generated` folder that imports it.

/** In the answers of queries. */
export const CORE_TYPES = {
  Symbol: '../graph/model.ts#GraphNode',
  Gap: '../graph/gaps.ts#Gap',
  Role: '../graph/model.ts#Role',
  Alteration: '../records/memory.ts#Alteration',
};

/** The strings of an answer that can only be one of a few words, each with its type among the `CORE_TYPES`. */
export const CORE_FIELDS = {
  'Site.role': 'Role!',
  'Change.change': 'Alteration!',
  'DependencyChange.change': 'Alteration!',
  'FileChange.change': 'Alteration!',
  'HistoryEntry.change': 'Alteration!',
  'ImpactTarget.change': 'Alteration',
  'Reviewed.change': 'Alteration!',
};

/** A query's answer leaves these out, and their resolvers read them when they are asked for. */
export const RESOLVED_FIELDS = [
  'Site.text',
  'Site.call',
  ...['Reference', 'TreeEntry', 'Affected', 'PossibleUse', 'TestFile', 'GrepHit', 'Hit'].flatMap((type) =>
    ['project', 'snapshot', 'versions'].map((field) => `${type}.${field}`),
  ),
  'Reviewed.observations',
  'PossibleUse.text',
  'Source.references',
  'Source.excerpts',
  'History.commits',
  'HistoryEntry.madeIn',
];

/**
 * What a type's resolvers are handed, where that is not the shape that the schema shows. Each field that such a parent
 * lacks, or holds in another form, needs a resolver.
 */
export const PARENT_TYPES = {
  Symbol: '../../core/graph/model.ts#GraphNode',
  Gap: '../../core/graph/gaps.ts#Gap',

  Site: '../../core/generated/answers.ts#Site',
  PossibleUse: '../../core/generated/answers.ts#PossibleUse',
  Reference: '../../core/generated/answers.ts#Reference',
  TreeEntry: '../../core/generated/answers.ts#TreeEntry',
  Affected: '../../core/generated/answers.ts#Affected',
  TestFile: '../../core/generated/answers.ts#TestFile',
  GrepHit: '../../core/generated/answers.ts#GrepHit',
  Reviewed: '../../core/generated/answers.ts#Reviewed',
  Source: '../../core/generated/answers.ts#Source',
  HistoryEntry: '../../core/generated/answers.ts#HistoryEntry',
  History: '../../query/history.ts#SymbolHistory',
  Callers: '../../query/callers.ts#LazyCallers',
  Impact: '../../query/impact/impact.ts#LazyImpact',
  Context: '../../query/context/context.ts#LazyContext',

  Project: '../graphql/fields/projects.ts#ListedProject',
  Dataset: '../../store/catalog.ts#Dataset',
  Base: '../../store/catalog.ts#Base',
  Snapshot: '../../store/catalog.ts#Snapshot',

  Observation: '../../knowledge/memory/subjects.ts#JudgedObservation',
  Subject: "import('../../knowledge/memory/subjects.ts').JudgedObservation['about'][number]",
  Commit: '../graphql/records.ts#CommitInView',
  Task: '../graphql/records.ts#TaskInView',

  Session: '../../core/records/session.ts#Session',
  Checkpoint: '../../core/records/session.ts#Checkpoint',
  Violation: '../../core/records/session.ts#Violation',
  Move: '../../core/records/session.ts#Move',
  Compensation: '../../core/records/session.ts#Compensation',
  Event: '../../core/records/events.ts#Event',
};
