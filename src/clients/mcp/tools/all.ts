import { READ_ONLY, split } from '../tool.ts';
import { context } from './context.ts';
import { graphql } from './graphql.ts';
import { impact } from './impact.ts';
import { memory } from './memory.ts';
import { overview } from './overview.ts';
import { rename } from './rename.ts';
import { autoScope, index } from './scope.ts';
import { search } from './search.ts';
import { session } from './session.ts';
import { snapshot } from './snapshot.ts';
import { trace } from './trace.ts';

const PAGING = ['maxTokens', 'list', 'offset'];

/** In the order in which they are listed. */
export const TOOLS = [
  overview,
  search,
  context,
  trace,
  impact,
  rename,
  ...split(snapshot, {
    name: 'timeline',
    description:
      'The code over time. list: the snapshots. diff: the declarations changed since from. history: each version of a symbol, and its commits.',
    annotations: READ_ONLY,
    actions: ['list', 'diff', 'history'],
    takes: ['from', 'to', 'symbol', 'kind', 'session', 'path', ...PAGING],
    shares: ['at'],
  }),
  ...split(
    memory,
    {
      name: 'recall',
      description: 'Lists what the project knows beside its code, or with id shows one.',
      annotations: READ_ONLY,
      actions: ['observations', 'list', 'commits', 'tasks'],
      takes: ['about', 'type', 'tags', 'outdated', 'task', 'ready', 'at', 'path', ...PAGING],
      shares: ['id'],
    },
    {
      name: 'remember',
      description: 'Stores an observation, such as a decision, about symbols. context then shows it.',
      annotations: { destructiveHint: false, openWorldHint: false },
      actions: ['remember'],
      takes: ['text', 'about', 'type', 'tags'],
    },
  ),
  ...split(session, {
    name: 'sessionStatus',
    description: "show gives a session's log. validate tries a trigger without moving.",
    annotations: READ_ONLY,
    actions: ['validate', 'show', 'list', 'events'],
    takes: ['after', ...PAGING],
    shares: ['id', 'trigger', 'task', 'refresh'],
  }),
  autoScope,
  index,
  graphql,
];

/** The tools that may choose a scope or a session for the calls after them. */
export const CHOOSING = ['autoScope', 'index', 'session'];
