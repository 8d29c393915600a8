import type { Resolvers } from '../../generated/resolvers.ts';

export const checkResolvers = {
  Query: {
    check() {
      throw new Error('Not built.');
    },
  },
} satisfies Resolvers;
