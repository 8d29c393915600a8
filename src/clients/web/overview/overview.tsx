import { Group, Paper, Text, Title } from '@mantine/core';
import { ChartLine } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { useAnsweringDataset, useCurrentSnapshot, useSnapshots } from '../api/catalog.ts';
import { useScope } from '../api/use-answer.ts';
import { Activity } from '../components/activity.tsx';
import { MostUsed } from '../components/most-used.tsx';
import { Loaded, Loading, TextWithCode } from '../components/states.tsx';
import { joinDetails, projectName } from '../format.ts';
import type { CatalogQuery } from '../generated/operations.ts';
import { Datasets } from './datasets.tsx';
import { Figures } from './figures.tsx';
import { Gaps } from './gaps.tsx';
import './overview.css';

const Trends = lazy(() => import('./trends.tsx'));

export default function Overview({ catalog }: { catalog: CatalogQuery }): ReactNode {
  const { project } = useScope();
  const dataset = useAnsweringDataset()?.name;
  const branch = useCurrentSnapshot().data?.snapshot.branch;
  return (
    <div className="overview">
      <header>
        <Title>{projectName(project)}</Title>
        <Text size="sm" c="dimmed">
          {joinDetails(dataset && `Dataset ${dataset}`, branch && `branch ${branch}`)}
        </Text>
      </header>
      {catalog.ingests.length + catalog.loads.length + catalog.embeddings.length > 0 && (
        <Paper withBorder p="md">
          <Activity catalog={catalog} />
        </Paper>
      )}
      <Figures />
      <History />
      <div className="columns">
        <Paper component="section" aria-label="Most used" withBorder pb="xs">
          <MostUsed first={10} />
        </Paper>
        <div className="column">
          <Datasets projects={catalog.projects} />
          <Gaps />
        </div>
      </div>
    </div>
  );
}

function History(): ReactNode {
  const waiting = (
    <Paper withBorder h={226}>
      <Loading />
    </Paper>
  );
  return (
    <Loaded answer={useSnapshots()}>
      {({ snapshots: { items } }) =>
        items.length > 1 ? (
          <Suspense fallback={waiting}>
            <Trends snapshots={items} />
          </Suspense>
        ) : (
          <Paper withBorder p="md" c="dimmed">
            <Group gap="sm" wrap="nowrap">
              <ChartLine size={18} />
              <span>
                <TextWithCode text="Size and cycles are drawn over time once `lode index` has made a second snapshot." />
              </span>
            </Group>
          </Paper>
        )
      }
    </Loaded>
  );
}
