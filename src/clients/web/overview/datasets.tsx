import { Badge, Paper } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import type { Project } from '../api/catalog.ts';
import { useScope } from '../api/use-answer.ts';
import { firstOf, Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { counted, formatTime, joinDetails, projectName } from '../format.ts';

export function Datasets({ projects }: { projects: Project[] }): ReactNode {
  const address = useAddress();
  const scope = useScope();
  const [limit, showMore] = useLimit('datasets', 8);
  const all = projects.flatMap(({ id, datasets }) => datasets.map((dataset) => ({ project: id, ...dataset })));
  const list = firstOf(
    all.toSorted((a, b) => Number(b.project === scope.project) - Number(a.project === scope.project)),
    limit,
  );
  return (
    <Paper component="section" aria-label="Projects" withBorder pb="xs">
      <Heading count={all.length}>Projects and datasets</Heading>
      {list.items.map(({ project, name, head, base, watching, clients }) => (
        <Link
          key={`${project}/${name}`}
          className="row"
          title={project}
          href={address.of('', { project, dataset: name, at: null })}
          aria-current={project === scope.project && name === scope.dataset}
        >
          <span className="clip">
            {projectName(project)} <span className="dim">/ {name}</span>
          </span>
          {base && <Badge color="gray">worktree</Badge>}
          {(watching || clients > 0) && <Badge color="green">watched</Badge>}
          <span className="dim tail">
            {head ? joinDetails(counted(head.files, 'file'), formatTime(head.time)) : 'No snapshot yet'}
          </span>
        </Link>
      ))}
      <ShowMore list={list} onMore={showMore} />
    </Paper>
  );
}
