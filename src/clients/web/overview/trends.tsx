import { Group, Paper, SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { useAddress } from '../address.ts';
import { useAnsweringDataset, useCurrentSnapshot, useMomentOf } from '../api/catalog.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Heading } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { formatNumber } from '../format.ts';
import { CycleSamplesDocument, type ShownSnapshotFragment } from '../generated/operations.ts';

/** The service works a snapshot's cycles out when asked, so a long history is sampled. `CycleSamples` has room for this many and the newest. */
const MAX_SAMPLES = 24;
const MEASURES = ['nodes', 'edges', 'files'] as const;
const TICK = { fill: 'var(--dim)', fontSize: 11 };

interface Point {
  snapshot: number;
  value: number | null;
}

export default function Trends({ snapshots }: { snapshots: ShownSnapshotFragment[] }): ReactNode {
  return (
    <div className="columns">
      <Size snapshots={snapshots} />
      <Cycles snapshots={snapshots} />
    </div>
  );
}

function Size({ snapshots }: { snapshots: ShownSnapshotFragment[] }): ReactNode {
  const address = useAddress();
  const measure = MEASURES.find((each) => each === address.get('size')) ?? 'nodes';
  const points = snapshots.map((each) => ({ snapshot: each.snapshot, value: each[measure] }));
  return (
    <Paper component="section" aria-label="Size over time" withBorder>
      <Group justify="space-between" pr="md">
        <Heading note="By snapshot. Click one to go there.">Size over time</Heading>
        <SegmentedControl
          size="xs"
          ml="md"
          aria-label="Measure"
          data={[...MEASURES]}
          value={measure}
          onChange={(size) => address.set({ size }, { replace: true })}
        />
      </Group>
      <Trend points={points} name={measure} color="var(--accent)" floor="auto" />
    </Paper>
  );
}

function Cycles({ snapshots }: { snapshots: ShownSnapshotFragment[] }): ReactNode {
  // A stride that is a power of two keeps most samples the same as snapshots are added.
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(snapshots.length / MAX_SAMPLES)));
  const samples = [...snapshots.keys()].filter((at) => at % stride === 0 || at === snapshots.length - 1);
  const offsets = Object.fromEntries(samples.map((offset, at) => [`s${at}`, offset]));
  const dataset = useAnsweringDataset()?.name;
  const answer = useAnswer(CycleSamplesDocument, offsets, { scope: { dataset, at: null }, keepPrevious: true });
  const sampled = stride > 1 ? `, in ${samples.length} of ${formatNumber(snapshots.length)} snapshots` : '';
  return (
    <Paper component="section" aria-label="Cycles over time" withBorder>
      <Heading note={`Groups of files that depend on each other${sampled}`}>Cycles over time</Heading>
      <Loaded answer={answer}>
        {(data) => (
          <Trend
            points={Object.values(data).flatMap(({ items }) => items)}
            name="cycles"
            color="var(--cycle-line)"
            floor={0}
          />
        )}
      </Loaded>
    </Paper>
  );
}

function Trend({
  points,
  name,
  color,
  floor,
}: {
  points: Point[];
  name: string;
  color: string;
  floor: 0 | 'auto';
}): ReactNode {
  const address = useAddress();
  const momentOf = useMomentOf();
  const current = useCurrentSnapshot().data?.snapshot.snapshot;
  return (
    <LineChart
      responsive
      className="trend"
      title={`${name} by snapshot`}
      data={points}
      margin={{ top: 10, right: 20, bottom: 0, left: 4 }}
      onClick={({ activeLabel }) => activeLabel !== undefined && address.set(momentOf(Number(activeLabel)))}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        dataKey="snapshot"
        type="number"
        domain={['dataMin', 'dataMax']}
        allowDecimals={false}
        tick={TICK}
        tickLine={false}
        stroke="var(--line)"
      />
      <YAxis
        domain={[floor, 'auto']}
        allowDecimals={false}
        tickCount={4}
        tickFormatter={formatNumber}
        tick={TICK}
        tickLine={false}
        axisLine={false}
      />
      <Tooltip
        isAnimationActive={false}
        labelFormatter={(snapshot) => `Snapshot ${snapshot}`}
        formatter={(value) => formatNumber(Number(value))}
        contentStyle={{ background: 'var(--surface)', borderColor: 'var(--line)', borderRadius: 8, fontSize: 12 }}
      />
      <ReferenceLine x={current} stroke="var(--dim)" strokeDasharray="3 3" />
      <Line
        dataKey="value"
        name={name}
        stroke={color}
        strokeWidth={2}
        dot={points.length <= MAX_SAMPLES && { r: 2.5, fill: color }}
        isAnimationActive={false}
      />
    </LineChart>
  );
}
