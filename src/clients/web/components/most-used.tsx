import { Shapes } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { counted, formatNumber } from '../format.ts';
import { MostUsedDocument } from '../generated/operations.ts';
import { IncompleteWarning, NoResults } from './gaps.tsx';
import { Heading, ShowMore, useLimit } from './lists.tsx';
import { Loaded } from './states.tsx';
import { SymbolLabel, useSymbolHref } from './symbols.tsx';

export function MostUsed({ first }: { first: number }): ReactNode {
  const [limit, showMore] = useLimit(`most used ${first}`, first);
  const hrefOf = useSymbolHref();
  const chosen = useAddress().get('symbol');
  return (
    <>
      <Heading note="By how many declarations use them">Most used</Heading>
      <Loaded answer={useAnswer(MostUsedDocument, { limit })}>
        {({ mostUsed }) => (
          <>
            {mostUsed.total === 0 && <NoResults meta={mostUsed.meta} icon={Shapes} what="used symbols" />}
            {mostUsed.items.map(({ symbol, users, files }) => (
              <Link key={symbol.id} className="row" href={hrefOf(symbol.id)} aria-current={symbol.id === chosen}>
                <SymbolLabel symbol={symbol} />
                <span className="usage" aria-hidden>
                  <span style={{ width: `${(100 * users) / (mostUsed.items[0]?.users ?? users)}%` }} />
                </span>
                <span className="dim users" title={`${counted(users, 'user')} in ${counted(files, 'file')}`}>
                  {formatNumber(users)}
                </span>
              </Link>
            ))}
            <ShowMore list={mostUsed} onMore={showMore} />
            <IncompleteWarning meta={mostUsed.meta} />
          </>
        )}
      </Loaded>
    </>
  );
}
