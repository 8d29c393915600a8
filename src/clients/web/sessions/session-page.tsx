import { Alert, Badge, Button, Code, Group, Stack, Text, Timeline, Title } from '@mantine/core';
import { ArrowRight, Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useCurrentSnapshot, useMomentOf } from '../api/catalog.ts';
import { useAnswer, useScope } from '../api/use-answer.ts';
import { Heading, ShowMore, useLimit } from '../components/lists.tsx';
import { Loaded, TextWithCode } from '../components/states.tsx';
import { formatTime, joinDetails } from '../format.ts';
import { SessionLogDocument, type SessionLogQuery, type ShownViolationFragment } from '../generated/operations.ts';
import { type Step, stepsOf } from './steps.ts';

/** Sessions are read as they are now, and one that has timed out is found so only when it is read. */
export const LIVE = { scope: { at: null }, pollMs: 4000 };

export function SessionPage({ id }: { id: string }): ReactNode {
  const [limit, showMore] = useLimit(`refusals ${id}`, 200);
  return (
    <Loaded answer={useAnswer(SessionLogDocument, { id, limit }, LIVE)}>
      {(log) => (
        <article style={{ maxWidth: '56rem', padding: '0.5rem' }}>
          <Summary session={log.session} />
          <Moves steps={stepsOf(log)} dataset={log.session.dataset} />
          <ShowMore list={log.refusals} onMore={showMore} />
        </article>
      )}
    </Loaded>
  );
}

function Summary({ session }: { session: SessionLogQuery['session'] }): ReactNode {
  const address = useAddress();
  const {
    id,
    title,
    state,
    dataset,
    task,
    scope,
    startedAt,
    checkpoint,
    version,
    triggers,
    claimed,
    completed,
    compensation,
  } = session;
  return (
    <Stack component="header" gap={4} px="md" pt="sm">
      <Group gap="sm">
        <Title className="prose">{title ?? id}</Title>
        <StateBadge state={state} />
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
        {joinDetails(
          id,
          `version ${version}`,
          `started ${formatTime(startedAt)}`,
          `plan ${compensation}`,
          task && `task ${task}`,
          scope && `confined to ${scope}`,
        )}
      </span>
      <Listed label="Claimed" items={claimed} />
      <Listed label="Completed" items={completed} />
      <Listed label="Next" items={triggers} />
    </Stack>
  );
}

function Moves({ steps, dataset }: { steps: Step[]; dataset: string }): ReactNode {
  const address = useAddress();
  const scope = useScope();
  const momentOf = useMomentOf();
  const shown = useCurrentSnapshot().data?.meta;
  const current = shown?.snapshot ?? 0;
  const isLater = ({ snapshot }: Step): boolean =>
    scope.at !== null && shown?.dataset === dataset && (snapshot ?? 0) > current;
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
              {step.to ? <StateBadge state={step.to} /> : <Badge color="red">refused</Badge>}
              <span className="dim" style={{ marginLeft: 'auto' }}>
                {step.snapshot !== null && (
                  <>
                    <Link href={address.with(momentOf(step.snapshot, dataset))}>snapshot {step.snapshot}</Link> ·{' '}
                  </>
                )}
                {formatTime(step.time)}
              </span>
            </Group>
            <StepDetails step={step} />
          </Timeline.Item>
        ))}
      </Timeline>
    </section>
  );
}

function StepDetails({ step }: { step: Step }): ReactNode {
  const { task, reason, override, checks = [], violations, compensation } = step;
  const passed = checks.filter(({ passed }) => passed).map(({ policy }) => policy);
  return (
    <Stack gap={6} mt={4}>
      {task && <p className="prose">Task {task}</p>}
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
            <TextWithCode text={compensation.message} />
          </p>
          <Listed label="Files" items={compensation.files} />
          <Listed label="Declarations" items={compensation.changes.map(({ fqn, change }) => `${fqn} ${change}`)} />
          <Listed label="Invalidated snapshots" items={compensation.invalidated} />
          {compensation.savedRef && <Listed label="Saved under" items={[compensation.savedRef]} />}
          {compensation.undo && <Code block>{compensation.undo}</Code>}
          <Violations violations={compensation.violations} />
        </>
      )}
    </Stack>
  );
}

function Listed({ label, items }: { label: string; items: (string | number)[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <p className="prose dim">
      {label}: {items.join(', ')}
    </p>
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
        {joinDetails(policy, severity)}
      </Text>
      <p className="prose">
        <TextWithCode text={message} />
      </p>
      <p className="prose dim">
        Fix: <TextWithCode text={fix} />
      </p>
    </Alert>
  ));
}

const STATE_COLORS: Record<string, string> = {
  Completed: 'green',
  PhaseComplete: 'green',
  Failed: 'red',
  Suspended: 'yellow',
  Timeout: 'gray',
  Abandoned: 'gray',
  Cancelled: 'gray',
};

export function StateBadge({ state }: { state: string }): ReactNode {
  return <Badge color={STATE_COLORS[state]}>{state}</Badge>;
}
