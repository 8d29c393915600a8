import type { Language } from '../language.ts';
import { rubyOutlining } from './outlining.ts';

export const ruby: Language = {
  name: 'Ruby',
  outlining: rubyOutlining,
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('../outlined/indexer.ts')).ownIndexReader('Ruby', rubyOutlining),
};
