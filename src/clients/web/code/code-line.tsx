import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Token } from './highlight.ts';

/** A stretch of a line that leads somewhere. Its offsets count from 0. */
export interface CodeLink {
  start: number;
  end: number;
  href: string;
  title: string;
}

/** A line's tokens, with links laid over them. The links are in order, and need not start or end where tokens do. */
export function CodeLine({ tokens, links = [] }: { tokens: Token[]; links?: CodeLink[] }): ReactNode {
  const pieces: ReactNode[] = [];
  const spansTo = spanReader(tokens);
  for (const { start, end, href, title } of links) {
    pieces.push(
      spansTo(start),
      <Link key={`link ${start}`} className="reference" href={href} title={title}>
        {spansTo(end)}
      </Link>,
    );
  }
  return <code>{[...pieces, spansTo(Number.POSITIVE_INFINITY)].flat()}</code>;
}

/** Gives the spans from where the last call stopped up to an offset, so a minified line is read only once. */
function spanReader(tokens: Token[]): (to: number) => ReactNode[] {
  let [index, tokenStart, from] = [0, 0, 0];
  return (to) => {
    const spans: ReactNode[] = [];
    while (index < tokens.length && from < to) {
      const { text, type } = tokens[index] as Token;
      const piece = text.slice(from - tokenStart, to - tokenStart);
      if (piece)
        spans.push(
          <span key={from} data-token={type || undefined}>
            {piece}
          </span>,
        );
      from += piece.length;
      if (from === tokenStart + text.length) [index, tokenStart] = [index + 1, from];
    }
    return spans;
  };
}
