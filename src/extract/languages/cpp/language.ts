import type { Language } from '../language.ts';
import { cppOutlining } from './outlining.ts';

export const cpp: Language = {
  name: 'C/C++',
  outlining: cppOutlining,
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('../outlined/indexer.ts')).ownIndexReader('C/C++', cppOutlining),
};
