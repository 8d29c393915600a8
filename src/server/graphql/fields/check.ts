import { check } from '../../../knowledge/sessions/check.ts';
import { hasPolicies, policiesOf } from '../../../knowledge/sessions/evidence.ts';
import { checkTextPath } from '../../../query/path-filter.ts';
import { unused } from '../../../query/unused/unused.ts';
import type { Resolvers } from '../../generated/resolvers.ts';

/** These read the whole project, which no narrower question could spare, so they have no time limit. */
export const checkResolvers = {
  Query: {
    async unused(_, query, { operation }, info) {
      const { view } = await operation.scope(info);
      await checkTextPath(query.path, view);
      const answer = await operation.withoutTimeLimit(unused(view, query));
      operation.countResults(answer.items.length);
      return answer;
    },

    async check(_, query, { operation }, info) {
      const { view, dataset } = await operation.scope(info);
      await checkTextPath(query.path, view);
      const answer = await operation.withoutTimeLimit(check(view, policiesOf(dataset), query));
      operation.countResults(answer.violations.length);
      return { ...answer, configured: hasPolicies(dataset) };
    },
  },
} satisfies Resolvers;
