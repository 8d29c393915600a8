import { Badge } from '@mantine/core';
import { Link2Off } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ImportsDocument } from '../generated/operations.ts';
import { Caveat, None } from '../parts/gaps.tsx';
import { Heading, More, useLimit } from '../parts/lists.tsx';
import { Loaded } from '../parts/states.tsx';
import { SiteList, useSymbolHref } from '../parts/symbols.tsx';
import { facts } from '../words.ts';
import { PanelTitle } from './panel-title.tsx';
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
  const [limit, raise] = useLimit(30);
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
              <None meta={imports.meta} icon={Link2Off} what="imports in this snapshot" />
            ) : (
              <Heading count={imports.total}>Imports</Heading>
            )}
            {imports.items.map((each) => (
              <div key={`${each.from}\n${each.to}`} className="entry imports">
                <div className="row" data-stacked>
                  <span className="mono prose">{within(folder, each.from)}</span>
                  <span className="dim prose">
                    {facts(`uses ${within(folder, each.to)}`, each.typeOnly && 'types only')}
                  </span>
                </div>
                <SiteList sites={each.sites} hrefOf={({ file, line }) => hrefOf(file, line)} />
              </div>
            ))}
            <More list={imports} onMore={raise} />
            <Caveat meta={imports.meta} />
          </>
        )}
      </Loaded>
    </>
  );
}
