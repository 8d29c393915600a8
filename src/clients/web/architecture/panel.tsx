import { CloseButton, Group, Title } from '@mantine/core';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { firstOf, Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { formatNumber, joinDetails } from '../format.ts';
import { type PartLink, toneOf, useFolderLinks, within } from './structure.ts';

interface Props {
  title: string;
  note?: string;
  folder: string;
  links: PartLink[];
}

/** Links between parts, each of which leads to its imports. */
export function LinkList({ title, note, folder, links }: Props): ReactNode {
  const hrefs = useFolderLinks();
  const [limit, showMore] = useLimit(`${title} ${links[0]?.from} ${links[0]?.to}`, 8);
  const list = firstOf(links, limit);
  return (
    <section aria-label={title}>
      <Heading count={links.length} note={note}>
        {title}
      </Heading>
      {list.items.map((link) => (
        <Link key={`${link.from}\n${link.to}`} className="row" href={hrefs.imports(link)}>
          <span className="mono clip">{within(folder, link.from)}</span>
          <ArrowRight size={14} data-tone={toneOf(link)} color="var(--tone)" aria-label="uses" />
          <span className="mono clip">{within(folder, link.to)}</span>
          <span className="dim tail">{joinDetails(link.typeOnly && 'types', formatNumber(link.weight))}</span>
        </Link>
      ))}
      <ShowMore list={list} onMore={showMore} />
    </section>
  );
}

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
