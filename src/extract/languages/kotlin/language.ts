import type { Language } from '../language.ts';
import { kotlinOutlining } from './outlining.ts';

export const kotlin: Language = {
  name: 'Kotlin',
  outlining: kotlinOutlining,
  syntax: async () => (await import('./syntax.ts')).syntax,
  async indexer() {
    const reader = (await import('../outlined/indexer.ts')).ownIndexReader('Kotlin', kotlinOutlining);
    if (!(await import('../tree.ts')).lacksGrammar('kotlin')) return reader;
    // Each file then has a gap, and an edit must not be parsed to find the quick way.
    return { ...reader, find: async (host) => ({ ...(await reader.find(host)), version: '0', update: undefined }) };
  },
};
