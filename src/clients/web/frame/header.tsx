import {
  ActionIcon,
  Group,
  Loader,
  Select,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { Braces, LogOut, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useAddress } from '../address.ts';
import type { Dataset, Project } from '../api/catalog.ts';
import { signOut } from '../api/credentials.ts';
import { projectName } from '../format.ts';
import type { CatalogQuery } from '../generated/operations.ts';
import logo from '../logo.svg';
import { useKey } from './use-key.ts';
import { VIEWS } from './views.ts';

interface Props {
  catalog?: CatalogQuery;
  project?: Project;
  dataset?: Dataset;
}

export function Header({ catalog, project, dataset }: Props): ReactNode {
  const address = useAddress();
  const { setColorScheme } = useMantineColorScheme();
  const otherScheme = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const search = (): void =>
    address.view === 'explorer' ? document.getElementById('search')?.focus() : navigate(address.of('explorer'));
  useKey('/', search);

  return (
    <header className="header">
      <Group gap={8} wrap="nowrap" fw={650} fz="md">
        <img src={logo} alt="" width={24} height={24} />
        Lodegraph
      </Group>
      <nav aria-label="Views">
        {VIEWS.map(({ view, title, icon: Icon }) => (
          <Link
            key={view}
            className="view-link"
            href={address.of(view)}
            aria-current={view === address.view ? 'page' : undefined}
          >
            <Icon size={15} />
            <span>{title}</span>
          </Link>
        ))}
      </nav>
      <Group className="header-tools" gap="xs" ml="auto" wrap="nowrap">
        {catalog && catalog.ingests.length > 0 && (
          <Link className="view-link" href={address.of('')}>
            <Loader size={12} /> Indexing
          </Link>
        )}
        {catalog && catalog.projects.length > 0 && (
          <ScopePicker projects={catalog.projects} project={project} dataset={dataset} />
        )}
        <Tooltip label="Query in GraphiQL">
          <ActionIcon component="a" href="/graphql" variant="subtle" color="gray" aria-label="Query in GraphiQL">
            <Braces size={16} />
          </ActionIcon>
        </Tooltip>
        <Tooltip label={`Switch to ${otherScheme}`}>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Switch to ${otherScheme}`}
            onClick={() => setColorScheme(otherScheme)}
          >
            {otherScheme === 'dark' ? <Moon size={16} /> : <Sun size={16} />}
          </ActionIcon>
        </Tooltip>
        <Tooltip label="Sign out">
          <ActionIcon variant="subtle" color="gray" aria-label="Sign out" onClick={() => signOut()}>
            <LogOut size={16} />
          </ActionIcon>
        </Tooltip>
      </Group>
    </header>
  );
}

function ScopePicker({ projects, project, dataset }: Omit<Props, 'catalog'> & { projects: Project[] }): ReactNode {
  const address = useAddress();
  const view = VIEWS.find((each) => each.view === address.view)?.view ?? '';
  const names = projects.map(({ id }) => projectName(id));
  const labelOf = (id: string): string =>
    names.filter((name) => name === projectName(id)).length > 1 ? id : projectName(id);
  return (
    <>
      <Select
        aria-label="Project"
        placeholder="Project"
        size="xs"
        w={170}
        allowDeselect={false}
        searchable={projects.length > 8}
        data={projects.map(({ id }) => ({ value: id, label: labelOf(id) }))}
        value={project?.id ?? null}
        onChange={(id) => navigate(address.of(view, { project: id, dataset: null, at: null }))}
      />
      <Select
        aria-label="Dataset"
        placeholder={address.get('dataset') ?? 'Dataset'}
        size="xs"
        w={120}
        allowDeselect={false}
        data={project?.datasets.map(({ name }) => name)}
        value={dataset?.name ?? null}
        onChange={(name) => navigate(address.of(view, { dataset: name, at: null }))}
      />
    </>
  );
}
