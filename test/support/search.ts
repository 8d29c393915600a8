import { randomUUID } from 'node:crypto';
import { startEndpoint } from './endpoint.ts';
import { META } from './questions.ts';
import { times } from './random.ts';

const SEARCH = `query (
  $text: String!, $mode: SearchMode! = HYBRID, $kind: String, $path: String, $near: String, $datasets: [String!],
  $excludeTests: Boolean! = false, $limit: Int! = 10, $offset: Int! = 0
) {
  search(
    text: $text, mode: $mode, kind: $kind, path: $path, near: $near, datasets: $datasets,
    excludeTests: $excludeTests, limit: $limit, offset: $offset
  ) {
    total truncated mode ${META} datasets { dataset snapshot freshness }
    items { type score ranks { text vector graph } exact snippet dataset freshness id title file line text }
  }
}`;

export const MODES = ['HYBRID', 'TEXT', 'VECTOR'];

export async function search(view, text, options = {}) {
  return (await view.ask(SEARCH, { text, ...options })).search;
}

/** A symbol's fqn, or a section's file and anchor. */
export const nameOf = ({ type, id, title }) => (type === 'section' ? id : title);

export async function found(view, text, options = {}) {
  return (await search(view, text, options)).items.map(nameOf);
}

export const gapCodes = ({ meta }) => meta.gaps.map(({ code }) => code);

/** A file's text, from a function of each line's index. */
export const lines = (count, make) => times(count, make).join('\n');

/** Vectors are reused across a database, so each stand-in gets a model that no other has. */
export const newEndpoint = (options = {}) => startEndpoint({ model: randomUUID(), ...options });
