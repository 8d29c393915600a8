import { Badge, TextInput } from '@mantine/core';
import { File, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { firstOf, Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { counted } from '../format.ts';
import { FileCycles } from './file-cycles.tsx';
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

function Parts({ structure: { path: folder, parts, total } }: { structure: Structure }): ReactNode {
  const hrefs = useFolderLinks();
  const address = useAddress();
  const filter = address.get('filter') ?? '';
  const [limit, showMore] = useLimit(`parts ${folder}`, 200);
  const matching = firstOf(
    parts.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())),
    limit,
  );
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
          onChange={(event) => address.set({ filter: event.target.value }, { replace: true })}
        />
      )}
      {matching.total === 0 && <div className="row dim">None has this in its name.</div>}
      {matching.items.map(({ path, name, kind, files, cycle }) => (
        <Link key={path} className="row" href={kind === 'folder' ? hrefs.folder(path) : hrefs.part(path)}>
          {kind === 'folder' ? <Folder size={15} /> : <File size={15} color="var(--dim)" />}
          <span className="mono clip">{name}</span>
          <span className="dim tail">{kind === 'folder' && counted(files, 'file')}</span>
          {cycle !== null && <Badge color="yellow">cycle {cycle}</Badge>}
        </Link>
      ))}
      <ShowMore list={matching} onMore={showMore} />
    </section>
  );
}
