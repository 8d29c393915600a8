import { FolderSearch, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { Activity } from '../components/activity.tsx';
import { Empty } from '../components/states.tsx';
import { projectName } from '../format.ts';
import type { CatalogQuery } from '../generated/operations.ts';

const MAX_OFFERED = 8;

/** Stands in for a view of what has no snapshot, and leads to the projects that do. */
export function NotIndexed({ catalog, hasDataset }: { catalog: CatalogQuery; hasDataset?: boolean }): ReactNode {
  const address = useAddress();
  const [project, dataset] = [address.get('project'), address.get('dataset')];
  const wanted = [project && projectName(project), dataset !== 'local' && dataset].filter(Boolean).join('/');
  if (hasDataset)
    return (
      <Empty icon={Hourglass} title="No snapshot yet" hint="This page fills in when `lode index` has finished.">
        <Activity catalog={catalog} />
      </Empty>
    );
  return (
    <Empty
      icon={FolderSearch}
      title={wanted ? `${wanted} is not indexed` : 'Nothing is indexed yet'}
      hint={`Run \`lode index\` in ${wanted ? 'its' : 'a project’s'} folder. If you have, your token may not cover it.`}
    >
      <Activity catalog={catalog} />
      {catalog.projects.slice(0, MAX_OFFERED).map(({ id }) => (
        <Link key={id} title={id} href={address.of('', { project: id, dataset: null, at: null })}>
          Open {projectName(id)}
        </Link>
      ))}
    </Empty>
  );
}
