import { Breadcrumbs, SegmentedControl, Switch } from '@mantine/core';
import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer, useScope } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { projectName } from '../format.ts';
import { ArchitectureDocument } from '../generated/operations.ts';
import { FolderPanel } from './folder-panel.tsx';
import { ImportsPanel } from './imports-panel.tsx';
import { Matrix } from './matrix.tsx';
import { PartGraph } from './part-graph.tsx';
import { PartPanel } from './part-panel.tsx';
import type { Structure } from './structure.ts';
import { useFolderLinks } from './structure.ts';
import './architecture.css';

/** With more links than this, a graph could show only a small share, so the matrix comes first. */
const CROWDED = 150;
/** An answer has only the links between the parts that it lists, so all parts are asked for, short of a freak folder. */
const MAX_PARTS = 5000;

export default function Architecture(): ReactNode {
  const address = useAddress();
  const runtime = address.get('runtime') !== null;
  const [limit, showMore] = useLimit(`folder ${address.get('folder')}`, MAX_PARTS);
  const answer = useAnswer(ArchitectureDocument, { folder: address.get('folder'), runtime, limit });
  const structure = answer.data?.architecture;
  const tab = address.get('tab') ?? ((structure?.links.length ?? 0) > CROWDED ? 'matrix' : 'graph');
  return (
    <>
      <div className="toolbar">
        <FolderBreadcrumbs folder={structure?.path ?? address.get('folder') ?? ''} />
        <Switch
          ml="auto"
          size="xs"
          label="Leave out type-only imports"
          checked={runtime}
          onChange={(event) => address.set({ runtime: event.target.checked ? 1 : null })}
        />
        <SegmentedControl
          aria-label="Drawing"
          size="xs"
          data={[
            { value: 'graph', label: 'Graph' },
            { value: 'matrix', label: 'Matrix' },
          ]}
          value={tab}
          onChange={(tab) => address.set({ tab })}
        />
      </div>
      <Loaded answer={answer}>
        {({ architecture: structure }) =>
          structure.total === 0 ? (
            <NoResults meta={structure.meta} icon={FolderOpen} what="code files here" />
          ) : (
            <div className="split" data-side="right" key={structure.path}>
              <div className="pane">
                <IncompleteWarning meta={structure.meta} />
                {tab === 'matrix' ? <Matrix structure={structure} /> : <PartGraph structure={structure} />}
                <Legend />
              </div>
              <aside className="scroll" aria-label="Details" onKeyDown={stepThroughRows}>
                <Details structure={structure} runtime={runtime} />
                <ShowMore list={{ ...structure, items: structure.parts }} onMore={showMore} />
              </aside>
            </div>
          )
        }
      </Loaded>
    </>
  );
}

function Details({ structure, runtime }: { structure: Structure; runtime: boolean }): ReactNode {
  const address = useAddress();
  const [from, to] = [address.get('from'), address.get('to')];
  const part = structure.parts.find(({ path }) => path === address.get('part'));
  if (from && to) return <ImportsPanel key={`${from} ${to}`} {...{ structure, from, to, runtime }} />;
  if (part) return <PartPanel key={part.path} structure={structure} part={part} />;
  return <FolderPanel structure={structure} runtime={runtime} />;
}

function FolderBreadcrumbs({ folder }: { folder: string }): ReactNode {
  const { project } = useScope();
  const hrefs = useFolderLinks();
  const names = folder.split('/').filter(Boolean);
  const steps = [projectName(project), ...names].map((name, depth) => ({
    name,
    path: names.slice(0, depth).join('/'),
  }));
  return (
    <Breadcrumbs component="nav" aria-label="Folder" separatorMargin={8}>
      {steps.map(({ name, path }) =>
        path === folder ? (
          <h1 key={path} className="folder-name">
            {name}
          </h1>
        ) : (
          <Link key={path} href={hrefs.folder(path)}>
            {name}
          </Link>
        ),
      )}
    </Breadcrumbs>
  );
}

function Legend(): ReactNode {
  return (
    <div className="legend dim">
      <span data-tone="plain">depends on</span>
      <span data-tone="cycle">in a cycle</span>
      <span data-tone="closing">closes a cycle</span>
      <span data-tone="plain" data-type-only>
        types only
      </span>
      Numbers count pairs of files.
    </div>
  );
}
