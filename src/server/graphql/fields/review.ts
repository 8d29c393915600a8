import { liesIn } from '../../../core/paths.ts';
import { mayConcern } from '../../../core/records/memory.ts';
import { idsOf } from '../../../knowledge/memory/subjects.ts';
import { review } from '../../../query/review/review.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { graphsOf } from '../diff-sides.ts';
import { readFrom } from '../readers.ts';
import { judgeObservations, readRecords } from '../records.ts';

export const reviewResolvers = {
  Query: {
    async review(_, args, { operation }, info) {
      const { since, from, to, files } = await graphsOf(operation, info, args);
      const seen = files.filter((file) => liesIn(file, to.confinedTo ?? ''));
      const answer = await review(from, to, args, seen);
      const sites = [...answer.broken, ...answer.routes.flatMap(({ requests }) => requests)];
      for (const { symbol, change } of answer.items) readFrom((change === 'removed' ? from : to).reader, symbol);
      for (const site of sites) readFrom(to.reader, site);
      operation.countResults(answer.items.length + sites.length);
      return { ...answer, since };
    },
  },
  Reviewed: {
    async observations({ symbol, change }, _, { operation }, info) {
      const scope = await operation.scope(info);
      const { observations } = (await readRecords(operation, scope, ['Observation'])).recall;
      // What goes takes its members along, and the notes on those.
      const isInside = ({ fqn }: { fqn: string }): boolean => change === 'removed' && fqn.startsWith(`${symbol.fqn}.`);
      const own = observations.filter(
        (each) =>
          mayConcern(each, symbol) &&
          each.about.some((subject) => idsOf(subject).includes(symbol.id) || isInside(subject)),
      );
      return operation.countItems(await judgeObservations(scope, own));
    },
  },
} satisfies Resolvers;
