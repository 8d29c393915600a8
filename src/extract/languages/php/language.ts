import type { Language } from '../language.ts';

export const php: Language = {
  name: 'PHP',
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('./indexer.ts')).indexer,
};
