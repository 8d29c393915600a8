import fs from 'node:fs';
import { buildSchema, graphql } from 'graphql';
import { LodeError } from '../../src/core/errors.ts';
import { diff } from '../../src/query/diff.ts';
import { impactOfDiff } from '../../src/query/impact/impact.ts';
import { review } from '../../src/query/review/review.ts';
import { attachResolvers } from '../../src/server/graphql/attach-resolvers.ts';
import { graphResolvers } from '../../src/server/graphql/fields/graph.ts';
import { symbolResolvers } from '../../src/server/graphql/fields/symbol.ts';
import { extract } from './graph.ts';
import { repository } from './repository.ts';
import { viewOf } from './view.ts';

const SCHEMA = buildSchema(fs.readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'), {
  assumeValid: true,
});

attachResolvers(SCHEMA, {
  ...graphResolvers,
  ...symbolResolvers,
  Query: {
    ...graphResolvers.Query,
    // The service finds the two ends of these in the store and in git.
    diff: (_, args, { before, view }) => diff(before, view, args),
    review: async (_, args, { before, view }) => ({ ...(await review(before, view, args)), since: 'snapshot 1' }),
    impact: (source, args, context, info) =>
      args.diff
        ? impactOfDiff(context.before, context.view, args)
        : graphResolvers.Query.impact(source, args, context, info),
  },
});

/**
 * Extracts a fixture, and answers GraphQL about it through the service's resolvers, with no database.
 * `test/store/reader.test.ts` holds the store to the same answers.
 */
export async function inMemory(files) {
  return answering([files]);
}

/** `layers` are written one over the other, and `before` is the view without the last. */
async function answering(layers, before?) {
  const repo = repository({});
  for (const layer of layers) repo.write(layer);
  const view = viewOf(await extract(repo.root));
  const contextValue = { view, before, operation: { scope: async () => ({ view }), countResults() {} } };
  return {
    view,
    read: repo.read,
    /** The answer to one root field, written without the braces around it, or else the first error with its `code`. */
    async get(field) {
      const source = `{ answer: ${field} }`;
      const { data, errors } = await graphql({ schema: SCHEMA, source, contextValue });
      if (!errors) return JSON.parse(JSON.stringify(data.answer));
      const error = errors[0].originalError ?? errors[0];
      throw error instanceof LodeError ? Object.assign(error, error.details) : error;
    },
    /** A copy with these changes, which `diff`, `review` and `impact(diff:)` compare with this one, whatever moment they name. */
    edited: (changes) => answering([...layers, changes], view),
  };
}
