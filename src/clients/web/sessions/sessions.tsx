import { Badge, Group } from '@mantine/core';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { counted, formatTime, joinDetails } from '../format.ts';
import { SessionsDocument } from '../generated/operations.ts';
import { LIVE, SessionPage, StateBadge } from './session-page.tsx';

export default function Sessions(): ReactNode {
  const address = useAddress();
  const [limit, showMore] = useLimit('sessions', 50);
  return (
    <Loaded answer={useAnswer(SessionsDocument, { limit }, LIVE)}>
      {({ sessions }) => {
        const chosen = address.get('session') ?? sessions.items[0]?.id;
        if (!chosen)
          return (
            <Empty
              icon={ListChecks}
              title="No sessions yet"
              hint="A session logs each step of a piece of work, and refuses one that breaks a policy. Start one with `lode session start`."
            />
          );
        return (
          <div className="split">
            <section className="scroll" aria-label="Sessions" onKeyDown={stepThroughRows}>
              <Heading count={sessions.total}>Sessions</Heading>
              {sessions.items.map(({ id, title, state, dataset, startedAt, violations }) => (
                <Link
                  key={id}
                  className="row"
                  data-stacked
                  href={address.with({ session: id })}
                  aria-current={id === chosen}
                >
                  <span className="clip">{title ?? id}</span>
                  <Group gap={6}>
                    <StateBadge state={state} />
                    {violations.length > 0 && <Badge color="red">{counted(violations.length, 'violation')}</Badge>}
                    <span className="dim">
                      {joinDetails(formatTime(startedAt), dataset !== address.get('dataset') && dataset)}
                    </span>
                  </Group>
                </Link>
              ))}
              <ShowMore list={sessions} onMore={showMore} />
            </section>
            <div className="scroll">
              <SessionPage key={chosen} id={chosen} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
