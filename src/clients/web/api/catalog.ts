import { CatalogDocument, type CatalogQuery } from '../generated/operations.ts';
import { type Answer, useAnswer } from './use-answer.ts';

const POLL_MS = 2000;

export type Project = CatalogQuery['projects'][number];
export type Dataset = Project['datasets'][number];

/** What the service holds and is working on. Asking it over and over is how the views learn of a new snapshot. */
export function useCatalog(): Answer<CatalogQuery> {
  return useAnswer(CatalogDocument, {}, { every: POLL_MS });
}
