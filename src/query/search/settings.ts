import { lodeCache } from '../../core/host/home.ts';
import { setting } from '../../core/settings.ts';
import { type ModelSettings, modelSettings } from '../embed/settings.ts';

export const LISTS = ['text', 'vector', 'graph'] as const;
export type List = (typeof LISTS)[number];

/** Of reciprocal rank fusion: a list gives its weight divided by `k` plus the rank. */
export type Fusion = Record<List | 'k', number>;

export interface SearchSettings {
  fusion: Fusion;
  /** Without one, search works on text. */
  model?: ModelSettings;
  /** Where models are downloaded to. */
  cache: string;
}

export function searchSettings(env: NodeJS.ProcessEnv): SearchSettings {
  const fusion = {
    k: setting('LODE_SEARCH_K', env),
    text: setting('LODE_SEARCH_TEXT_WEIGHT', env),
    vector: setting('LODE_SEARCH_VECTOR_WEIGHT', env),
    graph: setting('LODE_SEARCH_GRAPH_WEIGHT', env),
  };
  return { fusion, model: modelSettings(env), cache: lodeCache(env) };
}
