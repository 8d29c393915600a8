import { Paper, Skeleton } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useCurrentSnapshot, useSnapshots } from '../api/catalog.ts';
import { useAnswer } from '../api/use-answer.ts';
import { formatNumber } from '../format.ts';
import { CycleTotalsDocument } from '../generated/operations.ts';

const SIZES = [
  ['files', 'Files'],
  ['nodes', 'Nodes'],
  ['edges', 'Edges'],
] as const;

/** The size of the snapshot in scope, against the one before it. */
export function Figures(): ReactNode {
  const address = useAddress();
  const current = useCurrentSnapshot();
  const now = current.data?.snapshot;
  const before = useSnapshots().data?.snapshots.items.findLast(({ snapshot }) => snapshot < (now?.snapshot ?? 0));
  const { data, error } = useAnswer(CycleTotalsDocument, {});
  return (
    <div className="figures">
      {SIZES.map(([key, label]) => (
        <Figure
          key={key}
          label={label}
          value={now?.[key]}
          hasFailed={current.isError}
          note={now && before && `${signed(now[key] - before[key])} since snapshot ${before.snapshot}`}
          href={address.of('changes')}
        />
      ))}
      <Figure
        label={data?.cycles.meta.complete === false ? 'Known file cycles' : 'File cycles'}
        value={data?.cycles.total}
        hasFailed={error !== null}
        note={data && `${formatNumber(data.running.total)} at run time`}
        href={address.of('architecture')}
      />
    </div>
  );
}

function signed(change: number): string {
  return change === 0 ? 'No change' : `${change > 0 ? '+' : '−'}${formatNumber(Math.abs(change))}`;
}

interface FigureProps {
  label: string;
  value?: number;
  hasFailed: boolean;
  note?: string;
  href: string;
}

function Figure({ label, value, hasFailed, note, href }: FigureProps): ReactNode {
  return (
    <Paper component={Link} href={href} withBorder className="figure">
      <div>{label}</div>
      <b>{value !== undefined ? formatNumber(value) : hasFailed ? 'Unknown' : <Skeleton h={26} my={5} w={80} />}</b>
      <div className="dim">{note}</div>
    </Paper>
  );
}
