import { Link2Off, PhoneOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { POSSIBLE_REASONS } from '../../../core/graph/mentions.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { Heading, type List, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { SiteList, SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import { shortName } from '../format.ts';
import {
  CallersDocument,
  type ShownPossibleFragment,
  type ShownReferencesFragment,
  type ShownSymbolFragment,
  UsagesDocument,
} from '../generated/operations.ts';

type Reference = ShownReferencesFragment['items'][number];
/** Only an indirect caller has a `via`. */
type User = Omit<Reference, 'via'> & Partial<Reference>;

export function CallersTab({ symbol: { id } }: { symbol: ShownSymbolFragment }): ReactNode {
  const [limit, showMore] = useLimit(`callers ${id}`, 50);
  return (
    <Loaded answer={useAnswer(CallersDocument, { id, limit })}>
      {({ callers }) => (
        <section className="scroll" aria-label="Callers" onKeyDown={stepThroughRows}>
          <IncompleteWarning meta={callers.meta} />
          {callers.total === 0 && (
            <NoResults
              meta={callers.meta}
              icon={PhoneOff}
              what={callers.indirectCallers.total > 0 ? 'direct callers' : 'callers'}
            />
          )}
          <Users title="Callers" list={callers} onMore={showMore} />
          <Users
            title="Indirect callers"
            note="These may reach it through what it overrides or implements"
            list={callers.indirectCallers}
            onMore={showMore}
          />
          <Users
            title="Passed as a value"
            note="These may call it later"
            list={callers.passedAsValue}
            onMore={showMore}
          />
          <Users
            title="Unresolved"
            note="Calls of this name that the checker could not resolve"
            list={callers.unresolved}
            onMore={showMore}
          />
          <Possible list={callers.possible} onMore={showMore} />
        </section>
      )}
    </Loaded>
  );
}

export function UsagesTab({ symbol: { id } }: { symbol: ShownSymbolFragment }): ReactNode {
  const [limit, showMore] = useLimit(`usages ${id}`, 50);
  return (
    <Loaded answer={useAnswer(UsagesDocument, { id, limit })}>
      {({ usages }) => (
        <section className="scroll" aria-label="Usages" onKeyDown={stepThroughRows}>
          <IncompleteWarning meta={usages.meta} />
          {usages.total === 0 && <NoResults meta={usages.meta} icon={Link2Off} what="usages" />}
          <Users title="Used by" list={usages} onMore={showMore} />
          <Possible list={usages.possible} onMore={showMore} />
        </section>
      )}
    </Loaded>
  );
}

function Possible({ list, onMore }: { list: ShownPossibleFragment; onMore(): void }): ReactNode {
  const hrefOf = useSymbolHref();
  if (list.total === 0) return null;
  return (
    <>
      <Heading count={list.total} note="No compiler says so, so check each one">
        Possible uses
      </Heading>
      {list.items.map(({ file, line, column, text, reason, user }) => {
        const place = (
          <>
            <span>{`${file}:${line}`}</span>
            <span className="dim">{POSSIBLE_REASONS[reason]}</span>
          </>
        );
        return (
          <div key={`${file}:${line}:${column}`} className="entry">
            {user ? (
              <Link className="row" href={hrefOf(user.id, line)}>
                {place}
              </Link>
            ) : (
              <div className="row">{place}</div>
            )}
            {text && (
              <div className="row site">
                <code className="clip" title={text}>
                  {text}
                </code>
              </div>
            )}
          </div>
        );
      })}
      <ShowMore list={list} onMore={onMore} />
    </>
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
        <div key={[symbol.id, via?.id, sites[0]?.role].join()} className="entry">
          <Link className="row" href={hrefOf(symbol.id, sites[0]?.line)}>
            <SymbolLabel symbol={symbol} />
            {via && <span className="dim">through {shortName(via)}</span>}
          </Link>
          <SiteList sites={sites} hrefOf={({ line }) => hrefOf(symbol.id, line)} />
        </div>
      ))}
      <ShowMore list={list} onMore={onMore} />
    </>
  );
}
