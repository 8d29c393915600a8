import type { Echo } from '../languages/syntax.ts';
import { isLocal } from '../scip/symbol.ts';
import type { Mention } from './mentions.ts';

const MAX_QUALIFIER = 100;

/** Mentions for the names that an indexer passes over, from what the same spelling means elsewhere in the file. */
export function mentionsOfEchoes(echoes: readonly Echo[], indexed: readonly Mention[], text: string): Mention[] {
  const names = new Set(echoes.map(({ name }) => name.text));
  const meanings = new Map<string, string>();
  const taken = new Set<number>();
  for (const mention of echoes.length > 0 ? indexed : []) {
    const name = text.slice(mention.start, mention.end);
    if (!names.has(name)) continue;
    taken.add(mention.start);
    const spelling = qualifierBefore(text, mention.start) + name;
    if (isInScope(mention) && !meanings.has(spelling)) meanings.set(spelling, mention.symbol);
  }
  return echoes.flatMap(({ name, isBare, role }) => {
    const { start, end } = name;
    const symbol = meanings.get((isBare ? '' : qualifierBefore(text, start)) + name.text);
    return taken.has(start) || !(symbol ?? role) ? [] : { symbol: symbol ?? '', isDefinition: false, start, end, role };
  });
}

/** A variable, or a member where it is declared, does not tell what its name means anywhere else. */
function isInScope({ symbol, isDefinition }: Mention): boolean {
  return !isLocal(symbol) && !symbol.endsWith(')') && !(isDefinition && /#.*[^#]$/.test(symbol));
}

function qualifierBefore(text: string, offset: number): string {
  let start = offset;
  while (offset - start < MAX_QUALIFIER && /[\w.:]/.test(text[start - 1] ?? '')) start--;
  const qualifier = text.slice(start, offset);
  return /(\.|::)$/.test(qualifier) ? qualifier : '';
}
