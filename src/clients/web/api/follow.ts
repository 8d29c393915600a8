import { useEffect, useRef } from 'react';
import type { CatalogQuery, MetaFragment } from '../generated/operations.ts';
import { answerCache } from './cache.ts';
import type { Project } from './catalog.ts';
import type { ApiError } from './request.ts';
import type { Answer } from './use-answer.ts';

/* How an open page follows the service. No view does anything for that. */

/** Differs whenever what is stored of a project does, and when its search becomes ready. */
export function revisionOf({ id, revision, datasets }: Project, { embeddings }: CatalogQuery): string {
  // A commit of the indexed files changes the newest snapshot's details, and makes no new one.
  return JSON.stringify([revision, datasets.map(({ head }) => head), embeddings.some(({ project }) => project === id)]);
}

/** Once the service answers again, as after a restart, asks again what failed meanwhile. */
export function useRetries({ dataUpdatedAt, errorUpdatedAt }: Answer<CatalogQuery>): void {
  const handled = useRef(0);
  useEffect(() => {
    if (dataUpdatedAt <= errorUpdatedAt) return;
    const wasDown = errorUpdatedAt > handled.current;
    handled.current = dataUpdatedAt;
    answerCache.invalidateQueries({
      predicate: ({ state: { error } }) => error !== null && (wasDown || (error as ApiError).code === 'UNREACHABLE'),
    });
  }, [dataUpdatedAt, errorUpdatedAt]);
}

/** An edit that is not indexed stores nothing, but answers that were complete may no longer be. */
export function useSourceChanges(meta: MetaFragment | undefined): void {
  const before = useRef(meta);
  useEffect(() => {
    const stateOf = ({ freshness, gaps }: MetaFragment): string =>
      JSON.stringify([freshness === 'STALE_WITH_RISK', gaps.filter(({ code }) => code === 'stale')]);
    if (meta && before.current?.snapshot === meta.snapshot && stateOf(before.current) !== stateOf(meta))
      answerCache.invalidateQueries();
    before.current = meta;
  }, [meta]);
}
