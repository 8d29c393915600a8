import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

const COLORS: Record<string, string> = {
  Completed: 'green',
  PhaseComplete: 'green',
  Failed: 'red',
  Suspended: 'yellow',
  Timeout: 'gray',
  Abandoned: 'gray',
  Cancelled: 'gray',
};

export function StateMark({ state }: { state: string }): ReactNode {
  return <Badge color={COLORS[state]}>{state}</Badge>;
}
