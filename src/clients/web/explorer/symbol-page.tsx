import { Badge, Breadcrumbs, Group, Stack, Tabs, Title } from '@mantine/core';
import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Loaded, Loading } from '../components/states.tsx';
import { KindBadge, useSymbolHref } from '../components/symbols.tsx';
import { shortName } from '../format.ts';
import { OwnersDocument, type OwnersQuery, type ShownSymbolFragment } from '../generated/operations.ts';
import { FlowTab } from './flow-tab.tsx';
import { HistoryTab } from './history-tab.tsx';
import { MissingSymbol } from './missing-symbol.tsx';
import { NotesTab } from './notes-tab.tsx';
import { SourceTab } from './source-tab.tsx';
import { TestsTab } from './tests-tab.tsx';
import { CallersTab, UsagesTab } from './users-tabs.tsx';

type DetailedSymbol = OwnersQuery['owners']['chain'][number];

const TABS: { tab: string; title: string; Panel: ComponentType<{ symbol: ShownSymbolFragment }>; notFor?: string[] }[] =
  [
    { tab: 'source', title: 'Source', Panel: SourceTab },
    {
      tab: 'callers',
      title: 'Callers',
      Panel: CallersTab,
      notFor: ['File', 'Interface', 'Trait', 'Enum', 'Argument', 'Value'],
    },
    { tab: 'usages', title: 'Usages', Panel: UsagesTab },
    { tab: 'tests', title: 'Tests', Panel: TestsTab, notFor: ['Value'] },
    { tab: 'flow', title: 'Flow', Panel: FlowTab, notFor: ['File', 'Class', 'Interface', 'Trait', 'Enum', 'EnumCase'] },
    { tab: 'graph', title: 'Graph', Panel: lazy(() => import('./graph-tab.tsx')) },
    { tab: 'notes', title: 'Notes', Panel: NotesTab },
    { tab: 'history', title: 'History', Panel: HistoryTab, notFor: ['Argument', 'Value'] },
  ];

/** `name` is whatever names one symbol: an id, an fqn or a file. */
export function SymbolPage({ name }: { name: string }): ReactNode {
  const answer = useAnswer(OwnersDocument, { name });
  const { error } = answer;
  if (error?.code === 'NOT_FOUND' || error?.code === 'AMBIGUOUS') return <MissingSymbol name={name} error={error} />;
  return (
    <Loaded answer={answer}>
      {({
        owners: {
          chain: [symbol, ...owners],
        },
      }) =>
        symbol && (
          <>
            <SymbolHeader symbol={symbol} owners={owners} />
            <SymbolTabs symbol={symbol} />
          </>
        )
      }
    </Loaded>
  );
}

function SymbolHeader({ symbol, owners }: { symbol: DetailedSymbol; owners: DetailedSymbol[] }): ReactNode {
  const hrefOf = useSymbolHref();
  return (
    <Stack component="header" gap={4} px="md" pt="sm" pb={4}>
      <Group gap="0.25rem 0.625rem">
        <KindBadge kind={symbol.kind} />
        <Title className="clip" ff="monospace" fz="lg" maw="calc(100% - 2rem)">
          {shortName(symbol)}
        </Title>
        <Badge color="gray">{symbol.detail ?? symbol.kind.toLowerCase()}</Badge>
        {symbol.exported && <Badge color="gray">exported</Badge>}
      </Group>
      <Breadcrumbs separator="›" separatorMargin={6} fz="xs" c="dimmed">
        {owners.length === 0 && <span>{symbol.file ?? `In the library ${symbol.package}`}</span>}
        {owners.toReversed().map(({ id, kind, fqn, name }) => (
          <Link key={id} href={hrefOf(id, symbol.line)}>
            {kind === 'File' ? fqn : name}
          </Link>
        ))}
      </Breadcrumbs>
    </Stack>
  );
}

function SymbolTabs({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  const address = useAddress();
  // Nothing is known of how a library has changed.
  const tabs = TABS.filter(
    ({ tab, notFor }) => !notFor?.includes(symbol.kind) && (tab !== 'history' || symbol.file !== null),
  );
  const chosen = tabs.find(({ tab }) => tab === address.get('tab'))?.tab ?? 'source';
  return (
    <Tabs className="pane" value={chosen} onChange={(tab) => address.set({ tab })} keepMounted={false}>
      <Tabs.List>
        {tabs.map(({ tab, title }) => (
          <Tabs.Tab key={tab} value={tab}>
            {title}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(
        ({ tab, Panel }) =>
          tab === chosen && (
            <Tabs.Panel key={tab} value={tab} className="pane">
              <Suspense fallback={<Loading />}>
                <Panel symbol={symbol} />
              </Suspense>
            </Tabs.Panel>
          ),
      )}
    </Tabs>
  );
}
