import { Kbd, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Search, SearchX } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { type Answer, useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { MostUsed } from '../components/most-used.tsx';
import { Loaded } from '../components/states.tsx';
import { KindBadge, SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import { joinDetails } from '../format.ts';
import { SearchDocument, type SearchQuery, type ShownSymbolFragment } from '../generated/operations.ts';

const PAUSE_MS = 150;

export function SearchPane(): ReactNode {
  const address = useAddress();
  const typed = address.get('q') ?? '';
  const [text] = useDebouncedValue(typed.trim(), PAUSE_MS);
  const results = useRef<HTMLDivElement>(null);

  function openFirst({ key }: KeyboardEvent): void {
    // The rows of an earlier text may still be up.
    if (key === 'Enter' && text === typed.trim())
      results.current?.querySelector<HTMLElement>('[aria-busy=false] a.row')?.click();
  }

  return (
    <section className="pane narrow" aria-label="Search" onKeyDown={stepThroughRows}>
      <TextInput
        id="search"
        type="search"
        aria-label="Search"
        placeholder="Search by name or meaning"
        m="sm"
        mb={0}
        autoComplete="off"
        spellCheck={false}
        autoFocus={!address.get('symbol')}
        leftSection={<Search size={15} />}
        rightSection={typed ? null : <Kbd size="xs">/</Kbd>}
        value={typed}
        onChange={(event) => address.set({ q: event.target.value }, { replace: true })}
        onKeyDown={openFirst}
      />
      <div ref={results} className="scroll">
        {text ? <Results text={text} /> : <MostUsed first={20} />}
      </div>
    </section>
  );
}

export function useSearch(text: string, limit: number): Answer<SearchQuery> {
  const capital = text.charAt(0).toUpperCase() + text.slice(1);
  return useAnswer(SearchDocument, { text, capital, limit }, { keepPrevious: true });
}

function Results({ text }: { text: string }): ReactNode {
  const [limit, showMore] = useLimit(20);
  return (
    <Loaded answer={useSearch(text, limit)}>
      {({ named, search }) => {
        const exact = search.items.flatMap(({ exact, symbol }) => (exact && symbol ? [symbol] : []));
        const names = new Map([...exact, ...named].map((symbol) => [symbol.id, symbol]));
        const rest = search.items.filter(({ id }) => !names.has(id));
        return (
          <>
            {names.size + rest.length === 0 && (
              <NoResults
                meta={search.meta}
                icon={SearchX}
                what="matches"
                hint="Try other words, or another snapshot."
              />
            )}
            {names.size > 0 && <Heading>By name</Heading>}
            {[...names.values()].map((symbol) => (
              <SymbolRow key={symbol.id} symbol={symbol} />
            ))}
            {rest.length > 0 && <Heading>{search.mode === 'TEXT' ? 'By words' : 'By words and meaning'}</Heading>}
            {rest.map((hit) =>
              hit.symbol ? <SymbolRow key={hit.id} symbol={hit.symbol} /> : <HitRow key={hit.id} hit={hit} />,
            )}
            <ShowMore list={search} onMore={showMore} />
            <IncompleteWarning meta={search.meta} />
          </>
        );
      }}
    </Loaded>
  );
}

function SymbolRow({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  const chosen = useAddress().get('symbol');
  return (
    <Link className="row" href={useSymbolHref()(symbol.id)} aria-current={symbol.id === chosen}>
      <SymbolLabel symbol={symbol} />
    </Link>
  );
}

function HitRow({ hit: { id, type, title, file } }: { hit: SearchQuery['search']['items'][number] }): ReactNode {
  const address = useAddress();
  return (
    <Link
      className="row"
      href={address.of('explorer', { q: address.get('q'), hit: id, of: address.get('q') })}
      aria-current={id === address.get('hit')}
    >
      <KindBadge kind={type} />
      <span className="symbol-label" title={title}>
        <span className="clip">{title}</span>
        <span className="dim clip">{joinDetails(type, file)}</span>
      </span>
    </Link>
  );
}
