import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAnswer } from '../api/use-answer.ts';
import { firstOf, Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { useSymbolHref } from '../components/symbols.tsx';
import { counted, joinDetails } from '../format.ts';
import { FileCyclesDocument, type FileCyclesQuery } from '../generated/operations.ts';
import { useFolderLinks, within } from './structure.ts';

/** The cycles that have a file in a folder. */
export function FileCycles({ folder, runtime }: { folder: string; runtime: boolean }): ReactNode {
  const [limit, showMore] = useLimit(`cycles ${folder}`, 3);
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
          {cycles.items.map((cycle) => (
            <Cycle key={cycle.members[0]} cycle={cycle} folder={folder} />
          ))}
          <ShowMore list={cycles} onMore={showMore} />
        </section>
      )}
    </Loaded>
  );
}

function Cycle({
  cycle: { members, path, typeOnly },
  folder,
}: {
  cycle: FileCyclesQuery['cycles']['items'][number];
  folder: string;
}): ReactNode {
  const hrefs = useFolderLinks();
  const sourceOf = useSymbolHref();
  const [limit, showMore] = useLimit(`members ${members[0]}`, 5);
  const others = firstOf(
    members.filter((file) => !path.includes(file)),
    limit,
  );
  // Paths from two starting points could look alike.
  const start = members.every((file) => file.startsWith(`${folder}/`)) ? folder : '';
  return (
    <div className="entry">
      <div className="row" data-stacked>
        <span className="dim">
          {joinDetails(
            counted(members.length, 'file'),
            typeOnly && 'types only',
            others.total > 0 && 'a shortest loop:',
          )}
        </span>
        <span className="mono loop">
          {within(start, path[0] ?? '')}
          {path.slice(1).map((to, at) => (
            <Link
              key={to}
              href={hrefs.imports({ from: path[at] ?? '', to })}
              title={`The imports of ${to} in ${path[at]}`}
            >
              → {within(start, to)}
            </Link>
          ))}
        </span>
        {others.total > 0 && <span className="dim">Also in it:</span>}
        {others.items.map((file) => (
          <Link key={file} className="mono prose" href={sourceOf(file)}>
            {within(start, file)}
          </Link>
        ))}
      </div>
      <ShowMore list={others} onMore={showMore} />
    </div>
  );
}
