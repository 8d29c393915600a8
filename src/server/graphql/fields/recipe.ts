import { ownerId } from '../../../core/graph/ids.ts';
import { findSymbol } from '../../../query/lookup.ts';
import { metaOf } from '../../../query/view.ts';
import { recipeText } from '../../../store/recipes.ts';
import type { Resolvers } from '../../generated/resolvers.ts';

export const recipeResolvers = {
  Query: {
    async recipe(_, { name, symbol }, { operation }, info) {
      const { view, dataset, snapshot } = await operation.scope(info);
      const target = symbol === undefined ? undefined : await findSymbol(view, symbol);
      const chosen = name ?? (target ? 'around' : 'imports');
      await operation.withoutTimeLimit(operation.services.store.bodies.load(dataset));
      const cypher = recipeText(chosen, dataset, snapshot.number, target && ownerId(target.id));
      return { name: chosen, cypher, meta: await metaOf(view, 'references') };
    },
  },
} satisfies Resolvers;
