import { Badge, TextInput } from '@mantine/core';
import { File, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useAnswer } from '../api/use-answer.ts';
import { Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { baseName, counted, joinDetails } from '../format.ts';
import { FileCyclesDocument } from '../generated/operations.ts';
import { LinkList } from './panel.tsx';
import type { Structure } from './structure.ts';
import { useFolderLinks } from './structure.ts';

/** A folder as a whole: its cycles and its parts. */
export function FolderPanel({ structure, runtime }: { structure: Structure; runtime: boolean }): ReactNode {
  const closing = structure.links
    .filter(({ closes }) => closes)
    .sort((a, b) => Number(a.typeOnly) - Number(b.typeOnly));
  return (
    <>
      {closing.length > 0 && (
        <LinkList
          title="Links that close a cycle"
          note="Without these, the parts would lie in layers"
          folder={structure.path}
          links={closing}
        />
      )}
      <FileCycles folder={structure.path} runtime={runtime} />
      <Parts structure={structure} />
    </>
  );
}

function FileCycles({ folder, runtime }: { folder: string; runtime: boolean }): ReactNode {
  const hrefs = useFolderLinks();
  const [limit, showMore] = useLimit(3);
  return (
    <Loaded answer={useAnswer(FileCyclesDocument, { folder: folder || null, runtime, limit })}>
      {({ cycles }) => (
        <section aria-label="File cycles">
          {cycles.total > 0 ? (
            <Heading count={cycles.total}>File cycles</Heading>
          ) : (
            <Heading note={cycles.meta.complete ? 'No file here is in one' : 'None is known, but gaps could hide some'}>
              File cycles
            </Heading>
          )}
          {cycles.items.map(({ members, path, typeOnly }) => (
            <div key={members[0]} className="row" data-stacked>
              <span className="dim">
                {joinDetails(
                  counted(members.length, 'file'),
                  typeOnly && 'types only',
                  members.length >= path.length && 'a shortest loop:',
                )}
              </span>
              <span className="mono loop">
                {baseName(path[0] ?? '')}
                {path.slice(1).map((to, at) => (
                  <Link
                    key={to}
                    href={hrefs.imports({ from: path[at] ?? '', to })}
                    title={`The imports of ${to} in ${path[at]}`}
                  >
                    → {baseName(to)}
                  </Link>
                ))}
              </span>
            </div>
          ))}
          <ShowMore list={cycles} onMore={showMore} />
        </section>
      )}
    </Loaded>
  );
}

function Parts({ structure: { parts, total } }: { structure: Structure }): ReactNode {
  const hrefs = useFolderLinks();
  const [filter, setFilter] = useState('');
  const matching = parts.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  return (
    <section aria-label="Parts">
      <Heading count={total} note="Most connected first">
        Parts
      </Heading>
      {parts.length > 12 && (
        <TextInput
          type="search"
          aria-label="Filter the parts"
          placeholder="Filter"
          size="xs"
          mx="md"
          mb={6}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {matching.length === 0 && <div className="row dim">None of those listed has this in its name.</div>}
      {matching.map(({ path, name, kind, files, cycle }) => (
        <Link key={path} className="row" href={kind === 'folder' ? hrefs.folder(path) : hrefs.part(path)}>
          {kind === 'folder' ? <Folder size={15} /> : <File size={15} color="var(--dim)" />}
          <span className="mono clip">{name}</span>
          <span className="dim tail">{kind === 'folder' && counted(files, 'file')}</span>
          {cycle !== null && <Badge color="yellow">cycle {cycle}</Badge>}
        </Link>
      ))}
    </section>
  );
}
