import { Link2Off, PhoneOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Answered, type CodeSymbol, type List, META, SITES, type Site, SYMBOL } from '../api/shapes.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Caveat, None } from '../parts/gaps.tsx';
import { Heading, More, stepThroughRows, useLimit } from '../parts/lists.tsx';
import { Loaded } from '../parts/states.tsx';
import { SiteList, SymbolLabel, useSymbolHref } from '../parts/symbols.tsx';
import { shortName } from '../words.ts';

const USER = `symbol { ${SYMBOL} } ${SITES}`;
const CALLERS = `query ($id: String!, $limit: Int!) {
  callers(symbol: $id, impl: true, limit: $limit) {
    total truncated items { ${USER} via { ${SYMBOL} } } ${META}
    passedAsValue { total truncated items { ${USER} } }
    unresolved { total truncated items { ${USER} } }
  }
}`;
const USAGES = `query ($id: String!, $limit: Int!) {
  usages(symbol: $id, limit: $limit) { total truncated items { ${USER} } ${META} }
}`;

interface User {
  symbol: CodeSymbol;
  sites: Site[];
  via?: CodeSymbol | null;
}

interface Callers {
  callers: Answered<User> & { passedAsValue: List<User>; unresolved: List<User> };
}

export function CallersTab({ symbol: { id } }: { symbol: CodeSymbol }): ReactNode {
  const [limit, raise] = useLimit(50);
  return (
    <Loaded answer={useAnswer<Callers>(CALLERS, { id, limit })}>
      {({ callers }) => (
        <section className="scroll" aria-label="Callers" onKeyDown={stepThroughRows}>
          <Caveat meta={callers.meta} />
          {callers.total === 0 && <None meta={callers.meta} icon={PhoneOff} what="callers" />}
          <Users title="Callers" list={callers} onMore={raise} />
          <Users title="Passed as a value" note="These may call it later" list={callers.passedAsValue} onMore={raise} />
          <Users
            title="Unresolved"
            note="Calls of this name that the checker could not resolve"
            list={callers.unresolved}
            onMore={raise}
          />
        </section>
      )}
    </Loaded>
  );
}

export function UsagesTab({ symbol: { id } }: { symbol: CodeSymbol }): ReactNode {
  const [limit, raise] = useLimit(50);
  return (
    <Loaded answer={useAnswer<{ usages: Answered<User> }>(USAGES, { id, limit })}>
      {({ usages }) => (
        <section className="scroll" aria-label="Usages" onKeyDown={stepThroughRows}>
          <Caveat meta={usages.meta} />
          {usages.total === 0 && <None meta={usages.meta} icon={Link2Off} what="usages" />}
          <Users title="Used by" list={usages} onMore={raise} />
        </section>
      )}
    </Loaded>
  );
}

function Users({
  title,
  note,
  list,
  onMore,
}: {
  title: string;
  note?: string;
  list: List<User>;
  onMore(): void;
}): ReactNode {
  const hrefOf = useSymbolHref();
  if (list.total === 0) return null;
  return (
    <>
      <Heading count={list.total} note={note}>
        {title}
      </Heading>
      {list.items.map(({ symbol, sites, via }) => (
        <div key={symbol.id + via?.id} className="entry">
          <Link className="row" href={hrefOf(symbol.id, sites[0]?.line)}>
            <SymbolLabel symbol={symbol} />
            {via && <span className="dim">through {shortName(via)}</span>}
          </Link>
          <SiteList sites={sites} hrefOf={({ line }) => hrefOf(symbol.id, line)} />
        </div>
      ))}
      <More list={list} onMore={onMore} />
    </>
  );
}
