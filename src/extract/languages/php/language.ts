import type { Language } from '../language.ts';

export const php: Language = {
  name: 'PHP',
  syntax: async () => (await import('../java/syntax.ts')).syntax,
  indexer: async () => (await import('../java/indexer.ts')).indexer,
};
