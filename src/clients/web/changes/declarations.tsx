import { Button, Title } from '@mantine/core';
import { Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { groupBy } from '../../../core/collections.ts';
import { useAddress } from '../address.ts';
import { type Answer, useAnswer } from '../api/use-answer.ts';
import { TextDiff } from '../code/text-diff.tsx';
import { NoResults } from '../components/gaps.tsx';
import { ShowMore, stepThroughRows } from '../components/lists.tsx';
import { Failure, Loading } from '../components/states.tsx';
import { ChangeBadge, KindBadge } from '../components/symbols.tsx';
import { joinDetails, shortName } from '../format.ts';
import {
  DeclarationTextDocument,
  type DeclarationTextQuery,
  type ShownSymbolFragment,
} from '../generated/operations.ts';
import { type Diff, scopeOf } from './diff.ts';

type Change = Diff['items'][number];

export function Declarations({ diff, onMore }: { diff: Diff; onMore(): void }): ReactNode {
  const address = useAddress();
  const chosen = diff.items.find(({ symbol }) => symbol.id === address.get('symbol')) ?? diff.items[0];
  if (!chosen)
    return (
      <NoResults
        meta={diff.meta}
        icon={Equal}
        what="changes to declarations"
        hint="One whose lines only moved does not count."
      />
    );
  return (
    <div className="split">
      <section className="scroll" aria-label="Changed declarations" onKeyDown={stepThroughRows}>
        {[...groupBy(diff.items, ({ symbol }) => symbol.file)].map(([file, changes]) => (
          <div key={file} className="entry">
            <div className="row dim prose">{file}</div>
            {changes.map((each) => (
              <Link
                key={each.symbol.id}
                className="row"
                href={address.with({ symbol: each.symbol.id })}
                aria-current={each === chosen}
              >
                <KindBadge kind={each.symbol.kind} />
                <span className="mono clip">{shortName(each.symbol)}</span>
                <span className="tail">
                  <ChangeBadge change={each.change} />
                </span>
              </Link>
            ))}
          </div>
        ))}
        <ShowMore list={diff} onMore={onMore} />
      </section>
      <Declaration key={`${chosen.symbol.id} ${diff.from.snapshot} ${diff.to.snapshot}`} {...chosen} diff={diff} />
    </div>
  );
}

function Declaration({ change, symbol, previous, movedFrom, diff }: Change & { diff: Diff }): ReactNode {
  const address = useAddress();
  const before = useText(change === 'removed' ? symbol : previous, diff.from);
  const after = useText(change === 'removed' ? null : symbol, diff.to);
  const failed = [before, after].find(({ error }) => error);
  return (
    <div className="pane">
      <header className="toolbar">
        <Title ff="monospace" fz="md" className="clip">
          {shortName(symbol)}
        </Title>
        <span className="dim">{joinDetails(symbol.file, movedFrom && `moved from ${movedFrom}`)}</span>
        <Button
          component={Link}
          href={address.of('explorer', { ...scopeOf(change, diff), symbol: symbol.id })}
          ml="auto"
          variant="default"
          size="compact-xs"
        >
          Open in the explorer
        </Button>
      </header>
      {failed?.error ? (
        <Failure error={failed.error} retry={failed.refetch} />
      ) : before.isLoading || after.isLoading ? (
        <Loading />
      ) : (
        <TextDiff file={symbol.file ?? ''} before={before.data?.source} after={after.data?.source} />
      )}
    </div>
  );
}

function useText(
  symbol: ShownSymbolFragment | null,
  { dataset, snapshot }: Diff['from'],
): Answer<DeclarationTextQuery> {
  return useAnswer(DeclarationTextDocument, symbol && { id: symbol.id }, { scope: { dataset, at: String(snapshot) } });
}
