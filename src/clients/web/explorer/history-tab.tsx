import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { HistoryDocument, type HistoryQuery, type ShownSymbolFragment } from '../generated/operations.ts';
import { ChangeMark } from '../parts/change-mark.tsx';
import { Caveat } from '../parts/gaps.tsx';
import { Heading, More, stepThroughRows, useLimit } from '../parts/lists.tsx';
import { Loaded } from '../parts/states.tsx';
import { commitText, facts, when } from '../words.ts';

type Entry = HistoryQuery['history']['items'][number];

export function HistoryTab({ symbol: { id } }: { symbol: ShownSymbolFragment }): ReactNode {
  const address = useAddress();
  const [limit, raise] = useLimit(100);
  const hrefOf = ({ change, dataset, snapshot: at, symbol }: Entry): string =>
    change === 'added'
      ? address.of('explorer', { dataset, at, symbol: symbol.id })
      : address.of('changes', { dataset, at, path: symbol.file, symbol: symbol.id });
  return (
    <Loaded answer={useAnswer(HistoryDocument, { id, limit })}>
      {({ history }) => (
        <section className="scroll" aria-label="History" onKeyDown={stepThroughRows}>
          <Caveat meta={history.meta} />
          <Heading count={history.total} note="Up to the snapshot in view, oldest first">
            Versions
          </Heading>
          {history.items.map((entry) => (
            <Link key={`${entry.dataset}/${entry.snapshot}`} className="row" href={hrefOf(entry)}>
              <ChangeMark change={entry.change} />
              Snapshot {entry.snapshot}
              <span className="dim clip">
                {facts(when(entry.time), commitText(entry), entry.movedFrom && `from ${entry.movedFrom}`)}
              </span>
            </Link>
          ))}
          <More list={history} onMore={raise} />
        </section>
      )}
    </Loaded>
  );
}
