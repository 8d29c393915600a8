import { Badge, Breadcrumbs } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { Heading, stepThroughRows } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import { counted, joinDetails } from '../format.ts';
import {
  MapDocument,
  type MapQuery,
  type ShownTallyFragment,
  type ShownUsedFragment,
} from '../generated/operations.ts';
import { Parts } from './parts.tsx';

/** What `lode overview` tells of a folder. */
export default function FolderMap(): ReactNode {
  const address = useAddress();
  return (
    <Loaded answer={useAnswer(MapDocument, { path: address.get('folder') }, { keepPrevious: true })}>
      {({ overview }) => (
        <>
          <div className="toolbar">
            <Breadcrumbs className="mono" separatorMargin={6} style={{ flexWrap: 'wrap' }}>
              {['', ...(overview.path ? overview.path.split('/') : [])].map((name, at, all) => {
                const folder = all.slice(1, at + 1).join('/');
                return (
                  <Link key={folder} href={address.with({ folder })}>
                    {name || 'Project'}
                  </Link>
                );
              })}
            </Breadcrumbs>
            <span className="dim">
              {joinDetails(
                counted(overview.files, 'source file'),
                overview.languages.map(({ name }) => name).join(', '),
                overview.moreParts > 0 && `${counted(overview.moreParts, 'smaller part')} left out`,
              )}
            </span>
          </div>
          <IncompleteWarning meta={overview.meta} />
          <div className="split" data-side="right">
            <div className="pane">
              <Parts overview={overview} />
            </div>
            <Facts overview={overview} />
          </div>
        </>
      )}
    </Loaded>
  );
}

function Facts({ overview }: MapQuery): ReactNode {
  const address = useAddress();
  const hrefOf = useSymbolHref();
  return (
    <section className="scroll" aria-label="About this folder" onKeyDown={stepThroughRows}>
      {overview.about && (
        <p className="prose" style={{ padding: '0.875rem 1rem 0' }}>
          {overview.about}
        </p>
      )}
      {overview.entryPoints.length > 0 && <Heading>Entry points</Heading>}
      {overview.entryPoints.map(({ kind, label, count, symbol }) => (
        <Link
          key={kind + label + symbol.id}
          className="row"
          href={count > 1 ? address.of('routes', { route: label }) : hrefOf(symbol.id)}
        >
          <Badge color="gray" flex="none">
            {count > 1 ? counted(count, kind) : kind}
          </Badge>
          <code className="clip">{kind === 'main' ? symbol.file : label}</code>
        </Link>
      ))}
      <UsedList title="Key types" items={overview.keyTypes} />
      <UsedList title="Offers" items={overview.exports} />
      <Tallies title="Needs" items={overview.needs} />
      <Tallies title="Libraries" items={overview.libraries} />
      <Tallies title="Tests" items={overview.tests} />
    </section>
  );
}

function UsedList({ title, items }: { title: string; items: ShownUsedFragment[] }): ReactNode {
  const hrefOf = useSymbolHref();
  return (
    items.length > 0 && (
      <>
        <Heading>{title}</Heading>
        {items.map(({ symbol, files }) => (
          <Link key={symbol.id} className="row" href={hrefOf(symbol.id)}>
            <SymbolLabel symbol={symbol} />
            <span className="dim tail">{counted(files, 'file')}</span>
          </Link>
        ))}
      </>
    )
  );
}

function Tallies({ title, items }: { title: string; items: ShownTallyFragment[] }): ReactNode {
  return (
    items.length > 0 && (
      <>
        <Heading>{title}</Heading>
        {items.map(({ name, count }) => (
          <div key={name} className="row">
            <span className="mono clip">{name}</span>
            <span className="dim tail">{counted(count, 'file')}</span>
          </div>
        ))}
      </>
    )
  );
}
