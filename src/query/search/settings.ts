import { LodeError } from '../../core/errors.ts';
import { lodeCache } from '../../core/host/home.ts';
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

const MAX = 1000;

export function searchSettings(env: NodeJS.ProcessEnv): SearchSettings {
  const number = (name: string, fallback: number): number => {
    const text = env[name]?.trim();
    if (!text) return fallback;
    if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= MAX) return Number(text);
    throw new LodeError('BAD_INPUT', `${name} must be a number from 0 to ${MAX}, such as ${fallback}, not "${text}".`);
  };
  const fusion = {
    k: number('LODE_SEARCH_K', 60),
    text: number('LODE_SEARCH_TEXT_WEIGHT', 1),
    vector: number('LODE_SEARCH_VECTOR_WEIGHT', 0.8),
    graph: number('LODE_SEARCH_GRAPH_WEIGHT', 0.6),
  };
  return { fusion, model: modelSettings(env), cache: lodeCache(env) };
}
