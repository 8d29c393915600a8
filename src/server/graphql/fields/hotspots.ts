import type { Resolvers } from '../../generated/resolvers.ts';

export const hotspotResolvers = {
  Query: {
    hotspots() {
      throw new Error('Not built.');
    },
  },
} satisfies Resolvers;
