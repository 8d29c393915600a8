import { Paper } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAnswer } from '../api/use-answer.ts';
import { GapList } from '../components/gaps.tsx';
import { firstOf, Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { useSymbolHref } from '../components/symbols.tsx';
import { counted, formatNumber } from '../format.ts';
import { SnapshotGapsDocument, UnresolvedDocument, type UnresolvedQuery } from '../generated/operations.ts';

/** All that can make an answer about the snapshot incomplete. */
export function Gaps(): ReactNode {
  const [limit, showMore] = useLimit('gaps', 20);
  const [names, showMoreNames] = useLimit('unresolved', 5);
  const answer = useAnswer(SnapshotGapsDocument, {});
  const references = useAnswer(UnresolvedDocument, { limit: names });
  const gaps = firstOf(answer.data?.snapshot.gaps ?? [], limit);
  return (
    <Paper component="section" aria-label="Gaps" withBorder pb="xs">
      <Heading count={gaps.total || undefined} note="What was not indexed, or not resolved">
        Gaps
      </Heading>
      <Loaded answer={answer}>{() => gaps.total > 0 && <GapList gaps={gaps.items} />}</Loaded>
      <ShowMore list={gaps} onMore={showMore} />
      <Loaded answer={references}>
        {({ unresolved }) =>
          unresolved.total > 0 ? (
            <Unresolved list={unresolved} onMore={showMoreNames} />
          ) : (
            answer.data && gaps.total === 0 && <Empty icon={CircleCheck} color="green" title="No gaps" />
          )
        }
      </Loaded>
    </Paper>
  );
}

function Unresolved({ list, onMore }: { list: UnresolvedQuery['unresolved']; onMore(): void }): ReactNode {
  const hrefOf = useSymbolHref();
  return (
    <>
      <Heading
        count={list.references}
        note={`Their targets are unknown, so answers about ${counted(list.total, 'name')} may be incomplete`}
      >
        Unresolved references
      </Heading>
      {list.items.map(({ name, references, site: { file, line } }) => (
        <Link key={name} className="row" href={hrefOf(file, line)}>
          <span className="symbol-label">
            <span className="mono clip">{name ?? '(a computed name)'}</span>
            <span className="dim clip path">
              <bdi>{`${file}:${line}`}</bdi>
            </span>
          </span>
          <span className="dim users">{formatNumber(references)}</span>
        </Link>
      ))}
      <ShowMore list={list} onMore={onMore} />
    </>
  );
}
