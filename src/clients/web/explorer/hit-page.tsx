import { Title } from '@mantine/core';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../address.ts';
import { Source } from '../code/source.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Note } from './note.tsx';
import { detailsOf, useSearch } from './search.ts';

/** No field reads a section by its id, so it is looked for among this many hits of the search that led to it. */
const HITS = 200;

/** A hit that is no symbol: a section of Markdown, a commit, a note or a task. */
export function HitPage({ id }: { id: string }): ReactNode {
  const text = useAddress().get('of') ?? '';
  return (
    <Loaded answer={useSearch(text, 0, HITS)}>
      {({ search }) => {
        const hit = search.items.find((each) => each.id === id);
        if (!hit)
          return (
            <Empty icon={SearchX} title="Not found in this snapshot" hint="Search for it again, or move the slider." />
          );
        return (
          <>
            <header className="toolbar">
              <Title className="clip">{hit.title}</Title>
              <span className="dim">{detailsOf(hit)}</span>
            </header>
            {hit.type === 'section' ? (
              <Source key={id} file={hit.file} text={hit.text ?? hit.snippet} startLine={hit.line ?? 1} />
            ) : hit.observation ? (
              <div className="scroll">
                <Note note={hit.observation} />
              </div>
            ) : (
              <p className="prose scroll" style={{ padding: '1rem' }}>
                {hit.text}
              </p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
