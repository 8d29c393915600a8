import { Alert, Button } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { CircleAlert, Compass, Hourglass } from 'lucide-react';
import { Component, type ReactNode, Suspense, useEffect } from 'react';
import { Link } from 'wouter';
import { STORED } from '../../../core/browser-storage.ts';
import { STAND_IN_GAPS } from '../../shared/stand-ins.ts';
import { useAddress } from '../address.ts';
import { type Dataset, type Project, useCatalog, useCurrentSnapshot } from '../api/catalog.ts';
import { revisionOf, useRetries, useSourceChanges } from '../api/follow.ts';
import { ScopeContext, useScope } from '../api/use-answer.ts';
import { Empty, Failure, Loading, TextWithCode } from '../components/states.tsx';
import { joinDetails, projectName } from '../format.ts';
import type { CatalogQuery, MetaFragment } from '../generated/operations.ts';
import { Header } from './header.tsx';
import { NotIndexed } from './not-indexed.tsx';
import { TimeBar } from './time-bar.tsx';
import { VIEWS } from './views.ts';
import './frame.css';

/** Works out the scope from the address, and puts the header and the slider around a view of it. */
export function Frame(): ReactNode {
  const address = useAddress();
  const answer = useCatalog();
  const { data: catalog, error, refetch } = answer;
  useRetries(answer);
  const project = choose(catalog?.projects, address.get('project'), ({ id }) => id);
  const dataset = choose(project?.datasets, address.get('dataset'), ({ name }) => name);
  const title = VIEWS.find(({ view }) => view === address.view)?.title;
  useDocumentTitle(joinDetails(title, project && projectName(project.id), 'Lodegraph'));

  // An address that is copied must mean the same once there are more projects.
  useEffect(() => {
    if (project && dataset && !(address.get('project') && address.get('dataset')))
      address.set({ project: project.id, dataset: dataset.name }, { replace: true });
  }, [address, project, dataset]);

  // GraphiQL reads what the dashboard last showed.
  const scope =
    project &&
    dataset &&
    JSON.stringify({
      'lode-project': encodeURIComponent(project.id),
      'lode-dataset': encodeURIComponent(dataset.name),
    });
  useEffect(() => {
    if (scope) localStorage.setItem(STORED.scope, scope);
  }, [scope]);

  return (
    <div className="frame">
      <a className="skip" href="#view">
        Skip to the view
      </a>
      <Header catalog={catalog} project={project} dataset={dataset} />
      {catalog && error && (
        <Alert color="red" radius={0} py={6} flex="none">
          <TextWithCode text={error.message} /> What is shown may be out of date.
        </Alert>
      )}
      {catalog ? (
        <Scoped catalog={catalog} project={project} dataset={dataset} />
      ) : (
        <Main>{error ? <Failure error={error} retry={refetch} /> : <Loading />}</Main>
      )}
    </div>
  );
}

/** The one that is named, or if none is, `local` or the first. */
function choose<Item>(
  items: Item[] | undefined,
  name: string | null,
  nameOf: (item: Item) => string,
): Item | undefined {
  return items?.find((item) => nameOf(item) === (name ?? 'local')) ?? (name ? undefined : items?.[0]);
}

function Scoped({
  catalog,
  project,
  dataset,
}: {
  catalog: CatalogQuery;
  project?: Project;
  dataset?: Dataset;
}): ReactNode {
  const address = useAddress();
  // The service answers for a worktree that is not indexed yet, though the catalog lacks it.
  const name = dataset?.name ?? address.get('dataset');
  if (!project || !name)
    return (
      <Main>
        <NotIndexed catalog={catalog} />
      </Main>
    );
  const scope = {
    project: project.id,
    dataset: name,
    at: address.get('at'),
    datasets: project.datasets,
    revision: revisionOf(project, catalog),
  };
  return (
    <ScopeContext key={`${scope.project}/${scope.dataset}`} value={scope}>
      <InScope catalog={catalog} dataset={dataset} />
    </ScopeContext>
  );
}

function InScope({ catalog, dataset }: { catalog: CatalogQuery; dataset?: Dataset }): ReactNode {
  const { data, error } = useCurrentSnapshot();
  useSourceChanges(data?.meta);
  if (!dataset?.head && (error ? error.code === 'NOT_INDEXED' : !data))
    return (
      <Main>
        {error || dataset ? <NotIndexed catalog={catalog} hasDataset={dataset !== undefined} /> : <Loading />}
      </Main>
    );
  return (
    <>
      <TimeBar />
      {data && <StandIn meta={data.meta} />}
      <Main>
        <CurrentView catalog={catalog} />
      </Main>
    </>
  );
}

/** Says so if another snapshot answers than the one that the address names. */
function StandIn({ meta }: { meta: MetaFragment }): ReactNode {
  const { dataset, at } = useScope();
  const reasons = meta.gaps.filter(({ code }) => STAND_IN_GAPS.has(code)).map(({ message }) => message);
  if (reasons.length === 0 && meta.dataset === dataset) return null;
  const ofBase = `${at ?? 'This'} is snapshot ${meta.snapshot} of ${meta.dataset}, which holds the past of ${dataset}.`;
  return (
    <Alert role="status" color="yellow" radius={0} py={6} flex="none">
      <TextWithCode text={reasons.join(' ') || ofBase} />
    </Alert>
  );
}

function CurrentView({ catalog }: { catalog: CatalogQuery }): ReactNode {
  const address = useAddress();
  const { error } = useCurrentSnapshot();
  const Page = VIEWS.find(({ view }) => view === address.view)?.Page;
  if (!Page)
    return (
      <Empty icon={Compass} title="There is no such page">
        <Link href={address.of('')}>Go to the overview</Link>
      </Empty>
    );
  if (error?.code === 'NOT_FOUND' || error?.code === 'BAD_INPUT')
    return (
      <Empty icon={Hourglass} title="There is no such snapshot" hint={error.message}>
        <Button component={Link} href={address.with({ at: null })} variant="default" size="xs">
          Go to the newest
        </Button>
      </Empty>
    );
  return (
    <ErrorBoundary key={address.view}>
      <Suspense fallback={<Loading />}>
        <Page catalog={catalog} />
      </Suspense>
    </ErrorBoundary>
  );
}

function Main({ children }: { children: ReactNode }): ReactNode {
  return (
    <main id="view" className="pane" tabIndex={-1}>
      {children}
    </main>
  );
}

/** Keeps the frame up when a view throws, as it does when an upgrade has replaced the file with its code. */
class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={CircleAlert} color="red" title="This view could not be shown" hint={this.state.error.message}>
        <Button variant="default" size="xs" onClick={() => location.reload()}>
          Reload
        </Button>
      </Empty>
    );
  }
}
