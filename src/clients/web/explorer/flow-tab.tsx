import { Badge, SegmentedControl, Select } from '@mantine/core';
import { ArrowLeft, ArrowRight, Waypoints } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { Link } from 'wouter';
import { ENDS } from '../../../query/flow/ends.ts';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded, TextWithCode } from '../components/states.tsx';
import { useSymbolHref } from '../components/symbols.tsx';
import { baseName, counted, joinDetails, shortName } from '../format.ts';
import { FlowDocument, type FlowQuery, ParametersDocument, type ShownSymbolFragment } from '../generated/operations.ts';

const DEPTHS = ['1', '3', '6', '12'];
const MAX_INDENT = 14;
/** The schema has an end as any string. */
const END_TEXTS: Record<string, string> = ENDS;

/** Where a symbol's value, or one of its parameters, comes from or goes. */
export function FlowTab({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  const address = useAddress();
  const [limit, showMore] = useLimit(`flow ${symbol.id}`, 100);
  const parameters = useAnswer(ParametersDocument, { id: symbol.id }).data?.resolve.items[0]?.contains ?? [];
  const id = address.get('value') ?? symbol.id;
  const isDown = address.get('direction') === 'down';
  const depth = DEPTHS.find((each) => each === address.get('depth')) ?? '3';
  const answer = useAnswer(FlowDocument, {
    id,
    direction: isDown ? 'DOWN' : 'UP',
    depth: Number(depth),
    limit,
  });
  const own = ['Function', 'Method'].includes(symbol.kind) ? 'What it returns' : 'Its value';
  return (
    <>
      <div className="toolbar">
        <Select
          aria-label="Value"
          size="xs"
          allowDeselect={false}
          data={[
            { value: symbol.id, label: own },
            ...parameters.map(({ id, name }) => ({ value: id, label: `Parameter ${name}` })),
          ]}
          value={id}
          onChange={(value) => address.set({ value })}
        />
        <SegmentedControl
          aria-label="Direction"
          size="xs"
          data={[
            { value: 'up', label: 'Comes from' },
            { value: 'down', label: 'Goes to' },
          ]}
          value={isDown ? 'down' : 'up'}
          onChange={(direction) => address.set({ direction })}
        />
        <Select
          aria-label="Depth"
          size="xs"
          w={150}
          allowDeselect={false}
          data={DEPTHS.map((value) => ({ value, label: `Across ${counted(Number(value), 'call')}` }))}
          value={depth}
          onChange={(depth) => address.set({ depth })}
        />
        {answer.data?.flow.end && <EndBadge end={answer.data.flow.end} />}
      </div>
      <Loaded answer={answer}>
        {({ flow }) => (
          <section className="scroll" aria-label="Flow" onKeyDown={stepThroughRows}>
            <IncompleteWarning meta={flow.meta} />
            {flow.total === 0 && <NoResults meta={flow.meta} icon={Waypoints} what="steps to follow" />}
            <Tree entries={flow.items} isDown={isDown} />
            <ShowMore list={flow} onMore={showMore} />
          </section>
        )}
      </Loaded>
    </>
  );
}

function Tree({ entries, isDown }: { entries: FlowQuery['flow']['items']; isDown: boolean }): ReactNode {
  const hrefOf = useSymbolHref();
  const Arrow = isDown ? ArrowRight : ArrowLeft;
  const levels = new Map<number | null, number>();
  for (const { number, parent } of entries) levels.set(number, (levels.get(parent) ?? -1) + 1);
  return entries.map(({ number, expression, file, line, step, dynamic, end, owner }) => (
    <Link key={number} className="row flow-step" href={hrefOf(owner.id, line)}>
      <span className="indent" style={{ '--level': Math.min(levels.get(number) ?? 0, MAX_INDENT) } as CSSProperties} />
      <Arrow size={13} color="var(--dim)" />
      <span className="flow-text">
        <span className="mono clip" title={expression}>
          {expression}
        </span>
        {dynamic && <Badge color="yellow">dynamic</Badge>}
        {end && <EndBadge end={end} />}
        <span className="dim prose" title={file ?? undefined}>
          {joinDetails(`${step} in ${shortName(owner)}`, file && `${baseName(file)}:${line}`)}
        </span>
      </span>
    </Link>
  ));
}

function EndBadge({ end }: { end: string }): ReactNode {
  return (
    <Badge color="gray" fw={500}>
      <TextWithCode text={END_TEXTS[end] ?? end} />
    </Badge>
  );
}
