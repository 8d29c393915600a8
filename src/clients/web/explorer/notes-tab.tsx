import { StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { formatTime, joinDetails, shortName } from '../format.ts';
import { NotesDocument, type ShownSymbolFragment } from '../generated/operations.ts';
import { Note } from './note.tsx';

/** What was remembered about a symbol, and the commits that changed it. */
export function NotesTab({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  const [limit, showMore] = useLimit(`notes ${symbol.id}`, 25);
  return (
    <Loaded answer={useAnswer(NotesDocument, { id: symbol.id, limit })}>
      {({ observations, commits }) => (
        <div className="scroll">
          <IncompleteWarning meta={commits.meta.complete ? observations.meta : commits.meta} />
          {observations.total === 0 ? (
            <Empty
              icon={StickyNote}
              title="No notes"
              hint={`Add one with \`lode remember "…" --about ${shortName(symbol)}\``}
            />
          ) : (
            <Heading count={observations.total}>Notes</Heading>
          )}
          {observations.items.map((note) => (
            <Note key={note.id} note={note} />
          ))}
          <ShowMore list={observations} onMore={showMore} />
          <Heading count={commits.total} note="Those that are known to have changed it">
            Commits
          </Heading>
          {commits.items.map(({ id, author, time, title, change }) => (
            <div key={id} className="row" data-stacked>
              <span className="prose">{title}</span>
              <span className="dim">{joinDetails(id.slice(0, 7), change, author, formatTime(time))}</span>
            </div>
          ))}
          <ShowMore list={commits} onMore={showMore} />
        </div>
      )}
    </Loaded>
  );
}
