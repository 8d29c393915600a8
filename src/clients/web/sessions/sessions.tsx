import { Badge, Group } from '@mantine/core';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { SessionsDocument } from '../generated/operations.ts';
import { Heading, More, stepThroughRows, useLimit } from '../parts/lists.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { counted, facts, when } from '../words.ts';
import { LIVE, SessionPage } from './session-page.tsx';
import { StateMark } from './state-mark.tsx';

export default function Sessions(): ReactNode {
  const address = useAddress();
  const [limit, raise] = useLimit(50);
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
                    <StateMark state={state} />
                    {violations.length > 0 && <Badge color="red">{counted(violations.length, 'violation')}</Badge>}
                    <span className="dim">{facts(when(startedAt), dataset !== address.get('dataset') && dataset)}</span>
                  </Group>
                </Link>
              ))}
              <More list={sessions} onMore={raise} />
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
