import type { Language } from '../language.ts';

export const python: Language = {
  name: 'Python',
  toolchain: { title: 'Python 3 with pip', programs: ['python3', 'python'] },
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('./indexer.ts')).indexer,
};
