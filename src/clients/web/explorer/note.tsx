import { Badge, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSymbolHref } from '../components/symbols.tsx';
import { formatTime, joinDetails, shortName } from '../format.ts';
import type { ShownNoteFragment } from '../generated/operations.ts';

/** An observation, with its date, the symbols that it is about, and whether those have changed since. */
export function Note({ note: { text, type, tags, time, outdated, about } }: { note: ShownNoteFragment }): ReactNode {
  const hrefOf = useSymbolHref();
  return (
    <Stack component="article" className="entry" gap={6} px="md" py="sm">
      <p className="prose">{text}</p>
      <Group gap={6}>
        <Badge>{type.replace('_', ' ')}</Badge>
        {outdated && <OutdatedBadge />}
        <span className="dim">{joinDetails(formatTime(time), ...tags.map((tag) => `#${tag}`))}</span>
      </Group>
      {about.length > 0 && (
        <Group className="dim prose" gap="0 0.75rem">
          About
          {about.map(({ symbol, ...subject }) => (
            <span key={subject.id} title={(symbol ?? subject).fqn}>
              {symbol ? <Link href={hrefOf(symbol.id)}>{shortName(symbol)}</Link> : shortName(subject)}
              {subject.outdated && (symbol ? ' (changed)' : ' (gone)')}
            </span>
          ))}
        </Group>
      )}
    </Stack>
  );
}

export function OutdatedBadge(): ReactNode {
  return (
    <Badge color="orange" flex="none" title="The code has changed since">
      outdated
    </Badge>
  );
}
