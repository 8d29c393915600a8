import { Button, Group, Title } from '@mantine/core';
import type { KeyboardEvent, ReactNode } from 'react';
import { formatNumber } from '../format.ts';
import { useKept } from '../place.ts';

/** The first items of a list, which may have more. */
export interface List<Item> {
  total: number;
  truncated: boolean;
  items: Item[];
}

/** A limit that doubles on demand. The list with this name is as long again when the user comes back to it. */
export function useLimit(name: string, first: number): [limit: number, showMore: () => void] {
  const [limit, setLimit] = useKept(`limit of ${name}`, first);
  return [limit, () => setLimit(limit * 2)];
}

/** Ends a list that was cut, with its true total. */
export function ShowMore({ list, onMore }: { list: List<unknown>; onMore(): void }): ReactNode {
  if (!list.truncated) return null;
  return (
    <Group px="md" py="xs" justify="space-between">
      <span className="dim">
        {formatNumber(list.items.length)} of {formatNumber(list.total)}
      </span>
      <Button variant="default" size="compact-xs" onClick={onMore}>
        Show more
      </Button>
    </Group>
  );
}

/** The first items of a list that is held whole. */
export function firstOf<Item>(items: Item[], limit: number): List<Item> {
  return { total: items.length, truncated: items.length > limit, items: items.slice(0, limit) };
}

export function Heading({ children, count, note }: { children: string; count?: number; note?: string }): ReactNode {
  return (
    <header style={{ padding: '0.875rem 1rem 0.375rem' }}>
      <Group gap={8} align="baseline">
        <Title order={2}>{children}</Title>
        {count !== undefined && <span className="dim">{formatNumber(count)}</span>}
      </Group>
      {note && <div className="dim">{note}</div>}
    </header>
  );
}

/** Lets the up and down arrows move between the rows within an element, and its search field. */
export function stepThroughRows(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input[type=search], a.row')];
  const at = stops.indexOf(event.target as HTMLElement);
  if (at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
