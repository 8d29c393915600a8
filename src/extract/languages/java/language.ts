import type { Language } from '../language.ts';

export const java: Language = {
  name: 'Java',
  toolchain: { title: 'a JDK and Maven', programs: ['mvn'] },
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('./indexer.ts')).indexer,
};
