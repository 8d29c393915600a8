import { Badge, Group, Stack } from '@mantine/core';
import { StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { formatTime, joinDetails, shortName } from '../format.ts';
import { NotesDocument, type ShownSymbolFragment } from '../generated/operations.ts';

/** What was remembered about a symbol, and the commits that changed it. */
export function NotesTab({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  const [limit, showMore] = useLimit(25);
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
          {observations.items.map(({ id, text, type, tags, time, outdated }) => (
            <Stack key={id} component="article" className="entry" gap={6} px="md" py="sm">
              <p className="prose">{text}</p>
              <Group gap={6}>
                <Badge>{type.replace('_', ' ')}</Badge>
                {outdated && <Badge color="orange">the code has changed since</Badge>}
                <span className="dim">{joinDetails(formatTime(time), ...tags.map((tag) => `#${tag}`))}</span>
              </Group>
            </Stack>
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
