import { ownerId } from '../../../core/graph/ids.ts';
import { findSymbol } from '../../../query/lookup.ts';
import { metaOf } from '../../../query/view.ts';
import { recipeText } from '../../../store/recipes.ts';
import type { Operation } from '../operation.ts';
import type { Resolver } from './graph.ts';

export const recipeFields: Record<string, Resolver<unknown, Operation>> = {
  async recipe(_, { name, symbol }: { name?: string | null; symbol?: string | null }, { lode }, info) {
    const { view, dataset, snapshot } = await lode.scope(info);
    const target = typeof symbol === 'string' ? await findSymbol(view, { symbol }) : undefined;
    const chosen = name ?? (target ? 'around' : 'imports');
    const cypher = recipeText(chosen, dataset, snapshot.number, target && ownerId(target.id));
    return { name: chosen, cypher, meta: await metaOf(view, 'references') };
  },
};
