import { Button, Popover, Text } from '@mantine/core';
import { CircleCheck, Clock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnsweringDataset } from '../api/catalog.ts';
import { useScope } from '../api/use-answer.ts';
import { GapList } from '../components/gaps.tsx';
import { TextWithCode } from '../components/states.tsx';
import { joinDetails } from '../format.ts';
import type { MetaFragment } from '../generated/operations.ts';

const STATES = {
  FRESH: { label: 'Fresh', color: 'green', icon: CircleCheck, why: 'The source has not changed since this snapshot.' },
  ACCEPTABLE: {
    label: 'Checked recently',
    color: 'green',
    icon: CircleCheck,
    why: 'The source was unchanged under 30 seconds ago.',
  },
  STALE: {
    label: 'Not checked',
    color: 'gray',
    icon: Clock,
    why: 'This snapshot was not compared with its source lately.',
  },
  STALE_WITH_RISK: {
    label: 'Stale',
    color: 'orange',
    icon: TriangleAlert,
    why: 'The source has moved on. `lode index` catches up.',
  },
  past: { label: 'Past', color: 'gray', icon: Clock, why: 'This is how the code was. There are newer snapshots.' },
  invalidated: { label: 'Invalidated', color: 'red', icon: TriangleAlert, why: 'This snapshot is not to be trusted.' },
};

/** How the snapshot in scope compares with its source, with its gaps behind a click. */
export function Freshness({ meta }: { meta: MetaFragment }): ReactNode {
  const { at } = useScope();
  const head = useAnsweringDataset()?.head?.snapshot ?? 0;
  const isInvalidated = meta.gaps.some(({ code }) => code === 'invalidated');
  const isPast = at !== null && meta.snapshot < head;
  const { label, color, icon: Icon, why } = STATES[isInvalidated ? 'invalidated' : isPast ? 'past' : meta.freshness];

  return (
    <Popover width="min(420px, 95vw)" position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="light" color={color} size="compact-xs" leftSection={<Icon size={13} />}>
          {joinDetails(label, !meta.complete && 'has gaps')}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p={0}>
        <Text size="sm" px="md" py="sm">
          <TextWithCode text={why} />{' '}
          {meta.complete ? 'No gap hides a declaration or a reference.' : 'Answers may be incomplete:'}
        </Text>
        {meta.gaps.length > 0 && <GapList gaps={meta.gaps} />}
      </Popover.Dropdown>
    </Popover>
  );
}
