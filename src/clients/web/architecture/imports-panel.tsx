import { Badge } from '@mantine/core';
import { Link2Off } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { SiteList, useSymbolHref } from '../components/symbols.tsx';
import { joinDetails } from '../format.ts';
import { ImportsDocument } from '../generated/operations.ts';
import { PanelTitle } from './panel.tsx';
import { type Structure, within } from './structure.ts';

interface Props {
  structure: Structure;
  from: string;
  to: string;
  runtime: boolean;
}

/** The lines by which one folder or file depends on another. */
export function ImportsPanel({ structure: { path: folder, links }, from, to, runtime }: Props): ReactNode {
  const address = useAddress();
  const hrefOf = useSymbolHref();
  const [limit, showMore] = useLimit(`imports ${from} ${to}`, 30);
  const link = links.find((each) => each.from === from && each.to === to);
  return (
    <>
      <PanelTitle
        back={address.with({ from: null, to: null })}
      >{`${within(folder, from)} → ${within(folder, to)}`}</PanelTitle>
      {link?.inCycle && (
        <Badge color={link.closes ? 'red' : 'yellow'} mx="md">
          {link.closes ? 'closes a cycle' : 'in a cycle'}
        </Badge>
      )}
      <Loaded answer={useAnswer(ImportsDocument, { from, to, runtime, limit })}>
        {({ imports }) => (
          <>
            {imports.total === 0 ? (
              <NoResults meta={imports.meta} icon={Link2Off} what="imports in this snapshot" />
            ) : (
              <Heading count={imports.total}>Imports</Heading>
            )}
            {imports.items.map((each) => (
              <div key={`${each.from}\n${each.to}`} className="entry imports">
                <div className="row" data-stacked>
                  <span className="mono prose">{within(folder, each.from)}</span>
                  <span className="dim prose">
                    {joinDetails(`uses ${within(folder, each.to)}`, each.typeOnly && 'types only')}
                  </span>
                </div>
                <SiteList sites={each.sites} hrefOf={({ file, line }) => hrefOf(file, line)} />
              </div>
            ))}
            <ShowMore list={imports} onMore={showMore} />
            <IncompleteWarning meta={imports.meta} />
          </>
        )}
      </Loaded>
    </>
  );
}
