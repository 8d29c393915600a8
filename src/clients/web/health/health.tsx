import { Tabs } from '@mantine/core';
import { Flame, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { counted, listed } from '../../../core/wording.ts';
import { unusedNote } from '../../shared/unused.ts';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import { joinDetails } from '../format.ts';
import { HotspotsDocument, UnusedDocument } from '../generated/operations.ts';

export default function Health(): ReactNode {
  const address = useAddress();
  const tab = address.get('tab') === 'unused' ? 'unused' : 'hotspots';
  return (
    <Tabs className="pane" bg="var(--surface)" value={tab} onChange={(tab) => address.set({ tab })}>
      <Tabs.List>
        <Tabs.Tab value="hotspots">Hot spots</Tabs.Tab>
        <Tabs.Tab value="unused">Unused code</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value={tab} className="scroll" onKeyDown={stepThroughRows}>
        {tab === 'unused' ? <Unused path={address.get('path')} /> : <Hotspots path={address.get('path')} />}
      </Tabs.Panel>
    </Tabs>
  );
}

function Hotspots({ path }: { path: string | null }): ReactNode {
  const [limit, showMore] = useLimit('hot spots', 50);
  const hrefOf = useSymbolHref();
  return (
    <Loaded answer={useAnswer(HotspotsDocument, { path, limit })}>
      {({ hotspots }) => (
        <>
          <Heading note={`What changes often and is used widely, in ${counted(hotspots.commits, 'commit')}`}>
            Hot spots
          </Heading>
          <IncompleteWarning meta={hotspots.meta} />
          {hotspots.total === 0 && <NoResults meta={hotspots.meta} icon={Flame} what="hot spots" />}
          {hotspots.items.map(({ symbol, commits, users, authors }) => (
            <Link key={symbol.id} className="row" href={hrefOf(symbol.id)}>
              <SymbolLabel symbol={symbol} />
              <span className="dim clip" style={{ marginLeft: 'auto' }}>
                {joinDetails(listed(authors, 2), counted(commits, 'commit'), counted(users, 'user'))}
              </span>
            </Link>
          ))}
          <ShowMore list={hotspots} onMore={showMore} />
        </>
      )}
    </Loaded>
  );
}

function Unused({ path }: { path: string | null }): ReactNode {
  const [limit, showMore] = useLimit('unused', 200);
  const hrefOf = useSymbolHref();
  return (
    <Loaded answer={useAnswer(UnusedDocument, { path, limit })}>
      {({ unused }) => (
        <>
          <Heading count={unused.total} note="Entry points and whatever has a possible use are left out">
            Unused code
          </Heading>
          <IncompleteWarning meta={unused.meta} />
          {unused.total === 0 && <NoResults meta={unused.meta} icon={Sparkles} what="unused declarations" />}
          {unused.items.map((item) => (
            <Link key={item.symbol.id} className="row" href={hrefOf(item.symbol.id)}>
              <SymbolLabel symbol={item.symbol} />
              <span className="dim clip" style={{ marginLeft: 'auto' }}>
                {unusedNote(item)}
              </span>
            </Link>
          ))}
          <ShowMore list={unused} onMore={showMore} />
        </>
      )}
    </Loaded>
  );
}
