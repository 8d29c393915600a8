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
import { DeclarationTextDocument, type DeclarationTextQuery } from '../generated/operations.ts';
import { type Diff, useMomentOfChange } from './diff.ts';

type Change = Diff['items'][number];

export function Declarations({ diff, onMore }: { diff: Diff; onMore(): void }): ReactNode {
  const address = useAddress();
  const id = address.get('symbol');
  const chosen = diff.items.find(({ symbol, previous }) => symbol.id === id || previous?.id === id) ?? diff.items[0];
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
                  <ChangeBadge change={each.change} edited={each.edited} />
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

function Declaration({ change, symbol, previous, movedFrom, edited, diff }: Change & { diff: Diff }): ReactNode {
  const address = useAddress();
  const momentOf = useMomentOfChange(diff);
  const [old, now] = change === 'removed' ? [symbol, null] : [previous, symbol];
  const file = symbol.file ?? '';
  const wholeFile = (
    <>
      <div className="toolbar dim">
        What changed it lies elsewhere in its file, as an export or a setter can, so this is the diff of the file.
      </div>
      <Texts file={file} before={file} after={file} diff={diff} />
    </>
  );
  return (
    <div className="pane">
      <header className="toolbar">
        <Title ff="monospace" fz="md" className="clip">
          {shortName(symbol)}
        </Title>
        <span className="dim">
          {joinDetails(symbol.file, movedFrom && `moved from ${movedFrom}${edited ? ' and edited' : ''}`)}
        </span>
        <Button
          component={Link}
          href={address.of('explorer', { ...momentOf(change), symbol: symbol.id })}
          ml="auto"
          variant="default"
          size="compact-xs"
        >
          Open in the explorer
        </Button>
      </header>
      <Texts
        file={file}
        before={old?.id}
        after={now?.id}
        diff={diff}
        ifSame={change === 'changed' ? wholeFile : undefined}
      />
    </div>
  );
}

interface TextsProps {
  file: string;
  /** What names the symbol in each snapshot that has it. */
  before?: string;
  after?: string;
  diff: Diff;
  /** Shown if the two texts are the same. */
  ifSame?: ReactNode;
}

function Texts({ file, before, after, diff, ifSame }: TextsProps): ReactNode {
  const sides = [useText(before, diff.from), useText(after, diff.to)];
  const failed = sides.find(({ error }) => error);
  if (failed?.error) return <Failure error={failed.error} retry={failed.refetch} />;
  if (sides.some(({ isLoading }) => isLoading)) return <Loading />;
  const [old, now] = sides.map(({ data }) => data?.source.excerpts);
  const textOf = (excerpts: typeof old): string | undefined => excerpts?.map(({ text }) => text).join('\n');
  return (textOf(old) === textOf(now) && ifSame) || <TextDiff file={file} before={old} after={now} />;
}

function useText(id: string | undefined, { dataset, snapshot }: Diff['from']): Answer<DeclarationTextQuery> {
  return useAnswer(DeclarationTextDocument, id ? { id } : null, { scope: { dataset, at: String(snapshot) } });
}
