import { check } from '../../../knowledge/sessions/check.ts';
import { hasPolicies, policiesOf } from '../../../knowledge/sessions/evidence.ts';
import { checkTextPath } from '../../../query/path-filter.ts';
import type { Resolvers } from '../../generated/resolvers.ts';

export const checkResolvers = {
  Query: {
    async check(_, query, { operation }, info) {
      const { view, dataset } = await operation.scope(info);
      await checkTextPath(query.path, view);
      const answer = await check(view, policiesOf(dataset), query);
      operation.countResults(answer.violations.length);
      return { ...answer, configured: hasPolicies(dataset) };
    },
  },
} satisfies Resolvers;
