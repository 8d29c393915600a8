import { Button, Code, Skeleton, Stack, Text, ThemeIcon } from '@mantine/core';
import { CircleAlert, type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiError } from '../api/request.ts';
import type { Answer } from '../api/use-answer.ts';
import './states.css';

interface LoadedProps<Data> {
  answer: Answer<Data>;
  children(data: Data): ReactNode;
}

/** An answer, or that it is coming or has failed. The one before it stays up meanwhile, faded. */
export function Loaded<Data>({ answer, children }: LoadedProps<Data>): ReactNode {
  if (answer.error) return <Failure error={answer.error} retry={answer.refetch} />;
  if (answer.data === undefined) return <Loading />;
  return (
    <div className="loaded" aria-busy={answer.isPlaceholderData}>
      {children(answer.data)}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack className="loading" p="md" gap="sm" role="status" aria-label="Loading" aria-busy>
      {[45, 80, 65, 72, 38].map((width) => (
        <Skeleton key={width} h={14} w={`${width}%`} maw={width * 8} />
      ))}
    </Stack>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  color?: string;
  /** What to do about it. Commands go in backticks. */
  hint?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, color = 'gray', hint, children }: EmptyProps): ReactNode {
  return (
    <div className="empty" role={color === 'red' ? 'alert' : undefined}>
      <ThemeIcon variant="light" color={color} size={44} radius="xl">
        <Icon size={22} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text size="sm" c="dimmed">
          <TextWithCode text={hint} />
        </Text>
      )}
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: ApiError; retry(): void }): ReactNode {
  if (error.code === 'NOT_FOUND') return <Empty icon={SearchX} title="Not found" hint={error.message} />;
  return (
    <Empty icon={CircleAlert} color="red" title="This could not be loaded" hint={error.message}>
      <Button variant="default" size="xs" onClick={() => retry()}>
        Try again
      </Button>
    </Empty>
  );
}

/** A message in which backticks mark code, as the service writes them. */
export function TextWithCode({ text }: { text: string }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a text have only their order
  return text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? <Code key={at}>{piece}</Code> : piece));
}
