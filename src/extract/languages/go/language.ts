import type { Language } from '../language.ts';

export const go: Language = {
  name: 'Go',
  toolchain: { title: 'Go', programs: ['go'] },
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('./indexer.ts')).indexer,
};
