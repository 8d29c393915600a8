import { type ArchitectureQuery, architecture } from '../../../query/architecture.ts';
import { type ImportQuery, imports } from '../../../query/imports.ts';
import { mostUsed } from '../../../query/most-used.ts';
import { inView, type Resolver } from './graph.ts';

/** The root fields about a project's structure as a whole. */
export const structureFields: Record<string, Resolver> = {
  mostUsed: inView(mostUsed),

  async architecture(_, query: ArchitectureQuery, { lode }, info) {
    const answer = await architecture((await lode.scope(info)).view, query);
    lode.spend(answer.parts.length + answer.links.length);
    return answer;
  },

  async imports(_, query: ImportQuery, { lode }, info) {
    const answer = await imports((await lode.scope(info)).view, query);
    lode.spend(answer.items.reduce((sum, { sites }) => sum + 1 + sites.length, 0));
    return answer;
  },
};
