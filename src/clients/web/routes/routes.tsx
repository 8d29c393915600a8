import { Badge, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Route, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import { RoutesDocument } from '../generated/operations.ts';

const PAUSE_MS = 150;
const COLORS: Record<string, string> = { GET: 'blue', POST: 'green', PUT: 'orange', PATCH: 'orange', DELETE: 'red' };

export default function Routes(): ReactNode {
  const address = useAddress();
  const typed = address.get('route') ?? '';
  const [text] = useDebouncedValue(typed.trim(), PAUSE_MS);
  const [limit, showMore] = useLimit(`routes ${text}`, 200);
  const hrefOf = useSymbolHref();
  return (
    <section className="pane" aria-label="Routes" onKeyDown={stepThroughRows}>
      <TextInput
        type="search"
        aria-label="Filter the routes"
        placeholder="Filter by method, path or handler"
        m="sm"
        mb={0}
        autoComplete="off"
        spellCheck={false}
        leftSection={<Search size={15} />}
        value={typed}
        onChange={(event) => address.set({ route: event.target.value }, { replace: true })}
      />
      <div className="scroll" aria-busy={text !== typed.trim()}>
        <Loaded answer={useAnswer(RoutesDocument, { text, limit })}>
          {({ routes }) => (
            <>
              <Heading count={routes.total} note="A route opens its handler, with the code and tests that request it">
                Routes
              </Heading>
              {routes.total === 0 && <NoResults meta={routes.meta} icon={Route} what="routes" />}
              {routes.items.map(({ method, path, handler }) => (
                <Link key={method + path + handler.id} className="row" href={hrefOf(handler.id)}>
                  <Badge color={COLORS[method] ?? 'gray'} w={76} flex="none">
                    {method}
                  </Badge>
                  <code className="clip" style={{ flex: '0 0 45%' }}>
                    {path}
                  </code>
                  <SymbolLabel symbol={handler} />
                </Link>
              ))}
              <ShowMore list={routes} onMore={showMore} />
              <IncompleteWarning meta={routes.meta} />
            </>
          )}
        </Loaded>
      </div>
    </section>
  );
}
