import { Kbd, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { MostUsed } from '../components/most-used.tsx';
import { Loaded } from '../components/states.tsx';
import { KindBadge, SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import type { ShownSymbolFragment } from '../generated/operations.ts';
import { OutdatedBadge } from './note.tsx';
import { detailsOf, type Hit, useSearch } from './search.ts';

const PAUSE_MS = 150;

export function SearchPane(): ReactNode {
  const address = useAddress();
  const typed = address.get('q') ?? '';
  const [text] = useDebouncedValue(typed.trim(), PAUSE_MS);
  const results = useRef<HTMLDivElement>(null);

  // Enter opens the first row for what was typed then, which may be yet to come.
  const [entered, setEntered] = useState<string>();
  function openFirst(): void {
    setEntered(undefined);
    results.current?.querySelector<HTMLElement>('a.row')?.click();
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
        onChange={(event) => {
          setEntered(undefined);
          address.set({ q: event.target.value }, { replace: true });
        }}
        onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && setEntered(typed.trim())}
      />
      <div ref={results} className="scroll" aria-busy={text !== typed.trim()}>
        {text ? <Results text={text} onShown={entered === text ? openFirst : undefined} /> : <MostUsed first={20} />}
      </div>
    </section>
  );
}

/** `onShown` is called once the rows are those of `text`. */
function Results({ text, onShown }: { text: string; onShown?(): void }): ReactNode {
  const [names, showMoreNames] = useLimit(`names ${text}`, 8);
  const [limit, showMore] = useLimit(`hits ${text}`, 20);
  const answer = useSearch(text, names, limit);
  const isShown = answer.isSuccess && !answer.isPlaceholderData;
  useEffect(() => {
    if (isShown) onShown?.();
  }, [isShown, onShown]);
  return (
    <Loaded answer={answer}>
      {({ completions, search }) => {
        // Search also finds a name that is written with its owner's, as `Cache.save`.
        const qualified =
          completions.total > 0 ? [] : search.items.flatMap(({ exact, symbol }) => (exact && symbol) || []);
        const named = [...qualified, ...completions.items];
        const rest = search.items.filter((hit) => !named.some(({ id }) => id === hit.id));
        return (
          <>
            {named.length + rest.length === 0 && (
              <NoResults
                meta={search.meta}
                icon={SearchX}
                what="matches"
                hint="Try other words, or another snapshot."
              />
            )}
            {named.length > 0 && <Heading count={qualified.length + completions.total}>By name</Heading>}
            {named.map((symbol) => (
              <SymbolRow key={symbol.id} symbol={symbol} />
            ))}
            <ShowMore list={completions} onMore={showMoreNames} />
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

function HitRow({ hit }: { hit: Hit }): ReactNode {
  const { id, type, title, observation } = hit;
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
        <span className="dim prose">{detailsOf(hit)}</span>
      </span>
      {observation?.outdated && <OutdatedBadge />}
    </Link>
  );
}
