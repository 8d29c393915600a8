import './place.ts';
import '@mantine/core/styles.css';
import './theme.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { useAddress } from './address.ts';
import { answerCache } from './api/cache.ts';
import { redeemTicket, useCredentials } from './api/credentials.ts';
import { Frame } from './frame/frame.tsx';
import { SignIn, ToGraphiql } from './frame/sign-in.tsx';
import { colours, theme } from './theme.ts';

function Dashboard(): ReactNode {
  const { token, problem } = useCredentials();
  const next = useAddress().get('next');
  if (!token) return <SignIn problem={problem} />;
  return next === 'graphiql' ? <ToGraphiql /> : <Frame key={token} />;
}

// A browser that is handed the address of an open tab changes only the fragment.
addEventListener('hashchange', redeemTicket);

redeemTicket().then(() =>
  createRoot(document.getElementById('root') as HTMLElement).render(
    <MantineProvider theme={theme} cssVariablesResolver={colours} defaultColorScheme="auto">
      <QueryClientProvider client={answerCache}>
        <Dashboard />
      </QueryClientProvider>
    </MantineProvider>,
  ),
);
