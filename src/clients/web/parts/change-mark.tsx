import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

const COLORS: Record<string, string> = { added: 'green', removed: 'red', changed: 'blue', moved: 'grape' };

export function ChangeMark({ change }: { change: string }): ReactNode {
  return (
    <Badge color={COLORS[change]} w={66} px={0}>
      {change}
    </Badge>
  );
}
