import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { firstOf, Heading, More, useLimit } from '../parts/lists.tsx';
import { facts, number } from '../words.ts';
import { type PartLink, toneOf, within } from './structure.ts';
import { useFolderLinks } from './use-folder-links.ts';

interface Props {
  title: string;
  note?: string;
  folder: string;
  links: PartLink[];
}

/** Links between parts, each of which leads to its imports. */
export function LinkList({ title, note, folder, links }: Props): ReactNode {
  const hrefs = useFolderLinks();
  const [limit, raise] = useLimit(8);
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
          <span className="dim tail">{facts(link.typeOnly && 'types', number(link.weight))}</span>
        </Link>
      ))}
      <More list={list} onMore={raise} />
    </section>
  );
}
