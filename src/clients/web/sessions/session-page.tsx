import { Alert, Badge, Button, Code, Group, Stack, Text, Timeline, Title } from '@mantine/core';
import { ArrowRight, Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useMoment } from '../api/timeline.ts';
import { useAnswer, useScope } from '../api/use-answer.ts';
import { SessionLogDocument, type SessionLogQuery, type ShownViolationFragment } from '../generated/operations.ts';
import { Heading, More, useLimit } from '../parts/lists.tsx';
import { Loaded, Sentence } from '../parts/states.tsx';
import { facts, when } from '../words.ts';
import { type Step, stepsOf } from './log.ts';
import { StateMark } from './state-mark.tsx';

/** Sessions are read as they are now, and move without making a snapshot. */
export const LIVE = { scope: { at: null }, every: 4000 };

export function SessionPage({ id }: { id: string }): ReactNode {
  const [limit, raise] = useLimit(200);
  return (
    <Loaded answer={useAnswer(SessionLogDocument, { id, limit }, LIVE)}>
      {(log) => (
        <article style={{ maxWidth: '56rem', padding: '0.5rem' }}>
          <Summary session={log.session} />
          <Moves steps={stepsOf(log)} dataset={log.session.dataset} />
          <More list={log.refusals} onMore={raise} />
        </article>
      )}
    </Loaded>
  );
}

function Summary({ session }: { session: SessionLogQuery['session'] }): ReactNode {
  const address = useAddress();
  const { id, title, state, dataset, task, scope, startedAt, checkpoint } = session;
  return (
    <Stack component="header" gap={4} px="md" pt="sm">
      <Group gap="sm">
        <Title className="prose">{title ?? id}</Title>
        <StateMark state={state} />
        {checkpoint && (
          <Button
            component={Link}
            href={address.of('changes', { dataset, at: null, from: checkpoint.snapshot })}
            ml="auto"
            variant="default"
            size="compact-xs"
          >
            Changes since its checkpoint
          </Button>
        )}
      </Group>
      <span className="dim">
        {facts(id, `started ${when(startedAt)}`, task && `task ${task}`, scope && `confined to ${scope}`)}
      </span>
    </Stack>
  );
}

function Moves({ steps, dataset }: { steps: Step[]; dataset: string }): ReactNode {
  const address = useAddress();
  const scope = useScope();
  const current = useMoment().data?.snapshot.snapshot;
  const isLater = ({ snapshot }: Step): boolean =>
    scope.at !== null && scope.dataset === dataset && (snapshot ?? 0) > (current ?? scope.head);
  const later = steps.filter(isLater).length;
  const note = later > 0 ? `Newest first. Those after snapshot ${current} are faded.` : 'Newest first';
  return (
    <section aria-label="Moves">
      <Heading note={steps.length === 0 ? 'It has made none yet' : note}>Moves</Heading>
      <Timeline reverseActive active={steps.length - later - 1} bulletSize={20} lineWidth={2} m="md" mt="xs">
        {steps.map((step) => (
          <Timeline.Item
            key={step.key}
            color={step.to ? undefined : 'red'}
            bullet={step.to ? <Check size={12} /> : <X size={12} />}
            opacity={isLater(step) ? 0.5 : 1}
          >
            <Group gap="xs">
              <Text size="sm" fw={600} lh="20px">
                {step.trigger}
              </Text>
              {step.to && <ArrowRight size={13} color="var(--dim)" />}
              {step.to ? <StateMark state={step.to} /> : <Badge color="red">refused</Badge>}
              <span className="dim" style={{ marginLeft: 'auto' }}>
                {step.snapshot !== null && (
                  <>
                    <Link href={address.with({ dataset, at: step.snapshot })}>snapshot {step.snapshot}</Link> ·{' '}
                  </>
                )}
                {when(step.time)}
              </span>
            </Group>
            <Findings step={step} />
          </Timeline.Item>
        ))}
      </Timeline>
    </section>
  );
}

function Findings({ step }: { step: Step }): ReactNode {
  const { reason, override, checks = [], violations, compensation } = step;
  const passed = checks.filter(({ passed }) => passed).map(({ policy }) => policy);
  return (
    <Stack gap={6} mt={4}>
      {reason && <p className="prose">{reason}</p>}
      {override && <p className="prose">Overridden: {override}</p>}
      {passed.length > 0 && <span className="dim">Passed {passed.join(', ')}</span>}
      <Violations violations={violations} />
      {compensation && (
        <>
          <p className="prose">
            <Badge color={compensation.status === 'succeeded' ? 'green' : 'orange'} mr={8}>
              {compensation.plan} {compensation.status}
            </Badge>
            <Sentence text={compensation.message} />
          </p>
          {compensation.undo && <Code block>{compensation.undo}</Code>}
          <Violations violations={compensation.violations} />
        </>
      )}
    </Stack>
  );
}

function Violations({ violations }: { violations: ShownViolationFragment[] }): ReactNode {
  return violations.map(({ policy, severity, message, fix }) => (
    <Alert
      key={policy + message}
      role="note"
      color={severity === 'error' ? 'red' : 'yellow'}
      py="xs"
      px="sm"
      bg={severity === 'error' ? 'var(--bad-wash)' : 'var(--cycle-wash)'}
    >
      <Text size="xs" fw={600} c={severity === 'error' ? 'var(--bad)' : 'var(--cycle)'}>
        {facts(policy, severity)}
      </Text>
      <p className="prose">
        <Sentence text={message} />
      </p>
      <p className="prose dim">
        Fix: <Sentence text={fix} />
      </p>
    </Alert>
  ));
}
