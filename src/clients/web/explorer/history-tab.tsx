import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnsweringDataset, useMomentOf } from '../api/catalog.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { ChangeBadge } from '../components/symbols.tsx';
import { commitText, formatTime, joinDetails } from '../format.ts';
import { HistoryDocument, type HistoryQuery, type ShownSymbolFragment } from '../generated/operations.ts';

type Entry = HistoryQuery['history']['items'][number];

export function HistoryTab({ symbol: { id } }: { symbol: ShownSymbolFragment }): ReactNode {
  const address = useAddress();
  const momentOf = useMomentOf();
  const inView = useAnsweringDataset()?.name;
  const [limit, showMore] = useLimit(`history ${id}`, 100);
  const hrefOf = ({ change, dataset, snapshot, symbol }: Entry): string =>
    change === 'added'
      ? address.of('explorer', { ...momentOf(snapshot, dataset), symbol: symbol.id })
      : address.of('changes', { ...momentOf(snapshot, dataset), path: symbol.file, symbol: symbol.id });
  return (
    <Loaded answer={useAnswer(HistoryDocument, { id, limit })}>
      {({ history }) => (
        <section className="scroll" aria-label="History" onKeyDown={stepThroughRows}>
          <IncompleteWarning meta={history.meta} />
          <Heading count={history.total} note="Up to the snapshot in view, oldest first">
            Versions
          </Heading>
          {history.items.map((entry) => (
            <Link key={`${entry.dataset}/${entry.snapshot}`} className="row" href={hrefOf(entry)}>
              <ChangeBadge change={entry.change} edited={entry.edited} />
              <span style={{ flex: 'none' }}>
                Snapshot {entry.snapshot}
                {entry.dataset !== inView && ` of ${entry.dataset}`}
              </span>
              <span className="dim clip">
                {joinDetails(formatTime(entry.time), commitText(entry), entry.movedFrom && `from ${entry.movedFrom}`)}
              </span>
            </Link>
          ))}
          <ShowMore list={history} onMore={showMore} />
        </section>
      )}
    </Loaded>
  );
}
