import { Group, Progress, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { counted, formatNumber, joinDetails, projectName } from '../format.ts';
import type { CatalogQuery } from '../generated/operations.ts';

/** The index runs under way, the calls and values being stored behind them, and the vectors being made for search. */
export function Activity({ catalog: { ingests, loads, embeddings } }: { catalog: CatalogQuery }): ReactNode {
  if (ingests.length + loads.length + embeddings.length === 0) return null;
  return (
    <Stack gap="sm" w="100%" miw={280}>
      {ingests.map((ingest) => (
        <ProgressRow
          key={`${ingest.project}/${ingest.dataset}`}
          title={`Indexing ${projectName(ingest.project)} / ${ingest.dataset}`}
          detail={describe(ingest)}
          share={ingest.files > 0 && !ingest.step ? (ingest.extracted + ingest.loaded) / (2 * ingest.files) : null}
        />
      ))}
      {loads.map(({ project, dataset, files, left }) => (
        <ProgressRow
          key={`${project}/${dataset}`}
          title={`Storing calls and values of ${projectName(project)} / ${dataset}`}
          detail={`${formatNumber(files - left)} of ${counted(files, 'file')} stored`}
          share={1 - left / files}
        />
      ))}
      {embeddings.map(({ project, dataset, left }) => (
        <ProgressRow
          key={`${project}/${dataset}`}
          title={`Preparing search of ${projectName(project)} / ${dataset}`}
          detail={left === null ? 'starting' : `${counted(left, 'passage')} left`}
          share={null}
        />
      ))}
    </Stack>
  );
}

function describe({ phase, step, files, loaded, commit, commits }: CatalogQuery['ingests'][number]): string {
  const stored = files > 0 && `${formatNumber(loaded)} of ${counted(files, 'file')} stored`;
  return joinDetails(commits > 0 && `commit ${commit} of ${commits}`, step ?? phase, !step && stored);
}

/** `share` is null where there is no telling how far it is. */
function ProgressRow({ title, detail, share }: { title: string; detail: string; share: number | null }): ReactNode {
  return (
    <div>
      <Group justify="space-between" gap="xs" mb={4}>
        {title}
        <span className="dim">{detail}</span>
      </Group>
      {share === null ? (
        <Progress aria-hidden value={100} animated opacity={0.4} />
      ) : (
        <Progress aria-label={title} value={Math.round(share * 100)} />
      )}
    </div>
  );
}
