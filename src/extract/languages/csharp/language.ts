import type { Language } from '../language.ts';

export const csharp: Language = {
  name: 'C#',
  toolchain: { title: 'the .NET SDK', programs: ['dotnet'] },
  syntax: async () => (await import('../java/syntax.ts')).syntax,
  indexer: async () => (await import('../java/indexer.ts')).indexer,
};
