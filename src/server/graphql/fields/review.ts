import type { Resolvers } from '../../generated/resolvers.ts';

export const reviewResolvers = {
  Query: {
    review() {
      throw new Error('Not built.');
    },
  },
  Reviewed: {
    observations() {
      throw new Error('Not built.');
    },
  },
} satisfies Resolvers;
