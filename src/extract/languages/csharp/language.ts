import type { Language } from '../language.ts';

export const csharp: Language = {
  name: 'C#',
  toolchain: { title: 'the .NET SDK', programs: ['dotnet'] },
  syntax: async () => (await import('./syntax.ts')).syntax,
  indexer: async () => (await import('./indexer.ts')).indexer,
};
