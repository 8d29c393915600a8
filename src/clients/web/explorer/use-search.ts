import { type Answered, type CodeSymbol, META, SYMBOL } from '../api/shapes.ts';
import { type Answer, useAnswer } from '../api/use-answer.ts';

// Search knows whole words, and what is being typed is often the start of a name.
const SEARCH = `query ($text: String!, $capital: String!, $limit: Int!) {
  named: symbols(
    where: { OR: [{ name: { startsWith: $text } }, { name: { startsWith: $capital } }], NOT: { kind: { eq: "Argument" } } }
    sort: [{ name: ASC }, { fqn: ASC }]
    limit: 6
  ) { ${SYMBOL} }
  search(text: $text, limit: $limit) {
    total truncated mode ${META}
    items { type id title file line exact snippet text symbol { ${SYMBOL} } }
  }
}`;

export interface Hit {
  type: string;
  id: string;
  title: string;
  file: string;
  line: number | null;
  exact: boolean;
  snippet: string;
  text: string | null;
  symbol: CodeSymbol | null;
}

export interface Found {
  named: CodeSymbol[];
  search: Answered<Hit> & { mode: string };
}

export function useSearch(text: string, limit: number): Answer<Found> {
  const capital = text.charAt(0).toUpperCase() + text.slice(1);
  return useAnswer(SEARCH, { text, capital, limit }, { keep: true });
}
