import { CloseButton, Group, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

/** Heads the details of what is chosen. `back` is the address without that choice. */
export function PanelTitle({ children, back }: { children: string; back: string }): ReactNode {
  return (
    <Group wrap="nowrap" justify="space-between" align="flex-start" px="md" pt="sm">
      <Title order={2} ff="monospace" className="prose" pt={4}>
        {children}
      </Title>
      {/* It takes the focus, since the row that was chosen has just gone from the panel. */}
      <CloseButton component={Link} href={back} aria-label="Close" ref={takeLostFocus} />
    </Group>
  );
}

function takeLostFocus(element: HTMLElement | null): void {
  if (document.activeElement === document.body && navigator.userActivation.hasBeenActive) element?.focus();
}
