import type { Language } from '../language.ts';

export const rust: Language = {
  name: 'Rust',
  toolchain: { title: 'Rust', programs: ['cargo'] },
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('./indexer.ts')).indexer,
};
