import { ActionIcon, Button, Slider } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAddress } from '../address.ts';
import { useAnsweringDataset, useCurrentSnapshot, useMomentOf, useSnapshots } from '../api/catalog.ts';
import { useScope } from '../api/use-answer.ts';
import { commitText, formatTime, joinDetails } from '../format.ts';
import { Freshness } from './freshness.tsx';
import { useKey } from './use-key.ts';

const MAX_MARKS = 60;
/** A drag or a held key passes many snapshots, and only one that it pauses on is asked about. */
const PAUSE_MS = 150;

/** The slider that moves every view. At its right end it follows new snapshots. */
export function TimeBar(): ReactNode {
  const address = useAddress();
  const { at, dataset } = useScope();
  const answering = useAnsweringDataset();
  const momentOf = useMomentOf();
  const snapshots = useSnapshots().data?.snapshots.items ?? [];
  const current = useCurrentSnapshot().data;
  const [pending, setPending] = useState<number | null>(null);

  const last = snapshots.length - 1;
  const named = /^\d{1,6}$/.test(at ?? '') ? Number(at) : current?.snapshot.snapshot;
  const number = at === null ? answering?.head?.snapshot : named;
  const found = snapshots.findIndex(({ snapshot }) => snapshot === number);
  const position = pending ?? (found < 0 ? last : found);
  const shown = snapshots[pending ?? found] ?? current?.snapshot;

  const goTo = useDebouncedCallback((to: number) => {
    const target = snapshots[to];
    if (target) address.set(momentOf(target.snapshot));
    setPending(null);
  }, PAUSE_MS);
  function move(to: number): void {
    if (to < 0 || to > last) return;
    setPending(to);
    goTo(to);
  }
  useKey('[', () => move(position - 1));
  useKey(']', () => move(position + 1));

  return (
    <section className="time-bar" aria-label="Time" data-past={at !== null || undefined}>
      <div className="time-label clip">
        <b>
          Snapshot {shown?.snapshot}
          {answering && answering.name !== dataset && ` of ${answering.name}`}
        </b>
        <span className="dim">{shown && joinDetails(formatTime(shown.time), commitText(shown))}</span>
      </div>
      <div className="time-track">
        <ActionIcon
          variant="subtle"
          color="gray"
          size="sm"
          aria-label="Earlier snapshot"
          disabled={position <= 0}
          onClick={() => move(position - 1)}
        >
          <ChevronLeft size={16} />
        </ActionIcon>
        <Slider
          flex={1}
          size="sm"
          thumbSize={16}
          thumbLabel="Snapshot"
          thumbValueText={`Snapshot ${shown?.snapshot ?? ''}`}
          label={null}
          min={last > 0 ? 0 : -1}
          max={Math.max(last, 0)}
          disabled={last < 1}
          marks={snapshots.length > MAX_MARKS ? [] : snapshots.map((_, value) => ({ value }))}
          value={position}
          onChange={move}
        />
        <ActionIcon
          variant="subtle"
          color="gray"
          size="sm"
          aria-label="Later snapshot"
          disabled={position >= last}
          onClick={() => move(position + 1)}
        >
          <ChevronRight size={16} />
        </ActionIcon>
      </div>
      <div className="time-state">
        {at === null ? (
          <span className="dim">{last === 0 ? 'The only snapshot' : 'Following the newest'}</span>
        ) : (
          <Button size="compact-xs" onClick={() => address.set({ at: null })}>
            Back to the newest
          </Button>
        )}
        {current && <Freshness meta={current.meta} />}
      </div>
    </section>
  );
}
