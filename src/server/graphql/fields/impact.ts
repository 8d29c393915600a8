import { impactOfDiffAcross } from '../../../query/across/impact.ts';
import { checkImpactQuery, impactOfDiff } from '../../../query/impact/impact.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { reachOf } from '../across.ts';
import { graphsOf } from '../diff-sides.ts';
import { originOf } from '../origins.ts';
import { readerOf, readFrom } from '../readers.ts';
import { graphResolvers } from './graph.ts';

/** `impact` with the service behind it, which can also compare two graphs. */
export const impactResolvers = {
  Query: {
    async impact(source, args, context, info) {
      if (args.diff === undefined) return graphResolvers.Query.impact(source, args, context, info);
      checkImpactQuery(args);
      const { operation } = context;
      const reach = args.across ? await reachOf(operation, info) : undefined;
      const { since, from, to } = await graphsOf(operation, info, { diff: args.diff, path: args.path });
      const answer = await (reach ? impactOfDiffAcross(reach, from, to, args) : impactOfDiff(from, to, args));
      const steps = answer.items.flatMap(({ path }) => path);
      const nodes = [
        ...answer.targets.map(({ symbol }) => symbol),
        ...steps.flatMap(({ from, to }) => [from, to]),
      ].filter((node) => (originOf(node)?.project ?? to.project) === to.project);
      const present = new Set(await to.reader.nodes(nodes.map(({ id }) => id)));
      for (const node of nodes) readFrom((present.has(node) ? to : from).reader, node);
      for (const { from: user, sites } of steps) for (const site of sites) readFrom(readerOf(user) ?? to.reader, site);
      operation.countResults(answer.targets.length + steps.length);
      return { ...answer, since };
    },
  },
} satisfies Resolvers;
