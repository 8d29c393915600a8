import { Alert, Button, Center, Code, Divider, Group, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { signIn } from '../api/credentials.ts';
import { ApiError, request } from '../api/request.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Loaded, Loading } from '../components/states.tsx';
import { SignInDocument } from '../generated/operations.ts';
import logo from '../logo.svg';

export function SignIn({ problem }: { problem?: string }): ReactNode {
  useDocumentTitle('Sign in · Lodegraph');
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: tryToken, networkMode: 'always' });
  const { error } = attempt;
  const refusal =
    error instanceof ApiError && error.status !== 401 ? error.message : 'The service does not accept this token.';
  return (
    <Center component="main" mih="100dvh" p="md">
      <Paper withBorder p="xl" w={400}>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            attempt.mutate(token.trim());
          }}
        >
          <Stack>
            <Group gap="sm">
              <img src={logo} alt="" width={32} height={32} />
              <Title>Sign in to Lodegraph</Title>
            </Group>
            {problem && <Alert color="yellow">{problem}</Alert>}
            <Text size="sm">
              Run <Code>lode ui</Code> in your project. It opens this page signed in.
            </Text>
            <Divider label="or" />
            <PasswordInput
              label="Token"
              description="On your own machine, lode token prints it."
              autoComplete="off"
              autoFocus
              value={token}
              onChange={(event) => setToken(event.target.value)}
              error={error && refusal}
            />
            <Button type="submit" loading={attempt.isPending} disabled={token.trim() === ''}>
              Sign in
            </Button>
          </Stack>
        </form>
      </Paper>
    </Center>
  );
}

/** Goes back to GraphiQL, which sent the user here to sign in, once the service has accepted the token. */
export function ToGraphiql(): ReactNode {
  const answer = useAnswer(SignInDocument, {});
  useEffect(() => {
    if (answer.data) location.replace('/graphql');
  }, [answer.data]);
  return <Loaded answer={answer}>{() => <Loading />}</Loaded>;
}

async function tryToken(token: string): Promise<void> {
  await request(SignInDocument, {}, { token });
  signIn(token);
}
