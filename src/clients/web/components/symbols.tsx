import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { shortName } from '../format.ts';
import type { ShownSiteFragment, ShownSymbolFragment } from '../generated/operations.ts';
import { firstOf, ShowMore, useLimit } from './lists.tsx';
import './symbols.css';

const KIND_BADGES: Record<string, [letter: string, color: string]> = {
  File: ['F', 'gray'],
  Class: ['C', 'orange'],
  Interface: ['I', 'teal'],
  Trait: ['T', 'teal'],
  Enum: ['E', 'lime'],
  EnumCase: ['e', 'lime'],
  Function: ['ƒ', 'violet'],
  Method: ['m', 'grape'],
  Property: ['p', 'cyan'],
  Const: ['c', 'blue'],
  section: ['§', 'gray'],
};

export function KindBadge({ kind }: { kind: string }): ReactNode {
  const [letter, color] = KIND_BADGES[kind] ?? [kind.charAt(0).toLowerCase(), 'gray'];
  return (
    <Badge color={color} w={20} h={20} p={0} fz={12} ff="monospace" role="img" aria-label={kind} title={kind}>
      {letter}
    </Badge>
  );
}

/** A symbol's kind, name and place, to fill a row. */
export function SymbolLabel({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  return (
    <>
      <KindBadge kind={symbol.kind} />
      <span className="symbol-label" title={symbol.fqn}>
        <span className="mono clip">{shortName(symbol)}</span>
        <span className="dim clip path">
          <bdi>{symbol.file ?? symbol.package}</bdi>
        </span>
      </span>
    </>
  );
}

interface SiteListProps {
  sites: ShownSiteFragment[];
  /** The address of a site. */
  hrefOf(site: ShownSiteFragment): string;
}

export function SiteList({ sites, hrefOf }: SiteListProps): ReactNode {
  const [limit, showMore] = useLimit(`sites ${JSON.stringify(sites[0])}`, 4);
  const shown = firstOf(sites, limit);
  return (
    <>
      {shown.items.map((site) => (
        <Link key={`${site.file}:${site.line}:${site.column}`} className="row site" href={hrefOf(site)}>
          <span className="dim">{site.line}</span>
          <code className="clip" title={site.text ?? undefined}>
            {site.text ?? site.role}
          </code>
        </Link>
      ))}
      <ShowMore list={shown} onMore={showMore} />
    </>
  );
}

/** Gives the explorer's address of a symbol or file, and of a line in it. A search that is open there stays open. */
export function useSymbolHref(): (symbol: string, line?: number | null) => string {
  const address = useAddress();
  return (symbol, line) => address.of('explorer', { q: address.get('q'), symbol, line });
}

const CHANGE_COLORS: Record<string, string> = { added: 'green', removed: 'red', changed: 'blue', moved: 'grape' };

export function ChangeBadge({ change, edited }: { change: string; edited?: boolean }): ReactNode {
  return (
    <Badge color={CHANGE_COLORS[change]} miw={66} px={6} flex="none">
      {edited ? `${change} and edited` : change}
    </Badge>
  );
}
