import { Kbd, Text } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../address.ts';
import { Empty } from '../components/states.tsx';
import { HitPage } from './hit-page.tsx';
import { SearchPane } from './search-pane.tsx';
import { SymbolPage } from './symbol-page.tsx';
import './explorer.css';

export default function Explorer(): ReactNode {
  const address = useAddress();
  const [symbol, hit] = [address.get('symbol'), address.get('hit')];
  return (
    <div className="split">
      <SearchPane />
      <div className="pane">
        {symbol ? (
          <SymbolPage key={symbol} name={symbol} />
        ) : hit ? (
          <HitPage id={hit} />
        ) : (
          <Empty
            icon={Search}
            title="Find a symbol"
            hint="Type its name, or say in words what it does. Docs, commits and notes are searched too."
          >
            <Text size="xs" c="dimmed">
              <Kbd>/</Kbd> to search, <Kbd>↓</Kbd> <Kbd>↑</Kbd> to choose, <Kbd>Enter</Kbd> to open
            </Text>
          </Empty>
        )}
      </div>
    </div>
  );
}
